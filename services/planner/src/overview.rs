//! Reads that gather what one page shows: the present state of a space, and a workspace's open pull requests.

use naqsha_db::{Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        approvals::Matter,
        forges::{OnForge, PullRequest},
        overview::{GetSpaceState, ListPullRequests, OpenPullRequest, OpenRequest, SpaceState},
        spaces::GetSpace,
    },
    id::{ApprovalId, PlanId, PullRequestId, RepoId, RunId, SpaceId, UserId},
    limit,
    page::Page,
    text::json_len,
};
use serde::Serialize;
use sqlx::PgConnection;

use crate::{plans, runs, spaces};

/// The most runs, and the most requests, that a space's state has.
const MAX_ITEMS: i64 = 500;

/// `db` must be a snapshot.
pub async fn space_state(
    db: &mut PgConnection,
    caller: &Caller,
    GetSpaceState { space_id }: GetSpaceState,
) -> Result<SpaceState> {
    let space = spaces::get(db, caller, GetSpace { space_id }).await?;
    let query = sqlx::query_as(
        "SELECT coalesce((SELECT max(seq) FROM events WHERE space_id = $1), 0),
             ARRAY(SELECT id FROM runs WHERE space_id = $1 AND state <> 'ended' ORDER BY id LIMIT $2),
             ARRAY(
                 SELECT id FROM (SELECT id FROM plans WHERE space_id = $1 ORDER BY id DESC LIMIT 1) latest
                 WHERE (SELECT status FROM listings WHERE id = latest.id) IN ('draft', 'proposed')
             )",
    );
    let (seq, run_ids, open_plan): (i64, Vec<RunId>, Vec<PlanId>) =
        query.bind(space_id).bind(MAX_ITEMS + 1).fetch_one(&mut *db).await?;
    let query = sqlx::query_as(
        r#"SELECT id, run_id, matter FROM (
               SELECT id, run_id, matter FROM requests
               WHERE space_id = $1 AND starts_with(state, '{"status":"pending"') OFFSET 0
           ) pending WHERE run_id IS NOT NULL ORDER BY id LIMIT $2"#,
    );
    let requests: Vec<(ApprovalId, RunId, Json<Matter>)> =
        query.bind(space_id).bind(MAX_ITEMS + 1).fetch_all(&mut *db).await?;
    let requests = requests.into_iter().map(|(approval_id, run_id, Json(matter))| OpenRequest {
        approval_id,
        run_id,
        matter,
    });
    let mut plans = Vec::new();
    for id in space.goal_plan_id.into_iter().chain(open_plan) {
        plans.push(plans::store::view(db, caller.workspace_id, id, None).await?);
    }
    let runs = runs::views(db, caller.workspace_id, &run_ids).await?;

    let mut budget = ReplyBudget { bytes: limit::BODY - limit::MESSAGE / 2, is_cut: false };
    let (requests, runs, plans) = (budget.fit(requests), budget.fit(runs), budget.fit(plans));
    Ok(SpaceState { space, seq, runs, plans, requests, is_cut: budget.is_cut })
}

/// The bytes that are left of one reply, and whether anything has been left out of it.
struct ReplyBudget {
    bytes: usize,
    is_cut: bool,
}

impl ReplyBudget {
    fn fit<T: Serialize>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let fits = |(count, item): &(i64, T)| {
            let left = self.bytes.checked_sub(json_len(item) + 1).filter(|_| *count <= MAX_ITEMS);
            (self.bytes, self.is_cut) = (left.unwrap_or(self.bytes), self.is_cut || left.is_none());
            left.is_some()
        };
        (1..).zip(items).filter(fits).map(|(_, item)| item).collect()
    }
}

#[derive(sqlx::FromRow)]
struct PullRow {
    id: PullRequestId,
    space_id: SpaceId,
    plan_id: Option<PlanId>,
    repo_id: RepoId,
    branch: String,
    title: String,
    created_by: Option<UserId>,
    cost: Option<f64>,
    shown: Json<Option<PullRequest>>,
    problem: Option<String>,
    needs_person: Option<String>,
}

pub async fn list_pull_requests(
    db: &mut PgConnection,
    caller: &Caller,
    ListPullRequests { created_by, limit, after }: ListPullRequests,
) -> Result<Page<OpenPullRequest, PullRequestId>> {
    let query = sqlx::query_as(
        "SELECT id, space_id, plan_id, repo_id, branch, shown, problem, needs_person, created_by, coalesce(
                 (SELECT goal FROM orchestrations WHERE plan_id = pulls.plan_id),
                 (SELECT title FROM spaces WHERE id = pulls.space_id)
             ) AS title, (
                 SELECT CASE WHEN bool_or(is_unpriced) IS NOT TRUE THEN coalesce(sum(cost), 0) END FROM runs
                 WHERE space_id = pulls.space_id AND state = 'ended' AND orchestration_id
                     IS NOT DISTINCT FROM (SELECT id FROM orchestrations WHERE plan_id = pulls.plan_id)
             ) AS cost
         FROM pull_requests pulls, LATERAL (
             SELECT (SELECT created_by FROM listings WHERE id = coalesce(pulls.plan_id, pulls.space_id)) OFFSET 0
         ) started
         WHERE workspace_id = $1 AND NOT has_ended AND ($2::uuid IS NULL OR created_by = $2)
             AND id < coalesce($3::uuid, 'ffffffff-ffff-ffff-ffff-ffffffffffff')
         ORDER BY id DESC LIMIT $4",
    );
    let query = query.bind(caller.workspace_id).bind(created_by).bind(after).bind(limit.rows());
    let rows: Vec<PullRow> = query.fetch_all(db).await?;
    let pulls = rows.into_iter().map(|row| OpenPullRequest {
        id: row.id,
        space_id: row.space_id,
        plan_id: row.plan_id,
        repo_id: row.repo_id,
        branch: row.branch,
        title: row.title,
        created_by: row.created_by,
        cost_usd: row.cost,
        on_forge: OnForge {
            awaits_pull_request: row.shown.0.is_none(),
            pull_request: row.shown.0,
            forge_problem: row.problem,
            needs_person: row.needs_person,
        },
    });
    Ok(Page::of(pulls, limit, |pull| pull.id))
}
