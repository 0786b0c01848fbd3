//! One line of inputs for each workspace. Those that arrive while a batch is being stored are decided
//! together next, with one load and one write, so a wide plan costs little more than a narrow one.

use std::{any::Any, sync::Arc, time::Duration};

use moka::sync::Cache;
use naqsha_db::{Batches, Commit, Db, Error, Result};
use naqsha_protocol::{
    id::WorkspaceId,
    problem::{Code, Problem},
};
use naqsha_telemetry::trace;

use super::{effects::Effects, loader::Loader, locked, writer::Write};
use crate::{
    catalog,
    lifecycle::{self, Decided, Decision, State},
};

const KEPT_BYTES: u64 = 32 << 20;
const KEPT_FOR: Duration = Duration::from_secs(60);
/// A batch gives up on a lock after this long, and its runners ask again. A claim then tries another workspace.
const LOCK_PATIENCE: &str = "SET LOCAL lock_timeout = '1s'";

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

pub struct Lines {
    batches: Batches<WorkspaceId, Input, Replies>,
    kept: Kept,
}

/// What each workspace's last batch has left. The next one starts from it, and so loads only what is new.
/// If another replica has written in between, the version shows that, and the batch starts afresh.
type Kept = Cache<WorkspaceId, Arc<Loader>>;

impl Default for Lines {
    fn default() -> Self {
        let weigh =
            |_: &WorkspaceId, loader: &Arc<Loader>| loader.bytes().try_into().unwrap_or(u32::MAX);
        let kept =
            Cache::builder().max_capacity(KEPT_BYTES).weigher(weigh).time_to_live(KEPT_FOR).build();
        Self { batches: Batches::default(), kept }
    }
}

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
        let (db, kept) = (db.clone(), self.kept.clone());
        let serve = move |inputs| serve(db.clone(), kept.clone(), workspace, inputs);
        let (reply, followed) = self.batches.join(workspace, input, serve).await??;
        match (reply.downcast(), followed.downcast()) {
            (Ok(reply), Ok(followed)) => Ok((*reply, *followed)),
            _ => Err(Code::Internal.because("an input got the reply to another").into()),
        }
    }
}

/// Tries a batch from what is kept, then from a fresh load, and last under the workspace's lock.
async fn serve(
    db: Db,
    kept: Kept,
    workspace: WorkspaceId,
    inputs: Vec<Arc<Input>>,
) -> Result<Vec<Replies>> {
    let last = kept.remove(&workspace).map(|loader| Loader::clone(&loader).resume());
    for loader in last.into_iter().chain([Loader::new(workspace)]) {
        match attempt(db.single_statement().await?, loader, &kept, &inputs).await? {
            Attempt::Stored(replies) => return Ok(replies),
            Attempt::Outdated => {}
            Attempt::NeedsTransaction => break,
        }
    }
    let mut commit = db.begin().await?;
    sqlx::query(LOCK_PATIENCE).execute(&mut *commit).await?;
    catalog::store::lock_workspace(&mut commit, workspace).await?;
    match attempt(commit, Loader::new(workspace), &kept, &inputs).await? {
        Attempt::Stored(replies) => Ok(replies),
        Attempt::Outdated | Attempt::NeedsTransaction => {
            Err(Code::Internal.because("a workspace changed under its lock").into())
        }
    }
}

enum Attempt {
    Stored(Vec<Replies>),
    /// Another commit has changed the workspace, or is changing it.
    Outdated,
    /// The decision takes more than one statement to store.
    NeedsTransaction,
}

async fn attempt(
    mut commit: Commit,
    mut loader: Loader,
    kept: &Kept,
    inputs: &[Arc<Input>],
) -> Result<Attempt> {
    let decide = |loaded: &State| {
        lifecycle::decide(loaded, inputs.len(), |state, index| {
            state.trace.clone_from(&inputs[index].trace);
            (inputs[index].transition)(state)
        })
    };
    let decided = match loader.load_for(&mut commit, decide).await {
        Err(Error::Postgres(error)) => return Err(error.into()),
        decided => decided,
    };
    let will_write = decided.as_ref().is_ok_and(|decision| decision.state.has_changed());
    if !loader.is_current(&mut commit, will_write).await? {
        return Ok(Attempt::Outdated);
    }
    let Decision { state, replies } = decided?;
    let has_more = state.changes.has_more_to_schedule;
    if (has_more || !state.changes.messages.is_empty()) && !commit.is_transaction() {
        return Ok(Attempt::NeedsTransaction);
    }

    let follow = |(reply, input): (Result<_, _>, &Arc<Input>)| Ok((reply?, (input.follow)(&state)));
    let replies = Vec::from_iter(replies.into_iter().zip(inputs).map(follow));
    let (workspace, write) = (state.workspace_id, Write::of(&state, loader.version()));
    // What follows the write is made ready while Postgres works.
    let prepare = async { (Effects::of(&state), state.carry_over()) };
    let (version, (effects, next)) = tokio::join!(biased; write.run(&mut commit), prepare);
    let Some(version) = version? else { return Ok(Attempt::Outdated) };
    effects.announce_after(&mut commit);
    if has_more {
        locked::finish_scheduling(&mut commit, workspace).await?;
    }
    commit.finish().await?;
    kept.insert(workspace, Arc::new(loader.after(next, version)));
    Ok(Attempt::Stored(replies))
}
