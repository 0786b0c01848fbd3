//! Formats plans for a person to read.

use console::style;
use naqsha_protocol::api::{
    cost::{Basis, Estimate, Range},
    forges::OnForge,
    plans::{Node, NodeState, Plan, PlanNode, PlanStatus, PlannedCheck},
    repos::Repo,
    runs::{Branch, Outcome, Run, RunStatus},
};

use crate::{evidence, terminal::printable};

/// Describes the whole plan with its estimate, so that a person sees all that they approve.
pub fn proposal(plan: &Plan, estimate: &Estimate) -> String {
    let heading = format!("Plan: {}", printable(&plan.goal));
    let mut lines = vec![format!("\n{} (revision {})", style(heading).bold(), plan.revision)];
    lines.extend(plan.nodes.iter().map(|shown| definition(&shown.node)));
    lines.extend(plan.policy_checks.iter().map(policy_check));
    lines.push(format!("\n{}", printable(&describe_estimate(estimate))));
    let warnings =
        plan.warnings.iter().map(|warning| format!("Warning: {}.", printable(&warning.message)));
    lines.extend(warnings.map(|line| style(line).yellow().to_string()));
    lines.join("\n") + "\n"
}

pub fn policy_check(PlannedCheck { check, keys }: &PlannedCheck) -> String {
    let paths = if check.paths.is_empty() { "any file".to_owned() } else { check.paths.join(", ") };
    printable(&format!(
        "\n  Policy: {}\n    check: {}\n    for changes to {paths}, which these steps may make: {}",
        check.rule,
        check.command,
        keys.join(", ")
    ))
}

pub fn definition(node: &Node) -> String {
    let key = printable(&node.key);
    let title = printable(&node.title);
    let mut lines = vec![format!("\n  {}  {}", style(key).cyan().bold(), style(title).bold())];
    lines.extend(printable(&node.description).lines().map(|line| format!("    {line}")));
    let facts = [
        ("after", node.depends_on.join(", ")),
        ("in", node.repo.clone().unwrap_or_default()),
        ("changes", node.paths.join(", ")),
        (
            if node.check_network { "check, with the network" } else { "check" },
            node.check.clone().unwrap_or_default(),
        ),
        (
            "review",
            if node.review { "a person approves its diff".to_owned() } else { String::new() },
        ),
    ];
    let facts = facts.into_iter().filter(|(_, value)| !value.is_empty());
    lines.extend(facts.map(|(name, value)| {
        format!("    {} {}", style(format!("{name}:")).dim(), printable(&value))
    }));
    lines.join("\n")
}

/// The first lines of `naqsha status`.
pub fn standing(plan: &Plan) -> String {
    let done = plan.nodes.iter().filter(|node| node.state == NodeState::Done).count();
    let (status, revision, total) = (plan.status, plan.revision, plan.nodes.len());
    let reason = plan.reason.as_ref().map(|reason| format!("\n{reason}")).unwrap_or_default();
    let waiting = plan.waiting.iter().map(|waiting| {
        format!(
            "\nReady steps have waited since {}, because {}.",
            waiting.since.format("%FT%TZ"),
            waiting.reason
        )
    });
    let reason = reason + &String::from_iter(waiting);
    let reason =
        reason + &String::from_iter(plan.branches.iter().map(|branch| on_forge(&branch.on_forge)));
    printable(&format!(
        "{}\nRevision {revision} is {status}, with {done} of {total} steps done.{reason}\n",
        plan.goal
    ))
}

/// How one step stands, with its evidence.
pub fn step(shown: &PlanNode) -> String {
    let state = match (shown.review_id, shown.outcome) {
        (Some(request), _) => format!("waits for a review, {request}"),
        (_, Some(Outcome::Stopped)) => "stopped".to_owned(),
        (None, _) => shown.state.to_string(),
    };
    let (key, title) =
        (style(printable(&shown.node.key)).cyan().bold(), printable(&shown.node.title));
    let evidence =
        shown.evidence.iter().flat_map(evidence::lines).map(|line| format!("\n    {line}"));
    format!("  {key}  {title} ({state}){}", String::from_iter(evidence))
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
    let time = match (low < high, high > 1.0) {
        (true, true) => format!("{low} to {high} minutes"),
        (false, true) => format!("about {high} minutes"),
        (_, false) => "at most a minute".to_owned(),
    };
    format!(
        "Estimate, from {basis}: {time}, {cost}.\nLongest chain: {}",
        estimate.critical_path.join(" → ")
    )
}

/// Says how the plan has ended, and what the person can do next.
pub fn result(plan: &Plan, repos: &[Repo], flags: &str) -> String {
    let resume = format!("naqsha plan{flags} --resume {}", plan.id);
    let amend = format!("naqsha amend{flags} {}", plan.id);
    let reason = plan.reason.as_deref().unwrap_or_default();
    let text = match plan.status {
        _ if plan.amendment.is_some() => format!(
            "The plan is {}, and an amendment is waiting for a decision. To approve it: {resume} --yes",
            plan.status
        ),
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
            "The plan has failed: {reason}\n  {resume} --retry-all\n  \
             {resume} --retry STEP [--note TEXT]\n  {resume} --skip STEP\n  \
             {amend} --check STEP COMMAND\n  {amend} --ask 'Why did it fail? Mend it'"
        ),
        PlanStatus::Cancelled => "The plan is cancelled. No branch was published.".to_owned(),
        PlanStatus::Rejected => "The plan is rejected. Nothing was changed.".to_owned(),
        PlanStatus::Running => {
            format!("The plan is still running. To follow it: naqsha follow{flags} {}", plan.id)
        }
        PlanStatus::Draft => {
            "The plan is a draft with violations, so it cannot be approved.".to_owned()
        }
        PlanStatus::Proposed => {
            format!("The plan is waiting for a decision. To approve it: {resume} --yes")
        }
    };
    let delivered =
        plan.nodes.iter().filter(|node| node.evidence.is_some() && !plan.branches.is_empty());
    let steps = String::from_iter(delivered.map(|node| step(node) + "\n"));
    format!("\n{}{}", if steps.is_empty() { steps } else { steps + "\n" }, printable(&text))
}

pub fn failed_in_merge(plan: &Plan) -> bool {
    plan.status == PlanStatus::Failed
        && plan.nodes.iter().all(|node| node.state != NodeState::Failed)
}

fn completed(plan: &Plan, repos: &[Repo], flags: &str) -> String {
    let done = plan.nodes.iter().filter(|node| node.state == NodeState::Done).count();
    let skipped = if done < plan.nodes.len() { ", and the rest were skipped" } else { "" };
    let mut lines = vec![format!("{done} of {} steps are done{skipped}.", plan.nodes.len())];
    lines.extend(plan.reason.as_ref().map(|reason| format!("Note that {reason}.")));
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
    format!("The work is in {url}, on the branch {}{}", branch.branch, on_forge(&branch.on_forge))
}

pub fn on_forge(OnForge { pull_request, forge_problem, needs_person, .. }: &OnForge) -> String {
    let pull =
        pull_request.as_ref().map(|pull| format!("\nPull request ({}): {}", pull.state, pull.url));
    let what = if pull.is_some() { "followed" } else { "opened" };
    let problem = forge_problem
        .as_ref()
        .map(|why| format!("\nIts pull request cannot be {what} for now: {why}"));
    let help = needs_person.as_ref().map(|why| format!("\nIt needs a person: {why}"));
    pull.into_iter().chain(problem).chain(help).collect()
}
