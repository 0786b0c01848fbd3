//! Numbering a decision's events, and announcing what it has done once that is stored.

use std::collections::BTreeMap;

use naqsha_db::Commit;
use naqsha_protocol::{
    event::{Event, Logged},
    id::SpaceId,
    limit,
    message::{events_subject, log_subject, pipeline_subject, stop_subject},
};
use naqsha_telemetry::metrics;
use serde_json::value::{RawValue, to_raw_value};

use crate::lifecycle::{Count, Message, State};

pub struct NumberedEvent<'state> {
    pub space_id: SpaceId,
    pub seq: i64,
    pub workspace_seq: i64,
    pub event: &'state Event,
}

/// A workspace's decisions are stored one after another, so these numbers follow commit order.
pub fn number_events(state: &State) -> Vec<NumberedEvent<'_>> {
    let mut space_logs = state.facts.space_logs.clone();
    let numbers = state.facts.workspace_log + 1..;
    let numbered = numbers.zip(&state.changes.events).map(|(workspace_seq, (space_id, event))| {
        let seq = space_logs.entry(*space_id).or_default();
        *seq += 1;
        NumberedEvent { space_id: *space_id, seq: *seq, workspace_seq, event }
    });
    numbered.collect()
}

pub fn announce(commit: &mut Commit, state: &State, events: &[NumberedEvent]) {
    let changes = &state.changes;
    broadcast_events(commit, state, events);
    if !events.is_empty() {
        commit.nudge(events_subject(state.workspace_id));
    }
    changes.interrupts.iter().for_each(|run| commit.nudge(stop_subject(*run)));
    changes.pipeline_runs.iter().for_each(|run| commit.nudge(pipeline_subject(*run)));
    changes.hints.iter().for_each(|(pool, runs)| commit.hint(pool.clone(), *runs));
    for message in &changes.messages {
        match message {
            Message::Filing(filing) => commit.send(filing),
            Message::RecordDecisions(meeting) => commit.send(meeting),
        }
    }
    let counts = changes.counts.clone();
    commit.count(move || counts.into_iter().for_each(count));
}

/// Sends each space's events as lists of `Logged`, as few as will carry them.
fn broadcast_events(commit: &mut Commit, state: &State, events: &[NumberedEvent]) {
    let mut lists = BTreeMap::<SpaceId, (Vec<Box<RawValue>>, usize)>::new();
    for NumberedEvent { space_id, seq, event, .. } in events {
        let logged = Logged { seq: *seq, at: state.now(), event: Event::clone(event) };
        // A stream reads from the log whatever it was not sent.
        let Ok(json) = to_raw_value(&logged) else { continue };
        let (list, bytes) = lists.entry(*space_id).or_default();
        if !list.is_empty() && *bytes + json.get().len() > limit::PAGE {
            commit.broadcast(log_subject(*space_id), &std::mem::take(list));
            *bytes = 0;
        }
        *bytes += json.get().len();
        list.push(json);
    }
    lists.into_iter().for_each(|(space, (list, _))| commit.broadcast(log_subject(space), &list));
}

fn count(count: Count) {
    match count {
        Count::RunEnded(kind, outcome) => _ = metrics::RUNS_ENDED.of([&kind, &outcome]).inc(),
        Count::LeaseExpired => _ = metrics::LEASE_EXPIRIES.of([]).inc(),
        Count::ModelCall { model, usage, cost } => {
            metrics::MODEL_COST_USD.of([&model]).inc_by(cost);
            for (kind, tokens) in usage.counts() {
                metrics::MODEL_TOKENS.of([&model, &kind]).inc_by(tokens as f64);
            }
        }
    }
}
