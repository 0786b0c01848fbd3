//! Grants: what each agent role may do in each domain. Without one, a role may read. Roles and
//! domains match in any letter case.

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
    checks::{EVERY_DOMAIN, bad_cursor, name_cursor, storable},
    words::{name_key, tidy},
};

/// The role of an agent that has not been given one.
const DEFAULT_ROLE: &str = "general";

/// The grants of one role.
pub struct Grants {
    pub role: String,
    /// By the key of each domain.
    by_domain: BTreeMap<String, Permission>,
}

/// Says which domains a reader can see. The default hides none.
#[derive(Default)]
pub struct DomainFilter {
    /// The keys of domains.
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
            "SELECT domain_key, permission FROM grants WHERE workspace_id = $1 AND role_key = $2",
        );
        let by_domain =
            query.bind(workspace).bind(name_key(&role)).fetch_all(db).await?.into_iter().collect();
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
        let granted = self.by_domain.get(&name_key(domain)).or(self.by_domain.get(EVERY_DOMAIN));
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

/// A grant that is there in another letter case is replaced.
pub async fn upsert(commit: &mut Commit, caller: &Caller, request: UpsertGrant) -> Result<Grant> {
    let grant = checked(&request)?;
    store(commit, caller.workspace_id, &grant, true).await?;
    commit.audit(json!(grant));
    Ok(grant)
}

/// Adds grants where their role has none on that domain yet, so that an import does not reopen a domain that
/// has been closed since the export. Of those that differ only in letter case, the strictest is added.
pub async fn add_missing(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    mut grants: Vec<Grant>,
) -> Result<()> {
    grants.sort_by_key(|grant| grant.permission);
    for grant in grants {
        store(db, workspace, &grant, false).await?;
    }
    Ok(())
}

async fn store(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    grant: &Grant,
    replaces: bool,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO grants (workspace_id, role, domain, permission, role_key, domain_key)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (workspace_id, role_key, domain_key) DO UPDATE SET role = $2, domain = $3, permission = $4 WHERE $7",
    );
    let query = query.bind(workspace).bind(&grant.role).bind(&grant.domain).bind(grant.permission);
    query
        .bind(name_key(&grant.role))
        .bind(name_key(&grant.domain))
        .bind(replaces)
        .execute(db)
        .await?;
    Ok(())
}

pub fn checked(grant: &UpsertGrant) -> Result<Grant, Problem> {
    Ok(Grant {
        role: storable("role", &grant.role, limit::NAME)?,
        domain: storable("domain", &grant.domain, limit::NAME)?,
        permission: grant.permission,
    })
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
         WHERE workspace_id = $1 AND ($2::text IS NULL OR role_key = $2) AND (role, domain) > ($3, $4)
         ORDER BY role, domain LIMIT $5",
    );
    let query = query.bind(caller.workspace_id).bind(request.role.as_deref().map(name_key));
    let grants = query
        .bind(name_cursor(role)?)
        .bind(name_cursor(domain)?)
        .bind(request.limit.rows())
        .fetch_all(db)
        .await?;
    Ok(Page::of(grants, request.limit, cursor))
}

pub async fn all(db: &mut PgConnection, workspace: WorkspaceId) -> Result<Vec<Grant>> {
    let sql =
        "SELECT role, domain, permission FROM grants WHERE workspace_id = $1 ORDER BY role, domain";
    Ok(sqlx::query_as(sql).bind(workspace).fetch_all(db).await?)
}

fn cursor(grant: &Grant) -> String {
    json!([grant.role, grant.domain]).to_string()
}

pub async fn delete(commit: &mut Commit, caller: &Caller, request: DeleteGrant) -> Result<Deleted> {
    let (role, domain) = (tidy(&request.role), tidy(&request.domain));
    let query = sqlx::query(
        "DELETE FROM grants WHERE workspace_id = $1 AND role_key = $2 AND domain_key = $3",
    );
    let query = query.bind(caller.workspace_id).bind(name_key(&role)).bind(name_key(&domain));
    if query.execute(&mut **commit).await?.rows_affected() == 0 {
        return Err(Problem::not_found(format_args!("a grant for `{role}` on `{domain}`")).into());
    }
    commit.audit(json!({"role": role, "domain": domain}));
    Ok(Deleted {})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grants(all: &[(&str, Permission)]) -> Grants {
        let by_domain = all.iter().map(|(domain, permission)| (name_key(domain), *permission));
        Grants { role: DEFAULT_ROLE.to_owned(), by_domain: by_domain.collect() }
    }

    #[test]
    fn a_grant_holds_in_any_letter_case_and_wins_over_the_star() {
        let held = grants(&[("Größe", Permission::None), ("*", Permission::Write)]);
        assert!(!held.can_see("GRÖSSE") && held.require_write("other").is_ok());
        assert_eq!(grants(&[]).permission("any"), Permission::Read);
    }

    #[test]
    fn a_delegate_gets_the_lower_of_two_grants() {
        let mut held = grants(&[("*", Permission::Write)]);
        held.limit_to(&grants(&[("payroll", Permission::None)]));
        assert_eq!(
            (held.permission("Payroll"), held.permission("ops")),
            (Permission::None, Permission::Read)
        );
    }
}
