//! Relaying a run's use of memory. Who the agent is, its role and its mode come from here, never
//! from the runner.

use std::time::Duration;

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    attempt::Lease,
    event::Event,
    memory::{Agency, Brief, Briefed, ReadMemory, RunTool, UseMemory},
    message::Message,
    mode::Mode,
    problem::{Code, Problem},
    tool::Tool,
};

use super::hold;
use crate::{catalog, spaces};

/// How long a run waits for the memory service. It is within the runner's own patience.
const PATIENCE: Duration = Duration::from_secs(6);
const RETRY: Duration = Duration::from_millis(200);
const NO_MEMORY: &str = "Memory is out of reach, so this run goes without its policies and notes.";

/// A run goes on without memory, but never in silence.
pub async fn read_memory(db: Db, ReadMemory { lease }: ReadMemory) -> Result<String> {
    let (agency, _) = vouch(&db, lease).await?;
    let space = agency.space_id;
    let Briefed { text, warning } = ask(&db, &Brief { agency }).await.unwrap_or_else(|_| Briefed {
        text: format!("# Memory\n\n{NO_MEMORY}"),
        warning: Some(NO_MEMORY.to_owned()),
    });
    if let Some(text) = warning {
        let mut commit = db.begin().await?;
        commit.log(space, Event::Notice { run_id: lease.run_id, text });
        commit.finish().await?;
    }
    Ok(text)
}

pub async fn use_memory(db: Db, request: UseMemory) -> Result<Result<String, String>> {
    let UseMemory { lease, position, call } = request;
    let (agency, mode) = vouch(&db, lease).await?;
    if !Tool::surface(mode).any(|tool| tool.name() == call.name) {
        return Ok(Err(format!(
            "There is no tool `{}` in {mode} mode, and nothing was done.",
            call.name
        )));
    }
    Ok(ask(&db, &RunTool { agency, position, call }).await.map_err(|problem| problem.detail))
}

async fn vouch(db: &Db, lease: Lease) -> Result<(Agency, Mode)> {
    let mut commit = db.begin().await?;
    let (run, mode) = hold(&mut commit, lease).await?;
    let (workspace_id, space_id) = (run.owner.workspace_id, run.owner.space_id);
    let space = spaces::store::get(&mut commit, workspace_id, space_id).await?;
    let agency = Agency {
        workspace_id,
        space_id,
        run_id: run.id,
        agent: catalog::store::agent(&mut commit, workspace_id, space.agent_id).await?,
        repos: catalog::store::repos_by_id(&mut commit, workspace_id, &space.repo_ids).await?,
        strict_memory: catalog::store::has_strict_memory(&mut commit, workspace_id).await?,
    };
    commit.finish().await?;
    Ok((agency, mode))
}

async fn ask<M: Message>(db: &Db, message: &M) -> Result<M::Reply, Problem> {
    let tries = async {
        loop {
            match db.bus().call(message).await {
                Err(problem) if problem.code == Code::Unavailable => {
                    tokio::time::sleep(RETRY).await
                }
                answered => return answered,
            }
        }
    };
    let silent = "Memory did not answer. A write may or may not have been stored.";
    tokio::time::timeout(PATIENCE, tries)
        .await
        .unwrap_or_else(|_| Err(Code::Unavailable.because(silent)))
}
