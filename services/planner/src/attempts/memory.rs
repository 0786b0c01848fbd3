//! Relaying a run's use of memory. Who the agent is, its role and its mode come from here, never
//! from the runner.

use std::{collections::BTreeMap, time::Duration};

use backon::{ConstantBuilder, Retryable};
use naqsha_db::{Db, Result};
use naqsha_protocol::{
    api::catalog::Agent,
    event::Event,
    id::{RepoId, SpaceId},
    internal::{
        code::Lease,
        memory::{
            Actor, Brief, Briefed, FindAgent, MemoryPrincipal, ReadMemory, RepoNames, RunTool,
            UseMemory, VouchFor,
        },
    },
    message::Message,
    problem::{Code, Problem},
    tool::{Output, ToolSet},
};

use crate::{catalog, storage};

/// How long a run waits for the memory service. It is within the runner's own patience.
const PATIENCE: Duration = Duration::from_secs(6);
const RETRIES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(200)).without_max_times();
const NO_MEMORY: &str = "Memory is out of reach, so this run goes without its policies and notes.";

/// A run goes on without memory, but never in silence.
pub async fn read_memory(db: Db, ReadMemory { lease }: ReadMemory) -> Result<String> {
    let (principal, space, _) = vouch(&db, lease).await?;
    let Briefed { text, warning } = ask(&db, &Brief { principal }).await.unwrap_or_else(|_| {
        Briefed { text: format!("# Memory\n\n{NO_MEMORY}"), warning: Some(NO_MEMORY.to_owned()) }
    });
    if let Some(text) = warning {
        let mut commit = db.begin().await?;
        let notice = Event::Notice { run_id: lease.run_id, text };
        storage::apply(&mut commit, lease.workspace_id, |state| {
            state.log(space, notice.clone());
            Ok(())
        })
        .await?;
        commit.finish().await?;
    }
    Ok(text)
}

pub async fn use_memory(db: Db, UseMemory { lease, call }: UseMemory) -> Result<Output> {
    let (principal, _, tool_set) = vouch(&db, lease).await?;
    if let Err(why) = tool_set.find(&call.call.name) {
        return Ok(Err(why));
    }
    Ok(ask(&db, &RunTool { principal, call }).await.map_err(|problem| problem.detail))
}

/// A person's own agent works under its token's role, and in all of the workspace's repositories.
pub async fn vouch_for(db: Db, VouchFor { caller }: VouchFor) -> Result<MemoryPrincipal> {
    let (db, workspace_id) = (&mut *db.read().await?, caller.workspace_id);
    Ok(MemoryPrincipal {
        workspace_id,
        actor: Actor::Person(caller.user_id),
        role: caller.agent_role,
        delegated_by: Vec::new(),
        repos: catalog::store::repo_names(db, workspace_id).await?,
        strict_memory: catalog::store::settings(db, workspace_id).await?.strict_memory,
    })
}

pub async fn find_agent(db: Db, FindAgent { workspace_id, id, name }: FindAgent) -> Result<Agent> {
    storage::read(&mut *db.read().await?, workspace_id, |state| {
        Ok(state.directory()?.agent(id, name.as_deref())?.clone())
    })
    .await
}

pub async fn repo_names(db: Db, request: RepoNames) -> Result<BTreeMap<RepoId, String>> {
    catalog::store::repo_names(&mut *db.read().await?, request.workspace_id).await
}

/// Who the run that a lease holds is, with its space and the tools that it has now.
async fn vouch(db: &Db, lease: Lease) -> Result<(MemoryPrincipal, SpaceId, ToolSet)> {
    storage::read(&mut *db.read().await?, lease.workspace_id, |state| {
        let run = state.leased(lease)?;
        Ok((state.memory_principal(&run)?, run.space_id, state.tool_set(&run)?))
    })
    .await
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
