//! What a turn is told about its space's plans. Steps run outside the conversation's transcript,
//! so this is how the agent learns what came of them.

use naqsha_db::Result;
use naqsha_protocol::{
    api::plans::{NodeState, PlanNode},
    id::{PlanId, SpaceId, WorkspaceId},
    limit,
    text::{clip, to_json},
    tool::Output,
};
use sqlx::PgConnection;

use super::store;
use crate::lifecycle::records::{OPEN, Revision};
use crate::{runs, storage};

const HOW_TO_MEND: &str = "Its steps' work is not in your checkout. `read_plan` shows their failures and \
    diffs, and `amend_plan` proposes a change to them.";
const PLANS: i64 = 4;
const BYTES_FOR_EACH: usize = 16 * 1024;

pub async fn briefing(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    space: SpaceId,
) -> Result<Option<String>> {
    let mut sections = Vec::new();
    for id in store::latest_of(db, space, PLANS).await?.into_iter().rev() {
        let plan = store::view(db, workspace, id, None).await?;
        let mut lines =
            vec![format!("Plan (revision {}, {}): {}", plan.revision, plan.status, plan.goal)];
        lines.extend(plan.reason.map(|reason| format!("Reason: {reason}")));
        lines.extend(plan.branches.iter().map(|branch| match &branch.on_forge.pull_request {
            Some(pull) => format!(
                "Branch: {}. Its pull request is {}: {}",
                branch.branch, pull.state, pull.url
            ),
            None => format!("Branch: {}", branch.branch),
        }));
        if OPEN.contains(&plan.status) {
            // A person may have edited it, so the agent's own submission is not enough.
            lines.extend(plan.nodes.iter().map(|shown| to_json(&shown.node)));
        } else {
            let mut reports = store::reports(db, id).await?;
            lines.extend(plan.nodes.iter().map(|shown| {
                let report = reports.remove(&shown.node.key).unwrap_or_default();
                format!("- {} ({}): {}. {report}", shown.node.key, shown.state, shown.node.title)
            }));
            let latest = store::revision(db, workspace, id, None).await?;
            if latest.can_run() {
                lines.insert(1, HOW_TO_MEND.to_owned());
                lines.splice(2..2, amendment_line(db, workspace, &latest).await?);
            }
        }
        sections.push(clip(&lines.join("\n"), BYTES_FOR_EACH));
    }
    Ok((!sections.is_empty()).then(|| sections.join("\n\n")))
}

/// Answers `read_plan`: the whole plan, or else all about one of its steps.
pub async fn report(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    id: PlanId,
    step: Option<&str>,
) -> Result<Output> {
    let plan = store::view(db, workspace, id, None).await?;
    let Some(step) = step else {
        let mut lines = vec![format!("Revision {}, {}: {}", plan.revision, plan.status, plan.goal)];
        lines.extend(plan.reason.map(|reason| format!("Reason: {reason}")));
        let latest = store::revision(db, workspace, id, None).await?;
        lines.extend(amendment_line(db, workspace, &latest).await?);
        let (mut reports, mut nodes) = (store::reports(db, id).await?, plan.nodes);
        // A long plan is cut, so what has failed comes first.
        nodes.sort_by_key(|shown| shown.state != NodeState::Failed);
        for shown in &nodes {
            let report = reports.remove(&shown.node.key).unwrap_or_default();
            lines.push(format!("{}\n{report}", definition(shown)));
        }
        return Ok(Ok(clip(&lines.join("\n\n"), limit::TOOL_OUTPUT)));
    };
    let (mut parts, run) = match plan.nodes.iter().find(|shown| shown.node.key == step) {
        Some(shown) => (vec![definition(shown)], shown.run_id),
        None if step == "merge" => {
            (Vec::new(), store::last_merge(db, id).await?.map(|(run, _)| run))
        }
        None => return Ok(Err(format!("The plan has no step `{step}`."))),
    };
    let Some(run) = run else { return Ok(Ok(parts.concat() + "\nIt has not run yet.")) };
    let (shown, diffs) = (
        storage::read(db, workspace, |state| state.run(run)).await?.view(),
        runs::diffs_of(db, workspace, run).await?,
    );
    parts.extend(shown.error.map(|error| format!("# Why it failed\n\n{error}")));
    parts.extend(shown.summary.map(|summary| format!("# Its agent's summary\n\n{summary}")));
    parts.extend(diffs.into_iter().map(|diff| format!("# Its diff\n\n{}", diff.patch)));
    Ok(Ok(clip(&parts.join("\n\n"), limit::TOOL_OUTPUT)))
}

fn definition(shown: &PlanNode) -> String {
    let evidence =
        shown.evidence.as_ref().map(|evidence| format!("\nEvidence: {}", to_json(evidence)));
    format!("{}: {}{}", shown.state, to_json(&shown.node), evidence.unwrap_or_default())
}

/// What has become of the plan's latest amendment, unless it is in effect.
async fn amendment_line(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    plan: &Revision,
) -> Result<Option<String>> {
    let Some(number) = plan.amendment else { return Ok(None) };
    let amendment = store::revision(db, workspace, plan.plan_id, Some(number)).await?;
    let reason = amendment.reason.as_ref().map(|reason| format!(" Reason: {reason}"));
    Ok(Some(format!(
        "An amendment, revision {number}, is {}.{}",
        amendment.status,
        reason.unwrap_or_default()
    )))
}
