//! What the client commands share: reaching a gateway, and finding things there by name.

mod place;

use std::process::ExitCode;

use anyhow::{Context, Result};
use naqsha_client::Client;

pub use self::place::{agent, all, find_or_create, known_repo, known_workspace, repo, workspace};
use crate::{
    cli,
    server::{Settings, Visit},
    signals::{self, INTERRUPTED},
};

/// The gateway that the flags name, or else the local one, which is started with `settings` if it
/// is not running.
pub async fn visit(
    args: &cli::Client,
    settings: impl FnOnce() -> Result<Settings>,
) -> Result<Visit> {
    let Some(url) = &args.url else { return Visit::local(&args.data.path()?, settings).await };
    let token =
        std::env::var("NAQSHA_TOKEN").context("NAQSHA_URL is set, so NAQSHA_TOKEN is needed")?;
    Ok(Visit::remote(Client::new(url, &token)?))
}

/// Visits for one piece of work, which Ctrl-C simply ends.
pub async fn visit_for(
    args: &cli::Client,
    settings: impl FnOnce() -> Result<Settings>,
    work: impl AsyncFnOnce(&Visit) -> Result<()>,
) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    let visit = visit(args, settings).await?;
    let result = interrupted.run_until_cancelled(work(&visit)).await;
    visit.end(&interrupted).await?;
    result.map_or(Ok(INTERRUPTED.into()), |result| result.map(|()| ExitCode::SUCCESS))
}

/// The same, in a workspace that exists.
pub async fn in_workspace(
    args: &cli::InWorkspace,
    work: impl AsyncFnOnce(Client) -> Result<()>,
) -> Result<ExitCode> {
    visit_for(&args.client, Settings::for_one_command, async |to| {
        work(to.client.within(known_workspace(&to.client, args.workspace.as_deref()).await?)).await
    })
    .await
}
