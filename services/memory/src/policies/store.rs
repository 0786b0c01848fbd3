//! The SQL of policies, and the planner's copy of the checks that run.

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::{
        facts::Author,
        policies::{ListPolicies, Policy, PolicyChange, PolicyCheck, PolicyRequest},
    },
    id::{ApprovalId, PolicyId, RepoId, WorkspaceId},
    internal::memory::ChecksChanged,
    limit,
    problem::Problem,
    text::{clip, json_len},
};
use sqlx::PgConnection;

use crate::{facts::Ledger, grants::DomainFilter, words::name_key};

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, domain, rule, active, author, created_at, version, superseded_at, superseded_by,
                 retired_by, paths, repo_id, command, is_command_active, source_url, request_ids, changes
             FROM policies, LATERAL (
                 SELECT coalesce(array_agg(id ORDER BY id), '{}') AS request_ids,
                     coalesce(array_agg(change ORDER BY id), '{}') AS changes
                 FROM policy_requests WHERE workspace_id = $1 AND policy_id = policies.id
             ) waiting WHERE workspace_id = $1 ",
            $rest
        )
    };
}

#[derive(sqlx::FromRow)]
struct Row {
    id: PolicyId,
    domain: String,
    rule: String,
    active: bool,
    author: Json<Author>,
    created_at: DateTime<Utc>,
    version: i32,
    superseded_at: Option<DateTime<Utc>>,
    superseded_by: Option<PolicyId>,
    retired_by: Json<Option<Author>>,
    paths: Vec<String>,
    repo_id: Option<RepoId>,
    command: Option<String>,
    is_command_active: bool,
    source_url: Option<String>,
    request_ids: Vec<ApprovalId>,
    changes: Vec<PolicyChange>,
}

pub async fn find(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    id: PolicyId,
) -> Result<Option<Policy>> {
    let query = sqlx::query_as(select!("AND id = $2")).bind(workspace).bind(id);
    Ok(query.fetch_optional(db).await?.map(Row::into))
}

pub async fn get(db: &mut PgConnection, workspace: WorkspaceId, id: PolicyId) -> Result<Policy> {
    Ok(find(db, workspace, id).await?.ok_or_else(|| Problem::not_found(id))?)
}

/// Lists the policies that match `which` in the domains that `filter` lets through, oldest first.
pub async fn visible(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    filter: &DomainFilter,
    which: &ListPolicies,
) -> Result<Vec<Policy>> {
    let rows: Vec<Row> = sqlx::query_as(select!(
        "AND (domain_key = ANY($2)) = $3 AND ($4::text IS NULL OR domain_key = $4)
         AND ($5::boolean IS NULL OR active = $5) AND ($6::uuid IS NULL OR id > $6)
         ORDER BY id LIMIT $7"
    ))
    .bind(workspace)
    .bind(&filter.domains)
    .bind(filter.only_those)
    .bind(which.domain.as_deref().map(name_key))
    .bind(which.active)
    .bind(which.after)
    .bind(which.limit.rows())
    .fetch_all(db)
    .await?;
    Ok(rows.into_iter().map(Row::into).collect())
}

pub async fn all(db: &mut PgConnection, workspace: WorkspaceId) -> Result<Vec<Policy>> {
    let rows: Vec<Row> =
        sqlx::query_as(select!("ORDER BY id")).bind(workspace).fetch_all(db).await?;
    Ok(rows.into_iter().map(Row::into).collect())
}

/// Finds another policy with the same domain, rule and repository. Superseded policies never count as
/// duplicates.
pub async fn duplicate(
    db: &mut PgConnection,
    ledger: &Ledger,
    policy: &Policy,
) -> Result<Option<Policy>> {
    let query = sqlx::query_as(select!(
        "AND id <> $2 AND domain_key = $3 AND rule = $4 AND repo_id IS NOT DISTINCT FROM $5
         AND superseded_at IS NULL"
    ));
    let query = query.bind(ledger.workspace).bind(policy.id).bind(name_key(&policy.domain));
    let row: Option<Row> = query.bind(&policy.rule).bind(policy.repo_id).fetch_optional(db).await?;
    Ok(row.filter(|_| policy.superseded_at.is_none()).map(Row::into))
}

/// Inserts or overwrites a policy, without looking for duplicates. It refuses before it writes anything.
pub async fn save(commit: &mut Commit, ledger: &Ledger, policy: &Policy) -> Result<()> {
    replace_check(commit, ledger, policy.id, running_check(policy)).await?;
    sqlx::query(
        "INSERT INTO policies (workspace_id, id, domain, rule, active, author, created_at, version, superseded_at,
             superseded_by, domain_key, retired_by, paths, repo_id, command, is_command_active, source_url)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET domain = $3, rule = $4, active = $5, version = $8, superseded_at = $9, superseded_by = $10,
             domain_key = $11, retired_by = $12, paths = $13, command = $15, is_command_active = $16,
             source_url = $17",
    )
    .bind(ledger.workspace)
    .bind(policy.id)
    .bind(&policy.domain)
    .bind(&policy.rule)
    .bind(policy.active)
    .bind(Json(policy.author))
    .bind(policy.created_at)
    .bind(policy.version)
    .bind(policy.superseded_at)
    .bind(policy.superseded_by)
    .bind(name_key(&policy.domain))
    .bind(Json(policy.retired_by))
    .bind(&policy.paths)
    .bind(policy.repo_id)
    .bind(&policy.check)
    .bind(policy.check_active)
    .bind(&policy.source_url)
    .execute(&mut **commit)
    .await?;
    Ok(())
}

/// Any policy that it had superseded now points to its successor instead.
pub async fn delete(commit: &mut Commit, ledger: &Ledger, policy: &Policy) -> Result<()> {
    replace_check(commit, ledger, policy.id, None).await?;
    let query = sqlx::query(
        "WITH gone AS (DELETE FROM policies WHERE workspace_id = $1 AND id = $2)
         UPDATE policies SET superseded_by = $3 WHERE workspace_id = $1 AND superseded_by = $2",
    );
    query
        .bind(ledger.workspace)
        .bind(policy.id)
        .bind(policy.superseded_by)
        .execute(&mut **commit)
        .await?;
    Ok(())
}

pub fn running_check(policy: &Policy) -> Option<PolicyCheck> {
    Some(PolicyCheck {
        policy_id: policy.id,
        command: policy.check.clone().filter(|_| policy.active && policy.check_active)?,
        rule: clip(&policy.rule, 2 * limit::NAME),
        paths: policy.paths.clone(),
        repo_id: policy.repo_id,
    })
}

/// Sends the planner all the checks that run, if this changes them.
async fn replace_check(
    commit: &mut Commit,
    ledger: &Ledger,
    id: PolicyId,
    new: Option<PolicyCheck>,
) -> Result<()> {
    let query = sqlx::query_as(select!("AND active AND is_command_active ORDER BY id"));
    let rows: Vec<Row> = query.bind(ledger.workspace).fetch_all(&mut **commit).await?;
    let before = Vec::from_iter(rows.into_iter().filter_map(|row| running_check(&row.into())));
    let mut checks =
        Vec::from_iter(before.iter().filter(|check| check.policy_id != id).cloned().chain(new));
    checks.sort_by_key(|check| check.policy_id);
    if json_len(&checks) > limit::POLICY_CHECKS {
        let why = format!(
            "would take the checks that run past {} bytes; turn another off",
            limit::POLICY_CHECKS
        );
        return Err(Problem::invalid("check", why).into());
    } else if checks != before {
        let query = sqlx::query_scalar(
            "UPDATE workspaces SET version = version + 1 WHERE id = $1 RETURNING version",
        );
        let version = query.bind(ledger.workspace).fetch_one(&mut **commit).await?;
        commit.send(&ChecksChanged { workspace_id: ledger.workspace, version, checks });
    }
    Ok(())
}

impl From<Row> for Policy {
    fn from(row: Row) -> Self {
        let requests = row.request_ids.into_iter().zip(row.changes);
        Self {
            id: row.id,
            domain: row.domain,
            rule: row.rule,
            active: row.active,
            author: row.author.0,
            created_at: row.created_at,
            version: row.version,
            superseded_at: row.superseded_at,
            superseded_by: row.superseded_by,
            retired_by: row.retired_by.0,
            paths: row.paths,
            repo_id: row.repo_id,
            check: row.command,
            check_active: row.is_command_active,
            source_url: row.source_url,
            requests: requests
                .map(|(approval_id, change)| PolicyRequest { approval_id, change })
                .collect(),
        }
    }
}
