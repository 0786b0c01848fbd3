//! Deciding under the workspace's lock, inside a commit that may hold other SQL.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{id::WorkspaceId, problem::Code};
use naqsha_telemetry::trace;

use super::{effects::Effects, loader::Loader, writer::Write};
use crate::{
    catalog,
    lifecycle::{self, Decided, State},
};

/// Takes the workspace's lock, runs one transition, and stores its changes in `commit`.
pub async fn apply<Reply>(
    commit: &mut Commit,
    workspace: WorkspaceId,
    transition: impl Fn(&mut State) -> Decided<Reply>,
) -> Result<Reply> {
    Ok(apply_and_keep(commit, workspace, transition).await?.0)
}

/// The same, for a caller that also wants the state which the transition and the scheduler have left.
pub async fn apply_and_keep<Reply>(
    commit: &mut Commit,
    workspace: WorkspaceId,
    transition: impl Fn(&mut State) -> Decided<Reply>,
) -> Result<(Reply, State)> {
    let (reply, state) = apply_once(commit, workspace, transition).await?;
    if state.changes.has_more_to_schedule {
        finish_scheduling(commit, workspace).await?;
    }
    Ok((reply, state))
}

async fn apply_once<Reply>(
    commit: &mut Commit,
    workspace: WorkspaceId,
    transition: impl Fn(&mut State) -> Decided<Reply>,
) -> Result<(Reply, State)> {
    catalog::store::lock_workspace(commit, workspace).await?;
    let (mut loader, trace) = (Loader::new(workspace), trace::current());
    let decide = |loaded: &State| {
        lifecycle::decide(loaded, 1, |state, _| {
            state.trace.clone_from(&trace);
            transition(state)
        })
    };
    let mut decision = loader.load_for(commit, decide).await?;
    let reply = decision.replies.remove(0)?;
    if Write::of(&decision.state, loader.version()).run(commit).await?.is_none() {
        return Err(Code::Internal.because("a workspace changed under its lock").into());
    }
    Effects::of(&decision.state).announce_after(commit);
    Ok((reply, decision.state))
}

/// Goes on until the scheduler has started all that it can.
pub(super) async fn finish_scheduling(commit: &mut Commit, workspace: WorkspaceId) -> Result<()> {
    while apply_once(commit, workspace, State::reschedule).await?.1.changes.has_more_to_schedule {}
    Ok(())
}
