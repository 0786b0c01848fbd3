//! Every change to a fact goes through here. In the same commit, each change updates the counts
//! that BM25 uses, and adds the fact to the vector index's backlog.

use std::collections::{BTreeMap, HashMap};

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

/// A writer's next fact starts a new sitting after a longer pause than this.
const MAX_SITTING_PAUSE: TimeDelta = TimeDelta::hours(1);
const MAX_SITTING_FACTS: i32 = 64;
/// The most occurrences of one lexeme that are recorded. A tsvector holds no more, and by then a
/// repeat adds almost nothing to a BM25 score.
const MAX_REPEATS: usize = 255;

/// Proof that a workspace's memory is locked until the commit.
pub struct Ledger {
    pub workspace: WorkspaceId,
    /// The number that prefixes each of the workspace's lexemes. See [`tagged`].
    tag: i32,
}

/// A fact's position in its sitting, the batch of facts that its writer observed around that time.
#[derive(Clone, Copy, sqlx::FromRow)]
struct BatchPosition {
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
        let mut known = self.live_by_digest(commit, &digests).await?;
        let mut ids = Vec::new();
        let mut rows = Vec::new();
        let mut repeated = Vec::new();
        let mut last_positions = HashMap::new();
        for (fact, digest) in facts.iter().zip(digests) {
            let id = if fact.superseded_at.is_none() {
                *known.entry(digest).or_insert(fact.id)
            } else {
                fact.id
            };
            ids.push(id);
            if id != fact.id {
                repeated.push((id, fact.confidence));
                continue;
            }
            let run = fact.author.run_id.map(Uuid::from);
            let writer = run.or(fact.author.user_id.map(Uuid::from)).unwrap_or_default();
            let last = match last_positions.get(&writer) {
                Some(position) => Some(*position),
                None => self.last_position(commit, writer).await?,
            };
            let position = BatchPosition::after(last, fact.observed_at);
            last_positions.insert(writer, position);
            let mut row = self.columns(fact);
            row["writer"] = json!(writer);
            row["sitting"] = json!(position.sitting);
            row["place"] = json!(position.place);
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
        self.reinforce(commit, repeated).await?;
        self.update_counts(commit, &keys, 1).await?;
        Ok(ids)
    }

    /// Stores a fact that has been edited or superseded.
    pub async fn rewrite(&self, commit: &mut Commit, key: i64, fact: &Fact) -> Result<()> {
        let duplicate = self
            .live_by_digest(commit, &[digest(fact)])
            .await?
            .into_values()
            .find(|id| *id != fact.id);
        if let Some(duplicate) = duplicate.filter(|_| fact.superseded_at.is_none()) {
            return Err(Code::AlreadyExists
                .because(format_args!("{duplicate} already says this in that domain"))
                .into());
        }
        self.update_counts(commit, &[key], -1).await?;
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
        self.update_counts(commit, &[key], 1).await
    }

    /// Retires a live fact. Its row stays, as a record of what was once believed.
    pub async fn supersede(&self, commit: &mut Commit, old: Row, by: Option<FactId>) -> Result<()> {
        let (key, superseded_at) = (old.key, Some(std::time::SystemTime::now().into()));
        self.rewrite(commit, key, &Fact { superseded_at, superseded_by: by, ..old.into() }).await
    }

    /// Deletes a fact. Any fact that it had superseded stays superseded, and now points to its
    /// successor. Hot items with the same content go too, or an agent could consolidate them into
    /// the fact again.
    pub async fn delete(&self, commit: &mut Commit, fact: &Row) -> Result<()> {
        self.update_counts(commit, &[fact.key], -1).await?;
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

    async fn live_by_digest(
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

    async fn last_position(
        &self,
        db: &mut PgConnection,
        writer: Uuid,
    ) -> Result<Option<BatchPosition>> {
        let query = sqlx::query_as(
            "SELECT sitting, place, observed_at FROM facts
             WHERE workspace_id = $1 AND writer = $2 ORDER BY key DESC LIMIT 1",
        );
        Ok(query.bind(self.workspace).bind(writer).fetch_optional(db).await?)
    }

    /// Counts each repeat of a known fact, and raises its confidence to the highest that was given.
    async fn reinforce(&self, db: &mut PgConnection, repeated: Vec<(FactId, f64)>) -> Result<()> {
        let (ids, confidences): (Vec<_>, Vec<_>) = repeated.into_iter().unzip();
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

    /// Adds the live facts among `keys` to the counts for BM25, or with a `sign` of -1 takes them
    /// out. Either way, they join the backlog of the vector index.
    async fn update_counts(&self, commit: &mut Commit, keys: &[i64], sign: i32) -> Result<()> {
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

    /// A fact's row as JSON, with the columns that are derived from its text.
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

impl BatchPosition {
    /// The position of a writer's next fact: the next place in the same sitting, or the first in a
    /// new one.
    fn after(last: Option<Self>, observed_at: DateTime<Utc>) -> Self {
        let continues = |last: &Self| {
            (observed_at - last.observed_at).abs() <= MAX_SITTING_PAUSE
                && last.place < MAX_SITTING_FACTS
        };
        match last.filter(continues) {
            Some(last) => Self { place: last.place + 1, observed_at, ..last },
            None => Self { sitting: Uuid::now_v7(), place: 1, observed_at },
        }
    }
}

/// Hashes a fact's domain, repository and content. Two facts with the same digest are duplicates.
pub fn digest(fact: &Fact) -> String {
    hex::encode(&Sha256::digest(to_json(&(&fact.domain, fact.repo_id, &fact.content)))[..16])
}

/// Prefixes a lexeme with its workspace's tag, so that the shared text index keeps workspaces
/// apart.
pub fn tagged(tag: i32, lexeme: &str) -> String {
    format!("{tag} {lexeme}")
}

/// Quotes a lexeme for a tsvector or a tsquery.
pub fn quoted(lexeme: &str) -> String {
    format!("'{}'", lexeme.replace('\\', "\\\\").replace('\'', "''"))
}
