//! `naqsha repo`: a workspace's repositories and their settings.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        forges::{Forge, GithubApp},
        repos::{Environment, ListRepos, RemoveRepo, Repo, UpdateRepo},
    },
    credentials, host,
    id::WorkspaceId,
    internal::outside::forge_path,
    text::to_json,
};

use crate::{
    cli::{self, RepoCommand, SetForge, SetRepo},
    client::{self, all, existing_repo, in_workspace, pick, setting, with_connection},
    plan,
    settings::Settings,
    terminal::{self, printable},
};

pub async fn run(cli::Repo { command, target }: cli::Repo) -> Result<ExitCode> {
    let show = |client: &Client, repo: &Repo| {
        terminal::print(&if target.client.json {
            to_json(repo)
        } else {
            describe(client.workspace(), repo)
        })
    };
    let RepoCommand::Set(change) = command else {
        return in_workspace(&target, async |client| {
            let known = all(&client, |limit, after| ListRepos { limit, after }).await?;
            if let RepoCommand::Remove { repo } = command {
                let repo_id = pick("repository", &repo, known, |repo| (repo.id, &repo.name))?.id;
                return Ok(client.call(&RemoveRepo { repo_id }).await.map(drop)?);
            }
            known.iter().all(|repo| show(&client, repo));
            Ok(())
        })
        .await;
    };
    let settings = || {
        let mut settings = Settings::for_one_command()?;
        // Local paths are always allowed, so only a URL needs this.
        let places = change.remote.iter().chain([&change.repo]);
        settings.allow_repos(&Vec::from_iter(places.filter(|place| place.contains(':')).cloned()));
        Ok(settings)
    };
    with_connection(&target.client, settings, async |connection| {
        let client = connection.workspace_or_new(target.workspace.as_deref()).await?;
        let repo = match existing_repo(&client, &change.repo).await? {
            Some(repo) => repo,
            None => {
                let url = plan::locate(&change.repo);
                let url = url.with_context(|| {
                    format!(
                        "the workspace has no repository `{}`",
                        credentials::hidden_in(&change.repo)
                    )
                })?;
                client::repo(&client, &url).await?
            }
        };
        let repo = client.call(&update(repo, &change)?).await?;
        repo.warning.iter().for_each(|warning| eprintln!("Warning: {}", printable(warning)));
        show(&client, &repo);
        Ok(())
    })
    .await
}

/// Builds the request for the flags. The flags add to a repository's lists, but the API replaces
/// whole lists, so the old items are copied.
fn update(repo: Repo, change: &SetRepo) -> Result<UpdateRepo> {
    let forge =
        if change.no_forge { None } else { forge_after(repo.delivery.forge, &change.forge)? };
    let mut given = repo.environment;
    for name in &change.remove {
        let before = given.clone();
        given.env.remove(name);
        given.allowed_hosts.retain(|host| !host.to_string().eq_ignore_ascii_case(name));
        for list in [&mut given.secrets, &mut given.command_secrets, &mut given.setup_inputs] {
            list.retain(|item| item != name);
        }
        ensure!(
            given != before,
            "--remove: {} has no variable, secret, host or input `{name}`",
            repo.name
        );
    }
    // A secret is either the setup's or every command's, so giving it as one kind removes it from
    // the other.
    given.secrets.retain(|name| !change.command_secret.contains(name));
    given.command_secrets.retain(|name| !change.secret.contains(name));
    given.env.extend(change.env.iter().cloned());
    let remote = change.remote.as_deref().map(plan::locate).transpose().context("--remote")?;
    Ok(UpdateRepo {
        name: change.rename.clone(),
        url: remote.map(|url| url.parse()).transpose().context("--remote")?,
        base_branch: setting(&change.base_branch).context("--base-branch")?,
        setup: if change.no_setup { Some(None) } else { change.setup.clone().map(Some) },
        env: Some(given.env),
        secrets: Some(with(given.secrets, &change.secret)),
        command_secrets: Some(with(given.command_secrets, &change.command_secret)),
        allowed_hosts: Some(with(given.allowed_hosts, &change.allow_host)),
        setup_inputs: Some(with(given.setup_inputs, &change.setup_input)),
        fetch_submodules: change.fetch_submodules,
        fetch_lfs: change.fetch_lfs,
        git_name: setting(&change.git_name).context("--git-name")?,
        git_email: setting(&change.git_email).context("--git-email")?,
        signing_secret: setting(&change.signing_secret).context("--signing-secret")?,
        branch_template: setting(&change.branch_template).context("--branch-template")?,
        message_template: setting(&change.message_template).context("--message-template")?,
        max_file_mb: setting(&change.max_file_mb).context("--max-file-mb")?,
        forge: Some(forge),
        ..UpdateRepo::new(repo.id)
    })
}

fn forge_after(old: Option<Forge>, change: &SetForge) -> Result<Option<Forge>> {
    let Some(old) = old.or(change.forge.map(Forge::new)) else {
        ensure!(*change == SetForge::default(), "the repository has no forge; give --forge too");
        return Ok(None);
    };
    let app = change.forge_app_id.clone().zip(change.forge_app_key_secret.clone());
    let (token_secret, app) = match (change.forge_token_secret.clone(), app) {
        (None, None) => (old.token_secret, old.app),
        (token, app) => (token, app.map(|(id, key_secret)| GithubApp { id, key_secret })),
    };
    let webhook_secret = setting(&change.forge_webhook_secret).context("--forge-webhook-secret")?;
    Ok(Some(Forge {
        kind: change.forge.unwrap_or(old.kind),
        token_secret,
        app,
        api_url: setting(&change.forge_api_url).context("--forge-api-url")?.unwrap_or(old.api_url),
        webhook_secret: webhook_secret.unwrap_or(old.webhook_secret),
        answer_reviews: change.answer_reviews.or(old.answer_reviews),
        mend_ci: change.mend_ci.or(old.mend_ci),
        on_conflict: change.on_conflict.or(old.on_conflict),
    }))
}

fn with<T: PartialEq + Clone>(mut list: Vec<T>, more: &[T]) -> Vec<T> {
    for item in more {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
    list
}

fn describe(
    workspace: WorkspaceId,
    Repo { id, name, url, base_branch, setup, environment, delivery, setup_hosts, .. }: &Repo,
) -> String {
    let Environment { env, secrets, command_secrets, allowed_hosts, setup_inputs, .. } =
        environment;
    let (forge, mut not_fetched) = (delivery.forge.as_ref(), Vec::new());
    if !environment.fetch_submodules {
        not_fetched.push("submodules");
    }
    if !environment.fetch_lfs {
        not_fetched.push("LFS files");
    }
    let variables = Vec::from_iter(env.iter().map(|(name, value)| format!("{name}={value}")));
    let lines = [
        ("Base branch", base_branch.clone().unwrap_or_default()),
        ("Setup", setup.clone().unwrap_or_default()),
        ("Setup's inputs", setup_inputs.join(", ")),
        ("Setup's secrets", secrets.join(", ")),
        ("Setup has reached", host::listed(setup_hosts)),
        ("Variables", variables.join(", ")),
        ("Commands' secrets", command_secrets.join(", ")),
        ("Allowed hosts", host::listed(allowed_hosts)),
        ("Not fetched", not_fetched.join(", ")),
        ("Commits' name", delivery.git_name.clone().unwrap_or_default()),
        ("Commits' email", delivery.git_email.clone().unwrap_or_default()),
        ("Signed with", delivery.signing_secret.clone().unwrap_or_default()),
        ("Branch template", delivery.branch_template.clone().unwrap_or_default()),
        (
            "Message template",
            delivery.message_template.as_deref().unwrap_or_default().replace('\n', r"\n"),
        ),
        ("Largest file", delivery.max_file_mb.map(|size| format!("{size} MB")).unwrap_or_default()),
    ];
    let of_forge =
        forge.into_iter().flat_map(|forge| describe_forge(forge, forge_path(workspace, *id)));
    let lines = lines.into_iter().chain(of_forge).filter(|(_, value)| !value.is_empty());
    let lines = String::from_iter(
        lines.map(|(label, value)| format!("\n  {:<19}{value}", format!("{label}:"))),
    );
    printable(&format!("{name}  {url}{lines}"))
}

fn describe_forge(forge: &Forge, webhook_path: String) -> [(&'static str, String); 8] {
    fn shown(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let app =
        forge.app.as_ref().map(|app| format!("{}, with the key in {}", app.id, app.key_secret));
    let webhook =
        forge.webhook_secret.as_ref().map(|name| format!("{webhook_path}, signed with {name}"));
    [
        ("Forge", forge.kind.to_string()),
        ("Forge's token", shown(forge.token_secret.as_ref())),
        ("GitHub App", shown(app)),
        ("Forge's API", shown(forge.api_url.as_ref())),
        ("Forge's webhook", shown(webhook)),
        ("Answers reviews", (forge.answer_reviews != Some(false)).to_string()),
        ("Mends CI", (forge.mend_ci != Some(false)).to_string()),
        ("On a conflict", forge.on_conflict.unwrap_or_default().to_string()),
    ]
}
