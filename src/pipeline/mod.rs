//! `naqsha pipeline`: storing templates, and running them.

mod files;
mod report;

use std::{process::ExitCode, time::Duration};

use anyhow::{Context, Result, ensure};
use naqsha_client::Client;
use naqsha_protocol::{
    api::pipelines::{
        CancelPipelineRun, GetPipelineRun, ListPipelineRuns, ListPipelines, PipelineRun,
        PipelineStatus, RetryPipelineRun, StartPipeline,
    },
    id::PipelineRunId,
    page::Limit,
};
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use self::report::Report;
use crate::{
    cli::{self, PipelineCommand},
    client::{all, connect, in_workspace, with_connection},
    settings::Settings,
    signals::{self, INTERRUPTED},
};

const POLL: Duration = Duration::from_millis(250);

pub async fn run(cli::Pipeline { command, target }: cli::Pipeline) -> Result<ExitCode> {
    let report = Report { json: target.client.json };
    match command {
        PipelineCommand::Apply { file } => {
            let template = files::template(&file)?;
            with_connection(&target.client, Settings::for_one_command, async |connection| {
                let client = connection.workspace_or_new(target.workspace.as_deref()).await?;
                report.saved(
                    &client.call(&template).await.with_context(|| file.display().to_string())?,
                );
                Ok(())
            })
            .await
        }
        PipelineCommand::List => {
            in_workspace(&target, async |client| {
                report
                    .pipelines(&all(&client, |limit, after| ListPipelines { limit, after }).await?);
                Ok(())
            })
            .await
        }
        PipelineCommand::Status { run: None } => {
            let latest =
                ListPipelineRuns { pipeline_id: None, limit: Limit::default(), after: None };
            in_workspace(&target, async |client| {
                Ok(client.call(&latest).await.map(|page| report.runs(&page.items))?)
            })
            .await
        }
        PipelineCommand::Status { run: Some(id) } => {
            in_workspace(&target, async |client| get(&client, id).await.map(|run| report.run(&run)))
                .await
        }
        PipelineCommand::Cancel { run: id } => {
            in_workspace(&target, async |client| {
                cancel(&client, id).await.map(|run| report.run(&run))
            })
            .await
        }
        PipelineCommand::Run(args) => {
            let input = files::input(&args)?;
            begin_and_follow(&target, !args.no_wait, async |client| {
                start(client, &args.pipeline, input).await
            })
            .await
        }
        PipelineCommand::Retry { run: pipeline_run_id, node: key } => {
            let retry = RetryPipelineRun { pipeline_run_id, key };
            begin_and_follow(&target, true, async |client| Ok(client.call(&retry).await?)).await
        }
    }
}

async fn start(client: &Client, name: &str, input: Map<String, Value>) -> Result<PipelineRun> {
    let known = all(client, |limit, after| ListPipelines { limit, after }).await?;
    let found =
        known.iter().find(|pipeline| pipeline.name == name || pipeline.id.to_string() == name);
    let found = found.with_context(|| {
        format!("the workspace has no pipeline `{name}`; `naqsha pipeline apply` stores one")
    })?;
    for unused in input.keys().filter(|name| !found.inputs.contains(name)) {
        eprintln!("warning: no node uses the input {unused:?}");
    }
    Ok(client
        .call(&StartPipeline { pipeline_id: found.id, version: None, input: Some(input) })
        .await?)
}

/// Starts or retries a run with `begin`. If `waits` is true, it then follows the run to its end.
async fn begin_and_follow(
    target: &cli::InWorkspace,
    waits: bool,
    begin: impl AsyncFnOnce(&Client) -> Result<PipelineRun>,
) -> Result<ExitCode> {
    let interrupted = signals::interrupted()?;
    let report = Report { json: target.client.json };
    let connection = connect(&target.client, Settings::for_one_command).await?;
    let work = async {
        ensure!(
            waits || !connection.owns_stack(),
            "--no-wait needs a Naqsha that goes on running; `naqsha up` starts one"
        );
        let client = connection.existing_workspace(target.workspace.as_deref()).await?;
        let run = begin(&client).await?;
        if !waits {
            report.started(&run);
            return Ok(ExitCode::SUCCESS);
        }
        let run = follow(&client, run, &report, &interrupted).await?;
        report.run(&run);
        Ok(match run.summary.status {
            PipelineStatus::Completed => ExitCode::SUCCESS,
            PipelineStatus::Cancelled if interrupted.is_cancelled() => INTERRUPTED.into(),
            PipelineStatus::Running | PipelineStatus::Failed | PipelineStatus::Cancelled => {
                ExitCode::FAILURE
            }
        })
    };
    let result = work.await;
    connection.end(&interrupted).await.and(result)
}

async fn follow(
    client: &Client,
    mut run: PipelineRun,
    report: &Report,
    interrupted: &CancellationToken,
) -> Result<PipelineRun> {
    report.progress(None, &run);
    while run.summary.status == PipelineStatus::Running {
        let now = match interrupted.run_until_cancelled(tokio::time::sleep(POLL)).await {
            Some(()) => get(client, run.summary.id).await?,
            None => return cancel(client, run.summary.id).await,
        };
        report.progress(Some(&run), &now);
        run = now;
    }
    Ok(run)
}

async fn get(client: &Client, pipeline_run_id: PipelineRunId) -> Result<PipelineRun> {
    Ok(client.call(&GetPipelineRun { pipeline_run_id, key: None }).await?)
}

async fn cancel(client: &Client, pipeline_run_id: PipelineRunId) -> Result<PipelineRun> {
    Ok(client.call(&CancelPipelineRun { pipeline_run_id }).await?)
}
