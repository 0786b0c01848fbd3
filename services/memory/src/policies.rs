//! Policies: the rules that reach every agent's prompt while they are active.

use chrono::{DateTime, Utc};
use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        facts::Author,
        policies::{DeletePolicy, ListPolicies, Policy, UpdatePolicy},
    },
    id::{PolicyId, WorkspaceId},
    limit,
    page::Page,
    problem::{Code, Problem, require_version},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    checks::{domain_name, storable},
    facts::Ledger,
    grants::DomainFilter,
    words::tidy,
};

macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, domain, rule, active, author, created_at, version, superseded_at, superseded_by
             FROM policies WHERE workspace_id = $1 ",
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
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListPolicies,
) -> Result<Page<Policy, PolicyId>> {
    let policies = visible(db, caller.workspace_id, &DomainFilter::default(), &request).await?;
    Ok(Page::of(policies, request.limit, |policy| policy.id))
}

pub async fn update(commit: &mut Commit, caller: &Caller, request: UpdatePolicy) -> Result<Policy> {
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let mut policy = get(commit, caller.workspace_id, request.policy_id).await?;
    require_version(policy.id, request.version, policy.version)?;
    policy.domain = domain_name(request.domain.as_deref().unwrap_or(&policy.domain))?;
    policy.rule = storable("rule", request.rule.as_deref().unwrap_or(&policy.rule), limit::RULE)?;
    policy.active = request.active.unwrap_or(policy.active);
    policy.version += 1;
    if policy.active {
        (policy.superseded_at, policy.superseded_by) = (None, None);
    }
    if let Some(Policy { id, .. }) = duplicate(commit, &ledger, &policy).await? {
        return Err(Code::AlreadyExists
            .because(format_args!("{id} already says this in that domain"))
            .into());
    }
    save(commit, &ledger, &policy).await?;
    commit
        .audit(json!({"policy_id": policy.id, "version": policy.version, "active": policy.active}));
    Ok(policy)
}

/// Deletes a policy. Any policy that it had superseded now points to its successor instead.
pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeletePolicy,
) -> Result<Deleted> {
    Ledger::lock(commit, caller.workspace_id).await?;
    let policy = get(commit, caller.workspace_id, request.policy_id).await?;
    let query = sqlx::query(
        "WITH gone AS (DELETE FROM policies WHERE workspace_id = $1 AND id = $2)
         UPDATE policies SET superseded_by = $3 WHERE workspace_id = $1 AND superseded_by = $2",
    );
    query
        .bind(caller.workspace_id)
        .bind(policy.id)
        .bind(policy.superseded_by)
        .execute(&mut **commit)
        .await?;
    commit.audit(json!({"policy_id": policy.id}));
    Ok(Deleted {})
}

/// Validates and builds a new, active policy, without storing it.
pub fn draft(domain: &str, rule: &str, author: Author) -> Result<Policy, Problem> {
    Ok(Policy {
        id: PolicyId::generate(),
        domain: domain_name(domain)?,
        rule: storable("rule", rule, limit::RULE)?,
        active: true,
        author,
        created_at: std::time::SystemTime::now().into(),
        version: 1,
        superseded_at: None,
        superseded_by: None,
    })
}

/// Stores a new policy. If one with the same id, or the same domain and rule, is already there,
/// that one is returned unchanged, even if a person has deactivated it.
pub async fn write(db: &mut PgConnection, ledger: &Ledger, policy: Policy) -> Result<Policy> {
    let present = sqlx::query_as(select!("AND id = $2")).bind(ledger.workspace).bind(policy.id);
    if let Some(row) = present.fetch_optional(&mut *db).await? {
        return Ok(Row::into(row));
    }
    match duplicate(db, ledger, &policy).await? {
        Some(duplicate) => Ok(duplicate),
        None => save(db, ledger, &policy).await.map(|()| policy),
    }
}

/// Finds another policy with the same domain and rule. Superseded policies never count as
/// duplicates.
async fn duplicate(
    db: &mut PgConnection,
    ledger: &Ledger,
    policy: &Policy,
) -> Result<Option<Policy>> {
    let query = sqlx::query_as(select!(
        "AND id <> $2 AND domain = $3 AND rule = $4 AND superseded_at IS NULL"
    ));
    let query =
        query.bind(ledger.workspace).bind(policy.id).bind(&policy.domain).bind(&policy.rule);
    let row: Option<Row> = query.fetch_optional(db).await?;
    Ok(row.filter(|_| policy.superseded_at.is_none()).map(Row::into))
}

/// Inserts or overwrites a policy, without looking for duplicates.
pub async fn save(db: &mut PgConnection, ledger: &Ledger, policy: &Policy) -> Result<()> {
    sqlx::query(
        "INSERT INTO policies (workspace_id, id, domain, rule, active, author, created_at, version,
             superseded_at, superseded_by)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET domain = $3, rule = $4, active = $5, version = $8, superseded_at = $9, superseded_by = $10",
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
    .execute(db)
    .await?;
    Ok(())
}

pub async fn get(db: &mut PgConnection, workspace: WorkspaceId, id: PolicyId) -> Result<Policy> {
    let row: Option<Row> =
        sqlx::query_as(select!("AND id = $2")).bind(workspace).bind(id).fetch_optional(db).await?;
    Ok(row.ok_or_else(|| Problem::not_found(id))?.into())
}

/// Lists the policies that match `which` in the domains that `filter` lets through, oldest first.
pub async fn visible(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    filter: &DomainFilter,
    which: &ListPolicies,
) -> Result<Vec<Policy>> {
    let rows: Vec<Row> = sqlx::query_as(select!(
        "AND (domain = ANY($2)) = $3 AND ($4::text IS NULL OR domain = $4)
         AND ($5::boolean IS NULL OR active = $5) AND ($6::uuid IS NULL OR id > $6)
         ORDER BY id LIMIT $7"
    ))
    .bind(workspace)
    .bind(&filter.domains)
    .bind(filter.only_those)
    .bind(which.domain.as_deref().map(tidy))
    .bind(which.active)
    .bind(which.after)
    .bind(which.limit.rows())
    .fetch_all(db)
    .await?;
    Ok(rows.into_iter().map(Row::into).collect())
}

impl From<Row> for Policy {
    fn from(row: Row) -> Self {
        let Row {
            id,
            domain,
            rule,
            active,
            author: Json(author),
            created_at,
            version,
            superseded_at,
            superseded_by,
        } = row;
        Self { id, domain, rule, active, author, created_at, version, superseded_at, superseded_by }
    }
}
