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
use url::Url;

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
    let host = host_of(&repo.url);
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

/// The host that the planner will send the token to. Git also takes `user@host:path`, for SSH.
fn host_of(url: &str) -> String {
    let parsed = match url.split_once(':') {
        Some((login, path)) if !path.starts_with("//") => Url::parse(&format!("ssh://{login}")),
        _ => Url::parse(url),
    };
    parsed.ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_of_a_url_chooses_its_token() {
        for url in ["https://github.com/a/b", "git@github.com:a/b", "ssh://git@github.com:22/a/b"] {
            assert_eq!(host_of(url), "github.com");
        }
        for url in ["https://git.example/x://github.com/a/b", "git.example:x://github.com/a/b"] {
            assert_eq!(host_of(url), "git.example");
        }
    }
}
