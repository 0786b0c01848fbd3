//! Finds the workspace, the agent and the repositories that a command names. Most functions create
//! what is missing, if the token may.

use std::{fmt::Display, num::NonZeroU32};

use anyhow::{Context, Result, bail};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        Operation,
        catalog::{CreateAgent, ListAgents},
        people::{CreateWorkspace, GetPerson, ListMembers, ListWorkspaces},
        repos::{AddRepo, ListRepos, Repo},
    },
    id::{AgentId, RepoId, UserId, WorkspaceId},
    page::{Limit, Page},
    problem::Code,
};

use crate::cli::Narrowing;

/// Finds or creates a workspace. It tells the person when it creates one that they named, since the
/// name may have been misspelt.
pub async fn workspace(client: &Client, asked: Option<&str>) -> Result<WorkspaceId> {
    let (id, is_new) = find_or_create_workspace(client, asked).await?;
    if let Some(name) = asked.filter(|_| is_new) {
        eprintln!("There was no workspace `{name}`, so it has been created.");
    }
    Ok(id)
}

/// Finds or creates a workspace, and also returns whether it was created.
pub async fn find_or_create_workspace(
    client: &Client,
    asked: Option<&str>,
) -> Result<(WorkspaceId, bool)> {
    let name = asked.unwrap_or("default");
    let known = all(client, |limit, after| ListWorkspaces { limit, after }).await?;
    let names = known.iter().map(|workspace| (workspace.id, &workspace.name));
    if let Some(found) = named(name, names)? {
        return Ok((found, false));
    } else if name.parse::<WorkspaceId>().is_ok() {
        bail!("this token has no workspace {name}");
    }
    match (client.call(&CreateWorkspace { name: name.parse()? }).await, asked, known.first()) {
        (Err(error), None, Some(first)) if error.is(Code::Forbidden) => Ok((first.id, false)),
        (created, ..) => {
            let created =
                created.with_context(|| format!("this token has no workspace `{name}`"))?;
            Ok((created.id, true))
        }
    }
}

/// Finds a workspace and never creates one. Commands that only read use this, so that a misspelt
/// name is an error.
pub async fn existing_workspace(client: &Client, asked: Option<&str>) -> Result<WorkspaceId> {
    let name = asked.unwrap_or("default");
    let known = all(client, |limit, after| ListWorkspaces { limit, after }).await?;
    let only =
        known.first().filter(|_| asked.is_none() && known.len() == 1).map(|workspace| workspace.id);
    named(name, known.iter().map(|workspace| (workspace.id, &workspace.name)))?
        .or(only)
        .with_context(|| format!("this token has no workspace `{name}`; name one with --workspace"))
}

/// Finds the item that has this name or id. Case is ignored, unless several names differ only in
/// case.
fn named<'a, Id: Display>(
    wanted: &str,
    known: impl Iterator<Item = (Id, &'a String)>,
) -> Result<Option<Id>> {
    let (exact, alike): (Vec<_>, Vec<_>) = known
        .filter(|(id, name)| {
            name.to_lowercase() == wanted.to_lowercase() || id.to_string() == wanted
        })
        .partition(|(_, name)| *name == wanted);
    let matches = if exact.is_empty() { alike } else { exact };
    let mut found = matches.into_iter().map(|(id, _)| id);
    match (found.next(), found.next()) {
        (Some(one), Some(other)) => {
            bail!("both {one} and {other} are called `{wanted}`; give an id")
        }
        (found, _) => Ok(found),
    }
}

/// Takes the item that has this name or id out of `known`. `what` names their kind.
pub fn pick<Item, Id: Display + PartialEq>(
    what: &str,
    wanted: &str,
    known: Vec<Item>,
    label: impl Fn(&Item) -> (Id, &String),
) -> Result<Item> {
    let id = named(wanted, known.iter().map(&label))?;
    let found = known.into_iter().find(|item| Some(label(item).0) == id);
    found.with_context(|| format!("the workspace has no {what} `{wanted}`"))
}

/// Returns the agent that was named. Without a name it returns the first agent that uses `model`,
/// or any model if that is None, and creates one if there is none.
pub async fn agent(client: &Client, asked: Option<&str>, model: Option<&str>) -> Result<AgentId> {
    let known = all(client, |limit, after| ListAgents { limit, after }).await?;
    if let Some(name) = asked {
        return Ok(pick("agent", name, known, |agent| (agent.id, &agent.name))?.id);
    }
    if let Some(first) =
        known.iter().find(|agent| model.is_none() || agent.model.as_deref() == model)
    {
        return Ok(first.id);
    }
    let model = model.map(str::parse).transpose()?;
    let create = CreateAgent {
        name: "Engineer".parse()?,
        role: None,
        adapter: None,
        model,
        instructions: None,
    };
    Ok(client.call(&create).await.context("the workspace has no agent yet")?.id)
}

pub async fn repo(client: &Client, url: &str) -> Result<Repo> {
    let known = all(client, |limit, after| ListRepos { limit, after }).await?;
    // If the URL has been added several times, prefer the entry that follows the repository's own
    // `HEAD`.
    if let Some(found) =
        known.iter().filter(|repo| repo.url == url).min_by_key(|repo| repo.base_branch.is_some())
    {
        return Ok(found.clone());
    }
    let stem = name_for(url);
    let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}-{n}") });
    let name = names.find(|name| known.iter().all(|repo| repo.name != *name)).unwrap_or_default();
    let add = AddRepo::new(name.parse()?, url.parse().context("--repo")?);
    let added = client.call(&add).await.context("--repo")?;
    added
        .warning
        .iter()
        .for_each(|warning| eprintln!("Warning: {}", crate::terminal::printable(warning)));
    Ok(added)
}

/// Finds the workspace's repository that has this name or id.
pub async fn existing_repo(client: &Client, asked: &str) -> Result<Option<Repo>> {
    let known = all(client, |limit, after| ListRepos { limit, after }).await?;
    let found = named(asked, known.iter().map(|repo| (repo.id, &repo.name)))?;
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

/// Reads every page of a list. `list` makes the request for one page.
pub async fn all<O, Item, Cursor>(
    client: &Client,
    list: impl Fn(Limit, Option<Cursor>) -> O,
) -> Result<Vec<Item>>
where
    O: Operation<Reply = Page<Item, Cursor>>,
{
    latest(client, None, list).await
}

/// The same, but only as far as `most` items if that is given.
pub async fn latest<O, Item, Cursor>(
    client: &Client,
    most: Option<NonZeroU32>,
    list: impl Fn(Limit, Option<Cursor>) -> O,
) -> Result<Vec<Item>>
where
    O: Operation<Reply = Page<Item, Cursor>>,
{
    let (mut items, mut after) = (Vec::new(), None);
    let wanted = most.map_or(usize::MAX, |most| most.get() as usize);
    loop {
        let page = client.call(&list(Limit::of(most), after)).await?;
        items.extend(page.items);
        after = page.next;
        if after.is_none() || items.len() >= wanted {
            items.truncate(wanted);
            return Ok(items);
        }
    }
}

/// The person and the repository that a list is narrowed to.
pub async fn filters(
    client: &Client,
    flags: &Narrowing,
) -> Result<(Option<UserId>, Option<RepoId>)> {
    let (mut person, mut repo) = (None, None);
    if flags.mine {
        person = Some(client.call(&GetPerson {}).await?.user_id);
    } else if let Some(name) = &flags.by {
        let members = all(client, |limit, after| ListMembers { limit, after }).await?;
        person =
            Some(pick("member", name, members, |member| (member.user_id, &member.name))?.user_id);
    }
    if let Some(name) = &flags.repo {
        let repos = all(client, |limit, after| ListRepos { limit, after }).await?;
        repo = Some(pick("repository", name, repos, |repo| (repo.id, &repo.name))?.id);
    }
    Ok((person, repo))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_any_case_unless_that_leaves_a_choice() {
        let known = ["Équipe", "Shop", "shop"].map(String::from);
        let find = |wanted| named(wanted, known.iter().enumerate()).map_err(|why| why.to_string());
        assert_eq!(["équipe", "Shop", "shop", "2"].map(find), [0, 1, 2, 2].map(|n| Ok(Some(n))));
        assert_eq!(find("SHOP"), Err("both 1 and 2 are called `SHOP`; give an id".into()));
        assert_eq!(find("equipe"), Ok(None));
    }
}
