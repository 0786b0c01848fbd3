//! Joins the lifecycle to Postgres: load, decide, write.
//!
//! A workspace has a version, which every change raises. The [`loader`] reads it with the records that a
//! decision needs, and the [`writer`] stores all of the decision in one statement, which does nothing
//! unless the version is still the same. So a decision needs no lock, and a replica that freezes holds
//! nobody up. One that has lost that race, or that shares its commit with other SQL, takes the
//! workspace's lock first, and then cannot lose.
//!
//! - [`apply`] decides inside a commit, for people's commands
//! - [`Lines`] decides the inputs that arrive together in one batch, for runners
//! - [`read`] only looks

mod compose;
mod effects;
mod lines;
mod loader;
mod rows;
mod writer;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{id::WorkspaceId, problem::Code};
use naqsha_telemetry::trace;
use sqlx::PgConnection;

pub use self::lines::Lines;
use self::loader::Loader;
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
    if !writer::store(commit, &decision.state, loader.version()).await? {
        return Err(Code::Internal.because("a workspace changed under its lock").into());
    }
    Ok((reply, decision.state))
}

/// Answers a question about a workspace. It takes no lock, and if the question needs several loads, a
/// later one may see later commits.
pub async fn read<Answer>(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    question: impl Fn(&State) -> Decided<Answer>,
) -> Result<Answer> {
    Loader::new(workspace).load_for(db, question).await
}

/// The loader's and the writer's statements with every part that they can have, for a test to prepare.
pub fn composed_statements() -> [String; 2] {
    [loader::whole_statement(), writer::whole_statement()]
}
