//! Policies: the rules that reach every agent's prompt while they are active. One may have a check, which
//! runs only once a person has activated it.

pub mod requests;
pub mod store;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        DECIDE, Deleted,
        facts::Author,
        policies::{DeletePolicy, ListPolicies, Policy, UpdatePolicy},
    },
    id::PolicyId,
    internal::{approval::Filing, memory::ChecksChanged},
    limit,
    page::Page,
    problem::{Code, Problem, require_version},
    text::RepoPath,
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    checks::{domain_name, edited, storable},
    facts::Ledger,
    grants::DomainFilter,
};

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    request: ListPolicies,
) -> Result<Page<Policy, PolicyId>> {
    let policies =
        store::visible(db, caller.workspace_id, &DomainFilter::default(), &request).await?;
    Ok(Page::of(policies, request.limit, |policy| policy.id))
}

pub async fn update(db: Db, caller: Caller, request: UpdatePolicy) -> Result<Policy> {
    let policy = db.command(&caller, request, commit_update).await?;
    tell_other_services(&db).await.map(|()| policy)
}

pub async fn delete(db: Db, caller: Caller, request: DeletePolicy) -> Result<Deleted> {
    let deleted = db.command(&caller, request, commit_deletion).await?;
    tell_other_services(&db).await.map(|()| deleted)
}

/// Waits a moment, so that the caller's next plan has the change, and so has their inbox.
pub async fn tell_other_services(db: &Db) -> Result<()> {
    db.hurry::<ChecksChanged>().await?;
    db.hurry::<Filing>().await
}

async fn commit_update(
    commit: &mut Commit,
    caller: &Caller,
    request: UpdatePolicy,
) -> Result<Policy> {
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let old = store::get(commit, caller.workspace_id, request.policy_id).await?;
    require_version(old.id, request.version, old.version)?;
    let mut policy = changed(old.clone(), &request)?;
    if request.check_active == Some(true)
        && (!old.check_active || policy.check != old.check || policy.paths != old.paths)
    {
        caller.require(DECIDE)?;
        let why = "is required to turn a check on, so that it is the command which you have seen";
        request.version.ok_or_else(|| Problem::invalid("version", why))?;
    }
    if let Some(Policy { id, .. }) = store::duplicate(commit, &ledger, &policy).await? {
        return Err(Code::AlreadyExists
            .because(format_args!("{id} already says this in that domain"))
            .into());
    }
    store::save(commit, &ledger, &policy).await?;
    requests::withdraw_all(commit, &ledger, &mut policy).await?;
    commit.audit(json!({
        "policy_id": policy.id, "version": policy.version, "active": policy.active, "check_active": policy.check_active,
    }));
    Ok(policy)
}

fn changed(old: Policy, request: &UpdatePolicy) -> Result<Policy, Problem> {
    let check = match request.check.as_deref().map(str::trim) {
        None => old.check.clone(),
        Some("") => None,
        Some(command) => Some(storable("check", command, limit::CHECK)?),
    };
    let paths = request.paths.as_deref().map_or(Ok(old.paths.clone()), path_patterns)?;
    if request.check_active == Some(true) && check.is_none() {
        return Err(Problem::invalid(
            "check_active",
            "cannot be true for a policy that has no check",
        ));
    }
    let is_same_check = (&check, &paths) == (&old.check, &old.paths);
    let mut policy = Policy {
        domain: edited(old.domain, request.domain.as_deref(), domain_name)?,
        rule: edited(old.rule, request.rule.as_deref(), |new| storable("rule", new, limit::RULE))?,
        active: request.active.unwrap_or(old.active),
        check_active: request.check_active.unwrap_or(old.check_active && is_same_check),
        version: old.version + 1,
        check,
        paths,
        ..old
    };
    if policy.active {
        (policy.superseded_at, policy.superseded_by, policy.retired_by) = (None, None, None);
    }
    Ok(policy)
}

async fn commit_deletion(
    commit: &mut Commit,
    caller: &Caller,
    request: DeletePolicy,
) -> Result<Deleted> {
    let ledger = Ledger::lock(commit, caller.workspace_id).await?;
    let mut policy = store::get(commit, caller.workspace_id, request.policy_id).await?;
    requests::withdraw_all(commit, &ledger, &mut policy).await?;
    store::delete(commit, &ledger, &policy).await?;
    commit.audit(json!({"policy_id": policy.id}));
    Ok(Deleted {})
}

/// Validates and builds a new, active policy, without storing it. Its check is not active.
pub fn draft(
    domain: &str,
    rule: &str,
    paths: &[RepoPath],
    check: Option<&str>,
    author: Author,
) -> Result<Policy, Problem> {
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
        retired_by: None,
        paths: path_patterns(paths)?,
        repo_id: None,
        check: check.map(|command| storable("check", command, limit::CHECK)).transpose()?,
        check_active: false,
        source_url: None,
        requests: Vec::new(),
    })
}

/// Stores a new policy. If one with the same id, or the same domain and rule, is already there,
/// that one is returned unchanged, even if a person has deactivated it.
pub async fn write(commit: &mut Commit, ledger: &Ledger, policy: Policy) -> Result<Policy> {
    if let Some(present) = store::find(commit, ledger.workspace, policy.id).await? {
        return Ok(present);
    }
    match store::duplicate(commit, ledger, &policy).await? {
        Some(duplicate) => Ok(duplicate),
        None => store::save(commit, ledger, &policy).await.map(|()| policy),
    }
}

/// A path that could match no file would turn its check off in silence.
fn path_patterns(given: &[RepoPath]) -> Result<Vec<String>, Problem> {
    if given.len() > limit::PATHS {
        return Err(Problem::invalid(
            "paths",
            format_args!("holds {}, and the limit is {}", given.len(), limit::PATHS),
        ));
    } else if let Some(path) =
        given.iter().find(|path| path.trim().split('/').any(|name| name == ".."))
    {
        return Err(Problem::invalid("paths", format_args!("`{path}` leaves the repository")));
    }
    given.iter().map(|path| storable("paths", path, limit::PATH)).collect()
}
