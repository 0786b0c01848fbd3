//! Changes to policies that wait for a person. They are filed with the approvals service, and so are in the
//! inbox. No run waits for one.

use std::time::SystemTime;

use naqsha_db::{Commit, Db, Error, Json, Result};
use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        facts::Author,
        notifications::{ChannelTopic, NotificationData},
        policies::{Policy, PolicyChange},
    },
    id::{ApprovalId, NotificationId, PolicyId, SpaceId, WorkspaceId},
    internal::{
        approval::{Filing, PolicySettled, Settled},
        memory::{Actor, ChecksChanged, MemoryPrincipal},
        outside::News,
    },
    problem::Code,
};

use super::store;
use crate::facts::Ledger;

/// Asks people for a change, unless that is being asked already.
pub async fn open(
    commit: &mut Commit,
    (principal, asked_by): (&MemoryPrincipal, Author),
    policy: &Policy,
    change: PolicyChange,
    successor: Option<&Policy>,
) -> Result<()> {
    if policy.requests.iter().any(|request| request.change == change) {
        return Ok(());
    }
    let Policy { id: policy_id, domain, rule, paths, check, source_url, .. } = policy.clone();
    let (successor_id, successor) =
        successor.map(|policy| (policy.id, policy.rule.clone())).unzip();
    let filing = Filing {
        id: ApprovalId::generate(),
        workspace_id: principal.workspace_id,
        space_id: match principal.actor {
            Actor::Run(session) => session.space_id,
            Actor::Person(_) => SpaceId::NONE,
        },
        run_id: asked_by.run_id,
        matter: Matter::Policy {
            policy_id,
            change,
            domain,
            rule,
            paths,
            check,
            source_url,
            successor,
        },
        state: ApprovalState::Pending,
        authors: principal.authors.clone(),
        needs_second_person: principal.needs_second_person,
    };
    let query = sqlx::query(
        "INSERT INTO policy_requests (id, workspace_id, policy_id, change, successor_id, asked_by, filing)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
    );
    let query = query.bind(filing.id).bind(filing.workspace_id).bind(policy_id).bind(change);
    query
        .bind(successor_id)
        .bind(Json(asked_by))
        .bind(Json(&filing))
        .execute(&mut **commit)
        .await?;
    commit.send(&filing);
    let text = format!("An agent asks to {change} a policy in {}", policy.domain);
    commit.send(&News {
        id: NotificationId::generate(),
        workspace_id: filing.workspace_id,
        at: SystemTime::now().into(),
        topic: Some((ChannelTopic::Waiting, "approval.waiting".to_owned())),
        data: NotificationData {
            text,
            approval_id: Some(filing.id),
            ..NotificationData::default()
        },
    });
    Ok(())
}

/// For a policy that has changed, so that nobody approves what is no longer there.
pub async fn withdraw_all(commit: &mut Commit, ledger: &Ledger, policy: &mut Policy) -> Result<()> {
    let query = sqlx::query_scalar(
        "DELETE FROM policy_requests WHERE workspace_id = $1 AND policy_id = $2 RETURNING filing",
    );
    let filings: Vec<Json<Filing>> =
        query.bind(ledger.workspace).bind(policy.id).fetch_all(&mut **commit).await?;
    for Json(filing) in filings {
        commit.send(&Filing { state: ApprovalState::Withdrawn, ..filing });
    }
    policy.requests.clear();
    Ok(())
}

pub async fn retire(
    commit: &mut Commit,
    ledger: &Ledger,
    mut policy: Policy,
    by: Author,
    successor: Option<PolicyId>,
) -> Result<()> {
    withdraw_all(commit, ledger, &mut policy).await?;
    let retired = Policy {
        active: false,
        version: policy.version + 1,
        superseded_at: Some(SystemTime::now().into()),
        superseded_by: successor,
        retired_by: Some(by),
        ..policy
    };
    store::save(commit, ledger, &retired).await
}

/// Takes in a person's decision. It changes nothing for a request that has been withdrawn.
pub async fn settled(db: Db, PolicySettled(Settled { id, state }): PolicySettled) -> Result<()> {
    let mut commit = db.begin().await?;
    let query =
        sqlx::query_scalar("SELECT workspace_id FROM policy_requests WHERE id = $1").bind(id);
    let Some(workspace): Option<WorkspaceId> = query.fetch_optional(&mut *commit).await? else {
        return Ok(());
    };
    let ledger = Ledger::lock(&mut commit, workspace).await?;
    let query = sqlx::query_as(
        "DELETE FROM policy_requests WHERE id = $1 RETURNING policy_id, change, successor_id, asked_by",
    );
    let request = query.bind(id).fetch_optional(&mut *commit).await?;
    if let (
        Some((policy, change, successor, Json(asked_by))),
        ApprovalState::Approved { decided_by },
    ) = (request, state)
    {
        let policy = store::get(&mut commit, workspace, policy).await?;
        match change {
            PolicyChange::Activate => activate(&mut commit, &ledger, policy).await?,
            PolicyChange::Retire => {
                let successor = if_live(&mut commit, workspace, successor).await?;
                let by = Author { user_id: Some(decided_by), ..asked_by };
                retire(&mut commit, &ledger, policy, by, successor).await?
            }
        }
    }
    commit.finish().await?;
    db.hurry::<ChecksChanged>().await
}

/// If there is no room for one more check, the rule is put in force without it.
async fn activate(commit: &mut Commit, ledger: &Ledger, old: Policy) -> Result<()> {
    let policy =
        Policy { active: true, check_active: old.check.is_some(), version: old.version + 1, ..old };
    match store::save(commit, ledger, &policy).await {
        Err(Error::Refused(problem)) if problem.code == Code::InvalidField => {
            store::save(commit, ledger, &Policy { check_active: false, ..policy }).await
        }
        saved => saved,
    }
}

/// A successor may have gone while the request waited.
async fn if_live(
    commit: &mut Commit,
    workspace: WorkspaceId,
    id: Option<PolicyId>,
) -> Result<Option<PolicyId>> {
    let Some(id) = id else { return Ok(None) };
    let found = store::find(commit, workspace, id).await?;
    Ok(found.filter(|policy| policy.superseded_at.is_none()).map(|policy| policy.id))
}
