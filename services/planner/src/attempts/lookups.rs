//! What a runner may look up, or note about a repository, while its lease holds.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use naqsha_db::{Commit, Db, Json, Result};
use naqsha_forge::{Error, Purpose};
use naqsha_protocol::{
    api::secrets::SecretValue,
    id::RepoId,
    internal::{
        attempt::{
            AwaitsEvidence, ReadPlanReport, ReadSecrets, ReadTranscript, ReportSetup, Secrets,
        },
        code::{Credits, Heads, Lease, NoToken, ReadCredits, ReadGitToken, ReadHeads, ReadNames},
        round::{Aim, ReadStep},
    },
    limit,
    problem::Problem,
    tool::Output,
    transcript::Entry,
};
use sqlx::PgConnection;

use crate::{
    catalog::{self, Outside, SecretKeys},
    lifecycle::{
        State,
        records::{Kind, Space},
    },
    plans, storage,
};

/// The runner's request has ten seconds in all.
const TOKEN_PATIENCE: Duration = Duration::from_secs(8);

/// Gives as many entries as one message can carry, and at least one if there is any.
pub async fn read_transcript(
    db: Db,
    ReadTranscript { lease, from }: ReadTranscript,
) -> Result<Vec<Entry>> {
    let db = &mut *db.read().await?;
    let run = storage::read(db, lease.workspace_id, |state| state.leased(lease)).await?;
    let entries: Vec<Json<Entry>> = sqlx::query_scalar(
        "SELECT body FROM (
             SELECT position, body, sum(octet_length(body)) OVER (ORDER BY position) AS bytes FROM (
                 SELECT position, body
                 FROM transcript_entries WHERE transcript_id = $1 AND position >= $2
                 ORDER BY position LIMIT 1000
             ) entries
         ) page WHERE bytes <= $3 OR position = $2 ORDER BY position",
    )
    .bind(run.transcript_id())
    .bind(from)
    .bind(limit::PAGE as i64)
    .fetch_all(db)
    .await?;
    Ok(entries.into_iter().map(|Json(entry)| entry).collect())
}

pub async fn read_heads(db: Db, ReadHeads { lease }: ReadHeads) -> Result<Heads> {
    let question = |state: &State| state.heads_for(&*state.leased(lease)?);
    storage::read(&mut *db.read().await?, lease.workspace_id, question).await
}

pub async fn read_step(db: Db, ReadStep { lease, key }: ReadStep) -> Result<Option<String>> {
    let question = |state: &State| state.step_for_round(state.leased(lease)?.id, &key);
    storage::read(&mut *db.read().await?, lease.workspace_id, question).await
}

/// Only a run that may deliver gets a token that can push.
pub async fn read_git_token(
    outside: Arc<Outside>,
    db: Db,
    ReadGitToken { lease, repo_id }: ReadGitToken,
) -> Result<Result<SecretValue, NoToken>> {
    let question = |state: &State| {
        let run = state.leased(lease)?;
        let repo = state
            .repos(&state.space(run.space_id)?.repo_ids)?
            .into_iter()
            .find(|repo| repo.id == repo_id);
        let may_push = run.kind.is_turn() || matches!(run.kind, Kind::Merge(_));
        Ok((repo.ok_or_else(|| Problem::not_found(repo_id))?.clone(), may_push))
    };
    let mut connection = db.read().await?;
    let (repo, may_push) = storage::read(&mut connection, lease.workspace_id, question).await?;
    let login = outside.login(&mut connection, lease.workspace_id, &repo).await?;
    drop(connection);
    let token = outside.git_token(login, if may_push { Purpose::Push } else { Purpose::Fetch });
    Ok(match tokio::time::timeout(TOKEN_PATIENCE, token).await {
        Ok(Ok(token)) => Ok(token),
        Ok(Err(Error::Refused(_, why))) => Err(NoToken::Refused(why)),
        Ok(Err(Error::Later(_, why))) => Err(NoToken::ForNow(why)),
        Err(_) => Err(NoToken::ForNow("the forge is slow to give out a token".to_owned())),
    })
}

pub async fn read_plan(db: Db, ReadPlanReport { lease, step }: ReadPlanReport) -> Result<Output> {
    let db = &mut *db.snapshot().await?;
    match space_of(db, lease).await?.goal {
        Some((plan, _)) => plans::report(db, lease.workspace_id, plan, step.as_deref()).await,
        None => Ok(Err("No plan has been approved in this conversation.".to_owned())),
    }
}

pub async fn awaits_evidence(db: Db, AwaitsEvidence { lease }: AwaitsEvidence) -> Result<bool> {
    let question = |state: &State| state.awaits_evidence(&*state.leased(lease)?);
    storage::read(&mut *db.read().await?, lease.workspace_id, question).await
}

pub async fn read_credits(db: Db, ReadCredits { lease }: ReadCredits) -> Result<Credits> {
    let people = |state: &State| {
        let run = state.leased(lease)?;
        let space = state.space(run.space_id)?;
        if let Some(round) = state.round_of(&run)? {
            let reviewers = match round.aim {
                Aim::AnswerReview { reviewers, .. } => reviewers,
                Aim::MendCi | Aim::Update { .. } => Vec::new(),
            };
            return Ok((Vec::new(), reviewers, None, space));
        }
        let Some(terms) = state.terms_of(&run)? else {
            let sender = state.task(run.id)?.work.requested_by;
            return Ok((
                sender.map_or(space.authors.clone(), |user| vec![user]),
                Vec::new(),
                None,
                space,
            ));
        };
        let plan = state.plan(terms.plan_id)?;
        let request = plan.request_id.map(|id| state.request(id)).transpose()?;
        Ok((
            plan.authors.clone(),
            Vec::new(),
            request.and_then(|request| request.state.decided_by()),
            space,
        ))
    };
    let (requesters, reviewers, approver, space) =
        storage::read(&mut *db.read().await?, lease.workspace_id, people).await?;
    let users = requesters.iter().copied().chain(approver).collect();
    let names = db.bus().call(&ReadNames { users }).await?;
    let name_of = |user| names.get(&user).cloned();
    Ok(Credits {
        requesters: requesters.into_iter().filter_map(name_of).chain(reviewers).collect(),
        approver: approver.and_then(name_of),
        author: space.git_author.clone(),
    })
}

pub async fn read_secrets(
    keys: Arc<SecretKeys>,
    db: Db,
    ReadSecrets { lease }: ReadSecrets,
) -> Result<BTreeMap<RepoId, Result<Secrets, String>>> {
    let (db, workspace) = (&mut *db.read().await?, lease.workspace_id);
    let (space, mut secrets) = (space_of(db, lease).await?, BTreeMap::new());
    for repo in catalog::store::repos_by_id(db, workspace, &space.repo_ids).await? {
        secrets.insert(repo.id, catalog::secrets::values(db, &keys, workspace, &repo).await?);
    }
    Ok(secrets)
}

pub async fn report_setup(commit: &mut Commit, report: ReportSetup) -> Result<()> {
    catalog::store::lock_workspace(commit, report.lease.workspace_id).await?;
    if !space_of(commit, report.lease).await?.repo_ids.contains(&report.repo_id) {
        return Err(Problem::not_found(report.repo_id).into());
    }
    catalog::store::add_setup_hosts(commit, report.repo_id, &report.hosts).await
}

async fn space_of(db: &mut PgConnection, lease: Lease) -> Result<Arc<Space>> {
    storage::read(db, lease.workspace_id, |state| state.space(state.leased(lease)?.space_id)).await
}
