//! `naqsha workspace`, `naqsha agent` and `naqsha conversation`: correcting and removing things.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use naqsha_client::Client;
use naqsha_protocol::api::{
    catalog::{Agent, CreateAgent, ListAgents, RemoveAgent, UpdateAgent},
    lists::{AnyOf, Sort},
    people::{DeleteWorkspace, ListWorkspaces, UpdateWorkspace},
    spaces::{DeleteSpace, ListSpaces, UpdateSpace},
};

use crate::{
    cli::{self, AgentCommand, ConversationCommand, SetAgent, WorkspaceCommand},
    client::{all, existing_workspace, filters, in_workspace, latest, on_server, pick, setting},
    terminal::print_each,
};

pub async fn workspace(
    cli::Workspace { command, client: flags }: cli::Workspace,
) -> Result<ExitCode> {
    on_server(&flags, async |client| {
        let workspaces = match command {
            WorkspaceCommand::List => {
                all(client, |limit, after| ListWorkspaces { limit, after }).await?
            }
            WorkspaceCommand::Rename { workspace, name } => {
                let id = existing_workspace(client, Some(&workspace)).await?;
                vec![client.within(id).call(&UpdateWorkspace { name }).await?]
            }
            WorkspaceCommand::Delete { workspace, .. } => {
                let workspace_id = existing_workspace(client, Some(&workspace)).await?;
                client.call(&DeleteWorkspace { workspace_id }).await.map(|_| Vec::new())?
            }
        };
        print_each(flags.json, &workspaces, |workspace| {
            format!("{}  {}", workspace.id, workspace.name)
        });
        Ok(())
    })
    .await
}

pub async fn agent(cli::Agent { command, target }: cli::Agent) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let known = all(&client, |limit, after| ListAgents { limit, after }).await?;
        let agents = match command {
            AgentCommand::List => known,
            AgentCommand::Set(change) => vec![set_agent(&client, known, change).await?],
            AgentCommand::Remove { agent } => {
                let agent_id = pick("agent", &agent, known, |agent| (agent.id, &agent.name))?.id;
                client.call(&RemoveAgent { agent_id }).await.map(|_| Vec::new())?
            }
        };
        print_each(target.client.json, &agents, describe_agent);
        Ok(())
    })
    .await
}

async fn set_agent(client: &Client, known: Vec<Agent>, change: SetAgent) -> Result<Agent> {
    let role = setting(&change.role).context("--role")?;
    let model = setting(&change.model).context("--model")?;
    let instructions = setting(&change.instructions).context("--instructions")?;
    match pick("agent", &change.agent, known, |agent| (agent.id, &agent.name)) {
        Ok(Agent { id: agent_id, .. }) => Ok(client
            .call(&UpdateAgent { agent_id, name: change.rename, role, model, instructions })
            .await?),
        Err(missing) => {
            ensure!(change.rename.is_none(), missing);
            let (role, model, instructions) =
                (role.flatten(), model.flatten(), instructions.flatten());
            Ok(client
                .call(&CreateAgent { name: change.agent, role, adapter: None, model, instructions })
                .await?)
        }
    }
}

fn describe_agent(agent: &Agent) -> String {
    let values =
        [("Role", &agent.role), ("Model", &agent.model), ("Instructions", &agent.instructions)];
    let lines = values
        .into_iter()
        .filter_map(|(name, value)| Some(format!("\n  {name}: {}", value.as_ref()?)));
    format!("{}  {}{}", agent.name, agent.id, String::from_iter(lines))
}

pub async fn conversation(
    cli::Conversation { command, target }: cli::Conversation,
) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let update = async |space_id, title, archived| {
            client.call(&UpdateSpace { space_id, title, archived }).await.map(|space| vec![space])
        };
        let spaces = match command {
            ConversationCommand::List { archived, search: query, status, narrowing } => {
                let (created_by, repo_id) = filters(&client, &narrowing).await?;
                let (status, sort) = (status.map(AnyOf::One), Some(Sort::Updated));
                let request = ListSpaces {
                    archived,
                    query,
                    created_by,
                    status,
                    repo_id,
                    sort,
                    ..Default::default()
                };
                latest(&client, narrowing.limit, |limit, after| ListSpaces {
                    limit,
                    after,
                    ..request.clone()
                })
                .await?
            }
            ConversationCommand::Rename { id, title } => update(id, Some(title), None).await?,
            ConversationCommand::Archive { id } => update(id, None, Some(true)).await?,
            ConversationCommand::Unarchive { id } => update(id, None, Some(false)).await?,
            ConversationCommand::Delete { id } => {
                client.call(&DeleteSpace { space_id: id }).await.map(|_| Vec::new())?
            }
        };
        print_each(target.client.json, &spaces, |space| {
            format!("{}  {}  {}", space.id, space.updated_at.format("%F"), space.title)
        });
        Ok(())
    })
    .await
}
