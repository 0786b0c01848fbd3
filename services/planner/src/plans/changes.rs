//! What a plan has changed in the code, and what an edit has changed in a plan.

use std::collections::{BTreeSet, HashMap};

use naqsha_db::Result;
use naqsha_protocol::{
    access::Caller,
    api::{
        changes::{Change, ComparePlan, Comparison, Diff, GetPlanDiff, GetRunDiff, NodeChange},
        plans::Node,
    },
    id::RepoId,
    page::Page,
    problem::Problem,
};
use sqlx::PgConnection;

use super::store;
use crate::runs;

pub async fn diff(
    db: &mut PgConnection,
    caller: &Caller,
    request: GetPlanDiff,
) -> Result<Page<Diff, RepoId>> {
    let GetPlanDiff { plan_id, key, limit, after } = request;
    let plan = store::view(db, caller.workspace_id, plan_id, None).await?;
    let run = match key {
        Some(key) => {
            let node = plan.nodes.iter().find(|shown| shown.node.key == *key);
            node.ok_or_else(|| Problem::not_found(format_args!("step {key}")))?.run_id
        }
        None => store::last_merge(db, plan_id).await?,
    };
    match run {
        Some(run_id) => runs::diffs(db, caller, GetRunDiff { run_id, limit, after }).await,
        None => Ok(Page { items: Vec::new(), next: None }),
    }
}

pub async fn compare(
    db: &mut PgConnection,
    caller: &Caller,
    request: ComparePlan,
) -> Result<Comparison> {
    let old = store::revision(db, caller.workspace_id, request.plan_id, Some(request.from)).await?;
    let new = store::revision(db, caller.workspace_id, request.plan_id, Some(request.to)).await?;
    Ok(Comparison {
        goal_changed: old.goal != new.goal,
        nodes: changes(&old.draft().nodes, &new.draft().nodes),
    })
}

fn changes(old: &[Node], new: &[Node]) -> Vec<NodeChange> {
    let mut unmatched: HashMap<&str, &Node> = old.iter().map(|node| (&*node.key, node)).collect();
    let mut changes = Vec::from_iter(new.iter().map(|node| {
        let (change, fields) =
            match unmatched.remove(&*node.key).map(|before| differences(before, node)) {
                None => (Change::Added, Vec::new()),
                Some(fields) if fields.is_empty() => (Change::Unchanged, fields),
                Some(fields) => (Change::Changed, fields),
            };
        NodeChange { key: node.key.clone(), change, fields }
    }));
    let removed = old.iter().filter(|node| unmatched.remove(&*node.key).is_some());
    changes.extend(removed.map(|node| NodeChange {
        key: node.key.clone(),
        change: Change::Removed,
        fields: Vec::new(),
    }));
    changes
}

/// The order of dependencies and of paths means nothing.
fn differences(old: &Node, new: &Node) -> Vec<String> {
    let as_sets = |a: &[String], b: &[String]| BTreeSet::from_iter(a) != BTreeSet::from_iter(b);
    let Node { key: _, title, description, depends_on, repo, paths, check, check_network } = old;
    let fields = [
        ("title", *title != new.title),
        ("description", *description != new.description),
        ("dependsOn", as_sets(depends_on, &new.depends_on)),
        ("repo", *repo != new.repo),
        ("paths", as_sets(paths, &new.paths)),
        ("check", *check != new.check),
        ("checkNetwork", *check_network != new.check_network),
    ];
    fields.iter().filter(|(_, differs)| *differs).map(|(name, _)| (*name).to_owned()).collect()
}
