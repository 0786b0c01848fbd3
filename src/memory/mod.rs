//! `naqsha memory`: searching a workspace's memory, and carrying it in and out.

mod archive;
mod progress;

use std::{io::Write, process::ExitCode};

use anyhow::Result;
use console::style;
use naqsha_client::Client;
use naqsha_protocol::{
    api::facts::{GetMemoryStatus, Hit, ModelState, Recall, SearchMode},
    text::to_json,
};

use self::progress::show_install;
use crate::{
    cli::{self, MemoryCommand},
    plan::{self, printable},
    server::Settings,
    signals,
};

pub async fn run(args: cli::Memory) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    // A file with a line that is not JSON is refused before anything is started.
    let lines = if let MemoryCommand::Import { file } = &args.command {
        archive::read(file)?
    } else {
        Vec::new()
    };
    let is_search = matches!(args.command, MemoryCommand::Search(_));
    let visit = plan::visit(&args.client, || {
        if is_search { Settings::from_env() } else { Settings::for_one_command() }
    })
    .await?;
    let work = async {
        let name = args.workspace.as_deref();
        match &args.command {
            MemoryCommand::Search(search) => {
                let client = visit.client.within(plan::known_workspace(&visit.client, name).await?);
                run_search(&client, search, visit.is_own(), args.client.json).await
            }
            MemoryCommand::Export { file } => {
                let client = visit.client.within(plan::known_workspace(&visit.client, name).await?);
                archive::export(&client, file.as_deref()).await
            }
            MemoryCommand::Import { .. } => {
                let client = visit.client.within(plan::workspace(&visit.client, name).await?);
                archive::import(&client, lines, args.client.json).await
            }
        }
    };
    let result = interrupted.run_until_cancelled(work).await;
    visit.end(&interrupted).await?;
    result.map_or(Ok(ExitCode::from(130)), |result| result.map(|()| ExitCode::SUCCESS))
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
        Some(name) => Some(plan::agent(client, Some(name), None).await?),
        None => None,
    };
    let (query, mode, limit) = (search.query.clone(), Some(search.mode), Some(search.limit));
    let hits = client.call(&Recall { query, mode, limit, agent_id, repo_ids: None }).await?;
    let status = client.call(&GetMemoryStatus {}).await?;
    if let Some(notice) = &hits.notice {
        eprintln!("{}", printable(notice));
    } else if status.state == ModelState::Ready
        && status.pending > 0
        && search.mode != SearchMode::Keyword
    {
        eprintln!("{} facts cannot be found by meaning yet.", status.pending);
    }
    if hits.items.is_empty() && !json {
        eprintln!("No facts were found.");
    }
    for hit in &hits.items {
        // A reader that has gone, such as `head`, has what it wanted.
        let _ = writeln!(std::io::stdout(), "{}", if json { to_json(hit) } else { shown(hit) });
    }
    Ok(())
}

fn shown(Hit { fact, score, voices }: &Hit) -> String {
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
    let heading = style(printable(&format!("{} / {}", fact.domain, fact.topic))).bold();
    let details = style(format!(
        "{}  {}  {}",
        fact.id,
        fact.observed_at.date_naive(),
        shares.collect::<Vec<_>>().join(", ")
    ))
    .dim();
    format!(
        "{score:.2}  {heading}\n      {}\n      {details}",
        printable(&fact.content).replace('\n', "\n      ")
    )
}
