//! The hot tier: short-lived items that one agent remembers in one space. An item expires after a
//! day, unless the agent consolidates it into a fact.

use std::time::Duration;

use naqsha_db::{Commit, Db, Result};
use naqsha_protocol::{
    api::facts::{Confidence, Fact},
    problem::Code,
    tool::Remember,
};
use sqlx::PgConnection;

use super::context::AgentContext;
use crate::{
    facts::{self, Ledger, row::digest},
    words::{Side, lexemes_and_stems},
};

/// How long an item lasts after the last time that it was remembered.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_ITEMS: usize = 200;
const DEFAULT_IMPORTANCE: f64 = 0.5;
/// The importance from which an item becomes a fact even if it was remembered only once.
const WORTH_KEEPING: f64 = 0.7;

#[derive(sqlx::FromRow)]
struct Item {
    digest: String,
    domain: String,
    topic: String,
    content: String,
    importance: f64,
    times: i32,
}

impl Item {
    /// Whether consolidating turns this item into a fact.
    fn is_worth_keeping(&self) -> bool {
        self.importance >= WORTH_KEEPING || self.times > 1
    }
}

/// Adds an item, or renews the one with the same domain and content.
pub async fn remember(
    db: &mut PgConnection,
    agent: &AgentContext,
    call: Remember,
) -> Result<String> {
    let (domain, topic) =
        (call.domain.as_deref().unwrap_or("general"), call.topic.as_deref().unwrap_or("note"));
    let item = facts::draft(domain, topic, &call.content, agent.author())?;
    let held = items(db, agent).await?;
    if held.len() >= MAX_ITEMS && held.iter().all(|other| other.digest != digest(&item)) {
        return Err(Code::TooLarge
            .because(format_args!("You already hold {MAX_ITEMS} items here, which is the limit."))
            .into());
    }
    sqlx::query(
        "INSERT INTO hot_items AS old
             (space_id, agent_id, digest, domain, topic, content, importance, times, expires_at, workspace_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, 1, now() + $8, $9)
         ON CONFLICT (space_id, agent_id, digest) DO UPDATE SET topic = $5, expires_at = now() + $8,
             importance = CASE WHEN old.expires_at > now() THEN greatest(old.importance, $7) ELSE $7 END,
             times = CASE WHEN old.expires_at > now() THEN old.times + 1 ELSE 1 END",
    )
    .bind(agent.session()?.space_id)
    .bind(agent.session()?.agent_id)
    .bind(digest(&item))
    .bind(item.domain)
    .bind(item.topic)
    .bind(item.content)
    .bind(call.importance.map_or(DEFAULT_IMPORTANCE, Confidence::get))
    .bind(LIFETIME)
    .bind(agent.principal.workspace_id)
    .execute(db)
    .await?;
    Ok("Remembered, for a day and in this conversation only.".to_owned())
}

/// Turns the items that are worth keeping into facts, and leaves the others to expire.
pub async fn consolidate(
    commit: &mut Commit,
    ledger: &Ledger,
    agent: &AgentContext,
) -> Result<String> {
    let (to_keep, to_expire): (Vec<Item>, _) =
        items(commit, agent).await?.into_iter().partition(Item::is_worth_keeping);
    let (mut drafts, mut digests, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
    for item in to_keep {
        let draft = || facts::draft(&item.domain, &item.topic, &item.content, agent.author());
        match agent.require_write_if_strict(&item.domain).and_then(|()| draft()) {
            Err(refusal) => refusals.push(refusal.detail),
            Ok(fact) => {
                drafts.push(Fact { confidence: item.importance, ..fact });
                digests.push(item.digest);
            }
        }
    }
    let visible: Vec<bool> = drafts.iter().map(|fact| agent.grants.can_see(&fact.domain)).collect();
    let written = ledger.write(commit, drafts).await?.into_iter().zip(visible);
    let ids: Vec<String> = written
        .map(|(id, is_visible)| if is_visible { id.into() } else { "hidden".into() })
        .collect();
    let query = sqlx::query(
        "DELETE FROM hot_items WHERE space_id = $1 AND agent_id = $2 AND digest = ANY($3)",
    );
    query
        .bind(agent.session()?.space_id)
        .bind(agent.session()?.agent_id)
        .bind(digests)
        .execute(&mut **commit)
        .await?;

    let mut lines = vec![format!(
        "{} became facts: [{}]. {} are left to expire.",
        ids.len(),
        ids.join(", "),
        to_expire.len()
    )];
    lines.extend(
        refusals.first().map(|first| format!("{} more were refused. {first}", refusals.len())),
    );
    Ok(lines.join("\n"))
}

/// The items that share a word with `query`, the newest first.
pub async fn matching(
    db: &mut PgConnection,
    agent: &AgentContext,
    query: &str,
) -> Result<Vec<String>> {
    if agent.session().is_err() {
        return Ok(Vec::new());
    }
    let wanted = lexemes_and_stems(query, Side::Query);
    let is_wanted = |item: &Item| {
        let held = lexemes_and_stems(&format!("{} {}", item.topic, item.content), Side::Fact);
        agent.grants.can_see(&item.domain) && held.iter().any(|lexeme| wanted.contains(lexeme))
    };
    Ok(items(db, agent)
        .await?
        .into_iter()
        .rev()
        .filter(is_wanted)
        .map(|item| item.content)
        .collect())
}

pub async fn expire(db: &Db) -> Result<()> {
    let mut commit = db.begin().await?;
    sqlx::query("DELETE FROM hot_items WHERE expires_at <= now()").execute(&mut *commit).await?;
    commit.finish().await
}

async fn items(db: &mut PgConnection, agent: &AgentContext) -> Result<Vec<Item>> {
    let query = sqlx::query_as(
        "SELECT digest, domain, topic, content, importance, times FROM hot_items
         WHERE space_id = $1 AND agent_id = $2 AND expires_at > now() ORDER BY expires_at, digest",
    );
    Ok(query.bind(agent.session()?.space_id).bind(agent.session()?.agent_id).fetch_all(db).await?)
}
