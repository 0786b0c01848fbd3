//! `naqsha status` and `naqsha steer`: looking at a plan's steps, and speaking to one.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use naqsha_protocol::{
    api::{
        plans::{GetPlan, NodeState},
        runs::{GetRun, ListActiveRuns, SteerRun, Waiting},
    },
    text::to_json,
};

use super::{amending, report};
use crate::{
    cli,
    client::{all, in_workspace},
    terminal::{self, printable},
};

pub async fn status(cli::Status { plan: plan_id, target }: cli::Status) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let plan = client.call(&GetPlan { plan_id, revision: None }).await?;
        if target.client.json {
            terminal::print(&to_json(&plan));
            return Ok(());
        }
        terminal::print(&report::standing(&plan));
        let space_id = plan.space_id;
        let active = all(&client, |limit, after| ListActiveRuns {
            space_id: Some(space_id),
            created_by: None,
            limit,
            after,
        })
        .await?;
        for node in &plan.nodes {
            terminal::print(&report::step(node));
            let run = active.iter().find(|run| Some(run.id) == node.run_id);
            if let Some(Waiting { reason, since, .. }) = run.and_then(|run| run.waiting.as_ref()) {
                terminal::print(&printable(&format!(
                    "    Since {}: {reason}",
                    since.format("%FT%TZ")
                )));
            }
            if let Some(run_id) = node.run_id.filter(|_| node.state == NodeState::Failed) {
                let error = client.call(&GetRun { run_id }).await?.error.unwrap_or_default();
                printable(&error)
                    .lines()
                    .for_each(|line| _ = terminal::print(&format!("    {line}")));
            }
        }
        for branch in &plan.branches {
            terminal::print(&printable(&format!(
                "Branch {}{}",
                branch.branch,
                report::on_forge(&branch.on_forge)
            )));
        }
        if let Some(text) = amending::describe(&client, &plan).await? {
            terminal::print(&text);
        }
        Ok(())
    })
    .await
}

pub async fn steer(
    cli::Steer { plan: plan_id, step, message, target }: cli::Steer,
) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let plan = client.call(&GetPlan { plan_id, revision: None }).await?;
        let node = plan.nodes.iter().find(|shown| shown.node.key == *step);
        let node = node.with_context(|| format!("{plan_id} has no step `{step}`"))?;
        let Some(run_id) = node.run_id else {
            let advice = "`naqsha amend` changes what it will be told";
            bail!("`{step}` has not started, so nothing was sent; {advice}");
        };
        let run = client.call(&SteerRun { run_id, text: message }).await?;
        terminal::print(&match target.client.json {
            true => to_json(&run),
            false => {
                printable(&format!("Sent. The agent of `{step}` gets it at its next model call."))
            }
        });
        Ok(())
    })
    .await
}
