//! Relaying a run's use of memory. Who the agent is, its role and its mode come from here, never
//! from the runner.

use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    event::Event,
    internal::{
        attempt::Lease,
        memory::{
            Actor, Brief, Briefed, MemoryPrincipal, ReadMemory, RunTool, Session, UseMemory,
            VouchFor,
        },
    },
    message::Message,
    problem::{Code, Problem},
    tool::Output,
};

use super::LeasedRun;
use crate::catalog;

/// How long a run waits for the memory service. It is within the runner's own patience.
const PATIENCE: Duration = Duration::from_secs(6);
const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(200)).without_max_times();
const NO_MEMORY: &str = "Memory is out of reach, so this run goes without its policies and notes.";

/// A run goes on without memory, but never in silence.
pub async fn read_memory(db: Db, ReadMemory { lease }: ReadMemory) -> Result<String> {
    let (agency, LeasedRun { space, .. }) = vouch(&db, lease).await?;
    let Briefed { text, warning } = ask(&db, &Brief { agency }).await.unwrap_or_else(|_| Briefed {
        text: format!("# Memory\n\n{NO_MEMORY}"),
        warning: Some(NO_MEMORY.to_owned()),
    });
    if let Some(text) = warning {
        let mut commit = db.begin().await?;
        commit.log(space.id, Event::Notice { run_id: lease.run_id, text });
        commit.finish().await?;
    }
    Ok(text)
}

pub async fn use_memory(db: Db, UseMemory { lease, call }: UseMemory) -> Result<Output> {
    let (agency, held) = vouch(&db, lease).await?;
    if let Err(why) = held.tool_set().find(&call.call.name) {
        return Ok(Err(why));
    }
    Ok(ask(&db, &RunTool { agency, call }).await.map_err(|problem| problem.detail))
}

/// A person's own agent works under its token's role, and in all of the workspace's repositories.
pub async fn vouch_for(
    commit: &mut Commit,
    VouchFor { caller }: VouchFor,
) -> Result<MemoryPrincipal> {
    let workspace_id = caller.workspace_id;
    Ok(MemoryPrincipal {
        workspace_id,
        actor: Actor::Person(caller.user_id),
        role: caller.agent_role,
        delegated_by: Vec::new(),
        repos: catalog::store::repo_names(commit, workspace_id).await?.into_iter().collect(),
        strict_memory: catalog::store::settings(commit, workspace_id).await?.strict_memory,
    })
}

async fn vouch(db: &Db, lease: Lease) -> Result<(MemoryPrincipal, LeasedRun)> {
    let mut commit = db.begin().await?;
    let held = LeasedRun::take(&mut commit, lease).await?;
    let (workspace_id, space) = (held.space.workspace_id, &held.space);
    let agent = catalog::store::agent(&mut commit, workspace_id, held.run.agent_id).await?;
    let mut delegated_by = Vec::new();
    for id in &held.run.delegated_by {
        delegated_by.push(catalog::store::agent(&mut commit, workspace_id, *id).await?.role);
    }
    let repos = catalog::store::repos_by_id(&mut commit, workspace_id, &space.repo_ids).await?;
    let agency = MemoryPrincipal {
        workspace_id,
        actor: Actor::Run(Session { agent_id: agent.id, space_id: space.id, run_id: lease.run_id }),
        role: agent.role,
        delegated_by,
        repos: repos.into_iter().map(|repo| (repo.id, repo.name)).collect(),
        strict_memory: catalog::store::settings(&mut commit, workspace_id).await?.strict_memory,
    };
    commit.finish().await?;
    Ok((agency, held))
}

async fn ask<M: Message>(db: &Db, message: &M) -> Result<M::Reply, Problem> {
    let tries = (|| db.bus().call(message)).retry(RETRIES).when(|it| it.code == Code::Unavailable);
    let silent = "Memory did not answer. A write may or may not have been stored.";
    tokio::time::timeout(PATIENCE, tries)
        .await
        .unwrap_or_else(|_| Err(Code::Unavailable.because(silent)))
}
