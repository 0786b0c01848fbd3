//! `naqsha plan` and its neighbours: from a request to a branch, through the gateway's public API.

mod amending;
mod attachments;
mod conversation;
mod pull_requests;
mod report;
mod repository;
mod screen;
mod steps;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use naqsha_client::Client;
use naqsha_protocol::api::{plans::GetPlan, repos::UpdateRepo};
use tokio_util::sync::CancellationToken;

pub use self::{
    attachments::Request,
    conversation::{Conversation, Options},
    repository::{git, locate},
    steps::{status, steer},
};
use crate::{
    cli,
    client::{agent, connect, in_workspace, repo, workspace},
    settings::{HOW_TO_CONNECT, Settings},
    signals::{self, INTERRUPTED},
    terminal,
};

pub async fn run(args: cli::Plan) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    let request = args.request.clone().map(|text| Request::new(text, &args.attach)).transpose()?;
    let urls = args.repos.iter().map(|given| {
        let url = repository::locate(given)?;
        if args.pr.is_some() { pull_requests::origin_of(url) } else { Ok(url) }
    });
    let urls = urls.collect::<Result<Vec<_>>>()?;
    let connection = connect(&args.target.client, || settings_for(&urls)).await?;
    let result = converse(&connection.client, &args, request, &urls, &interrupted).await;
    connection.end(&interrupted).await.and(result)
}

pub async fn follow_up(args: cli::FollowUp) -> Result<ExitCode> {
    let request = Request::new(args.message, &args.attach)?;
    let interrupted = signals::interrupted()?;
    let connection = connect(&args.target.client, || settings_for(&[])).await?;
    let result = async {
        let client = connection.existing_workspace(args.target.workspace.as_deref()).await?;
        let conversation =
            Conversation::follow_up(client, options_for(&args.target), args.plan, request);
        conversation.await?.see_through(&interrupted).await
    };
    let result = result.await;
    connection.end(&interrupted).await.and(result)
}

pub async fn amend(args: cli::Amend) -> Result<ExitCode> {
    if args.print {
        return in_workspace(&args.target, async |client| {
            let plan = client.call(&GetPlan { plan_id: args.plan, revision: None }).await?;
            terminal::print(&format!("{:#}", amending::steps_file(&plan)));
            Ok(())
        })
        .await;
    }
    let interrupted = signals::interrupted()?;
    let connection = connect(&args.target.client, || settings_for(&[])).await?;
    let result = async {
        let client = connection.existing_workspace(args.target.workspace.as_deref()).await?;
        let options = Options { yes: args.yes, ..options_for(&args.target) };
        Conversation::amend(client, options, &args).await?.see_through(&interrupted).await
    };
    let result = result.await;
    connection.end(&interrupted).await.and(result)
}

fn options_for(target: &cli::InWorkspace) -> Options {
    let mut flags = target.client.data.as_flag();
    flags.extend(target.workspace.iter().map(|name| format!(" --workspace '{name}'")));
    Options { yes: false, allows_calls: false, json: target.client.json, max_cost: None, flags }
}

fn settings_for(urls: &[String]) -> Result<Settings> {
    let mut settings = Settings::for_one_command()?;
    let advice = "Or see it work without one: naqsha demo";
    ensure!(
        settings.models.default_name()?.is_some(),
        "no model is configured. {HOW_TO_CONNECT} {advice}"
    );
    settings.allow_repos(urls);
    Ok(settings)
}

async fn converse(
    client: &Client,
    args: &cli::Plan,
    request: Option<Request>,
    urls: &[String],
    interrupted: &CancellationToken,
) -> Result<ExitCode> {
    let options =
        Options { yes: args.yes, max_cost: args.max_cost_usd, ..options_for(&args.target) };
    let opening = async {
        let client = client.within(workspace(client, args.target.workspace.as_deref()).await?);
        if let Some(plan) = args.resume {
            return Conversation::resume(client, options, plan, args).await;
        }
        if urls.is_empty() {
            eprintln!("No --repo is given, so the agent sees no code and there will be no branch.");
        }
        let agent = agent(&client, args.agent.as_deref(), None).await?;
        let mut repos = Vec::new();
        for url in urls {
            let repo = repo(&client, url).await?;
            if args.setup.is_some() {
                client
                    .call(&UpdateRepo {
                        setup: Some(args.setup.clone()),
                        ..UpdateRepo::new(repo.id)
                    })
                    .await?;
            }
            if let Some(kind) = args.pr {
                pull_requests::give_forge(&client, &repo, kind).await?;
            }
            repos.push(repo);
        }
        let request = request.context("a request is needed")?;
        Conversation::open(client, options, agent, repos, request).await
    };
    match interrupted.run_until_cancelled(opening).await {
        Some(conversation) => conversation?.see_through(interrupted).await,
        None => Ok(ExitCode::from(INTERRUPTED)),
    }
}
