//! `naqsha trigger`: what starts work from outside.

use std::process::ExitCode;

use anyhow::Result;
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        pipelines::ListPipelines,
        repos::ListRepos,
        triggers::{
            DeleteTrigger, Firing, Launch, ListFirings, ListTriggers, Occasion, SaveTrigger,
            Trigger,
        },
    },
    page::Limit,
};

use crate::{
    cli::{self, SetTrigger, TriggerCommand},
    client::{self, all, in_workspace, pick},
    terminal::print_each,
};

pub async fn run(cli::Trigger { command, target }: cli::Trigger) -> Result<ExitCode> {
    let json = target.client.json;
    in_workspace(&target, async |client| {
        let list = || all(&client, |limit, after| ListTriggers { limit, after });
        let find = async |name: &str| {
            anyhow::Ok(
                pick("trigger", name, list().await?, |trigger| (trigger.id, &trigger.name))?.id,
            )
        };
        match command {
            TriggerCommand::Set(flags) => {
                let saved = client.call(&request(&client, *flags).await?).await?;
                print_each(json, &[saved], describe)
            }
            TriggerCommand::List => print_each(json, &list().await?, describe),
            TriggerCommand::Log { name } => {
                let latest = ListFirings {
                    trigger_id: find(&name).await?,
                    limit: Limit::default(),
                    after: None,
                };
                print_each(json, &client.call(&latest).await?.items, describe_firing)
            }
            TriggerCommand::Delete { name } => {
                _ = client.call(&DeleteTrigger { trigger_id: find(&name).await? }).await?
            }
        }
        Ok(())
    })
    .await
}

async fn request(client: &Client, flags: SetTrigger) -> Result<SaveTrigger> {
    let repos = all(client, |limit, after| ListRepos { limit, after }).await?;
    let id_of = |name: &String| {
        Ok(pick("repository", name, repos.clone(), |repo| (repo.id, &repo.name))?.id)
    };
    let repo_ids = flags.repo.iter().map(id_of).collect::<Result<Vec<_>>>()?;
    let on = match (flags.label, flags.mention, flags.webhook_secret, flags.cron, repo_ids.first())
    {
        (Some(label), .., Some(&repo_id)) => Occasion::Label { repo_id, label },
        (_, Some(mention), .., Some(&repo_id)) => Occasion::Mention { repo_id, mention },
        (_, _, Some(secret), ..) => Occasion::Webhook { secret },
        (.., Some(cron), _) => Occasion::Schedule { cron, time_zone: flags.time_zone },
        _ => anyhow::bail!("say what sets it off: --label, --mention, --webhook-secret or --cron"),
    };
    let starts = match flags.pipeline {
        Some(name) => {
            let known = all(client, |limit, after| ListPipelines { limit, after }).await?;
            let pipeline_id =
                pick("pipeline", &name, known, |pipeline| (pipeline.id, &pipeline.name))?.id;
            Launch::Pipeline { pipeline_id, input: flags.input.into_iter().collect() }
        }
        None => {
            let agent_id = client::agent(client, flags.agent.as_deref(), None).await?;
            Launch::Plan { agent_id, repo_ids, prompt: flags.prompt }
        }
    };
    Ok(SaveTrigger { name: flags.name, on, starts, enabled: Some(!flags.disabled) })
}

fn describe(trigger: &Trigger) -> String {
    let on = match &trigger.on {
        Occasion::Label { label, .. } => format!("the label `{label}`"),
        Occasion::Mention { mention, .. } => format!("the word `{mention}`"),
        Occasion::Webhook { secret } => format!("a webhook that is signed with {secret}"),
        Occasion::Schedule { cron, time_zone } => {
            format!("`{cron}` in {}", time_zone.as_deref().unwrap_or("UTC"))
        }
    };
    let starts = match &trigger.starts {
        Launch::Plan { .. } => "a conversation in plan mode".to_owned(),
        Launch::Pipeline { pipeline_id, .. } => pipeline_id.to_string(),
    };
    let remarks = [
        (!trigger.enabled).then(|| "It is disabled.".to_owned()),
        trigger.webhook_path.as_ref().map(|path| format!("Send it to {path}")),
        trigger.next_at.map(|at| format!("It is next due at {}.", at.format("%FT%TZ"))),
        trigger.problem.as_ref().map(|why| format!("Its forge cannot be read: {why}")),
    ];
    let first = format!("{}  {on} starts {starts}", trigger.name);
    remarks.into_iter().flatten().fold(first, |text, remark| format!("{text}\n  {remark}"))
}

fn describe_firing(firing: &Firing) -> String {
    let started = firing
        .space_id
        .map(|id| id.to_string())
        .or(firing.pipeline_run_id.map(|id| id.to_string()));
    let result = started
        .or(firing.refusal.as_ref().map(|why| format!("refused: {why}")))
        .unwrap_or_default();
    let problem = firing
        .comment_problem
        .as_ref()
        .map(|why| format!("\n  Its comment cannot be written: {why}"));
    let (at, by) = (firing.at.format("%FT%TZ"), firing.by.name().unwrap_or_default());
    format!("{at}  {by}  {}  {result}{}", firing.title, problem.unwrap_or_default())
}
