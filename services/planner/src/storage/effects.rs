//! Numbering a decision's events, and announcing what it has done once that is stored.

use std::collections::{BTreeMap, BTreeSet};

use naqsha_db::Commit;
use naqsha_protocol::{
    event::{Event, Logged},
    id::SpaceId,
    limit,
    message::{events_subject, log_subject, pipeline_subject, stop_subject},
    pool::Pool,
    text::to_json,
};
use naqsha_telemetry::metrics;
use serde_json::value::{RawValue, to_raw_value};
use uuid::Uuid;

use crate::lifecycle::{Count, Message, State};

pub struct NumberedEvent<'state> {
    pub space_id: SpaceId,
    pub seq: i64,
    pub workspace_seq: i64,
    pub event: &'state Event,
    /// The plan or the space that it moves to the top of its list. A plan takes its space along.
    pub activity_of: Option<Uuid>,
}

/// A workspace's decisions are stored one after another, so these numbers follow commit order.
pub fn number_events(state: &State) -> Vec<NumberedEvent<'_>> {
    let mut space_logs = state.facts.space_logs.clone();
    let numbers = state.facts.workspace_log + 1..;
    let numbered = numbers.zip(&state.changes.events).map(|(workspace_seq, (space_id, event))| {
        let seq = space_logs.entry(*space_id).or_default();
        *seq += 1;
        let activity_of = activity_of(state, *space_id, event);
        NumberedEvent { space_id: *space_id, seq: *seq, workspace_seq, event, activity_of }
    });
    let (mut numbered, mut moved) = (Vec::from_iter(numbered), BTreeSet::new());
    // Each move costs Postgres some work, and only a decision's last one shows.
    for event in numbered.iter_mut().rev() {
        event.activity_of = event.activity_of.filter(|id| moved.insert(*id));
        moved.extend(event.activity_of.map(|_| Uuid::from(event.space_id)));
    }
    numbered
}

/// Whatever can change the status of a space or a plan must be among these. A step's progress is not.
fn activity_of(state: &State, space: SpaceId, event: &Event) -> Option<Uuid> {
    let is_turn = |run| state.runs.get(run).is_some_and(|run| run.kind.is_turn());
    match event {
        Event::PlanChanged { plan_id, .. } => Some((*plan_id).into()),
        Event::RunFinished { run_id, .. } if is_turn(*run_id) => Some(space.into()),
        Event::UserMessage { .. }
        | Event::OutsideMessage { .. }
        | Event::ApprovalOpened { .. }
        | Event::ApprovalSettled { .. }
        | Event::PullRequestChanged { .. }
        | Event::SpaceChanged { .. } => Some(space.into()),
        _ => None,
    }
}

/// What is announced once a decision is stored.
pub struct Effects {
    /// The subject and the JSON of each.
    broadcasts: Vec<(String, String)>,
    nudges: Vec<String>,
    hints: BTreeMap<Pool, usize>,
    messages: Vec<Message>,
    counts: Vec<Count>,
}

impl Effects {
    pub fn of(state: &State) -> Self {
        let changes = &state.changes;
        let stops = changes.interrupts.iter().map(|run| stop_subject(*run));
        let pipelines = changes.pipeline_runs.iter().map(|run| pipeline_subject(*run));
        let events = changes.events.first().map(|_| events_subject(state.workspace_id));
        Self {
            broadcasts: event_lists(state),
            nudges: stops.chain(pipelines).chain(events).collect(),
            hints: changes.hints.clone(),
            messages: changes.messages.clone(),
            counts: changes.counts.clone(),
        }
    }

    pub fn announce_after(self, commit: &mut Commit) {
        self.broadcasts.into_iter().for_each(|(subject, json)| commit.broadcast(subject, json));
        self.nudges.into_iter().for_each(|subject| commit.nudge(subject));
        self.hints.into_iter().for_each(|(pool, runs)| commit.hint(pool, runs));
        for message in &self.messages {
            match message {
                Message::Filing(filing) => commit.send(filing),
                Message::RecordDecisions(meeting) => commit.send(meeting),
                Message::News(news) => commit.send(news),
            }
        }
        commit.count(move || self.counts.into_iter().for_each(count));
    }
}

/// Each space's events as lists of `Logged`, as few as will carry them.
fn event_lists(state: &State) -> Vec<(String, String)> {
    let mut lists = BTreeMap::<SpaceId, (Vec<Box<RawValue>>, usize)>::new();
    let mut broadcasts = Vec::new();
    for NumberedEvent { space_id, seq, event, .. } in number_events(state) {
        let logged = Logged { seq, at: state.now(), event: event.clone() };
        // A stream reads from the log whatever it was not sent.
        let Ok(json) = to_raw_value(&logged) else { continue };
        let (list, bytes) = lists.entry(space_id).or_default();
        if !list.is_empty() && *bytes + json.get().len() > limit::PAGE {
            broadcasts.push((log_subject(space_id), to_json(&std::mem::take(list))));
            *bytes = 0;
        }
        *bytes += json.get().len();
        list.push(json);
    }
    broadcasts
        .extend(lists.into_iter().map(|(space, (list, _))| (log_subject(space), to_json(&list))));
    broadcasts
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
