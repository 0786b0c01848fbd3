//! `naqsha audit`: the audit log, as text or for export.

use std::process::ExitCode;

use anyhow::Result;
use naqsha_protocol::{
    api::audit::{AuditEntry, ListAudit, ListServerAudit},
    text::to_json,
};

use crate::{
    cli,
    client::with_connection,
    settings::Settings,
    terminal::{self, printable},
};

/// Prints the log page by page, so that a log of any length takes little memory.
pub async fn run(args: cli::Audit) -> Result<ExitCode> {
    let cli::Audit { server, user: user_id, operation, about, since, until, target } = args;
    let mut filter = ListAudit { user_id, operation, about, since, until, ..ListAudit::default() };
    let show = |entry| if target.client.json { to_json(&entry) } else { line(&entry, server) };
    with_connection(&target.client, Settings::for_one_command, async |connection| {
        let client = match server {
            true => connection.client.clone(),
            false => connection.existing_workspace(target.workspace.as_deref()).await?,
        };
        loop {
            let page = match server {
                true => client.call(&ListServerAudit(filter.clone())).await?,
                false => client.call(&filter).await?,
            };
            let is_read = page.items.into_iter().all(|entry| terminal::print(&show(entry)));
            filter.after = page.next;
            if !is_read || filter.after.is_none() {
                return Ok(());
            }
        }
    })
    .await
}

fn line(entry: &AuditEntry, with_workspace: bool) -> String {
    let AuditEntry { at, user_id, operation, details, .. } = entry;
    let who = entry.user_name.clone().unwrap_or_else(|| user_id.to_string());
    let place = entry.workspace_id.filter(|_| with_workspace);
    let place = place.map_or_else(String::new, |id| format!("{id}  "));
    printable(&format!("{}  {place}{who}  {operation}  {details}", at.format("%FT%TZ")))
        .replace('\n', " ")
}
