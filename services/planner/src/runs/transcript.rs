//! A run's transcript, and the events in which the conversation shows it.

use naqsha_db::{Commit, Json, Result};
use naqsha_protocol::{
    api::runs::{RunKind, Usage},
    attempt::Batch,
    event::Event,
    id::RunId,
    limit,
    problem::Problem,
    text::clip,
    transcript::{Call, Entry, Reply, ReplyEnd},
};
use sqlx::PgConnection;
use uuid::Uuid;

use super::Stored;
use crate::{budget, catalog};

pub async fn length(db: &mut PgConnection, run: &Stored) -> Result<i32> {
    let sql =
        "SELECT coalesce(max(position) + 1, 0) FROM transcript_entries WHERE transcript_id = $1";
    Ok(sqlx::query_scalar(sql).bind(id_of(run)).fetch_one(db).await?)
}

/// Where the entries that still matter begin.
pub async fn start(db: &mut PgConnection, run: &Stored) -> Result<i32> {
    let sql = r#"SELECT coalesce(max(position), 0) FROM transcript_entries
        WHERE transcript_id = $1 AND starts_with(body, '{"type":"compaction"')"#;
    Ok(sqlx::query_scalar(sql).bind(id_of(run)).fetch_one(db).await?)
}

/// As many entries as one message can carry, and at least one.
pub async fn page(db: &mut PgConnection, run: &Stored, from: i32) -> Result<Vec<Entry>> {
    let entries: Vec<Json<Entry>> = sqlx::query_scalar(
        "SELECT body FROM (
             SELECT position, body, sum(octet_length(body)) OVER (ORDER BY position) AS bytes
             FROM transcript_entries WHERE transcript_id = $1 AND position >= $2
             ORDER BY position LIMIT 1000
         ) page WHERE bytes <= $3 OR position = $2 ORDER BY position",
    )
    .bind(id_of(run))
    .bind(from)
    .bind(limit::PAGE as i64)
    .fetch_all(db)
    .await?;
    Ok(entries.into_iter().map(|Json(entry)| entry).collect())
}

/// What is left of a batch without the entries that are already stored. None if it is a repeat,
/// whose checkpoint may be out of date by now.
pub async fn unseen(
    db: &mut PgConnection,
    run: &Stored,
    mut batch: Batch,
) -> Result<Option<Batch>> {
    if batch.entries.is_empty() {
        return Ok(Some(batch));
    }
    let length = length(db, run).await?;
    let seen = usize::try_from(length - batch.from)
        .map_err(|_| Problem::invalid("batch.from", format_args!("the next entry is {length}")))?;
    batch.entries.drain(..seen.min(batch.entries.len()));
    batch.from = length;
    Ok((!batch.entries.is_empty()).then_some(batch))
}

/// Stores a batch's entries, and takes the rest of it into a locked run, which the caller saves.
pub async fn append(commit: &mut Commit, run: &mut Stored, batch: Batch) -> Result<()> {
    sqlx::query(
        "INSERT INTO transcript_entries (transcript_id, position, body)
         SELECT $1, $2 + n - 1, body FROM unnest($3) WITH ORDINALITY entry (body, n)",
    )
    .bind(id_of(run))
    .bind(batch.from)
    .bind(batch.entries.iter().map(Json).collect::<Vec<_>>())
    .execute(&mut **commit)
    .await?;
    for entry in &batch.entries {
        charge(commit, run, entry).await?;
        for event in events(run.id, entry) {
            commit.log(run.owner.space_id, event);
        }
    }
    if let Some(checkpoint) = batch.checkpoint {
        run.checkpoint.0 = checkpoint;
    }
    if let Some(todos) = batch.todos {
        run.todos.0 = todos.clone();
        commit.log(run.owner.space_id, Event::TodosChanged { run_id: run.id, todos });
    }
    Ok(())
}

/// Puts what a model call has cost in the place of what was reserved for it. A reply whose usage the
/// server never gave costs all that was reserved, and without a reservation its cost is unknown.
async fn charge(db: &mut PgConnection, run: &mut Stored, entry: &Entry) -> Result<()> {
    let cost = match entry {
        Entry::Reply(Reply { usage, .. }) | Entry::Spent { usage }
            if *usage != Usage::default() =>
        {
            run.usage.0 += *usage;
            let prices = catalog::store::settings(db, run.owner.workspace_id).await?.prices;
            run.model.as_ref().and_then(|model| prices.get(model)).map(|price| price.of(*usage))
        }
        // An adapter's pieces of a reply are counted apart from them.
        Entry::Reply(reply) if reply.end != ReplyEnd::Continued && !reply.blocks.is_empty() => {
            Some(run.reserved).filter(|reserved| *reserved > 0.0)
        }
        _ => return Ok(()),
    };
    (run.cost, run.reserved) = (run.cost + cost.unwrap_or(0.0), 0.0);
    run.is_unpriced |= cost.is_none();
    budget::store::charge(db, run.owner.workspace_id, cost).await
}

fn id_of(run: &Stored) -> Uuid {
    match run.owner.kind {
        RunKind::Turn => run.owner.space_id.into(),
        RunKind::Step | RunKind::Merge | RunKind::Repair | RunKind::Delegate => run.id.into(),
    }
}

fn events(run_id: RunId, entry: &Entry) -> Vec<Event> {
    let called = |call: &Call| Event::ToolCall {
        run_id,
        call_id: call.id.clone(),
        tool: clip(&call.name, limit::NAME),
        arguments: clip(&call.arguments, limit::PREVIEW),
    };
    match entry {
        Entry::Check(call) => vec![called(call)],
        Entry::Notice { text } => vec![Event::Notice { run_id, text: clip(text, limit::PREVIEW) }],
        Entry::Compaction(_) => {
            let text = "The agent's context was nearly full, so its older part was summarised.";
            vec![Event::Notice { run_id, text: text.to_owned() }]
        }
        Entry::Reply(reply) => {
            let (text, stopped) = (reply.text(), reply.end == ReplyEnd::Interrupted);
            let message = (!text.is_empty()).then(|| Event::AgentMessage {
                run_id,
                text: clip(&text, limit::MESSAGE),
                stopped,
            });
            message.into_iter().chain(reply.calls().map(called)).collect()
        }
        Entry::CallResult(result) => vec![Event::ToolResult {
            run_id,
            call_id: result.call_id.clone(),
            output: clip(&result.output, limit::PREVIEW),
            is_error: result.is_error,
        }],
        Entry::Context(_)
        | Entry::Briefing { .. }
        | Entry::Prompt { .. }
        | Entry::Reminder { .. }
        | Entry::Spent { .. }
        | Entry::CallStarted { .. } => Vec::new(),
    }
}
