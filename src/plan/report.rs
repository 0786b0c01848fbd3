//! Formats plans for a person to read.

use console::style;
use naqsha_protocol::api::{
    cost::{Basis, Estimate, Range},
    plans::{NodeState, Plan, PlanNode, PlanStatus},
    repos::Repo,
    runs::{Branch, Run, RunStatus},
};

use crate::terminal::printable;

/// Describes the whole plan with its estimate, so that a person sees all that they approve.
pub fn proposal(plan: &Plan, estimate: &Estimate) -> String {
    let heading = format!("Plan: {}", printable(&plan.goal));
    let mut lines = vec![format!("\n{} (revision {})", style(heading).bold(), plan.revision)];
    for PlanNode { node, .. } in &plan.nodes {
        let key = printable(&node.key);
        let title = printable(&node.title);
        lines.push(format!("\n  {}  {}", style(key).cyan().bold(), style(title).bold()));
        lines.extend(printable(&node.description).lines().map(|line| format!("    {line}")));
        let facts = [
            ("after", node.depends_on.join(", ")),
            ("in", node.repo.clone().unwrap_or_default()),
            ("changes", node.paths.join(", ")),
            (
                if node.check_network { "check, with the network" } else { "check" },
                node.check.clone().unwrap_or_default(),
            ),
        ];
        let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
        lines.extend(facts.map(|(name, value)| {
            format!("    {} {}", style(format!("{name}:")).dim(), printable(&value))
        }));
    }
    lines.push(format!("\n{}", printable(&describe_estimate(estimate))));
    let warnings =
        plan.warnings.iter().map(|warning| format!("Warning: {}.", printable(&warning.message)));
    lines.extend(warnings.map(|line| style(line).yellow().to_string()));
    lines.join("\n") + "\n"
}

fn describe_estimate(estimate: &Estimate) -> String {
    let cost = match estimate.cost_usd {
        Some(Range { low, high }) => format!("${low:.2} to ${high:.2}"),
        None => "cost unknown (the model has no price)".to_owned(),
    };
    let basis = match estimate.basis {
        Basis::History => "this agent's past steps",
        Basis::Assumptions => "assumptions",
    };
    let [low, high] =
        [estimate.seconds.low, estimate.seconds.high].map(|seconds| (seconds / 60.0).ceil());
    format!(
        "Estimate, from {basis}: {low} to {high} minutes, {cost}.\nLongest chain: {}",
        estimate.critical_path.join(" → ")
    )
}

/// Says how the plan has ended, and what the person can do next.
pub fn result(plan: &Plan, repos: &[Repo], flags: &str) -> String {
    let resume = format!("naqsha plan{flags} --resume {}", plan.id);
    let reason = plan.reason.as_deref().unwrap_or_default();
    let text = match plan.status {
        PlanStatus::Completed => completed(plan, repos, flags),
        PlanStatus::Failed if failed_in_merge(plan) => {
            format!(
                "The plan has failed: {reason}\nTo try again: {resume}\n\
                 If only a check failed, to publish anyway: {resume} --skip-checks\n\
                 If it was withheld, to push it with those findings: {resume} --pass-findings"
            )
        }
        PlanStatus::Paused => {
            format!(
                "The plan is paused, with its work kept. {reason}\n  {resume} --max-cost-usd USD"
            )
        }
        PlanStatus::Failed => format!(
            "The plan has failed: {reason}\n  {resume} --retry-all\n  {resume} --retry STEP\n  {resume} --skip STEP"
        ),
        PlanStatus::Cancelled => "The plan is cancelled. No branch was published.".to_owned(),
        PlanStatus::Rejected => "The plan is rejected. Nothing was changed.".to_owned(),
        PlanStatus::Running => format!("The plan is still running. To follow it: {resume}"),
        PlanStatus::Draft => {
            "The plan is a draft with violations, so it cannot be approved.".to_owned()
        }
        PlanStatus::Proposed => {
            format!("The plan is waiting for a decision. To approve it: {resume} --yes")
        }
    };
    format!("\n{}", printable(&text))
}

pub fn failed_in_merge(plan: &Plan) -> bool {
    plan.status == PlanStatus::Failed
        && plan.nodes.iter().all(|node| node.state != NodeState::Failed)
}

fn completed(plan: &Plan, repos: &[Repo], flags: &str) -> String {
    let done = plan.nodes.iter().filter(|node| node.state == NodeState::Done).count();
    let skipped = if done < plan.nodes.len() { ", and the rest were skipped" } else { "" };
    let mut lines = vec![format!("{done} of {} steps are done{skipped}.", plan.nodes.len())];
    lines.extend(plan.cost_usd.map(|cost| format!("They cost ${cost:.2}.")));
    lines.extend(
        plan.branches
            .first()
            .map(|_| format!("To change the result: naqsha follow-up{flags} {} MESSAGE", plan.id)),
    );
    lines.extend(plan.branches.iter().map(|branch| whereabouts(branch, repos)));
    lines.join("\n")
}

/// Says how the turn of a follow-up has ended.
pub fn follow_up(run: &Run, repos: &[Repo]) -> String {
    let text = match (run.status, &run.branches[..]) {
        (RunStatus::Completed, []) => "Nothing was changed.".to_owned(),
        (_, []) => {
            "The follow-up has not finished. Any edits are kept, and the next one takes them up."
                .to_owned()
        }
        (_, branches) => {
            Vec::from_iter(branches.iter().map(|branch| whereabouts(branch, repos))).join("\n")
        }
    };
    format!("\n{}", printable(&text))
}

fn whereabouts(branch: &Branch, repos: &[Repo]) -> String {
    let repo = repos.iter().find(|repo| repo.id == branch.repo_id);
    let url = repo.map_or_else(|| branch.repo_id.to_string(), |repo| repo.url.clone());
    format!("The work is in {url}, on the branch {}", branch.branch)
}
