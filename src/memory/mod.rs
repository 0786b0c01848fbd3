//! `naqsha memory`: searches, reviews, imports and exports a workspace's memory.

mod archive;
mod progress;
mod review;

use std::process::ExitCode;

use anyhow::Result;
use naqsha_client::Client;
use naqsha_protocol::{
    api::facts::{Hit, Recall, SearchMode},
    text::to_json,
};

use self::progress::show_install;
use crate::{
    cli::{self, MemoryCommand},
    client::{agent, in_workspace, with_connection},
    settings::Settings,
    terminal::{self, printable},
};

pub async fn run(cli::Memory { command, target }: cli::Memory) -> Result<ExitCode> {
    let name = target.workspace.as_deref();
    let json = target.client.json;
    match command {
        MemoryCommand::Search(search) => {
            // Unlike the other commands, a search may download the embedding model.
            with_connection(&target.client, Settings::from_env, async |connection| {
                let client = connection.existing_workspace(name).await?;
                run_search(&client, &search, connection.owns_stack(), json).await
            })
            .await
        }
        MemoryCommand::Stale => {
            in_workspace(&target, async |client| review::stale(&client, json).await).await
        }
        MemoryCommand::Restore { fact } => {
            in_workspace(&target, async |client| review::restore(&client, fact, json).await).await
        }
        MemoryCommand::Policies => {
            in_workspace(&target, async |client| review::policies(&client, json).await).await
        }
        MemoryCommand::Check(check) => {
            in_workspace(&target, async |client| review::check(&client, &check, json).await).await
        }
        MemoryCommand::Export { file } => {
            in_workspace(&target, async |client| archive::export(&client, file.as_deref()).await)
                .await
        }
        MemoryCommand::Import { file } => {
            // A file with a line that is not JSON is refused before anything is started.
            let lines = archive::read(&file)?;
            with_connection(&target.client, Settings::for_one_command, async |connection| {
                let client = connection.workspace_or_new(name).await?;
                archive::import(&client, lines, json).await
            })
            .await
        }
    }
}

async fn run_search(
    client: &Client,
    search: &cli::Search,
    has_own_stack: bool,
    json: bool,
) -> Result<()> {
    // A stack that has only just started would answer before its model is loaded.
    if has_own_stack && search.mode != SearchMode::Keyword {
        show_install(client).await?;
    }
    let agent_id = match &search.agent {
        Some(name) => Some(agent(client, Some(name), None).await?),
        None => None,
    };
    let query = search.query.clone();
    let mode = Some(search.mode);
    let limit = Some(search.limit);
    let unasked = search.unasked.then_some(true);
    let hits =
        client.call(&Recall { query, mode, limit, agent_id, repo_ids: None, unasked }).await?;
    if let Some(notice) = &hits.notice {
        eprintln!("{}", printable(notice));
    }
    if hits.items.is_empty() && !json {
        eprintln!("No facts were found.");
    }
    for hit in &hits.items {
        terminal::print(&if json { to_json(hit) } else { describe_hit(hit) });
    }
    Ok(())
}

fn describe_hit(Hit { fact, score, voices }: &Hit) -> String {
    let shares = [
        ("lexical", voices.lexical),
        ("semantic", voices.semantic),
        ("temporal", voices.temporal),
        ("graph", voices.graph),
    ];
    let shares = shares
        .iter()
        .filter(|(_, share)| *share >= 0.005)
        .map(|(voice, share)| format!("{voice} {share:.2}"));
    format!("{score:.2}  {}", review::describe_fact(fact, &Vec::from_iter(shares).join(", ")))
}
