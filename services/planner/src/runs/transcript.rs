//! A run's transcript, and the events in which the conversation shows it.

use std::collections::BTreeMap;

use naqsha_db::{Commit, Json, Result, column};
use naqsha_protocol::{
    api::{
        cost::Price,
        runs::{RunKind, Usage},
    },
    event::Event,
    id::RunId,
    internal::attempt::Batch,
    limit,
    problem::Problem,
    text::{clip, to_json},
    transcript::{Call, Entry, Reply, ReplyEnd},
};
use naqsha_telemetry::metrics;
use sqlx::PgConnection;
use uuid::Uuid;

use super::{Owner, Stored};
use crate::{budget::Charge, catalog};

/// New entries of one workspace's transcripts, on their way to the store.
pub struct TranscriptWriter {
    prices: BTreeMap<String, Price>,
    rows: Vec<Row>,
    charge: Charge,
}

struct Row {
    transcript: Uuid,
    position: i32,
    body: String,
}

pub async fn length(db: &mut PgConnection, run: &Stored) -> Result<i32> {
    let sql =
        "SELECT coalesce(max(position) + 1, 0) FROM transcript_entries WHERE transcript_id = $1";
    Ok(sqlx::query_scalar(sql).bind(id_of(run.id, run.owner)).fetch_one(db).await?)
}

/// Where the entries that still matter begin.
pub async fn start(db: &mut PgConnection, run: RunId, owner: Owner) -> Result<i32> {
    let sql = r#"SELECT coalesce(max(position), 0) FROM transcript_entries
        WHERE transcript_id = $1 AND starts_with(body, '{"type":"compaction"')"#;
    Ok(sqlx::query_scalar(sql).bind(id_of(run, owner)).fetch_one(db).await?)
}

/// As many entries as one message can carry, and at least one.
pub async fn page(db: &mut PgConnection, run: &Stored, from: i32) -> Result<Vec<Entry>> {
    let entries: Vec<Json<Entry>> = sqlx::query_scalar(
        "SELECT body FROM (
             SELECT position, body, sum(octet_length(body)) OVER (ORDER BY position) AS bytes FROM (
                 SELECT position, body
                 FROM transcript_entries WHERE transcript_id = $1 AND position >= $2
                 ORDER BY position LIMIT 1000
             ) entries
         ) page WHERE bytes <= $3 OR position = $2 ORDER BY position",
    )
    .bind(id_of(run.id, run.owner))
    .bind(from)
    .bind(limit::PAGE as i64)
    .fetch_all(db)
    .await?;
    Ok(entries.into_iter().map(|Json(entry)| entry).collect())
}

/// Stores what is new in a batch, and takes it into a locked run, which the caller saves.
pub async fn append(commit: &mut Commit, run: &mut Stored, batch: &Batch) -> Result<Charge> {
    let has_usage = batch.entries.iter().any(|entry| usage_in(entry).is_some());
    let mut writer = TranscriptWriter::new(match has_usage {
        true => catalog::store::settings(commit, run.owner.workspace_id).await?.prices,
        false => BTreeMap::new(),
    });
    let length = if batch.entries.is_empty() { batch.from } else { length(commit, run).await? };
    writer.add(commit, run, length, batch)?;
    writer.store(commit).await
}

impl TranscriptWriter {
    pub fn new(prices: BTreeMap<String, Price>) -> Self {
        Self { prices, rows: Vec::new(), charge: Charge::default() }
    }

    /// Takes a batch into a locked run whose transcript has `length` entries. Those that are stored
    /// are left out, and so is all of a repeat, whose checkpoint may be out of date by now.
    pub fn add(
        &mut self,
        commit: &mut Commit,
        run: &mut Stored,
        length: i32,
        batch: &Batch,
    ) -> Result<(), Problem> {
        let seen = usize::try_from(length - batch.from).map_err(|_| {
            Problem::invalid("batch.from", format_args!("the next entry is {length}"))
        })?;
        if !batch.entries.is_empty() && seen >= batch.entries.len() {
            return Ok(());
        }
        let space = run.owner.space_id;
        for (position, entry) in (length..).zip(batch.entries.iter().skip(seen)) {
            self.rows.push(Row {
                transcript: id_of(run.id, run.owner),
                position,
                body: to_json(entry),
            });
            self.charge(commit, run, entry);
            events(run.id, entry).into_iter().for_each(|event| commit.log(space, event));
        }
        if let Some(checkpoint) = &batch.checkpoint {
            run.checkpoint.0 = checkpoint.clone();
        }
        if let Some(todos) = &batch.todos {
            run.todos.0 = todos.clone();
            commit.log(space, Event::TodosChanged { run_id: run.id, todos: todos.clone() });
        }
        Ok(())
    }

    /// Gives what the workspace has yet to be charged.
    pub async fn store(self, db: &mut PgConnection) -> Result<Charge> {
        if self.rows.is_empty() {
            return Ok(self.charge);
        }
        sqlx::query("INSERT INTO transcript_entries SELECT * FROM unnest($1, $2, $3)")
            .bind(column(&self.rows, |row| row.transcript))
            .bind(column(&self.rows, |row| row.position))
            .bind(column(&self.rows, |row| &*row.body))
            .execute(db)
            .await?;
        Ok(self.charge)
    }

    /// Puts what a model call has cost in the place of what was reserved for it. A reply whose usage
    /// the server never gave costs all that was reserved, and without a reservation its cost is unknown.
    fn charge(&mut self, commit: &mut Commit, run: &mut Stored, entry: &Entry) {
        let model = run.model.clone().unwrap_or_default();
        let cost = match (usage_in(entry), entry) {
            (Some(usage), _) => self.prices.get(&model).map(|price| price.of(usage)),
            // An adapter's pieces of a reply are counted apart from them.
            (None, Entry::Reply(reply))
                if reply.end != ReplyEnd::Continued && !reply.blocks.is_empty() =>
            {
                Some(run.reserved).filter(|reserved| *reserved > 0.0)
            }
            (None, _) => return,
        };
        let (usage, known) = (usage_in(entry).unwrap_or_default(), cost.unwrap_or(0.0));
        run.usage.0 += usage;
        (run.cost, run.reserved) = (run.cost + known, 0.0);
        run.is_unpriced |= cost.is_none();
        self.charge.cost += known;
        self.charge.unpriced += i64::from(cost.is_none());
        commit.count(move || {
            metrics::MODEL_COST_USD.of([&model]).inc_by(known);
            for (kind, tokens) in usage.counts() {
                metrics::MODEL_TOKENS.of([&model, &kind]).inc_by(tokens as f64);
            }
        });
    }
}

fn usage_in(entry: &Entry) -> Option<Usage> {
    match entry {
        Entry::Reply(Reply { usage, .. }) | Entry::Spent { usage } => {
            Some(*usage).filter(|usage| *usage != Usage::default())
        }
        _ => None,
    }
}

fn id_of(run: RunId, owner: Owner) -> Uuid {
    match owner.kind {
        RunKind::Turn => owner.space_id.into(),
        RunKind::Step | RunKind::Merge | RunKind::Repair | RunKind::Delegate => run.into(),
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
        Entry::Context { .. }
        | Entry::Briefing { .. }
        | Entry::Prompt { .. }
        | Entry::Reminder { .. }
        | Entry::Note { .. }
        | Entry::Spent { .. }
        | Entry::CallStarted { .. } => Vec::new(),
    }
}
