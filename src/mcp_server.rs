//! `naqsha mcp-server`: the outside servers whose tools agents may use.

use std::{collections::BTreeMap, process::ExitCode};

use anyhow::{Context, Result, bail};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        catalog::ListAgents,
        mcp_servers::{
            DeleteMcpServer, ListMcpServers, ListMcpTools, Mark, McpServer, McpTool, McpToolCounts,
            McpToolState, RefreshMcpServer, SaveMcpServer,
        },
    },
    text::Name,
};

use crate::{
    cli::{self, McpServerCommand, SetMcpServer},
    client::{all, in_workspace, pick, setting},
    terminal::{one_line, print_each, printable},
};

pub async fn run(cli::McpServer { command, target }: cli::McpServer) -> Result<ExitCode> {
    let json = target.client.json;
    in_workspace(&target, async |client| {
        let server = match command {
            McpServerCommand::Set(flags) => client.call(&changed(&client, flags).await?).await?,
            McpServerCommand::Tools { name } => client.call(&RefreshMcpServer { name }).await?,
            McpServerCommand::List => {
                print_each(json, &servers(&client).await?, describe);
                return Ok(());
            }
            McpServerCommand::Delete { name } => {
                return Ok(client.call(&DeleteMcpServer { name }).await.map(drop)?);
            }
        };
        print_each(json, &tools(&client, &server.name.parse()?).await?, describe_tool);
        if let Some(problem) = &server.problem {
            eprintln!("About {}: {}.", server.name, printable(problem));
        }
        Ok(())
    })
    .await
}

async fn servers(client: &Client) -> Result<Vec<McpServer>> {
    all(client, |limit, after| ListMcpServers { limit, after }).await
}

async fn tools(client: &Client, name: &Name) -> Result<Vec<McpTool>> {
    all(client, |limit, after| ListMcpTools { name: name.clone(), limit, after }).await
}

/// A server's settings with the flags applied. A tool that has changed stays unapproved unless a flag names it.
async fn changed(client: &Client, flags: SetMcpServer) -> Result<SaveMcpServer> {
    let old = servers(client).await?.into_iter().find(|server| server.name == *flags.name);
    let known = if old.is_some() { tools(client, &flags.name).await? } else { Vec::new() };
    let mut marks =
        BTreeMap::from_iter(known.iter().filter_map(|tool| Some((tool.name.clone(), tool.mark?))));
    let approved = known.into_iter().filter_map(|tool| Some((tool.name, tool.approved?.digest)));
    let mut reviewed = BTreeMap::from_iter(approved);
    if let Some(both) = flags.read.iter().find(|tool| flags.write.contains(tool)) {
        bail!("`{both}` is in both --read and --write");
    }
    for (names, mark) in [(flags.read, Mark::Read), (flags.write, Mark::Write)] {
        reviewed.retain(|name, _| !names.contains(name));
        marks.extend(names.into_iter().map(|name| (name, mark)));
    }
    for name in &flags.unmark {
        marks.remove(name).with_context(|| format!("--unmark: no tool `{name}` is marked"))?;
    }
    let mut agent_ids =
        old.as_ref().and_then(|server| server.agent_ids.clone()).filter(|_| !flags.all_agents);
    if !flags.agents.is_empty() {
        let agents = all(client, |limit, after| ListAgents { limit, after }).await?;
        let id = |name: &Name| {
            Ok(pick("agent", name, agents.clone(), |agent| (agent.id, &agent.name))?.id)
        };
        agent_ids = Some(flags.agents.iter().map(id).collect::<Result<_>>()?);
    }
    let kept = |field: fn(&McpServer) -> Option<&str>| old.as_ref().and_then(field);
    let url = flags.endpoint.or(kept(|server| Some(&server.url)).map(str::parse).transpose()?);
    Ok(SaveMcpServer {
        url: url
            .with_context(|| format!("no server is named {}, so its URL is needed", flags.name))?,
        name: flags.name,
        tools: marks,
        secret: setting(&flags.secret)?
            .unwrap_or(kept(|server| server.secret.as_deref()).map(str::parse).transpose()?),
        secret_header: setting(&flags.secret_header)?
            .unwrap_or(kept(|server| server.secret_header.as_deref()).map(str::parse).transpose()?),
        agent_ids,
        timeout_seconds: flags.timeout.or(old.as_ref().map(|server| server.timeout_seconds)),
        reviewed,
        is_new: old.is_none(),
    })
}

fn describe(McpServer { name, url, problem, tool_counts, .. }: &McpServer) -> String {
    let McpToolCounts { offered, changed, missing, unmarked } = tool_counts;
    let problem = problem.as_ref().map(|why| format!("\n  Problem: {why}.")).unwrap_or_default();
    format!(
        "{name}  {url}\n  Offered: {offered}. Changed: {changed}. Missing: {missing}. Unmarked: {unmarked}.{problem}"
    )
}

fn describe_tool(McpTool { name, mark, state, current, approved, .. }: &McpTool) -> String {
    let mark = mark.map_or("-".to_owned(), |mark| mark.to_string());
    let about = match (state, current, approved) {
        (McpToolState::Changed, Some(now), Some(then)) => format!(
            "has CHANGED, and waits until --{mark} names it again\n  It was: {}\n    {}\n  It is: {}\n    {}",
            then.description, then.input_schema, now.description, now.input_schema
        ),
        (_, Some(now), _) => one_line(&now.description, 100),
        (_, None, _) => "is missing from its server".to_owned(),
    };
    format!("{mark:5}  {name}  {about}")
}
