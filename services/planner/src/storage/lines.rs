//! One line of inputs for each workspace. Those that arrive while a batch is being stored are decided
//! together next, with one load and one write, so a wide plan costs little more than a narrow one.

use std::{any::Any, sync::Arc};

use naqsha_db::{Batches, Commit, Db, Result};
use naqsha_protocol::{
    id::WorkspaceId,
    problem::{Code, Problem},
};
use naqsha_telemetry::trace;

use super::{loader::Loader, writer};
use crate::{
    catalog,
    lifecycle::{self, Decided, Decision, State},
};

/// The inputs of a batch have replies of different types.
type AnyReply = Box<dyn Any + Send>;
type Transition = Box<dyn Fn(&mut State) -> Decided<AnyReply> + Send + Sync>;
type Follow = Box<dyn Fn(&State) -> AnyReply + Send + Sync>;
type Replies = Result<(AnyReply, AnyReply), Problem>;

struct Input {
    trace: Option<String>,
    transition: Transition,
    follow: Follow,
}

#[derive(Default)]
pub struct Lines(Batches<WorkspaceId, Input, Replies>);

impl Lines {
    /// Runs a transition in its workspace's next batch, and gives its reply once that is stored.
    pub async fn decide<Reply: Send + 'static>(
        &self,
        db: &Db,
        workspace: WorkspaceId,
        transition: impl Fn(&mut State) -> Decided<Reply> + Send + Sync + 'static,
    ) -> Result<Reply> {
        Ok(self.decide_and_follow(db, workspace, transition, |_| ()).await?.0)
    }

    /// The same, and `follow` sees the state that the whole batch has left. It is called just before the
    /// write, so that work which it starts can overlap with that. If the write fails, its result is dropped.
    pub async fn decide_and_follow<Reply: Send + 'static, Followed: Send + 'static>(
        &self,
        db: &Db,
        workspace: WorkspaceId,
        transition: impl Fn(&mut State) -> Decided<Reply> + Send + Sync + 'static,
        follow: impl Fn(&State) -> Followed + Send + Sync + 'static,
    ) -> Result<(Reply, Followed)> {
        let input = Input {
            trace: trace::current(),
            transition: Box::new(move |state| Ok(Box::new(transition(state)?))),
            follow: Box::new(move |state| Box::new(follow(state))),
        };
        let db = db.clone();
        let serve = move |inputs| serve(db.clone(), workspace, inputs);
        let (reply, followed) = self.0.join(workspace, input, serve).await??;
        match (reply.downcast(), followed.downcast()) {
            (Ok(reply), Ok(followed)) => Ok((*reply, *followed)),
            _ => Err(Code::Internal.because("an input got the reply to another").into()),
        }
    }
}

/// Tries a batch without a lock, and if that loses to another commit, once more with it.
async fn serve(db: Db, workspace: WorkspaceId, inputs: Vec<Arc<Input>>) -> Result<Vec<Replies>> {
    if let Some(replies) = attempt(db.single_statement().await?, workspace, &inputs).await? {
        return Ok(replies);
    }
    let mut commit = db.begin().await?;
    catalog::store::lock_workspace(&mut commit, workspace).await?;
    let replies = attempt(commit, workspace, &inputs).await?;
    Ok(replies.ok_or_else(|| Code::Internal.because("a workspace changed under its lock"))?)
}

/// None if nothing was stored, and the batch has to be tried again in a transaction.
async fn attempt(
    mut commit: Commit,
    workspace: WorkspaceId,
    inputs: &[Arc<Input>],
) -> Result<Option<Vec<Replies>>> {
    let mut loader = Loader::new(workspace);
    let decide = |loaded: &State| {
        lifecycle::decide(loaded, inputs.len(), |state, index| {
            state.trace.clone_from(&inputs[index].trace);
            (inputs[index].transition)(state)
        })
    };
    let decided = loader.load_for(&mut commit, decide).await;
    if loader.is_torn() {
        return Ok(None);
    }
    let Decision { state, replies } = decided?;
    // The outbox is written by a statement of its own.
    if !state.changes.messages.is_empty() && !commit.is_transaction() {
        return Ok(None);
    }
    let follow = |(reply, input): (Result<_, _>, &Arc<Input>)| Ok((reply?, (input.follow)(&state)));
    let replies = Vec::from_iter(replies.into_iter().zip(inputs).map(follow));
    if !writer::store(&mut commit, &state, loader.version()).await? {
        return Ok(None);
    }
    commit.finish().await?;
    Ok(Some(replies))
}
