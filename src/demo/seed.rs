//! What the demo workspace holds when a person first opens the web app: some memory, and a plan.

use anyhow::Result;
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        archive::{CommitImport, Line, StageImport},
        spaces::{CreateSpace, ListSpaces, SendMessage},
    },
    id::{AgentId, RepoId},
    mode::Mode,
};

/// The one request that the scripted model knows how to plan.
pub const REQUEST: &str = "Add --shout and --lang options to greet";

/// Imports the sample memory and asks for a plan. It does nothing if the workspace already has a
/// space.
pub async fn seed(client: &Client, agent_id: AgentId, repo: RepoId) -> Result<()> {
    if !client.call(&ListSpaces::default()).await?.items.is_empty() {
        return Ok(());
    }
    let records: Vec<serde_json::Value> = serde_json::from_str(include_str!("memory.json"))?;
    let lines = (1..).zip(records).map(|(number, record)| Line { number, record }).collect();
    let import_id = client.call(&StageImport { import_id: None, lines }).await?.import_id;
    client.call(&CommitImport { import_id }).await?;
    let title = Some(REQUEST.parse()?);
    let mode = Some(Mode::Plan);
    let repo_ids = Some(vec![repo]);
    let space =
        client.call(&CreateSpace { agent_id, title, mode, repo_ids, git_author: None }).await?;
    client
        .call(&SendMessage {
            attachment_ids: Vec::new(),
            space_id: space.id,
            text: REQUEST.parse()?,
        })
        .await?;
    Ok(())
}
