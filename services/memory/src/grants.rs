//! Grants: what each agent role may do in each domain. Without one, a role may read.

use std::collections::BTreeMap;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        policies::{DeleteGrant, Grant, ListGrants, Permission, UpsertGrant},
    },
    id::WorkspaceId,
    limit,
    page::Page,
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    checks::{bad_cursor, name_cursor, storable},
    words::tidy,
};

pub const EVERY_DOMAIN: &str = "*";
/// The role of an agent that has not been given one.
const DEFAULT_ROLE: &str = "general";

/// The grants of one role.
pub struct Grants {
    pub role: String,
    by_domain: BTreeMap<String, Permission>,
}

/// Says which domains a reader can see. The default hides none.
#[derive(Default)]
pub struct DomainFilter {
    pub domains: Vec<String>,
    /// If true, only `domains` are visible. If false, every domain but those is.
    pub only_those: bool,
}

impl Grants {
    pub async fn of(
        db: &mut PgConnection,
        workspace: WorkspaceId,
        role: Option<&str>,
    ) -> Result<Self> {
        let role = tidy(role.unwrap_or(DEFAULT_ROLE));
        let query = sqlx::query_as(
            "SELECT domain, permission FROM grants WHERE workspace_id = $1 AND role = $2",
        );
        let by_domain =
            query.bind(workspace).bind(&role).fetch_all(db).await?.into_iter().collect();
        Ok(Self { role, by_domain })
    }

    /// Lowers each permission to what `other` has, so that delegating cannot widen access.
    pub fn limit_to(&mut self, other: &Self) {
        let domains = self.by_domain.keys().chain(other.by_domain.keys());
        let lower = |domain: &String| {
            (domain.clone(), self.permission(domain).min(other.permission(domain)))
        };
        self.by_domain = domains.map(lower).collect();
    }

    /// A grant on the domain itself wins over one on `*`.
    pub fn permission(&self, domain: &str) -> Permission {
        let granted = self.by_domain.get(domain).or(self.by_domain.get(EVERY_DOMAIN));
        granted.copied().unwrap_or(Permission::Read)
    }

    pub fn can_see(&self, domain: &str) -> bool {
        self.permission(domain) != Permission::None
    }

    pub fn domain_filter(&self) -> DomainFilter {
        let only_those = !self.can_see(EVERY_DOMAIN);
        // List the exceptions to what `*` allows.
        let listed = self.by_domain.keys().filter(|domain| self.can_see(domain) == only_those);
        DomainFilter { domains: listed.cloned().collect(), only_those }
    }

    /// The refusal reads the same whether the domain is hidden, readable or not there at all.
    pub fn require_write(&self, domain: &str) -> Result<(), Problem> {
        (self.permission(domain) == Permission::Write).then_some(()).ok_or_else(|| {
            Code::Forbidden.because(format_args!(
                "Nothing was stored. The role `{}` has no `write` grant on the domain `{domain}`; \
                 an admin can add one with memory_access_grant.upsert.",
                self.role
            ))
        })
    }
}

pub async fn upsert(commit: &mut Commit, caller: &Caller, request: UpsertGrant) -> Result<Grant> {
    let query = sqlx::query_as(
        "INSERT INTO grants (workspace_id, role, domain, permission) VALUES ($1, $2, $3, $4)
         ON CONFLICT (workspace_id, role, domain) DO UPDATE SET permission = $4
         RETURNING role, domain, permission",
    );
    let (role, domain) = role_and_domain(&request)?;
    let query = query.bind(caller.workspace_id).bind(role).bind(domain).bind(request.permission);
    let grant: Grant = query.fetch_one(&mut **commit).await?;
    commit.audit(json!(grant));
    Ok(grant)
}

/// Adds a grant unless the role already has one on that domain. An import uses this, because it
/// must not reopen a domain that has been closed since the export.
pub async fn add_if_missing(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    grant: &UpsertGrant,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO grants (workspace_id, role, domain, permission) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING",
    );
    let (role, domain) = role_and_domain(grant)?;
    query.bind(workspace).bind(role).bind(domain).bind(grant.permission).execute(db).await?;
    Ok(())
}

fn role_and_domain(grant: &UpsertGrant) -> Result<(String, String), Problem> {
    Ok((
        storable("role", &grant.role, limit::NAME)?,
        storable("domain", &grant.domain, limit::NAME)?,
    ))
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListGrants,
) -> Result<Page<Grant, String>> {
    let after = request.after.map(|after| serde_json::from_str(&after).map_err(|_| bad_cursor()));
    let (role, domain) = after.transpose()?.unzip();
    let query = sqlx::query_as(
        "SELECT role, domain, permission FROM grants
         WHERE workspace_id = $1 AND ($2::text IS NULL OR role = $2) AND (role, domain) > ($3, $4)
         ORDER BY role, domain LIMIT $5",
    );
    let query = query.bind(caller.workspace_id).bind(request.role.as_deref().map(tidy));
    let grants = query
        .bind(name_cursor(role)?)
        .bind(name_cursor(domain)?)
        .bind(request.limit.rows())
        .fetch_all(db)
        .await?;
    Ok(Page::of(grants, request.limit, cursor))
}

pub fn cursor(grant: &Grant) -> String {
    json!([grant.role, grant.domain]).to_string()
}

pub async fn delete(commit: &mut Commit, caller: &Caller, request: DeleteGrant) -> Result<Deleted> {
    let (role, domain) = (tidy(&request.role), tidy(&request.domain));
    let query =
        sqlx::query("DELETE FROM grants WHERE workspace_id = $1 AND role = $2 AND domain = $3");
    let query = query.bind(caller.workspace_id).bind(&role).bind(&domain);
    if query.execute(&mut **commit).await?.rows_affected() == 0 {
        return Err(Problem::not_found(format_args!("a grant for `{role}` on `{domain}`")).into());
    }
    commit.audit(json!({"role": role, "domain": domain}));
    Ok(Deleted {})
}
