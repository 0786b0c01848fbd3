//! Relaying a run's use of memory. Who the agent is, its role and its mode come from here, never
//! from the runner.

use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use naqsha_db::{Db, Result};
use naqsha_protocol::{
    event::Event,
    id::SpaceId,
    internal::{
        code::Lease,
        memory::{
            Brief, Briefed, FindFacts, MemoryPrincipal, ReadFacts, ReadMemory, RunTool, UseMemory,
        },
        round::Aim,
    },
    message::Message,
    mode::Mode,
    problem::{Code, Problem},
    tool::{Output, ToolSet},
    transcript::GivenFacts,
};

use crate::storage;

/// How long a run waits for the memory service. It is within the runner's own patience.
const PATIENCE: Duration = Duration::from_secs(6);
const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(200)).without_max_times();
const NO_MEMORY: &str =
    "Memory is out of reach, so this run, which only reads, goes without its policies and notes.";
const NO_FACTS: &str = "Memory did not answer, so this run starts without any facts.";

/// A run that only reads goes on without memory, but never in silence. Any other is made to wait.
pub async fn read_memory(db: Db, ReadMemory { lease }: ReadMemory) -> Result<Option<Briefed>> {
    let (principal, space, tool_set) = vouch(&db, lease).await?;
    let briefed = ask(&db, &Brief { principal }).await.ok();
    let warning = match &briefed {
        Some(briefed) => briefed.warning.as_deref(),
        None => (tool_set.mode != Mode::Agent).then_some(NO_MEMORY),
    };
    if let Some(text) = warning {
        tell_people(&db, lease, space, text).await?;
    }
    Ok(briefed)
}

pub async fn read_facts(db: Db, ReadFacts { lease }: ReadFacts) -> Result<Option<GivenFacts>> {
    let (space, question) = storage::read(&mut *db.read().await?, lease.workspace_id, |state| {
        let run = state.leased(lease)?;
        let (principal, request) = (state.memory_principal(&run)?, state.request_of(&run)?);
        Ok((run.space_id, FindFacts { principal, request }))
    })
    .await?;
    match ask(&db, &question).await {
        Ok(facts) => Ok(facts),
        Err(_) => tell_people(&db, lease, space, NO_FACTS).await.map(|()| None),
    }
}

pub async fn use_memory(db: Db, UseMemory { lease, call, pinned }: UseMemory) -> Result<Output> {
    let (principal, tool_set, round) =
        storage::read(&mut *db.read().await?, lease.workspace_id, |state| {
            let run = state.leased(lease)?;
            Ok((state.memory_principal(&run)?, state.tool_set(&run)?, state.round_of(&run)?))
        })
        .await?;
    if let Err(why) = tool_set.find(&call.call.name) {
        return Ok(Err(why));
    }
    let thread_urls = match round.map(|round| round.aim) {
        Some(Aim::AnswerReview { thread_urls, .. }) => thread_urls,
        Some(Aim::MendCi | Aim::Update { .. }) | None => Vec::new(),
    };
    let request = RunTool { principal, call, pinned, thread_urls };
    Ok(ask(&db, &request).await.map_err(|problem| problem.detail))
}

/// Who the run that a lease holds is, with its space and the tools that it has now.
async fn vouch(db: &Db, lease: Lease) -> Result<(MemoryPrincipal, SpaceId, ToolSet)> {
    storage::read(&mut *db.read().await?, lease.workspace_id, |state| {
        let run = state.leased(lease)?;
        Ok((state.memory_principal(&run)?, run.space_id, state.tool_set(&run)?))
    })
    .await
}

async fn tell_people(db: &Db, lease: Lease, space: SpaceId, text: &str) -> Result<()> {
    let mut commit = db.begin().await?;
    storage::apply(&mut commit, lease.workspace_id, |state| {
        state.log(space, Event::Notice { run_id: lease.run_id, text: text.to_owned() });
        Ok(())
    })
    .await?;
    commit.finish().await
}

async fn ask<M: Message>(db: &Db, message: &M) -> Result<M::Reply, Problem> {
    let tries = (|| db.bus().call(message))
        .retry(RETRIES)
        .when(|problem| problem.code == Code::Unavailable);
    let silent = "Memory did not answer. A write may or may not have been stored.";
    tokio::time::timeout(PATIENCE, tries)
        .await
        .unwrap_or_else(|_| Err(Code::Unavailable.because(silent)))
}
