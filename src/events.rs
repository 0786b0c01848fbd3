//! `naqsha events`: the events of all of a workspace's spaces, in the order of their commits.

use std::{pin::pin, process::ExitCode};

use anyhow::Result;
use futures::TryStreamExt;
use naqsha_client::Client;
use naqsha_protocol::{
    api::spaces::ListWorkspaceEvents,
    event::{StreamStart, WorkspaceEvent},
    text::to_json,
};
use serde_json::{Value, json};

use crate::{
    cli,
    client::in_workspace,
    terminal::{self, one_line},
};

/// The characters of one field that a line of text shows. `--json` prints every field whole.
const FIELD_WIDTH: usize = 80;

pub async fn run(cli::Events { after, follow, target }: cli::Events) -> Result<ExitCode> {
    let print = |event: &WorkspaceEvent| {
        terminal::print(&if target.client.json { to_json(event) } else { line(event) })
    };
    in_workspace(&target, async |client| match after {
        _ if follow => print_stream(&client, after, print).await,
        StreamStart::After(seq) => print_pages(&client, seq, print).await,
        StreamStart::Now => Ok(()),
    })
    .await
}

/// Prints page by page, so that a log of any length takes little memory. `print` returns false once
/// nobody reads the output.
async fn print_pages(
    client: &Client,
    after: i64,
    print: impl Fn(&WorkspaceEvent) -> bool,
) -> Result<()> {
    let mut request = ListWorkspaceEvents { after: Some(after), ..Default::default() };
    loop {
        let page = client.call(&request).await?;
        if !page.items.iter().all(&print) || page.next.is_none() {
            return Ok(());
        }
        request.after = page.next;
    }
}

async fn print_stream(
    client: &Client,
    start: StreamStart,
    print: impl Fn(&WorkspaceEvent) -> bool,
) -> Result<()> {
    let mut events = pin!(client.patient(terminal::tell_of_outage).workspace_stream(start));
    while let Some(event) = events.try_next().await? {
        if !print(&event) {
            break;
        }
    }
    Ok(())
}

/// Makes the line from the event's JSON, so that a type from a later release prints like any other.
fn line(WorkspaceEvent { seq, space_id, at, event, .. }: &WorkspaceEvent) -> String {
    let body = json!(event);
    let kind = one_line(body["type"].as_str().unwrap_or_default(), FIELD_WIDTH);
    let mut line = format!("{seq}  {}  {space_id}  {kind}", at.format("%FT%TZ"));
    for (name, value) in body.as_object().into_iter().flatten() {
        let text = match value {
            _ if name == "type" => continue,
            Value::Null => continue,
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        line += &format!("  {}={}", one_line(name, FIELD_WIDTH), one_line(&text, FIELD_WIDTH));
    }
    line
}
