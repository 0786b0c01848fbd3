//! Opening and closing requests to people, and taking in their decisions.

use std::sync::Arc;

use naqsha_protocol::{
    api::approvals::{ApprovalState, Matter},
    event::Event,
    id::{ApprovalId, RunId, SpaceId, UserId},
    internal::approval::Filing,
};

use super::{
    changes::Message,
    records::{Asker, FIRST_CALL, Request},
    state::{Decided, Need, State},
};

impl State {
    /// Takes in what the approvals service has announced. It changes nothing for a request that has
    /// been withdrawn, or whose decision has arrived before.
    pub fn request_settled(&mut self, id: ApprovalId, decision: &ApprovalState) -> Decided<()> {
        let request = self.request(id)?;
        if !request.is_pending() {
            return Ok(());
        }
        // Whoever asks for changes in a review is the very person to approve them.
        if let ApprovalState::Answered { decided_by, .. }
        | ApprovalState::Rejected { decided_by, reason: Some(_) } = decision
            && !matches!(request.asker, Asker::Review(_))
        {
            self.add_author(request.space_id, *decided_by)?;
        }
        match request.asker {
            Asker::Plan => self.settle(id, decision.clone(), None),
            Asker::Exit(run) => self.exit_settled(&request, run, decision),
            Asker::Call(run, _) => {
                self.settle(id, decision.clone(), None)?;
                self.wake(run)
            }
            Asker::Review(run) => {
                self.settle(id, decision.clone(), None)?;
                self.review_settled(run, decision)
            }
        }
    }

    pub(super) fn open_request(
        &mut self,
        space_id: SpaceId,
        asker: Asker,
        matter: Matter,
        authors: Vec<UserId>,
    ) -> Decided<ApprovalId> {
        let id = self.new_id();
        if let Some(run_id) = asker.run_id() {
            let opened = Event::ApprovalOpened { approval_id: id, run_id, matter: matter.clone() };
            self.log(space_id, opened);
        }
        let state = ApprovalState::Pending;
        self.requests.add(id, Request { id, space_id, asker, matter, state, authors });
        self.tell_of_request(&*self.request(id)?)?;
        self.file(id).map(|()| id)
    }

    /// Settles a request from the planner's side, and tells the approvals service.
    pub(super) fn close_if_pending(
        &mut self,
        id: Option<ApprovalId>,
        state: ApprovalState,
    ) -> Decided<()> {
        match id {
            Some(id) if self.request(id)?.is_pending() => {
                self.settle(id, state, None)?;
                self.file(id)
            }
            Some(_) | None => Ok(()),
        }
    }

    /// `turn_id` is the turn that the decision has started.
    pub(super) fn settle(
        &mut self,
        id: ApprovalId,
        state: ApprovalState,
        turn_id: Option<RunId>,
    ) -> Decided<()> {
        let request = self.requests.edit(id)?;
        request.state = state.clone();
        let (space, kind) = (request.space_id, request.matter.kind());
        if let Some((run_id, kind)) = request.asker.run_id().zip(kind) {
            let settled = Event::ApprovalSettled { approval_id: id, run_id, kind, state, turn_id };
            self.log(space, settled);
        }
        Ok(())
    }

    /// Every question and blocked call that a run has had.
    pub(super) fn waits(&self, run: RunId) -> Decided<Vec<Arc<Request>>> {
        self.require([Need::Waits(run, FIRST_CALL)])?;
        let is_from_run = |request: &&Arc<Request>| matches!(request.asker, Asker::Call(asker, _) if asker == run);
        Ok(self.requests.values().filter(is_from_run).cloned().collect())
    }

    pub(super) fn wait_of_call(&self, run: RunId, number: i32) -> Decided<Option<Arc<Request>>> {
        self.require([Need::Waits(run, number)])?;
        Ok(self.requests.values().find(|wait| wait.asker == Asker::Call(run, number)).cloned())
    }

    pub(super) fn withdraw_waits(&mut self, run: RunId) -> Decided<()> {
        let waits = self.waits(run)?;
        waits
            .iter()
            .try_for_each(|wait| self.close_if_pending(Some(wait.id), ApprovalState::Withdrawn))
    }

    /// Sends the whole request to the approvals service, so the order of its messages does not matter.
    fn file(&mut self, id: ApprovalId) -> Decided<()> {
        let request = self.request(id)?;
        self.changes.messages.push(Message::Filing(Filing {
            id,
            workspace_id: self.workspace_id,
            space_id: request.space_id,
            run_id: request.asker.run_id(),
            matter: request.matter.clone(),
            state: request.state.clone(),
            authors: request.authors.clone(),
            needs_second_person: self.settings().require_second_person,
        }));
        Ok(())
    }
}
