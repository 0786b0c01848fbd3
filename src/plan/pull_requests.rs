//! `naqsha plan --pr`: giving a repository its forge, and waiting for a delivery's pull requests.

use std::path::Path;

use anyhow::{Context, Result};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        forges::{Forge, ForgeKind},
        repos::{Repo, UpdateRepo},
        runs::Branch,
        secrets::{SecretValue, SetSecret},
    },
    repo_url,
};

use super::repository::git;

/// A pull request needs its branch on the forge, so a clone stands for the remote that it came from.
pub fn origin_of(url: String) -> Result<String> {
    let origin = git(Path::new(&url), &["remote", "get-url", "origin"]).ok();
    let Some(origin) = origin.filter(|origin| url.starts_with('/') && origin.contains(':')) else {
        return Ok(url);
    };
    repo_url::check_new(&origin)
        .map_err(|why| anyhow::anyhow!("--pr: the URL of its origin {why}"))?;
    eprintln!("The work is done on {origin}, so the agent sees only what has been pushed there.");
    Ok(origin)
}

/// A forge that an admin has set up is left as it is. One that this has made gets the present token.
pub async fn give_forge(client: &Client, repo: &Repo, kind: Option<ForgeKind>) -> Result<()> {
    let (name, old) = (format!("forge-{}", repo.id), repo.delivery.forge.as_ref());
    if old.is_some_and(|old| old.api_url.is_some() || old.token_secret.as_deref() != Some(&name)) {
        return Ok(());
    }
    let host = repo.url.rsplit("://").next().and_then(|rest| rest.split(['/', ':']).next());
    let host = host.and_then(|host| host.rsplit('@').next()).unwrap_or_default();
    let kind = kind.or(old.map(|old| old.kind)).or(match host.split('.').next() {
        _ if host == "github.com" => Some(ForgeKind::Github),
        Some("gitlab") => Some(ForgeKind::Gitlab),
        Some("gitea") => Some(ForgeKind::Gitea),
        _ => None,
    });
    let kind = kind.with_context(|| {
        format!("say which forge {} is on: --pr=github, --pr=gitlab or --pr=gitea", repo.url)
    })?;
    // As in GitHub's own tool, a token for github.com goes to no other host.
    let names: &[&str] = match kind {
        ForgeKind::Github if host == "github.com" => &["GH_TOKEN", "GITHUB_TOKEN"],
        ForgeKind::Github => &["GH_ENTERPRISE_TOKEN"],
        ForgeKind::Gitlab => &["GITLAB_TOKEN"],
        ForgeKind::Gitea => &["GITEA_TOKEN"],
    };
    let token =
        names.iter().find_map(|name| std::env::var(name).ok().filter(|token| !token.is_empty()));
    if token.is_none() && old.is_some() {
        return Ok(());
    }
    let token = token.with_context(|| format!("--pr needs a token for {host} in {}", names[0]))?;
    let value = SecretValue(token.parse().context(names[0])?);
    client.call(&SetSecret { name: name.parse()?, value }).await.context("--pr")?;
    let forge = Forge {
        kind,
        token_secret: Some(name.parse()?),
        ..old.cloned().unwrap_or(Forge::new(kind))
    };
    client
        .call(&UpdateRepo { forge: Some(Some(forge)), ..UpdateRepo::new(repo.id) })
        .await
        .context("--pr")?;
    Ok(())
}

/// Whether some branch has neither its pull request nor a reason for that yet.
pub fn are_due(branches: &[Branch]) -> bool {
    branches.iter().any(|branch| {
        branch.on_forge.awaits_pull_request && branch.on_forge.forge_problem.is_none()
    })
}

pub fn have_failed(branches: &[Branch]) -> bool {
    branches.iter().any(|branch| branch.on_forge.awaits_pull_request)
}
