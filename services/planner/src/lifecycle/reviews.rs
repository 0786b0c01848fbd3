//! Reviews of steps. A step that needs one has finished its run, so it holds no runner and no place
//! while it waits, and each request stands for the diff of exactly one run.

use naqsha_protocol::{
    api::approvals::{ApprovalState, Matter},
    event::Event,
    id::RunId,
    problem::Code,
};

use super::{
    records::{Asker, Run, Steer, TicketKey, TicketState},
    state::{Decided, State},
};

impl State {
    pub(super) fn open_review(&mut self, key: TicketKey, run: &Run) -> Decided<()> {
        let (ticket, terms) = (self.ticket(key)?, self.orchestration(key.orchestration)?.terms()?);
        let (name, title) = (ticket.key.clone(), ticket.step()?.spec.title.clone());
        let matter = Matter::StepReview { plan_id: terms.plan_id, key: name, title };
        let authors = self.authors_of(run)?;
        self.move_step(key, TicketState::InReview)?;
        let id = self.open_request(run.space_id, Asker::Review(run.id), matter, authors)?;
        self.tickets.edit(key)?.step_mut()?.review_id = Some(id);
        Ok(())
    }

    pub(super) fn review_settled(&mut self, run: RunId, decision: &ApprovalState) -> Decided<()> {
        let reviewed = self.run(run)?;
        let key = reviewed.kind.ticket();
        let key = key.ok_or_else(|| Code::Internal.because(format_args!("{run} is no step")))?;
        self.ticket(key)?;
        let step = self.tickets.edit(key)?.step_mut()?;
        step.review_id = None;
        let state = match decision {
            ApprovalState::Approved { .. } => return self.move_step(key, TicketState::Done),
            ApprovalState::Rejected { decided_by, reason: Some(reason) } => {
                if let Err(why) = reviewed.data.steering.check_room_for(reason) {
                    let text = format!("The step has failed, since the review's reason {why}.");
                    self.log(reviewed.space_id, Event::Notice { run_id: run, text });
                    TicketState::Failed
                } else {
                    step.next_try.note = Some(Steer { user_id: *decided_by, text: reason.clone() });
                    TicketState::Ready
                }
            }
            ApprovalState::Rejected { reason: None, .. }
            | ApprovalState::Pending
            | ApprovalState::Answered { .. }
            | ApprovalState::Expired
            | ApprovalState::Withdrawn => TicketState::Failed,
        };
        self.drop_evidence(key)?;
        self.move_step(key, state)
    }

    pub(super) fn withdraw_review(&mut self, key: TicketKey) -> Decided<()> {
        let review = self.tickets.edit(key)?.step_mut()?.review_id.take();
        self.close_if_pending(review, ApprovalState::Withdrawn)
    }
}
