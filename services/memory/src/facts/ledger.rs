//! Every change to a fact. Each keeps the counts behind BM25 true, and tells the index, in the
//! same commit.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use chrono::{DateTime, TimeDelta, Utc};
use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::facts::Fact,
    id::{FactId, WorkspaceId},
    problem::Code,
    text::to_json,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use uuid::Uuid;

use super::store::Row;
use crate::{
    semantic::Wake,
    words::{Side, lexemes},
};

/// A longer pause, or this many facts, ends a sitting.
const SITTING: (TimeDelta, i32) = (TimeDelta::hours(1), 64);
/// A tsvector holds no more positions for one lexeme, and BM25 has long stopped counting.
const MAX_REPEATS: usize = 255;

/// Proof that a workspace's memory is locked until the commit.
pub struct Ledger {
    pub workspace: WorkspaceId,
    tag: i32,
}

/// Where a writer's last fact stands.
#[derive(Clone, Copy, sqlx::FromRow)]
struct Seat {
    sitting: Uuid,
    place: i32,
    observed_at: DateTime<Utc>,
}

impl Ledger {
    pub async fn lock(db: &mut PgConnection, workspace: WorkspaceId) -> Result<Self> {
        let lock = || {
            sqlx::query_scalar("SELECT tag FROM workspaces WHERE id = $1 FOR UPDATE")
                .bind(workspace)
        };
        if let Some(tag) = lock().fetch_optional(&mut *db).await? {
            return Ok(Self { workspace, tag });
        }
        let create = sqlx::query("INSERT INTO workspaces (id) VALUES ($1) ON CONFLICT DO NOTHING");
        create.bind(workspace).execute(&mut *db).await?;
        Ok(Self { workspace, tag: lock().fetch_one(db).await? })
    }

    /// Writes facts in order, and gives the id of each. One whose content is already in its domain
    /// and scope reinforces that fact. Facts that are merely alike are never merged.
    pub async fn write(&self, commit: &mut Commit, facts: Vec<Fact>) -> Result<Vec<FactId>> {
        let digests: Vec<String> = facts.iter().map(digest).collect();
        let mut known = self.holders(commit, &digests).await?;
        let (mut ids, mut rows, mut again, mut seats) =
            (Vec::new(), Vec::new(), Vec::new(), HashMap::new());
        for (fact, digest) in facts.iter().zip(digests) {
            let id = if fact.superseded_at.is_none() {
                *known.entry(digest).or_insert(fact.id)
            } else {
                fact.id
            };
            ids.push(id);
            if id != fact.id {
                again.push((id, fact.confidence));
                continue;
            }
            let writer = fact
                .author
                .run_id
                .map(Uuid::from)
                .or(fact.author.user_id.map(Uuid::from))
                .unwrap_or_default();
            let seat = match seats.entry(writer) {
                Entry::Occupied(seat) => seat.into_mut(),
                Entry::Vacant(seat) => seat.insert(self.last_seat(commit, writer).await?),
            };
            let Seat { sitting, place, .. } = *seat.insert(Seat::after(*seat, fact.observed_at));
            let mut row = self.columns(fact);
            (row["writer"], row["sitting"], row["place"]) =
                (json!(writer), json!(sitting), json!(place));
            rows.push(row);
        }
        let keys: Vec<i64> = sqlx::query_scalar(
            "INSERT INTO facts (workspace_id, id, repo_id, observed_at, created_at, superseded_at, superseded_by,
                 confidence, reinforcements, writer, sitting, place, length, domain, topic, lexemes, content,
                 author, digest, folded)
             SELECT $1, id, repo_id, observed_at, created_at, superseded_at, superseded_by,
                 confidence, reinforcements, writer, sitting, place, length, domain, topic, lexemes, content,
                 author, digest, folded
             FROM json_populate_recordset(NULL::facts, $2::json) WITH ORDINALITY ORDER BY ordinality
             RETURNING key",
        )
        .bind(self.workspace)
        .bind(Json(rows))
        .fetch_all(&mut **commit)
        .await?;
        self.reinforce(commit, again).await?;
        self.count(commit, &keys, 1).await?;
        Ok(ids)
    }

    /// Stores a fact that has been edited or superseded.
    pub async fn rewrite(&self, commit: &mut Commit, key: i64, fact: &Fact) -> Result<()> {
        let twin =
            self.holders(commit, &[digest(fact)]).await?.into_values().find(|id| *id != fact.id);
        if let Some(twin) = twin.filter(|_| fact.superseded_at.is_none()) {
            return Err(Code::AlreadyExists
                .because(format_args!("{twin} already says this in that domain"))
                .into());
        }
        self.count(commit, &[key], -1).await?;
        sqlx::query(
            "UPDATE facts SET version = version + 1,
                 (domain, topic, content, confidence, superseded_at, superseded_by, lexemes, length,
                  digest, folded) =
                 (SELECT domain, topic, content, confidence, superseded_at, superseded_by, lexemes,
                         length, digest, folded FROM json_populate_record(NULL::facts, $2::json))
             WHERE key = $1",
        )
        .bind(key)
        .bind(Json(self.columns(fact)))
        .execute(&mut **commit)
        .await?;
        self.count(commit, &[key], 1).await
    }

    /// Retires a fact that still stands. Its row stays, as the record of what was once believed.
    pub async fn supersede(&self, commit: &mut Commit, old: Row, by: Option<FactId>) -> Result<()> {
        let (key, superseded_at) = (old.key, Some(std::time::SystemTime::now().into()));
        self.rewrite(commit, key, &Fact { superseded_at, superseded_by: by, ..old.into() }).await
    }

    /// What it had replaced stays superseded, and points to what replaced it in turn. An agent that
    /// holds the same words in its hot tier loses them, or it could write them again.
    pub async fn delete(&self, commit: &mut Commit, fact: &Row) -> Result<()> {
        self.count(commit, &[fact.key], -1).await?;
        let query = sqlx::query(
            "WITH gone AS (DELETE FROM facts WHERE key = $2),
                 held AS (DELETE FROM hot_items WHERE workspace_id = $1 AND content = $5)
             UPDATE facts SET superseded_by = $4 WHERE workspace_id = $1 AND superseded_by = $3",
        );
        query
            .bind(self.workspace)
            .bind(fact.key)
            .bind(fact.id)
            .bind(fact.superseded_by)
            .bind(&fact.content)
            .execute(&mut **commit)
            .await?;
        Ok(())
    }

    async fn holders(
        &self,
        db: &mut PgConnection,
        digests: &[String],
    ) -> Result<HashMap<String, FactId>> {
        let sql = "SELECT digest, id FROM facts WHERE workspace_id = $1 AND digest = ANY($2) AND superseded_at IS NULL";
        Ok(sqlx::query_as(sql)
            .bind(self.workspace)
            .bind(digests)
            .fetch_all(db)
            .await?
            .into_iter()
            .collect())
    }

    async fn last_seat(&self, db: &mut PgConnection, writer: Uuid) -> Result<Option<Seat>> {
        let query = sqlx::query_as(
            "SELECT sitting, place, observed_at FROM facts
             WHERE workspace_id = $1 AND writer = $2 ORDER BY key DESC LIMIT 1",
        );
        Ok(query.bind(self.workspace).bind(writer).fetch_optional(db).await?)
    }

    async fn reinforce(&self, db: &mut PgConnection, again: Vec<(FactId, f64)>) -> Result<()> {
        let (ids, confidences): (Vec<_>, Vec<_>) = again.into_iter().unzip();
        let query = sqlx::query(
            "UPDATE facts SET reinforcements = reinforcements + times, confidence = greatest(confidence, highest),
                 version = version + (highest > confidence)::int
             FROM (SELECT id, count(*) AS times, max(confidence) AS highest
                   FROM unnest($2::uuid[], $3::float8[]) given (id, confidence) GROUP BY id) again
             WHERE workspace_id = $1 AND facts.id = again.id",
        );
        query.bind(self.workspace).bind(ids).bind(confidences).execute(db).await?;
        Ok(())
    }

    /// Adds the facts that stand among `keys` to the counts, or with -1 takes them out.
    async fn count(&self, commit: &mut Commit, keys: &[i64], sign: i32) -> Result<()> {
        let query = sqlx::query(
            "WITH live AS (SELECT key, lexemes, length FROM facts WHERE key = ANY($2) AND superseded_at IS NULL),
             counted AS (
                 INSERT INTO terms (lexeme, facts)
                 SELECT lexeme, $3::int * count(*) FROM live, unnest(tsvector_to_array(lexemes)) lexeme
                 GROUP BY lexeme ON CONFLICT (lexeme) DO UPDATE SET facts = terms.facts + excluded.facts
             ), queued AS (
                 INSERT INTO backlog (key, workspace_id) SELECT key, $1 FROM live
                 ON CONFLICT (key) DO UPDATE SET version = backlog.version + 1
             )
             UPDATE workspaces SET facts = facts + $3 * (SELECT count(*) FROM live),
                 length = length + $3 * (SELECT coalesce(sum(length), 0) FROM live)
             WHERE id = $1",
        );
        query.bind(self.workspace).bind(keys).bind(sign).execute(&mut **commit).await?;
        if sign < 0 {
            sqlx::query("DELETE FROM terms WHERE facts = 0").execute(&mut **commit).await?;
        }
        commit.send(&Wake {});
        Ok(())
    }

    fn columns(&self, fact: &Fact) -> Value {
        let text = [&*fact.domain, &fact.topic, &fact.content].join("\n");
        let all = lexemes(&text, Side::Fact);
        let mut repeats = BTreeMap::<&str, usize>::new();
        all.iter().for_each(|lexeme| *repeats.entry(lexeme).or_default() += 1);
        // Positions are used only to say how often a lexeme occurs.
        let entries = repeats.into_iter().map(|(lexeme, times)| {
            let positions: Vec<String> =
                (1..=times.min(MAX_REPEATS)).map(|n| n.to_string()).collect();
            format!("{}:{} ", quoted(&tagged(self.tag, lexeme)), positions.join(","))
        });
        json!({
            "id": Uuid::from(fact.id), "repo_id": fact.repo_id.map(Uuid::from), "author": to_json(&fact.author),
            "domain": fact.domain, "topic": fact.topic, "content": fact.content, "confidence": fact.confidence,
            "observed_at": fact.observed_at, "created_at": fact.created_at, "reinforcements": fact.reinforcements,
            "superseded_at": fact.superseded_at, "superseded_by": fact.superseded_by.map(Uuid::from),
            "lexemes": entries.collect::<String>(), "length": all.len(), "digest": digest(fact),
            "folded": text.to_lowercase(),
        })
    }
}

impl Seat {
    fn after(last: Option<Self>, observed_at: DateTime<Utc>) -> Self {
        match last.filter(|last| {
            (observed_at - last.observed_at).abs() <= SITTING.0 && last.place < SITTING.1
        }) {
            Some(last) => Self { place: last.place + 1, observed_at, ..last },
            None => Self { sitting: Uuid::now_v7(), place: 1, observed_at },
        }
    }
}

/// What makes two facts the same one.
pub fn digest(fact: &Fact) -> String {
    hex::encode(&Sha256::digest(to_json(&(&fact.domain, fact.repo_id, &fact.content)))[..16])
}

/// A lexeme as a workspace stores it.
pub fn tagged(tag: i32, lexeme: &str) -> String {
    format!("{tag} {lexeme}")
}

/// A lexeme as it is written in a tsvector or a tsquery.
pub fn quoted(lexeme: &str) -> String {
    format!("'{}'", lexeme.replace('\\', "\\\\").replace('\'', "''"))
}
