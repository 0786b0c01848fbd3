//! What a turn is told about its space's plans. Steps run outside the conversation's transcript,
//! so this is how the agent learns what came of them.

use naqsha_db::Result;
use naqsha_protocol::{
    id::{SpaceId, WorkspaceId},
    text::{clip, to_json},
};
use sqlx::PgConnection;

use super::store;
use crate::lifecycle::records::OPEN;

const PLANS: i64 = 4;
const BYTES_FOR_EACH: usize = 16 * 1024;

pub async fn briefing(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    space: SpaceId,
) -> Result<Option<String>> {
    let mut sections = Vec::new();
    for id in store::ids(db, workspace, Some(space), None, PLANS).await?.into_iter().rev() {
        let plan = store::view(db, workspace, id, None).await?;
        let mut lines =
            vec![format!("Plan (revision {}, {}): {}", plan.revision, plan.status, plan.goal)];
        lines.extend(plan.reason.map(|reason| format!("Reason: {reason}")));
        lines.extend(plan.branches.iter().map(|branch| format!("Branch: {}", branch.branch)));
        if OPEN.contains(&plan.status) {
            // A person may have edited it, so the agent's own submission is not enough.
            lines.extend(plan.nodes.iter().map(|shown| to_json(&shown.node)));
        } else {
            let mut reports = store::reports(db, id).await?;
            lines.extend(plan.nodes.iter().map(|shown| {
                let report = reports.remove(&shown.node.key).unwrap_or_default();
                format!("- {} ({}): {}. {report}", shown.node.key, shown.state, shown.node.title)
            }));
        }
        sections.push(clip(&lines.join("\n"), BYTES_FOR_EACH));
    }
    Ok((!sections.is_empty()).then(|| sections.join("\n\n")))
}
