//! A meeting's decisions, as facts.

use std::collections::HashMap;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::facts::{Fact, MeetingRecorded, RecordMeeting},
    id::{FactId, WorkspaceId},
    problem::Problem,
};
use serde_json::json;
use sqlx::PgConnection;

use crate::{
    checks,
    facts::{self, Ledger, ledger::digest},
};

const DOMAIN: &str = "decisions";
const CONFIDENCE: f64 = 1.0;

/// A decision that this meeting has recorded before keeps its fact, even if a person has edited it.
pub async fn record(
    commit: &mut Commit,
    caller: &Caller,
    meeting: RecordMeeting,
) -> Result<MeetingRecorded> {
    checks::time("held_at", meeting.held_at)?;
    checks::require_few("decisions", meeting.decisions.len())?;
    let drafts = meeting.decisions.iter().map(|text| {
        let fact = facts::draft(DOMAIN, &meeting.title, text, facts::by_person(caller))?;
        Ok(Fact { observed_at: meeting.held_at, confidence: CONFIDENCE, ..fact })
    });
    let mut drafts = drafts.collect::<Result<Vec<Fact>, Problem>>()?;
    let digests: Vec<String> = drafts.iter().map(digest).collect();

    let (workspace, id) = (caller.workspace_id, &*meeting.meeting_id);
    let ledger = Ledger::lock(commit, workspace).await?;
    let before = unlink(commit, workspace, id).await?;
    drafts.retain(|fact| !before.contains_key(&digest(fact)));
    let mut written = ledger.write(commit, drafts).await?.into_iter();
    let fact_ids: Vec<FactId> = digests
        .iter()
        .filter_map(|it| before.get(it).copied().or_else(|| written.next()))
        .collect();
    link(commit, workspace, id, &digests, &fact_ids).await?;

    let dropped = undecided(commit, workspace, before.into_values().collect()).await?;
    for fact in facts::store::by_id(commit, workspace, &dropped).await? {
        if fact.superseded_at.is_none() {
            ledger.supersede(commit, fact, None).await?;
        }
    }
    commit.audit(json!({"meeting_id": id, "decisions": fact_ids.len(), "dropped": dropped}));
    Ok(MeetingRecorded { fact_ids })
}

pub async fn link(
    db: &mut PgConnection,
    within: WorkspaceId,
    meeting: &str,
    digests: &[String],
    facts: &[FactId],
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO decisions SELECT $1, $2, * FROM unnest($3, $4) ON CONFLICT DO NOTHING",
    );
    query.bind(within).bind(meeting).bind(digests).bind(facts).execute(db).await?;
    Ok(())
}

/// The meeting, the digest and the fact of each decision after a cursor of the first two.
pub async fn links(
    db: &mut PgConnection,
    within: WorkspaceId,
    after: &(String, String),
    rows: i64,
) -> Result<Vec<(String, String, FactId)>> {
    let query = sqlx::query_as(
        "SELECT meeting_id, digest, fact_id FROM decisions
         WHERE workspace_id = $1 AND (meeting_id, digest) > ($2, $3) ORDER BY meeting_id, digest LIMIT $4",
    );
    Ok(query.bind(within).bind(&after.0).bind(&after.1).bind(rows).fetch_all(db).await?)
}

async fn unlink(
    db: &mut PgConnection,
    within: WorkspaceId,
    meeting: &str,
) -> Result<HashMap<String, FactId>> {
    let sql = "DELETE FROM decisions WHERE workspace_id = $1 AND meeting_id = $2 RETURNING digest, fact_id";
    Ok(sqlx::query_as(sql).bind(within).bind(meeting).fetch_all(db).await?.into_iter().collect())
}

/// Those of `facts` that no meeting stands behind.
async fn undecided(
    db: &mut PgConnection,
    within: WorkspaceId,
    facts: Vec<FactId>,
) -> Result<Vec<FactId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM unnest($2) id
         WHERE NOT EXISTS (SELECT FROM decisions WHERE workspace_id = $1 AND fact_id = id)",
    );
    Ok(query.bind(within).bind(facts).fetch_all(db).await?)
}
