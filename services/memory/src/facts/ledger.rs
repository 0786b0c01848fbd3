//! Every change to a fact goes through here. In the same commit, each change updates the counts
//! that BM25 uses, and adds the fact to the vector index's backlog.

use std::collections::{BTreeSet, HashMap};

use chrono::{DateTime, TimeDelta, Utc};
use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::facts::Fact,
    id::{FactId, RepoId, WorkspaceId},
    problem::Code,
};
use serde::Serialize;
use sqlx::PgConnection;
use uuid::Uuid;

use super::{
    row::{Derived, FactRow, Stored, derived_columns, digest, own_columns, with_sources},
    store,
};
use crate::backlog::Wake;

/// A writer's next fact starts a new sitting after a longer pause than this.
const MAX_SITTING_PAUSE: TimeDelta = TimeDelta::hours(1);
const MAX_SITTING_FACTS: i32 = 64;

/// Proof that a workspace's memory is locked until the commit.
pub struct Ledger {
    pub workspace: WorkspaceId,
    /// The number that prefixes each of the workspace's lexemes.
    tag: i32,
}

/// A fact's position in its sitting, the batch of facts that its writer observed around that time.
#[derive(Clone, Copy, sqlx::FromRow, Serialize)]
struct BatchPosition {
    writer: Uuid,
    sitting: Uuid,
    place: i32,
    #[serde(skip)]
    observed_at: DateTime<Utc>,
}

/// A fact's columns as they are written. `rest` is a new fact's position, or an old one's key.
#[derive(Serialize)]
struct Written<Rest> {
    #[serde(flatten)]
    row: FactRow,
    #[serde(flatten)]
    derived: Derived,
    #[serde(flatten)]
    rest: Rest,
}

#[derive(Serialize)]
struct Key {
    key: i64,
}

impl Ledger {
    pub async fn lock(db: &mut PgConnection, workspace: WorkspaceId) -> Result<Self> {
        let lock = || {
            sqlx::query_scalar(
                "UPDATE workspaces SET version = version + 1 WHERE id = $1 RETURNING tag",
            )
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
    /// and scope reinforces that fact, and gives it any sources that it has. Facts that are merely alike
    /// are never merged.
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
                repeated.push((id, fact));
                continue;
            }
            let run = fact.author.run_id.map(Uuid::from);
            let writer = run.or(fact.author.user_id.map(Uuid::from)).unwrap_or_default();
            let last = match last_positions.get(&writer) {
                Some(position) => Some(*position),
                None => self.last_position(commit, writer).await?,
            };
            let position = BatchPosition::after(last, writer, fact.observed_at);
            last_positions.insert(writer, position);
            rows.push(self.written(fact, position));
        }
        let keys: Vec<i64> = sqlx::query_scalar(concat!(
            "INSERT INTO facts (workspace_id, writer, sitting, place, ", own_columns!(), ", ", derived_columns!(),
            ") SELECT $1, writer, sitting, place, ", own_columns!(), ", ", derived_columns!(),
            " FROM json_populate_recordset(NULL::facts, $2::json) WITH ORDINALITY ORDER BY ordinality RETURNING key",
        ))
        .bind(self.workspace)
        .bind(Json(rows))
        .fetch_all(&mut **commit)
        .await?;
        self.update_counts(commit, &keys, 1).await?;
        self.reinforce(commit, repeated).await?;
        self.watch_repos(commit, facts.iter()).await?;
        Ok(ids)
    }

    /// Stores a fact that has been edited, superseded or restored, and gives it with its new version.
    pub async fn rewrite(
        &self,
        commit: &mut Commit,
        Stored { key, mut fact }: Stored,
    ) -> Result<Fact> {
        let known = self.live_by_digest(commit, &[digest(&fact)]).await?;
        let duplicate = known.into_values().find(|id| *id != fact.id);
        if let Some(duplicate) = duplicate.filter(|_| fact.superseded_at.is_none()) {
            return Err(Code::AlreadyExists
                .because(format_args!("{duplicate} already says this in that domain"))
                .into());
        }
        fact.version += 1;
        self.store_again(commit, vec![self.written(&fact, Key { key })]).await?;
        self.watch_repos(commit, [&fact].into_iter()).await.map(|()| fact)
    }

    /// Works out the derived columns of some facts anew.
    pub async fn reindex(&self, commit: &mut Commit, facts: &[Stored]) -> Result<()> {
        let digests = Vec::from_iter(facts.iter().map(|stored| digest(&stored.fact)));
        let mut known = self.live_by_digest(commit, &digests).await?;
        let rows = facts.iter().zip(digests).map(|(Stored { key, fact }, digest)| {
            let mut row = self.written(fact, Key { key: *key });
            // Two facts that older rules told apart may now be duplicates. Both are kept.
            if fact.superseded_at.is_none() && *known.entry(digest).or_insert(fact.id) != fact.id {
                row.derived.digest = fact.id.to_string();
            }
            row
        });
        self.store_again(commit, rows.collect()).await
    }

    /// Stores what has become of some facts' sources. Their words stay as they are, so no index changes.
    pub async fn restate(&self, db: &mut PgConnection, facts: &[Stored]) -> Result<()> {
        let query = sqlx::query(
            "UPDATE facts SET version = facts.version + 1, sources = new.sources, is_stale = new.is_stale,
                 is_unmerged = new.is_unmerged
             FROM json_populate_recordset(NULL::facts, $1::json) new WHERE facts.key = new.key",
        );
        let rows = facts.iter().map(|Stored { key, fact }| self.written(fact, Key { key: *key }));
        query.bind(Json(Vec::from_iter(rows))).execute(db).await?;
        Ok(())
    }

    /// Retires a live fact. Its row stays, as a record of what was once believed.
    pub async fn supersede(
        &self,
        commit: &mut Commit,
        mut old: Stored,
        by: Option<FactId>,
    ) -> Result<()> {
        (old.fact.superseded_at, old.fact.superseded_by) =
            (Some(std::time::SystemTime::now().into()), by);
        self.rewrite(commit, old).await.map(drop)
    }

    /// Deletes a fact. Any fact that it had superseded stays superseded, and now points to its
    /// successor. Hot items with the same content go too, or an agent could consolidate them into
    /// the fact again. So does an export under way that refers to it, which could no longer be imported.
    pub async fn delete(&self, commit: &mut Commit, Stored { key, fact }: &Stored) -> Result<()> {
        self.update_counts(commit, &[*key], -1).await?;
        let query = sqlx::query(
            "DELETE FROM exports WHERE workspace_id = $1 AND last_key >= $2 AND (
                 EXISTS (SELECT FROM facts WHERE workspace_id = $1 AND superseded_by = $3)
                 OR EXISTS (SELECT FROM exported_facts WHERE export_id = id AND (original ->> 'superseded_by')::uuid = $3)
                 OR EXISTS (SELECT FROM exported_records WHERE export_id = id AND strpos(record, $4) > 0)
             )",
        );
        query
            .bind(self.workspace)
            .bind(key)
            .bind(fact.id)
            .bind(fact.id.to_string())
            .execute(&mut **commit)
            .await?;
        let query = sqlx::query(
            "WITH gone AS (DELETE FROM facts WHERE key = $2),
                 held AS (DELETE FROM hot_items WHERE workspace_id = $1 AND content = $5)
             UPDATE facts SET superseded_by = $4 WHERE workspace_id = $1 AND superseded_by = $3",
        );
        query
            .bind(self.workspace)
            .bind(key)
            .bind(fact.id)
            .bind(fact.superseded_by)
            .bind(&fact.content)
            .execute(&mut **commit)
            .await?;
        Ok(())
    }

    /// Deletes at most `most` facts of a repository, or else of the whole workspace, and says how many.
    /// Exports that are under way end, since they would be no snapshot.
    pub async fn delete_some(
        &self,
        commit: &mut Commit,
        repo: Option<RepoId>,
        most: i64,
    ) -> Result<usize> {
        let query = sqlx::query_scalar(
            "WITH copies AS (DELETE FROM exports WHERE workspace_id = $1),
                 watched AS (DELETE FROM watched_repos WHERE workspace_id = $1 AND id = coalesce($2, id))
             SELECT key FROM facts WHERE workspace_id = $1 AND ($2::uuid IS NULL OR repo_id = $2) LIMIT $3",
        );
        let keys: Vec<i64> =
            query.bind(self.workspace).bind(repo).bind(most).fetch_all(&mut **commit).await?;
        self.update_counts(commit, &keys, -1).await?;
        let query = sqlx::query(
            "WITH gone AS (DELETE FROM facts WHERE key = ANY($1) RETURNING id)
             UPDATE facts SET superseded_by = NULL
             WHERE workspace_id = $2 AND superseded_by IN (SELECT id FROM gone) AND key <> ALL($1)",
        );
        query.bind(&keys).bind(self.workspace).execute(&mut **commit).await?;
        Ok(keys.len())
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
            "SELECT writer, sitting, place, observed_at FROM facts
             WHERE workspace_id = $1 AND writer = $2 ORDER BY key DESC LIMIT 1",
        );
        Ok(query.bind(self.workspace).bind(writer).fetch_optional(db).await?)
    }

    /// Counts each repeat of a known fact, and raises its confidence to the highest that was given.
    async fn reinforce(&self, commit: &mut Commit, repeated: Vec<(FactId, &Fact)>) -> Result<()> {
        for (id, again) in repeated.iter().filter(|(_, again)| !again.sources.is_empty()) {
            let Stored { key, fact } = store::get(commit, self.workspace, *id).await?;
            if fact.sources != again.sources {
                self.rewrite(
                    commit,
                    Stored { key, fact: with_sources(fact, again.sources.clone()) },
                )
                .await?;
            }
        }
        let (ids, confidences): (Vec<_>, Vec<_>) =
            repeated.into_iter().map(|(id, again)| (id, again.confidence)).unzip();
        let query = sqlx::query(
            "UPDATE facts SET reinforcements = reinforcements + times, confidence = greatest(confidence, highest),
                 version = version + (highest > confidence)::int
             FROM (SELECT id, count(*) AS times, max(confidence) AS highest
                   FROM unnest($2::uuid[], $3::float8[]) given (id, confidence) GROUP BY id) again
             WHERE workspace_id = $1 AND facts.id = again.id",
        );
        query.bind(self.workspace).bind(ids).bind(confidences).execute(&mut **commit).await?;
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

    async fn store_again(&self, commit: &mut Commit, rows: Vec<Written<Key>>) -> Result<()> {
        let keys = Vec::from_iter(rows.iter().map(|row| row.rest.key));
        self.update_counts(commit, &keys, -1).await?;
        let query = sqlx::query(concat!(
            "UPDATE facts SET (", own_columns!(), ", ", derived_columns!(), ") = (SELECT ", own_columns!(), ", ",
            derived_columns!(), " FROM json_populate_record(NULL::facts, written))
             FROM json_array_elements($1::json) written WHERE key = (written ->> 'key')::bigint AND key = ANY($2)",
        ));
        query.bind(Json(rows)).bind(&keys).execute(&mut **commit).await?;
        self.update_counts(commit, &keys, 1).await
    }

    /// Has the sources of these facts compared with their base branches, from now on.
    async fn watch_repos(
        &self,
        db: &mut PgConnection,
        facts: impl Iterator<Item = &Fact>,
    ) -> Result<()> {
        let repos = BTreeSet::from_iter(
            facts.filter(|fact| !fact.sources.is_empty()).flat_map(|fact| fact.repo_id),
        );
        for repo in repos {
            let query = sqlx::query(
                "INSERT INTO watched_repos AS old (id, workspace_id) VALUES ($1, $2)
                 ON CONFLICT (id) DO UPDATE SET tip = NULL, version = old.version + 1, changed_at = now(), due_at = now()",
            );
            query.bind(repo).bind(self.workspace).execute(&mut *db).await?;
        }
        Ok(())
    }

    fn written<Rest>(&self, fact: &Fact, rest: Rest) -> Written<Rest> {
        Written { row: FactRow::of(fact), derived: Derived::of(fact, self.tag), rest }
    }
}

impl BatchPosition {
    /// The position of a writer's next fact: the next place in the same sitting, or the first in a
    /// new one.
    fn after(last: Option<Self>, writer: Uuid, observed_at: DateTime<Utc>) -> Self {
        let continues = |last: &Self| {
            (observed_at - last.observed_at).abs() <= MAX_SITTING_PAUSE
                && last.place < MAX_SITTING_FACTS
        };
        match last.filter(continues) {
            Some(last) => Self { place: last.place + 1, observed_at, ..last },
            None => Self { writer, sitting: Uuid::now_v7(), place: 1, observed_at },
        }
    }
}
