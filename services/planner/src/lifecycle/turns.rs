//! Turns: each message starts one, and a space answers them one at a time, in order.

use std::sync::Arc;

use naqsha_protocol::{
    api::{
        attachments::Attachment,
        runs::{Dispatch, Dispatched},
        spaces::{CreateSpace, Sent},
    },
    event::Event,
    id::{AgentId, RunId, SpaceId, UserId},
    mode::Mode,
    problem::{Code, Problem},
};

use super::{
    queue::{NewRun, Urgency},
    records::{Kind, Run, RunState, Task, Work, title_of},
    spaces::Audience,
    state::{Decided, Need, State},
};

/// How many messages may wait behind a space's active turn.
const MAX_HELD_TURNS: usize = 100;

impl State {
    pub fn send(
        &mut self,
        space_id: SpaceId,
        by: UserId,
        message: &str,
        attached: &[Attachment],
    ) -> Decided<Sent> {
        self.require([Need::Space(space_id), Need::ActiveTurns(space_id)])?;
        let space = self.space(space_id)?;
        if space.unattended {
            let detail =
                "this is the hidden space of a dispatch or a pipeline, and takes no messages";
            return Err(Code::WrongState.because(detail).into());
        }
        let text = match after_plan_command(message) {
            Some(rest) => self.change_mode(space_id, by, Mode::Plan).map(|()| rest)?,
            None => message,
        };
        let run_id = match text {
            "" if !attached.is_empty() => {
                return Err(
                    Problem::invalid("text", "must say what the attachments are for").into()
                );
            }
            "" => None,
            text => Some(self.post(space_id, by, space.agent_id, text, attached)?),
        };
        Ok(Sent { mode: self.space(space_id)?.mode, run_id })
    }

    /// Runs an agent once, in a hidden space.
    pub fn dispatch(
        &mut self,
        by: UserId,
        request: &Dispatch,
        attached: &[Attachment],
    ) -> Decided<Dispatched> {
        let Dispatch { agent_id, text, mode, repo_ids, .. } = request.clone();
        let space = CreateSpace { agent_id, title: None, mode, repo_ids, git_author: None };
        let space_id = self.open_space(&space, Audience::Nobody, Some(by))?;
        Ok(Dispatched { run_id: self.post(space_id, by, agent_id, &text, attached)?, space_id })
    }

    /// Posts a person's message, with the turn that will answer it. A turn that waits for a person has
    /// now had a reply of another kind, so it goes on without the one that it asked for.
    pub(super) fn post(
        &mut self,
        space: SpaceId,
        user_id: UserId,
        agent: AgentId,
        text: &str,
        attached: &[Attachment],
    ) -> Decided<RunId> {
        self.require_usable(space, agent)?;
        self.require_room(space)?;
        self.add_author(space, user_id)?;
        for turn in self.active_turns(space)? {
            self.stop_asking(turn.id)?;
        }
        let run_id = self.add_own_turn(space, agent, Some(user_id), text, text)?;
        if !attached.is_empty() {
            self.spaces.edit(space)?.has_attachments = true;
        }
        let (text, attachments) = (text.to_owned(), attached.to_vec());
        self.log(
            space,
            Event::UserMessage { run_id, user_id, text, pipeline_run_id: None, attachments },
        );
        Ok(run_id)
    }

    /// Adds a turn that no pipeline waits for. Its commit is titled with the start of `about`.
    pub(super) fn add_own_turn(
        &mut self,
        space_id: SpaceId,
        agent_id: AgentId,
        requested_by: Option<UserId>,
        about: &str,
        prompt: &str,
    ) -> Decided<RunId> {
        let is_awaited = !self.space(space_id)?.unattended;
        let urgency = if is_awaited { Urgency::Turn } else { Urgency::NewWork };
        let (title, prompt, trace) = (title_of(about), prompt.to_owned(), self.trace.clone());
        let task = Task { title, prompt, work: Work { requested_by, ..Work::default() }, trace };
        self.add_turn(NewRun { space_id, agent_id, kind: Kind::Turn(None), task, urgency })
    }

    /// Adds a turn after those that its space has.
    pub(super) fn add_turn(&mut self, turn: NewRun) -> Decided<RunId> {
        let space = turn.space_id;
        let id = self.add_held_run(turn)?;
        self.queue_next_turn(space).map(|()| id)
    }

    /// Queues the oldest held turn of a space, unless another turn is still under way.
    pub(super) fn queue_next_turn(&mut self, space: SpaceId) -> Decided<()> {
        let turns = self.active_turns(space)?;
        if turns.iter().any(|turn| *turn.state() != RunState::Held) {
            return Ok(());
        }
        let Some(next) = turns.iter().min_by_key(|turn| (turn.data.queued_at, turn.id)) else {
            return Ok(());
        };
        // A turn that had to wait has missed its round, so it counts as work that is under way.
        if !self.runs.is_new(next.id) {
            self.runs.edit(next.id)?.data.rank = next.data.rank.min(0);
        }
        self.enqueue(next.id)
    }

    pub(super) fn require_room(&self, space: SpaceId) -> Decided<()> {
        let turns = self.active_turns(space)?;
        if turns.iter().filter(|turn| *turn.state() == RunState::Held).count() >= MAX_HELD_TURNS {
            let detail =
                format!("{MAX_HELD_TURNS} messages already wait in this space; try again later");
            return Err(Code::TooManyQueued.because(detail).into());
        }
        Ok(())
    }

    fn active_turns(&self, space: SpaceId) -> Decided<Vec<Arc<Run>>> {
        self.runs_of(Need::ActiveTurns(space), |run| {
            run.space_id == space && run.kind.is_turn() && run.end().is_none()
        })
    }
}

/// What follows a first word of `/plan`.
fn after_plan_command(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix("/plan")?;
    rest.chars().next().is_none_or(char::is_whitespace).then(|| rest.trim())
}

#[cfg(test)]
mod tests {
    use super::after_plan_command;

    #[test]
    fn plan_is_a_command_only_as_a_whole_first_word() {
        assert_eq!(after_plan_command(" /plan \r\n"), Some(""));
        assert_eq!(after_plan_command("/plan\n- a\n- b"), Some("- a\n- b"));
        assert_eq!(after_plan_command("/plan\u{3000}/plan"), Some("/plan"));
        assert_eq!(after_plan_command("/planet"), None);
        assert_eq!(after_plan_command("see /plan"), None);
    }
}
