//! `naqsha runner` and `naqsha server`: what an operator sees and steers across workspaces.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        catalog::GetSettings,
        fleet::{
            CordonRunner, DrainRunner, ListRunners, ListServerRuns, PauseServer, Quota, Runner,
            ServerRun, SetQuota, UncordonRunner,
        },
        people::ListWorkspaces,
    },
    text::Name,
};

use crate::{
    cli::{self, RunnerCommand, ServerCommand},
    client::{all, existing_workspace, on_server, setting},
    terminal::print_each,
};

const TIME: &str = "%FT%TZ";

pub async fn runner(cli::Runner { command, client: flags }: cli::Runner) -> Result<ExitCode> {
    on_server(&flags, async |client| {
        let runners = match command {
            RunnerCommand::List { pool } => {
                all(client, |limit, after| ListRunners { pool: pool.clone(), limit, after }).await?
            }
            RunnerCommand::Cordon(it) => {
                vec![client.call(&CordonRunner { name: find(client, &it.name).await? }).await?]
            }
            RunnerCommand::Drain(it) => {
                vec![client.call(&DrainRunner { name: find(client, &it.name).await? }).await?]
            }
            RunnerCommand::Uncordon(it) => {
                vec![client.call(&UncordonRunner { name: find(client, &it.name).await? }).await?]
            }
        };
        if runners.is_empty() {
            eprintln!("No runner has reported in the last ten minutes.");
        }
        print_each(flags.json, &runners, describe_runner);
        Ok(())
    })
    .await
}

/// A runner's name is its host's with a short ending, and the host's alone will do for the one that is up.
async fn find(client: &Client, asked: &str) -> Result<Name> {
    let runners = all(client, |limit, after| ListRunners { pool: None, limit, after }).await?;
    let is_on_host =
        |runner: &&Runner| runner.name.rsplit_once('-').is_some_and(|(host, _)| host == asked);
    match Vec::from_iter(runners.iter().filter(is_on_host).filter(|runner| !runner.is_silent))[..] {
        [] => Ok(asked.parse()?),
        [only] => Ok(only.name.parse()?),
        [one, other, ..] => {
            bail!("both {} and {} are on that host; name one", one.name, other.name)
        }
    }
}

fn describe_runner(runner: &Runner) -> String {
    let Runner { name, pool, version, sandbox, slots, state, run_ids, .. } = runner;
    let form = sandbox.form.map_or(sandbox.state.to_string(), |form| form.to_string());
    let state = match runner.is_silent {
        true => format!("silent since {}", runner.seen_at.format(TIME)),
        false => state.to_string(),
    };
    let mut text = format!(
        "{name}  {state}  pool {pool}  {version}  sandbox {form}  {} of {slots} slots",
        run_ids.len()
    );
    text.extend(runner.problem.iter().map(|problem| format!("\n  Problem: {problem}")));
    text.extend(run_ids.iter().map(|run| format!("\n  {run}")));
    text
}

pub async fn server(cli::Server { command, client: flags }: cli::Server) -> Result<ExitCode> {
    on_server(&flags, async |client| {
        match command {
            ServerCommand::Runs { workspace, pool, runner } => {
                let known = all(client, |limit, after| ListWorkspaces { limit, after }).await?;
                let workspace_id = match workspace {
                    Some(name) => Some(existing_workspace(client, Some(&name)).await?),
                    None => None,
                };
                let list = |limit, after| ListServerRuns {
                    workspace_id,
                    pool: pool.clone(),
                    runner: runner.clone(),
                    limit,
                    after,
                };
                let runs = all(client, list).await?;
                if runs.is_empty() {
                    eprintln!("No run is queued, running or waiting.");
                }
                print_each(flags.json, &runs, |run| {
                    let workspace = known.iter().find(|workspace| workspace.id == run.workspace_id);
                    describe_run(run, workspace.map_or("", |workspace| &workspace.name))
                });
            }
            ServerCommand::Pause | ServerCommand::Resume => {
                let paused = matches!(command, ServerCommand::Pause);
                print_each(flags.json, &[client.call(&PauseServer { paused }).await?], |reply| {
                    match reply.paused_since {
                        Some(since) => {
                            format!("The server has been paused since {}.", since.format(TIME))
                        }
                        None => "The server is not paused.".to_owned(),
                    }
                });
            }
            ServerCommand::Quota {
                workspace,
                max_parallel_steps,
                max_monthly_cost_usd,
                paused,
            } => {
                let workspace_id = existing_workspace(client, Some(&workspace)).await?;
                let change = SetQuota {
                    workspace_id,
                    max_parallel_steps: setting(&max_parallel_steps)
                        .context("--max-parallel-steps")?,
                    max_monthly_cost_usd: setting(&max_monthly_cost_usd)
                        .context("--max-monthly-cost-usd")?,
                    paused,
                };
                let quota = match (max_parallel_steps, max_monthly_cost_usd, paused) {
                    (None, None, None) => {
                        client.within(workspace_id).call(&GetSettings {}).await?.quota
                    }
                    _ => client.call(&change).await?,
                };
                print_each(flags.json, &[quota], describe_quota);
            }
        }
        Ok(())
    })
    .await
}

fn describe_run(run: &ServerRun, workspace: &str) -> String {
    let (standing, since) = match &run.waiting {
        Some(waiting) => (waiting.reason.clone(), Some(waiting.since)),
        None => (format!("on {}", run.runner.as_deref().unwrap_or("a runner")), run.claimed_at),
    };
    let since = since.map(|since| format!(" since {}", since.format(TIME))).unwrap_or_default();
    format!("{}  {workspace}  {}  {}{since}: {standing}", run.id, run.kind, run.status)
}

fn describe_quota(quota: &Quota) -> String {
    let steps = quota.max_parallel_steps.map_or("no ceiling".to_owned(), |most| most.to_string());
    let cost =
        quota.max_monthly_cost_usd.map_or("no ceiling".to_owned(), |most| format!("${most:.2}"));
    format!("Parallel steps: {steps}\nMonthly cost:   {cost}\nPaused:         {}", quota.paused)
}
