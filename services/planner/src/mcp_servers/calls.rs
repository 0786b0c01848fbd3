//! What runners ask about outside tools: which ones a run has, and one call.

use std::{sync::Arc, time::Duration};

use chrono::{TimeDelta, Utc};
use futures::future::try_join_all;
use naqsha_db::{Db, Result};
use naqsha_mcp::client::Called;
use naqsha_protocol::{
    api::mcp_servers::{Mark, McpServer, McpTool, McpToolState, SEPARATOR},
    internal::mcp_tools::{CallOutsideTool, FindOutsideTools, OutsideResult, OutsideTool},
    limit,
    page::{Limit, Page},
    text::json_len,
    tool::object_of,
};
use tokio::{sync::Semaphore, time::Instant};

use super::{
    store,
    visit::{self, Login},
};
use crate::{catalog::Outside, lifecycle::State, quoting, storage};

/// How long the start of a turn waits for the servers' lists of tools.
const LISTING_PATIENCE: Duration = Duration::from_secs(2);
/// A server that was away holds up no other turn for this long.
const PAUSE_AFTER_PROBLEM: TimeDelta = TimeDelta::seconds(30);
/// The bytes of a result's images as JSON, which must fit in one message with its text.
const MAX_IMAGE_BYTES: usize = 600 * 1024;
/// The planner answers 1,024 requests at once, and slow servers must leave most of those to heartbeats.
static CALLS: Semaphore = Semaphore::const_new(256);

/// A turn has the servers read again first. A step goes by what is stored, since each call checks its tool.
pub async fn find_tools(
    outside: Arc<Outside>,
    db: Db,
    FindOutsideTools { lease, after }: FindOutsideTools,
) -> Result<Page<OutsideTool, String>> {
    let (workspace, mut connection) = (lease.workspace_id, db.read().await?);
    let run = storage::read(&mut connection, workspace, |state| state.leased(lease)).await?;
    let mut servers = store::servers(&mut connection, workspace, None).await?;
    drop(connection);
    servers
        .retain(|server| server.agent_ids.as_ref().is_none_or(|ids| ids.contains(&run.agent_id)));
    if run.kind.is_turn() && lease.attempt == 1 && after.is_none() {
        let is_due = |server: &&McpServer| {
            let counts = &server.tool_counts;
            let is_paused =
                server.problem.is_some() && Utc::now() - server.checked_at < PAUSE_AFTER_PROBLEM;
            counts.offered + counts.changed + counts.missing > 0 && !is_paused
        };
        let refresh = |server| visit::refresh(&outside, &db, workspace, server, LISTING_PATIENCE);
        try_join_all(servers.iter().filter(is_due).map(refresh)).await?;
    }
    let (db, mut offered) = (&mut *db.read().await?, Vec::new());
    for server in servers {
        let tools = store::tools(db, workspace, &server.name).await?;
        offered.extend(tools.into_iter().filter_map(|tool| as_offered(&server, tool)));
    }
    offered.retain(|tool| Some(&tool.name) > after.as_ref());
    offered.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Page::of(offered, Limit::default(), |tool| tool.name.clone()))
}

fn as_offered(server: &McpServer, tool: McpTool) -> Option<OutsideTool> {
    let approved = tool.approved.filter(|_| tool.state == McpToolState::Offered)?;
    Some(OutsideTool {
        name: tool.model_name,
        description: approved.description,
        input_schema: approved.input_schema,
        mark: tool.mark?,
        time_limit: time_limit(server),
    })
}

fn time_limit(server: &McpServer) -> Duration {
    Duration::from_secs(server.timeout_seconds.into())
}

/// The gate's rules are asked once more, so a runner can make no call that they would not let through.
pub async fn call(
    outside: Arc<Outside>,
    db: Db,
    request: CallOutsideTool,
) -> Result<OutsideResult> {
    let (workspace, call) = (request.lease.workspace_id, &request.call.call);
    let (name, _) = call.name.split_once(SEPARATOR).unwrap_or_default();
    let not_made = |why: &str| {
        let why = format!("The call was not made. About the MCP server `{name}`: {why}.");
        Ok(OutsideResult::error(why))
    };
    let Ok(_permit) = CALLS.try_acquire() else {
        return not_made("too many outside calls are under way; try again");
    };
    let mut connection = db.snapshot().await?;
    let question = |state: &State| state.refusal_of_outside_call(request.lease, &request.call);
    if let Some(why) = storage::read(&mut connection, workspace, question).await? {
        return Ok(OutsideResult::error(why));
    }
    let server = store::server(&mut connection, workspace, name).await?;
    let tools = store::tools(&mut connection, workspace, name).await?;
    drop(connection);
    let Some(tool) = tools.into_iter().find(|tool| tool.model_name == call.name) else {
        return not_made("it has no such tool");
    };

    let (login, patience) =
        (Login::read(&outside, &db, workspace, &server).await?, time_limit(&server));
    let (deadline, visit) = (Instant::now() + patience, login.visit(patience).await);
    let (listed, problem) = visit::findings(&visit);
    let current = listed.and_then(|listed| listed.get(&tool.name));
    let is_approved =
        current.zip(tool.approved.as_ref()).is_some_and(|(now, then)| now.digest == then.digest);
    if problem != server.problem || !is_approved {
        visit::note(&db, workspace, &server, &visit).await?;
    }
    let connection = match &visit {
        Ok(visit) if is_approved => &visit.connection,
        Ok(_) => {
            return not_made("it has changed or removed this tool, which now waits for an admin");
        }
        Err(_) => return not_made(&problem.unwrap_or_default()),
    };
    let called = connection.call(&tool.name, object_of(&call.arguments)?);
    let called = tokio::time::timeout_at(deadline, called).await;
    Ok(match called.unwrap_or_else(|_| Err(visit::silence(patience))) {
        Ok(called) => result_of(&call.name, called, request.room, &login),
        Err(why) => {
            let why = login.worded(&why);
            OutsideResult::error(match tool.mark {
                Some(Mark::Read) => {
                    format!("The call has failed. About the MCP server `{name}`: {why}.")
                }
                Some(Mark::Write) | None => format!(
                    "Outcome unknown: the call may or may not have taken effect, so find that out before \
                     you repeat it. About the MCP server `{name}`: {why}."
                ),
            })
        }
    })
}

fn result_of(tool: &str, called: Called, room: usize, login: &Login) -> OutsideResult {
    let Called { text, mut images, is_error } = called;
    let (given, room) = (images.len(), room.min(limit::TOOL_OUTPUT).saturating_sub(768));
    keep_what_fits(&mut images);
    let mut text =
        format!("{}\n{}", quoting::quoted(tool, &login.mask(&text), room), quoting::WARNING);
    if images.len() < given {
        text += &format!("\n[{} of its images were too large to pass on.]", given - images.len());
    }
    OutsideResult { output: if is_error { Err(text) } else { Ok(text) }, images }
}

/// Nothing has checked that they are base64, so each is measured as it will be sent.
fn keep_what_fits(images: &mut Vec<String>) {
    let mut bytes_left = MAX_IMAGE_BYTES;
    images.retain(|image| {
        bytes_left.checked_sub(json_len(image) + 1).map(|left| bytes_left = left).is_some()
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_images_of_a_result_fit_in_a_message_whatever_they_hold() {
        for mut images in [vec!["\u{1}".repeat(100_000); 3], vec![String::new(); 300_000]] {
            keep_what_fits(&mut images);
            assert!(!images.is_empty() && json_len(&images) <= MAX_IMAGE_BYTES + 1);
        }
    }
}
