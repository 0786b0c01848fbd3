//! `naqsha plan` and its neighbours: from a request to a branch, through the gateway's public API.

mod amending;
mod attachments;
mod conversation;
mod list;
mod pull_requests;
mod report;
mod repository;
mod screen;
mod steps;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{plans::GetPlan, repos::UpdateRepo},
    text::MessageText,
};
use tokio_util::sync::CancellationToken;

pub use self::{
    attachments::Request,
    conversation::{Conversation, Options},
    list::list,
    repository::{git, locate},
    steps::{status, steer},
};
use crate::{
    cli,
    client::{Connection, agent, connect, in_workspace, repo},
    settings::{HOW_TO_CONNECT, Settings},
    signals::{self, INTERRUPTED},
    terminal,
};

pub async fn run(args: cli::Plan) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    let with_folders = |text: &MessageText| {
        let notes = args.repos.iter().filter_map(|given| repository::note_on_subfolder(given));
        let text = notes.fold(text.to_string(), |text, note| format!("{text}\n\n{note}"));
        Request::new(text.parse().context("the request")?, &args.attach)
    };
    let urls = args.repos.iter().map(|given| {
        let url = repository::locate(given)?;
        if args.pr.is_some() { pull_requests::origin_of(url) } else { Ok(url) }
    });
    let urls = urls.collect::<Result<Vec<_>>>()?;
    let request = args.request.as_ref().map(with_folders).transpose()?;
    let settings = || {
        ensure!(
            !args.detach,
            "--detach needs a Naqsha that keeps running; start `naqsha up`, or set NAQSHA_URL"
        );
        settings_for(&urls)
    };
    let connection = connect(&args.target.client, settings).await?;
    let result = converse(&connection, &args, request, &urls, &interrupted).await;
    connection.end(&interrupted).await.and(result)
}

pub async fn follow_up(args: cli::FollowUp) -> Result<ExitCode> {
    let request = Request::new(args.message, &args.attach)?;
    take_up(&args.target, async |client, options| {
        Conversation::follow_up(client, options, args.plan, request).await
    })
    .await
}

pub async fn follow(args: cli::Status) -> Result<ExitCode> {
    take_up(&args.target, async |client, options| {
        Conversation::visit(client, options, args.plan).await
    })
    .await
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
    let open = async |client, options| {
        Conversation::amend(client, Options { yes: args.yes, ..options }, &args).await
    };
    take_up(&args.target, open).await
}

/// Connects, and sees the conversation through that `open` has joined.
async fn take_up(
    target: &cli::InWorkspace,
    open: impl AsyncFnOnce(Client, Options) -> Result<Conversation>,
) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    let connection = connect(&target.client, || settings_for(&[])).await?;
    let opening = async {
        let client = connection.existing_workspace(target.workspace.as_deref()).await?;
        open(client, options_for(target, &connection)).await
    };
    let result = see_through(opening, &interrupted).await;
    connection.end(&interrupted).await.and(result)
}

async fn see_through(
    opening: impl Future<Output = Result<Conversation>>,
    interrupted: &CancellationToken,
) -> Result<ExitCode> {
    match interrupted.run_until_cancelled(opening).await {
        Some(conversation) => conversation?.see_through(interrupted).await,
        None => Ok(ExitCode::from(INTERRUPTED)),
    }
}

fn options_for(target: &cli::InWorkspace, connection: &Connection) -> Options {
    let mut flags = target.client.data.as_flag();
    flags.extend(target.workspace.iter().map(|name| format!(" --workspace '{name}'")));
    Options {
        json: target.client.json,
        owns_stack: connection.owns_stack(),
        flags,
        ..Options::default()
    }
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
    connection: &Connection,
    args: &cli::Plan,
    request: Option<Request>,
    urls: &[String],
    interrupted: &CancellationToken,
) -> Result<ExitCode> {
    let options = Options {
        yes: args.yes,
        max_cost: args.max_cost_usd,
        detaches: args.detach,
        ..options_for(&args.target, connection)
    };
    let opening = async {
        let client = connection.workspace_or_new(args.target.workspace.as_deref()).await?;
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
    see_through(opening, interrupted).await
}
