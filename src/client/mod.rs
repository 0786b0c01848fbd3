//! What the client commands share: reaching a gateway, and finding things there by name.

mod connection;
mod lookup;

use std::{process::ExitCode, str::FromStr};

use anyhow::{Context, Result};
use naqsha_client::Client;

pub use self::{
    connection::Connection,
    lookup::{
        agent, all, existing_repo, existing_workspace, filters, find_or_create_workspace, latest,
        pick, repo,
    },
};
use crate::{
    cli,
    settings::Settings,
    signals::{self, INTERRUPTED},
};

/// Connects to the gateway that the flags name, or else to the local stack. If no local stack is
/// running, it starts one with `settings`.
pub async fn connect(
    args: &cli::Client,
    settings: impl FnOnce() -> Result<Settings>,
) -> Result<Connection> {
    let Some(url) = &args.url else { return Connection::local(&args.data.path()?, settings).await };
    let token =
        std::env::var("NAQSHA_TOKEN").context("NAQSHA_URL is set, so NAQSHA_TOKEN is needed")?;
    Ok(Connection::remote(Client::new(url, &token)?))
}

/// Connects, does `work` and disconnects. Ctrl-C abandons the work.
pub async fn with_connection(
    args: &cli::Client,
    settings: impl FnOnce() -> Result<Settings>,
    work: impl AsyncFnOnce(&Connection) -> Result<()>,
) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    let connection = connect(args, settings).await?;
    let result = interrupted.run_until_cancelled(work(&connection)).await;
    connection.end(&interrupted).await?;
    result.map_or(Ok(INTERRUPTED.into()), |result| result.map(|()| ExitCode::SUCCESS))
}

/// Does what [`with_connection`] does, and gives `work` a client for the existing workspace that
/// the flags name.
pub async fn in_workspace(
    args: &cli::InWorkspace,
    work: impl AsyncFnOnce(Client) -> Result<()>,
) -> Result<ExitCode> {
    with_connection(&args.client, Settings::for_one_command, async |connection| {
        work(connection.existing_workspace(args.workspace.as_deref()).await?).await
    })
    .await
}

/// The same, for work on the whole server.
pub async fn on_server(
    args: &cli::Client,
    work: impl AsyncFnOnce(&Client) -> Result<()>,
) -> Result<ExitCode> {
    with_connection(args, Settings::for_one_command, async |connection| {
        work(&connection.client).await
    })
    .await
}

/// Reads a flag that may leave a setting as it is, replace it, or with an empty value remove it.
pub fn setting<T: FromStr>(flag: &Option<String>) -> Result<Option<Option<T>>, T::Err> {
    flag.as_ref().map(|text| (!text.is_empty()).then(|| text.parse()).transpose()).transpose()
}
