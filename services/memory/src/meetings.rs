//! Stores a meeting's decisions as facts. Recording the same meeting again replaces its decisions.

use std::collections::HashMap;

use naqsha_db::{Commit, Db, Error, Result, idempotency};
use naqsha_protocol::{
    access::Caller,
    api::{
        Operation,
        facts::{Author, Fact, MeetingRecorded, RecordMeeting},
    },
    id::{FactId, UserId, WorkspaceId},
    internal::memory::{DecisionsRecorded, RecordDecisions},
    problem::{Code, Problem},
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    checks,
    facts::{self, Ledger, row::digest},
};

const DOMAIN: &str = "decisions";
const CONFIDENCE: f64 = 1.0;

pub async fn record(
    commit: &mut Commit,
    caller: &Caller,
    meeting: RecordMeeting,
) -> Result<MeetingRecorded> {
    store_decisions(commit, caller.workspace_id, caller.user_id, meeting).await
}

/// Records a meeting for a pipeline's node, and sends the planner the outcome. A refusal is sent as
/// an outcome too, or the planner would resend the meeting for ever.
pub async fn record_for_pipeline(db: Db, request: RecordDecisions) -> Result<()> {
    let RecordDecisions { node, user_id, meeting } = request;
    let (workspace, mut commit) = (node.workspace_id, db.begin().await?);
    // The key makes a late duplicate of this message harmless. It could otherwise undo a newer
    // recording of the same meeting.
    let (sender, key) = (node.pipeline_run_id.into(), format!("{} {}", node.position, node.number));
    let key = idempotency::Key { workspace, sender, key };
    if idempotency::reserve::<()>(&mut commit, &key, "").await?.is_some() {
        return Ok(());
    }
    let fact_ids = match store_decisions(&mut commit, workspace, user_id, meeting).await {
        Ok(recorded) => {
            idempotency::remember(&mut commit, &key, &()).await?;
            commit.attribute_to(workspace, user_id, RecordMeeting::NAME);
            Ok(recorded.fact_ids)
        }
        Err(Error::Refused(problem)) if problem.code != Code::Unavailable => {
            // Roll back whatever was written before the refusal.
            drop(commit);
            commit = db.begin().await?;
            Err(problem.detail)
        }
        Err(error) => return Err(error),
    };
    commit.send(&DecisionsRecorded { node, fact_ids });
    commit.finish().await
}

/// Writes a fact for each new decision, and supersedes the facts of decisions that were dropped. A
/// decision that this meeting has recorded before keeps its fact, even if a person has edited it.
async fn store_decisions(
    commit: &mut Commit,
    workspace: WorkspaceId,
    person: UserId,
    meeting: RecordMeeting,
) -> Result<MeetingRecorded> {
    checks::time("held_at", meeting.held_at)?;
    checks::require_few("decisions", meeting.decisions.len())?;
    let drafts = meeting.decisions.iter().map(|text| {
        let author = Author { user_id: Some(person), ..Author::default() };
        let fact = facts::draft(DOMAIN, &meeting.title, text, author)?;
        Ok(Fact { observed_at: meeting.held_at, confidence: CONFIDENCE, ..fact })
    });
    let mut drafts = drafts.collect::<Result<Vec<Fact>, Problem>>()?;
    let digests: Vec<String> = drafts.iter().map(digest).collect();

    let id = &*meeting.meeting_id;
    let ledger = Ledger::lock(commit, workspace).await?;
    let recorded_before = unlink(commit, workspace, id).await?;
    drafts.retain(|fact| !recorded_before.contains_key(&digest(fact)));
    let mut written = ledger.write(commit, drafts).await?.into_iter();
    let fact_ids: Vec<FactId> = digests
        .iter()
        .filter_map(|digest| recorded_before.get(digest).copied().or_else(|| written.next()))
        .collect();
    link(commit, workspace, id, &digests, &fact_ids).await?;

    let dropped =
        without_meeting(commit, workspace, recorded_before.into_values().collect()).await?;
    for stored in facts::store::by_id(commit, workspace, &dropped).await? {
        if stored.fact.superseded_at.is_none() {
            ledger.supersede(commit, stored, None).await?;
        }
    }
    commit.audit(json!({"meeting_id": id, "decisions": fact_ids.len(), "dropped": dropped}));
    Ok(MeetingRecorded { fact_ids })
}

/// Records that the meeting decided `facts`. Each has its digest at the same index of `digests`.
pub async fn link(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    meeting: &str,
    digests: &[String],
    facts: &[FactId],
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO decisions (workspace_id, meeting_id, digest, fact_id)
         SELECT $1, $2, digest, fact_id FROM unnest($3::text[], $4::uuid[]) new (digest, fact_id)
         ON CONFLICT DO NOTHING",
    );
    query.bind(workspace).bind(meeting).bind(digests).bind(facts).execute(db).await?;
    Ok(())
}

/// Lists decisions as (meeting id, digest, fact id).
pub async fn links(
    db: &mut PgConnection,
    workspace: WorkspaceId,
) -> Result<Vec<(String, String, FactId)>> {
    let query = sqlx::query_as(
        "SELECT meeting_id, digest, fact_id FROM decisions WHERE workspace_id = $1 ORDER BY meeting_id, digest",
    );
    Ok(query.bind(workspace).fetch_all(db).await?)
}

/// Removes a meeting's links to its facts, and returns those facts by digest.
async fn unlink(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    meeting: &str,
) -> Result<HashMap<String, FactId>> {
    let sql = "DELETE FROM decisions WHERE workspace_id = $1 AND meeting_id = $2 RETURNING digest, fact_id";
    Ok(sqlx::query_as(sql).bind(workspace).bind(meeting).fetch_all(db).await?.into_iter().collect())
}

/// Returns those of `facts` that no meeting links to any more.
async fn without_meeting(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    facts: Vec<FactId>,
) -> Result<Vec<FactId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM unnest($2::uuid[]) id
         WHERE NOT EXISTS (SELECT FROM decisions WHERE workspace_id = $1 AND fact_id = id)",
    );
    Ok(query.bind(workspace).bind(facts).fetch_all(db).await?)
}
