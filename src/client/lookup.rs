//! The workspace, the agent and the repositories that a command works with. Each is made if it is
//! missing and the token may make it.

use std::fmt::Display;

use anyhow::{Context, Result, bail};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        Operation,
        catalog::{CreateAgent, ListAgents},
        people::{CreateWorkspace, ListWorkspaces},
        repos::{AddRepo, ListRepos, Repo},
    },
    id::{AgentId, WorkspaceId},
    page::{Limit, Page},
    problem::Code,
};

/// It says so when it makes the one that was asked for, whose name may have been misspelt.
pub async fn workspace(client: &Client, asked: Option<&str>) -> Result<WorkspaceId> {
    let (id, is_new) = find_or_create(client, asked).await?;
    if let Some(name) = asked.filter(|_| is_new) {
        eprintln!("There was no workspace `{name}`, so it has been created.");
    }
    Ok(id)
}

/// Also gives whether it is new.
pub async fn find_or_create(client: &Client, asked: Option<&str>) -> Result<(WorkspaceId, bool)> {
    let name = asked.unwrap_or("default");
    let known = all(client, |limit, after| ListWorkspaces { limit, after }).await?;
    if let Some(found) = named(name, known.iter().map(|it| (it.id, &it.name)))? {
        return Ok((found, false));
    } else if name.parse::<WorkspaceId>().is_ok() {
        bail!("this token has no workspace {name}");
    }
    match (client.call(&CreateWorkspace { name: name.parse()? }).await, asked, known.first()) {
        (Err(error), None, Some(own)) if error.is(Code::Forbidden) => Ok((own.id, false)),
        (created, ..) => {
            let created =
                created.with_context(|| format!("this token has no workspace `{name}`"))?;
            Ok((created.id, true))
        }
    }
}

/// For a command that only reads, where a misspelt name must not make a workspace.
pub async fn known_workspace(client: &Client, asked: Option<&str>) -> Result<WorkspaceId> {
    let name = asked.unwrap_or("default");
    let known = all(client, |limit, after| ListWorkspaces { limit, after }).await?;
    let only = known.first().filter(|_| asked.is_none() && known.len() == 1).map(|it| it.id);
    named(name, known.iter().map(|it| (it.id, &it.name)))?
        .or(only)
        .with_context(|| format!("this token has no workspace `{name}`; name one with --workspace"))
}

/// The one that has this name or id. Case counts only between names that differ in nothing else.
fn named<'a, Id: Display>(
    wanted: &str,
    known: impl Iterator<Item = (Id, &'a String)>,
) -> Result<Option<Id>> {
    let (exact, alike): (Vec<_>, Vec<_>) = known
        .filter(|(id, name)| {
            name.to_lowercase() == wanted.to_lowercase() || id.to_string() == wanted
        })
        .partition(|(_, name)| *name == wanted);
    let mut found = if exact.is_empty() { alike } else { exact }.into_iter().map(|it| it.0);
    match (found.next(), found.next()) {
        (Some(one), Some(other)) => {
            bail!("both {one} and {other} are called `{wanted}`; give an id")
        }
        (found, _) => Ok(found),
    }
}

/// The agent that was asked for, or else the first, which is made with `model` if there is none.
pub async fn agent(client: &Client, asked: Option<&str>, model: Option<&str>) -> Result<AgentId> {
    let known = all(client, |limit, after| ListAgents { limit, after }).await?;
    if let Some(name) = asked {
        let found = named(name, known.iter().map(|it| (it.id, &it.name)))?;
        return found.with_context(|| format!("the workspace has no agent `{name}`"));
    }
    if let Some(first) = known.iter().find(|it| model.is_none() || it.model.as_deref() == model) {
        return Ok(first.id);
    }
    let model = model.map(str::parse).transpose()?;
    let create = CreateAgent { name: "Engineer".parse()?, role: None, adapter: None, model };
    Ok(client.call(&create).await.context("the workspace has no agent yet")?.id)
}

pub async fn repo(client: &Client, url: &str) -> Result<Repo> {
    let known = all(client, |limit, after| ListRepos { limit, after }).await?;
    // One that follows the repository's own `HEAD` is what a person at a terminal means.
    if let Some(found) =
        known.iter().filter(|it| it.url == url).min_by_key(|it| it.base_branch.is_some())
    {
        return Ok(found.clone());
    }
    let stem = name_for(url);
    let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}-{n}") });
    let name = names.find(|name| known.iter().all(|it| it.name != *name)).unwrap_or_default();
    let add = AddRepo::new(name.parse()?, url.parse().context("--repo")?);
    client.call(&add).await.context("--repo")
}

/// The repository that has this name or id, if the workspace knows it.
pub async fn known_repo(client: &Client, asked: &str) -> Result<Option<Repo>> {
    let known = all(client, |limit, after| ListRepos { limit, after }).await?;
    let found = named(asked, known.iter().map(|it| (it.id, &it.name)))?;
    Ok(known.into_iter().find(|repo| Some(repo.id) == found))
}

fn name_for(url: &str) -> String {
    let last = url
        .trim_end_matches('/')
        .trim_end_matches(".git")
        .rsplit(['/', ':'])
        .next()
        .unwrap_or_default();
    let words = last
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(80).collect();
    if name.is_empty() { "repo".to_owned() } else { name }
}

/// Every page of a list.
pub async fn all<O, Item, Cursor>(
    client: &Client,
    list: impl Fn(Limit, Option<Cursor>) -> O,
) -> Result<Vec<Item>>
where
    O: Operation<Reply = Page<Item, Cursor>>,
{
    let (mut items, mut after) = (Vec::new(), None);
    loop {
        let page = client.call(&list(Limit::default(), after)).await?;
        items.extend(page.items);
        after = page.next;
        if after.is_none() {
            return Ok(items);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_any_case_unless_that_leaves_a_choice() {
        let known = ["Équipe", "Shop", "shop"].map(String::from);
        let find = |wanted| named(wanted, known.iter().enumerate()).map_err(|it| it.to_string());
        assert_eq!(["équipe", "Shop", "shop", "2"].map(find), [0, 1, 2, 2].map(|n| Ok(Some(n))));
        assert_eq!(find("SHOP"), Err("both 1 and 2 are called `SHOP`; give an id".into()));
        assert_eq!(find("equipe"), Ok(None));
    }
}
