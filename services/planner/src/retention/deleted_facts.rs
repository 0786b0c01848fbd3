//! Taking a deleted fact's text out of each of its workspace's spaces, one commit for each.
//!
//! A run that was under way may have read the fact and may quote it yet, so its space is done again until
//! that run has ended.

use std::time::{Duration, Instant};

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    id::{FactId, RunId, SpaceId, WorkspaceId},
    internal::memory::FactDeleted,
};
use sqlx::PgConnection;
use uuid::Uuid;

use super::scrubber::Scrubber;
use crate::catalog;

/// How long the message's own handler works, newest space first, before it leaves the rest to the sweep.
const AT_ONCE: Duration = Duration::from_secs(2);
const INTERVAL: Duration = Duration::from_secs(2);

/// A stored text that may hold the fact.
#[derive(sqlx::FromRow)]
struct Suspect {
    place: Place,
    /// Its transcript, its space or its run, and its number there.
    owner: Uuid,
    number: i64,
    body: String,
}

#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
enum Place {
    Entry,
    Event,
    Prompt,
    Summary,
}

pub async fn fact_deleted(db: Db, deleted: FactDeleted) -> Result<()> {
    let query = sqlx::query(
        "WITH noted AS (
             INSERT INTO deleted_facts (id, workspace_id, content, before_run) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING RETURNING id
         )
         INSERT INTO scrubs (fact_id, space_id) SELECT noted.id, spaces.id FROM noted, spaces WHERE workspace_id = $2",
    );
    let query = query.bind(deleted.fact_id).bind(deleted.workspace_id).bind(&deleted.content);
    let mut commit = db.single_statement().await?;
    query.bind(RunId::generate()).execute(&mut *commit).await?;
    commit.finish().await?;
    let started = Instant::now();
    while scrub_next(&db).await? && started.elapsed() < AT_ONCE {}
    Ok(())
}

/// Every replica runs it.
pub async fn scrub_all(db: &Db) {
    loop {
        match scrub_next(db).await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => {
                tracing::warn!(%error, "a deleted fact could not be taken out of a conversation")
            }
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

/// Returns false if nothing is due. It waits for a row that another task has, so that false means done.
async fn scrub_next(db: &Db) -> Result<bool> {
    let query = sqlx::query_scalar(
        "WITH done AS (DELETE FROM deleted_facts WHERE NOT EXISTS (SELECT FROM scrubs WHERE fact_id = id))
         SELECT EXISTS (SELECT FROM scrubs WHERE due_at <= now())",
    );
    if !query.fetch_one(&mut *db.read().await?).await? {
        return Ok(false);
    }
    let mut commit = db.begin().await?;
    let query = sqlx::query_as(
        "SELECT fact_id, space_id, workspace_id, content, EXISTS (
             SELECT FROM runs WHERE space_id = scrubs.space_id AND state <> 'ended' AND id < before_run
         ) FROM scrubs JOIN deleted_facts ON id = fact_id
         WHERE due_at <= now() ORDER BY due_at DESC, space_id DESC LIMIT 1 FOR UPDATE OF scrubs",
    );
    let due = query.fetch_optional(&mut *commit).await?;
    let Some((fact, space, workspace, content, is_busy)) = due else { return Ok(false) };
    scrub(&mut commit, workspace, space, Scrubber::new(fact, content)).await?;
    end_or_put_off(&mut commit, fact, space, is_busy).await?;
    commit.finish().await.map(|()| true)
}

async fn end_or_put_off(
    db: &mut PgConnection,
    fact: FactId,
    space: SpaceId,
    is_busy: bool,
) -> Result<()> {
    let query = sqlx::query(
        "WITH done AS (DELETE FROM scrubs WHERE fact_id = $1 AND space_id = $2 AND NOT $3)
         UPDATE scrubs SET due_at = now() + $4 + (now() - (SELECT deleted_at FROM deleted_facts WHERE id = $1)) / 8
         WHERE fact_id = $1 AND space_id = $2 AND $3",
    );
    query.bind(fact).bind(space).bind(is_busy).bind(INTERVAL).execute(db).await?;
    Ok(())
}

async fn scrub(
    commit: &mut Commit,
    workspace: WorkspaceId,
    space: SpaceId,
    mut scrubber: Scrubber,
) -> Result<()> {
    let found = suspects(commit, space, &scrubber).await?;
    let entries = found.iter().filter(|suspect| suspect.place == Place::Entry);
    let entries =
        Vec::from_iter(entries.filter_map(|entry| serde_json::from_str(&entry.body).ok()));
    let has_learned = scrubber.learn_from(&entries);
    let scrubbed = |Suspect { place, body, .. }: &Suspect| match place {
        Place::Entry | Place::Event => scrubber.in_record(body),
        Place::Prompt | Place::Summary => scrubber.in_text(body),
    };
    if !has_learned && found.iter().all(|suspect| scrubbed(suspect).is_none()) {
        return Ok(());
    }
    // They are read again under the lock, or this could undo the removal of another fact.
    catalog::store::lock_workspace(commit, workspace).await?;
    for suspect in suspects(commit, space, &scrubber).await? {
        if let Some(body) = scrubbed(&suspect) {
            store(commit, space, &Suspect { body, ..suspect }).await?;
        }
    }
    Ok(())
}

/// It leaves out what a run has yet to act on: its prompt, and the calls of its last reply.
async fn suspects(
    db: &mut PgConnection,
    space: SpaceId,
    scrubber: &Scrubber,
) -> Result<Vec<Suspect>> {
    let query = sqlx::query_as(
        r#"WITH ended AS (SELECT id, prompt, summary FROM runs WHERE space_id = $1 AND state = 'ended'),
           active AS (
               SELECT CASE kind WHEN 'turn' THEN space_id ELSE id END AS id FROM runs
               WHERE space_id = $1 AND state <> 'ended'
           )
           SELECT place, owner, number, body FROM (
               SELECT 'entry' AS place, transcript_id AS owner, position::bigint AS number, body
               FROM transcript_entries entry
               WHERE transcript_id = ANY($1::uuid || ARRAY(SELECT id FROM ended UNION SELECT id FROM active))
                   AND NOT (
                       transcript_id = ANY(ARRAY(SELECT id FROM active)) AND strpos(body, '{"type":"call",') > 0
                       AND NOT EXISTS (
                           SELECT FROM transcript_entries WHERE transcript_id = entry.transcript_id
                               AND position > entry.position AND body ~ '^\{"type":"(reply|prompt)"'
                       )
                   )
               UNION ALL SELECT 'event', space_id, seq, body FROM events WHERE space_id = $1
               UNION ALL SELECT 'prompt', id, 0, prompt FROM ended
               UNION ALL SELECT 'summary', id, 0, summary FROM ended
           ) texts WHERE EXISTS (SELECT FROM unnest($2::text[]) clue WHERE strpos(body, clue) > 0)
           ORDER BY owner, number"#,
    );
    Ok(query.bind(space).bind(scrubber.clues()).fetch_all(db).await?)
}

/// Providers bind signed thinking to all that came before it, so a changed transcript loses the digests of
/// its contexts, and its next call starts a new one.
async fn store(db: &mut PgConnection, space: SpaceId, changed: &Suspect) -> Result<()> {
    let query = sqlx::query(
        r#"WITH entries AS (
               UPDATE transcript_entries
               SET body = CASE position WHEN $4::bigint THEN $5 ELSE '{"type":"context","digest":""}' END
               WHERE $2 = 'entry' AND transcript_id = $3 AND (position = $4 OR starts_with(body, '{"type":"context"'))
           ),
           counted AS (UPDATE spaces SET rewrites = rewrites + 1 WHERE $2 = 'entry' AND id = $1),
           logged AS (UPDATE events SET body = $5 WHERE $2 = 'event' AND space_id = $3 AND seq = $4)
           UPDATE runs SET prompt = CASE $2 WHEN 'prompt' THEN $5 ELSE prompt END,
               summary = CASE $2 WHEN 'summary' THEN $5 ELSE summary END
           WHERE $2 IN ('prompt', 'summary') AND id = $3"#,
    );
    let Suspect { place, owner, number, body } = changed;
    query.bind(space).bind(place).bind(owner).bind(number).bind(body).execute(db).await?;
    Ok(())
}
