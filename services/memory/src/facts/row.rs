//! A fact's row. Its columns are named here and nowhere else.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use naqsha_protocol::{
    api::{facts::Fact, sources::FactSource},
    text::to_json,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sqlx::{FromRow, Row as _, postgres::PgRow};
use uuid::Uuid;

use crate::words::{
    self, IDENTIFIER, Side, fold_case, lexemes, name_key, other_stems, quoted, tagged,
};

/// The most occurrences of one lexeme that are recorded. A tsvector holds no more, and by then a
/// repeat adds almost nothing to a BM25 score.
const MAX_REPEATS: usize = 255;

/// The fields of a [`FactRow`].
macro_rules! own_columns {
    () => {
        "id, domain, topic, content, confidence, repo_id, author, observed_at, created_at, version,
         reinforcements, superseded_at, superseded_by, sources"
    };
}
pub(crate) use own_columns;

/// The fields of [`Derived`].
macro_rules! derived_columns {
    () => {
        "domain_key, lexemes, length, digest, folded, words_version, is_stale, is_unmerged"
    };
}
pub(crate) use derived_columns;

/// A stored fact, with its key.
pub struct Stored {
    pub key: i64,
    pub fact: Fact,
}

/// A fact in the forms that Postgres has for it. As JSON, it is what `json_populate_record` takes.
#[derive(FromRow, Serialize, Deserialize)]
pub struct FactRow {
    id: Uuid,
    domain: String,
    topic: String,
    content: String,
    confidence: f64,
    repo_id: Option<Uuid>,
    author: String,
    observed_at: DateTime<Utc>,
    created_at: DateTime<Utc>,
    version: i32,
    reinforcements: i32,
    superseded_at: Option<DateTime<Utc>>,
    superseded_by: Option<Uuid>,
    sources: String,
}

/// The columns that follow from the others, and that queries go by.
#[derive(Serialize)]
pub struct Derived {
    domain_key: String,
    lexemes: String,
    length: usize,
    pub digest: String,
    folded: String,
    words_version: i32,
    is_stale: bool,
    is_unmerged: bool,
}

impl FromRow<'_, PgRow> for Stored {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self { key: row.try_get("key")?, fact: FactRow::from_row(row)?.into_fact()? })
    }
}

impl FactRow {
    pub fn of(fact: &Fact) -> Self {
        Self {
            id: fact.id.into(),
            domain: fact.domain.clone(),
            topic: fact.topic.clone(),
            content: fact.content.clone(),
            confidence: fact.confidence,
            repo_id: fact.repo_id.map(Uuid::from),
            author: to_json(&fact.author),
            observed_at: fact.observed_at,
            created_at: fact.created_at,
            version: fact.version,
            reinforcements: fact.reinforcements,
            superseded_at: fact.superseded_at,
            superseded_by: fact.superseded_by.map(Uuid::from),
            sources: to_json(&fact.sources),
        }
    }

    pub fn into_fact(self) -> sqlx::Result<Fact> {
        let fact = Fact {
            id: self.id.into(),
            domain: self.domain,
            topic: self.topic,
            content: self.content,
            confidence: self.confidence,
            repo_id: self.repo_id.map(Into::into),
            author: serde_json::from_str(&self.author).map_err(sqlx::Error::decode)?,
            observed_at: self.observed_at,
            created_at: self.created_at,
            version: self.version,
            reinforcements: self.reinforcements,
            superseded_at: self.superseded_at,
            superseded_by: self.superseded_by.map(Into::into),
            sources: Vec::new(),
            stale: false,
            unmerged: false,
        };
        Ok(with_sources(fact, serde_json::from_str(&self.sources).map_err(sqlx::Error::decode)?))
    }
}

impl Derived {
    /// `tag` is that of the fact's workspace.
    pub fn of(fact: &Fact, tag: i32) -> Self {
        let (text, lexemes) = (text_of(fact), lexemes_of(fact));
        let stems = other_stems(&text, Side::Fact);
        let mut repeats = BTreeMap::<&str, usize>::new();
        lexemes.iter().chain(&stems).for_each(|lexeme| *repeats.entry(lexeme).or_default() += 1);
        // Positions are used only to say how often a lexeme occurs.
        let entries = repeats.into_iter().map(|(lexeme, times)| {
            let positions = Vec::from_iter((1..=times.min(MAX_REPEATS)).map(|n| n.to_string()));
            format!("{}:{} ", quoted(&tagged(tag, lexeme)), positions.join(","))
        });
        Self {
            domain_key: name_key(&fact.domain),
            lexemes: entries.collect(),
            length: lexemes.len(),
            digest: digest(fact),
            folded: fold_case(&text),
            words_version: words::VERSION,
            is_stale: fact.stale,
            is_unmerged: fact.unmerged,
        }
    }
}

/// The one way in which a fact gets sources, since its two flags follow from them.
pub fn with_sources(fact: Fact, sources: Vec<FactSource>) -> Fact {
    let stale = sources.iter().any(|source| source.stale.is_some());
    let unmerged = sources.iter().any(|source| source.unmerged.is_some());
    Fact { sources, stale, unmerged, ..fact }
}

/// The lexemes of its text, and the paths of its sources as identifiers.
pub fn lexemes_of(fact: &Fact) -> Vec<String> {
    let paths = fact.sources.iter().flat_map(|source| lexemes(&source.path, Side::Fact));
    let mut all = lexemes(&text_of(fact), Side::Fact);
    all.extend(paths.filter(|lexeme| lexeme.starts_with(IDENTIFIER)));
    all
}

/// Hashes a fact's domain, repository and content. Two facts with the same digest are duplicates.
pub fn digest(fact: &Fact) -> String {
    hex::encode(
        &Sha256::digest(to_json(&(name_key(&fact.domain), fact.repo_id, &fact.content)))[..16],
    )
}

fn text_of(fact: &Fact) -> String {
    [&*fact.domain, &fact.topic, &fact.content].join("\n")
}
