//! Turns: each message starts one, and a space answers them one at a time, in order.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        runs::{Dispatch, Dispatched, RunKind},
        spaces::{CreateSpace, SendMessage, Sent},
    },
    event::Event,
    id::{AgentId, RunId, SpaceId, UserId},
    mode::Mode,
    problem::Code,
};
use serde_json::json;

use super::{New, Owner, State, Task, Urgency, store};
use crate::spaces::{self, Audience};

/// Messages that may wait behind a space's active turn.
const MAX_HELD_TURNS: i64 = 100;

pub async fn send(commit: &mut Commit, caller: &Caller, request: SendMessage) -> Result<Sent> {
    let mut space = spaces::store::lock(commit, caller.workspace_id, request.space_id).await?;
    if space.unattended {
        let detail = "this is the hidden space of a dispatch or a pipeline, and takes no messages";
        return Err(Code::WrongState.because(detail).into());
    }
    let text = match after_plan_command(&request.text) {
        Some(rest) => {
            space.change_mode(commit, caller.user_id, Mode::Plan).await?;
            rest
        }
        None => &request.text,
    };
    let run_id = match text {
        "" => None,
        text => {
            space.add_author(commit, caller.user_id).await?;
            Some(post(commit, caller, &space, space.agent_id, text).await?)
        }
    };
    commit.audit(json!({"space_id": space.id, "mode": space.mode, "run_id": run_id}));
    Ok(Sent { mode: space.mode, run_id })
}

pub async fn dispatch(
    commit: &mut Commit,
    caller: &Caller,
    request: Dispatch,
) -> Result<Dispatched> {
    let Dispatch { agent_id, text, mode, repo_ids } = request;
    let space = CreateSpace { agent_id, title: None, mode, repo_ids };
    let mut space = spaces::open(commit, caller.workspace_id, space, Audience::Nobody).await?;
    space.add_author(commit, caller.user_id).await?;
    let run_id = post(commit, caller, &space, agent_id, &text).await?;
    commit.audit(json!({"space_id": space.id, "mode": space.mode, "run_id": run_id}));
    Ok(Dispatched { run_id, space_id: space.id })
}

/// Posts a person's message to a locked space, with the turn that will answer it. A turn that waits
/// for a person has now had a reply of another kind, so it goes on without.
pub async fn post(
    commit: &mut Commit,
    caller: &Caller,
    space: &spaces::Stored,
    agent: AgentId,
    text: &str,
) -> Result<RunId> {
    require_room(commit, space.id).await?;
    if let Some(mut waiting) = store::lock_waiting_turn(commit, space.id).await? {
        super::stop_asking(commit, &mut waiting).await?;
    }
    let run_id = add_turn(commit, space, agent, text, text).await?;
    let (user_id, text) = (caller.user_id, text.to_owned());
    commit.log(space.id, Event::UserMessage { run_id, user_id, text, pipeline_run_id: None });
    Ok(run_id)
}

/// Posts a pipeline's prompt to a locked space. It takes its place behind the other turns, even
/// one that waits for a person. Says whether it is first.
pub async fn post_for_pipeline(commit: &mut Commit, user_id: UserId, turn: New) -> Result<bool> {
    let (run_id, text) = (turn.id, turn.task.prompt.clone());
    let Owner { space_id, pipeline_run_id, .. } = turn.owner;
    require_room(commit, space_id).await?;
    New { state: State::Held, ..turn }.add(commit).await?;
    commit.log(space_id, Event::UserMessage { run_id, user_id, text, pipeline_run_id });
    Ok(queue_next(commit, space_id).await? == Some(run_id))
}

/// Adds a turn to a locked space, after those that it has.
pub async fn add_turn(
    commit: &mut Commit,
    space: &spaces::Stored,
    agent: AgentId,
    title: &str,
    prompt: &str,
) -> Result<RunId> {
    let owner = Owner::new(space.workspace_id, space.id, RunKind::Turn);
    let urgency = if space.unattended { Urgency::NewWork } else { Urgency::Turn };
    let turn = New::queued(owner, Task::new(title, prompt.to_owned()), urgency);
    let run_id = New { state: State::Held, agent_id: Some(agent), ..turn }.add(commit).await?;
    queue_next(commit, space.id).await?;
    Ok(run_id)
}

/// Queues the oldest held turn of a locked space, unless another is still active.
pub(super) async fn queue_next(commit: &mut Commit, space: SpaceId) -> Result<Option<RunId>> {
    let Some((run, pool)) = store::queue_oldest_held(commit, space).await? else { return Ok(None) };
    commit.hint(pool);
    Ok(Some(run))
}

async fn require_room(commit: &mut Commit, space: SpaceId) -> Result<()> {
    if store::count_held(commit, space).await? >= MAX_HELD_TURNS {
        let detail =
            format!("{MAX_HELD_TURNS} messages already wait in this space; try again later");
        return Err(Code::TooManyQueued.because(detail).into());
    }
    Ok(())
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
