//! Completing an assignment with what the lifecycle does not hold, so that a runner needs no other read
//! to start: the operator's allowed URLs, the agent's memory, and a turn's briefing and history.

use std::{ops::Range, sync::Arc, time::Duration};

use naqsha_db::{Batches, Db, Result};
use naqsha_protocol::{
    api::runs::RunKind,
    id::{AgentId, ClaimId, RepoId},
    internal::{
        attempt::Assignment,
        memory::{Brief, Briefed, MemoryPrincipal},
    },
    limit,
};
use sqlx::PgConnection;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use crate::{
    catalog::Offer,
    lifecycle::{Started, State},
    plans,
};

/// How long an assignment waits for the memory service. After that the runner asks for itself.
const MEMORY_PATIENCE: Duration = Duration::from_millis(500);

pub struct Briefer {
    offer: Arc<Offer>,
    /// Runs of one agent that start together share one answer from memory.
    memories: Batches<(AgentId, Vec<RepoId>), MemoryPrincipal, Option<Briefed>>,
}

/// An assignment whose memory is on its way.
pub struct Briefing {
    assignment: Assignment,
    memory: Option<AbortOnDropHandle<Option<Briefed>>>,
}

impl Briefer {
    pub fn new(offer: Arc<Offer>) -> Self {
        Self { offer, memories: Batches::default() }
    }

    /// Gives a function that looks in a decided state for the run that `claim` has got. It asks memory
    /// at once, so that the answer comes while the decision is being stored.
    pub fn follow(
        self: &Arc<Self>,
        db: &Db,
        claim: ClaimId,
    ) -> impl Fn(&State) -> Option<Briefing> + use<> {
        let (briefer, db) = (self.clone(), db.clone());
        move |state| {
            let Started { mut assignment, principal } = state.changes.started.get(&claim)?.clone();
            if !assignment.sources.is_empty() {
                assignment.allowed_urls = briefer.offer.allowed_urls(state.workspace_id);
            }
            let agent = assignment.agent.id;
            let ask =
                |principal| tokio::spawn(briefer.clone().ask_memory(db.clone(), agent, principal));
            Some(Briefing { assignment, memory: principal.map(ask).map(AbortOnDropHandle::new) })
        }
    }

    async fn ask_memory(
        self: Arc<Self>,
        db: Db,
        agent: AgentId,
        principal: MemoryPrincipal,
    ) -> Option<Briefed> {
        let ask = move |principals: Vec<Arc<MemoryPrincipal>>| {
            let bus = db.bus().clone();
            async move {
                let request = Brief { principal: MemoryPrincipal::clone(&principals[0]) };
                let briefed = tokio::time::timeout(MEMORY_PATIENCE, bus.call(&request)).await;
                // A warning has to be posted for each run, which the runner's own request does.
                let briefed =
                    briefed.ok().and_then(Result::ok).filter(|reply| reply.warning.is_none());
                Ok(vec![briefed; principals.len()])
            }
        };
        let key = (agent, Vec::from_iter(principal.repos.keys().copied()));
        self.memories.join(key, principal, ask).await.ok().flatten()
    }
}

impl Briefing {
    /// Call it once the decision is stored, since a turn's briefing must show what that has done.
    pub async fn complete(self, db: &Db) -> Result<Assignment> {
        let Self { mut assignment, memory } = self;
        let (lease, space) = (assignment.lease, assignment.space_id);
        if assignment.kind == RunKind::Turn {
            let db = &mut *db.read().await?;
            assignment.briefing = plans::briefing(db, lease.workspace_id, space).await?;
            (assignment.history, assignment.rewrites) = history(db, space.into()).await?;
        } else if lease.attempt > 1 {
            assignment.history = history(&mut *db.read().await?, lease.run_id.into()).await?.0;
        }
        if let Some(memory) = memory {
            let others =
                assignment.prompt.len() + assignment.briefing.as_ref().map_or(0, String::len);
            let fits = |briefed: &Briefed| briefed.text.len() + others <= limit::MESSAGE;
            assignment.memory = memory.await.ok().flatten().filter(fits);
        }
        Ok(assignment)
    }
}

/// The entries of a transcript that still matter: those from its last compaction on. For a space's
/// transcript, also how often it has been rewritten.
///
/// A compaction in a run that was then refused does not count. Its notes may hold what was refused, so they
/// are not sent again, and the turns before it must be read in their place.
async fn history(db: &mut PgConnection, transcript: Uuid) -> Result<(Range<i32>, i32)> {
    let query = sqlx::query_as(
        r#"SELECT coalesce((
               SELECT position FROM transcript_entries notes
               WHERE transcript_id = $1 AND starts_with(body, '{"type":"compaction"') AND (
                   SELECT starts_with(body, '{"type":"refused"') FROM transcript_entries
                   WHERE transcript_id = $1 AND position > notes.position
                       AND (starts_with(body, '{"type":"refused"') OR starts_with(body, '{"type":"prompt"'))
                   ORDER BY position LIMIT 1
               ) IS NOT TRUE
               ORDER BY position DESC LIMIT 1
           ), 0), coalesce((SELECT max(position) + 1 FROM transcript_entries WHERE transcript_id = $1), 0),
           coalesce((SELECT rewrites FROM spaces WHERE id = $1), 0)"#,
    );
    let (start, end, rewrites) = query.bind(transcript).fetch_one(db).await?;
    Ok((start..end, rewrites))
}
