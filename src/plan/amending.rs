//! Making an amendment from the flags of `naqsha amend`, and showing one to its approver.

use anyhow::{Context, Result, ensure};
use console::style;
use naqsha_client::Client;
use naqsha_protocol::api::{
    amendments::{AmendedStep, StepEffect},
    changes::Change,
    plans::{AmendPlan, GetPlan, Plan},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::report;
use crate::{cli, terminal::printable, text_file};

/// What `--print` writes and `--file` reads. With its revision, a file that is out of date is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepsFile {
    revision: i32,
    nodes: Vec<Value>,
}

pub fn steps_file(plan: &Plan) -> Value {
    json!({"revision": plan.revision, "nodes": Vec::from_iter(plan.nodes.iter().map(|shown| &shown.node))})
}

/// The flags add to an amendment that is waiting, which theirs would otherwise drop.
pub async fn from_flags(client: &Client, plan: &Plan, args: &cli::Amend) -> Result<AmendPlan> {
    let StepsFile { revision, mut nodes } = match &args.file {
        Some(file) => text_file::read_yaml(file)?,
        None => {
            let revision = plan.amendment.as_ref().map(|waiting| waiting.revision);
            serde_json::from_value(steps_file(
                &client.call(&GetPlan { plan_id: plan.id, revision }).await?,
            ))?
        }
    };
    for [key, command] in args.check.as_chunks().0 {
        let node = nodes.iter_mut().find(|node| node["key"] == *key);
        node.with_context(|| format!("the plan has no step `{key}`"))?["check"] = json!(command);
    }
    for key in &args.remove {
        let count = nodes.len();
        nodes.retain(|node| node["key"] != **key);
        ensure!(nodes.len() < count, "the plan has no step `{key}`");
    }
    Ok(AmendPlan { plan_id: plan.id, revision, nodes: nodes.into(), reason: args.reason.clone() })
}

/// Each step that the waiting amendment touches, in full. None if no amendment waits.
pub async fn describe(client: &Client, plan: &Plan) -> Result<Option<String>> {
    let Some(amendment) = &plan.amendment else { return Ok(None) };
    let amended =
        client.call(&GetPlan { plan_id: plan.id, revision: Some(amendment.revision) }).await?;
    let mut lines =
        vec![format!("\n{} (revision {})", style("Amendment").bold(), amendment.revision)];
    lines.extend(amendment.reason.as_deref().map(printable));
    for AmendedStep { change, effect } in &amendment.changes {
        let find =
            |plan: &Plan| plan.nodes.iter().find(|shown| shown.node.key == change.key).cloned();
        let (old, Some(new)) = (find(plan), find(&amended).or(find(plan))) else { continue };
        lines.push(report::definition(&new.node));
        for field in &change.fields {
            let before =
                old.as_ref().and_then(|old| json!(old.node).get(field).map(Value::to_string));
            let line = format!("{field} was: {}", before.as_deref().unwrap_or("not set"));
            lines.push(format!("    {}", style(printable(&line)).dim()));
        }
        let consequence = match effect {
            StepEffect::Runs if change.change == Change::Added => "Added.",
            StepEffect::Runs => "Changed. It has not begun.",
            StepEffect::Restarts => "Changed. It starts again, with its edits.",
            StepEffect::Rechecks => {
                "Changed. Its new check runs on its finished work, with no model."
            }
            StepEffect::GoesOn => "Changed. Its work is not done again.",
            StepEffect::Removed => "Removed, with any edits.",
        };
        lines.push(format!("    {}", style(consequence).yellow()));
    }
    lines.extend(amended.policy_checks.iter().map(report::policy_check));
    let warnings = amendment.warnings.iter().map(|warning| &warning.message);
    let remarks = warnings.chain(amendment.violations.iter().map(|violation| &violation.message));
    lines.extend(
        remarks
            .map(|remark| style(format!("Warning: {}.", printable(remark))).yellow().to_string()),
    );
    Ok(Some(lines.join("\n") + "\n"))
}
