//! A space's stream in a terminal. Finished lines scroll by under their step's name, and below them
//! each running step has one live line with what it is writing.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    time::Duration,
};

use console::style;
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use naqsha_protocol::{
    api::{
        plans::{NodeState, Plan},
        runs::{Run, RunKind},
    },
    event::{Delta, Event, Frame},
    id::RunId,
    text::to_json,
};
use serde_json::{Value, json};

use crate::{
    evidence,
    terminal::{self, one_line, printable},
};

const WIDTH: usize = 100;
const SPIN: Duration = Duration::from_millis(120);

pub struct Screen {
    json: bool,
    /// Its turns edit the files, and do not plan.
    is_follow_up: bool,
    is_closed: Cell<bool>,
    bars: MultiProgress,
    names: HashMap<RunId, String>,
    /// The runs that wait for a git host or a model.
    delayed: HashSet<RunId>,
    live: HashMap<RunId, (ProgressBar, String)>,
}

impl Screen {
    pub fn new(json: bool) -> Self {
        let target = if json { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stdout() };
        Self {
            json,
            is_follow_up: false,
            is_closed: Cell::new(false),
            bars: MultiProgress::with_draw_target(target),
            names: HashMap::new(),
            delayed: HashSet::new(),
            live: HashMap::new(),
        }
    }

    pub fn for_follow_up(json: bool) -> Self {
        Self { is_follow_up: true, ..Self::new(json) }
    }

    pub fn show(&mut self, frame: &Frame) {
        match frame {
            _ if self.json => self.print(&to_json(frame)),
            Frame::Delta(delta) => self.typing(delta),
            Frame::Logged(logged) => {
                self.remember(&logged.event);
                self.event(&logged.event);
            }
        }
    }

    /// Records the label under which a run's lines are printed, if `event` gives one.
    pub fn remember(&mut self, event: &Event) {
        if let Event::StepAsked { run_id, key, .. } = event {
            self.names.insert(*run_id, one_line(key, WIDTH));
        } else if let Event::RepairAsked { run_id, conflict_run_id, .. } = event {
            self.names.insert(*run_id, format!("{}: repair", self.name(*conflict_run_id)));
        } else if let Event::Delegated { run_id, parent_id, .. } = event {
            self.names.insert(*run_id, format!("{}: delegate", self.name(*parent_id)));
        } else if let Event::RunStarted { run_id, kind: RunKind::Merge, .. } = event {
            self.names.insert(*run_id, "merge".to_owned());
        }
    }

    pub fn plan(&mut self, kind: &str, plan: &Plan, text: &str) {
        self.make_room();
        self.print(&if self.json {
            json!({"type": kind, "plan": plan}).to_string()
        } else {
            text.to_owned()
        });
    }

    pub fn result_of_turn(&mut self, run: &Run, text: &str) {
        self.make_room();
        self.print(&if self.json {
            json!({"type": "result", "run": run}).to_string()
        } else {
            text.to_owned()
        });
    }

    /// Clears the live lines, which would draw over a prompt.
    pub fn make_room(&mut self) {
        self.live.drain().for_each(|(_, (bar, _))| bar.finish_and_clear());
    }

    /// Prints a remark to standard error, without disturbing the live lines.
    pub fn aside(&self, text: &str) {
        self.bars.suspend(|| eprintln!("{text}"));
    }

    fn event(&mut self, event: &Event) {
        match event {
            // Its notice has said that it waits, and most of its tries will get no further.
            Event::RunWaiting { run_id, reason: Some(_), .. } => _ = self.delayed.insert(*run_id),
            Event::RunStarted { run_id, .. } if self.delayed.remove(run_id) => {}
            Event::RunStarted { run_id, kind, attempt } => {
                let doing = match kind {
                    _ if *attempt > 1 => "resumed",
                    RunKind::Turn if self.is_follow_up => "started",
                    RunKind::Turn => "researching, read-only",
                    RunKind::Step | RunKind::Delegate => "started",
                    RunKind::Repair => "resolving the conflict",
                    RunKind::Evidence => "gathering evidence",
                    RunKind::Merge => "merging the steps",
                };
                self.line(*run_id, &style(doing).dim().to_string());
                self.live_line(*run_id);
            }
            Event::AgentMessage { run_id, text, .. } | Event::Notice { run_id, text } => {
                self.live_line(*run_id).1.clear();
                printable(text.trim()).lines().for_each(|line| self.line(*run_id, line));
            }
            Event::ToolCall { run_id, tool, arguments, .. } => {
                let call = one_line(&format!("{tool} {}", subject_of(arguments)), WIDTH);
                self.line(*run_id, &style(format!("→ {call}")).dim().to_string());
                self.live_line(*run_id).0.set_message(call);
            }
            Event::ToolResult { run_id, output, is_error: true, .. } => {
                self.line(
                    *run_id,
                    &style(format!("✗ {}", one_line(output, 2 * WIDTH))).yellow().to_string(),
                );
            }
            Event::RunRequeued { run_id, reason, .. } => {
                self.line(*run_id, &format!("waiting, because {reason}"))
            }
            Event::RunFinished { run_id, error, .. } => self.finish_run(*run_id, error.as_deref()),
            Event::Unknown(fields) => {
                if let Some(run) = event.finished_run() {
                    self.finish_run(run, fields.get("error").and_then(Value::as_str));
                }
            }
            Event::StepChanged { key, state, progress, .. } if state.is_settled() => {
                let state = if *state == NodeState::Done {
                    style(state).green()
                } else {
                    style(state).red()
                };
                let name = one_line(key, WIDTH);
                let settled = progress.settled;
                let total = progress.total;
                self.print(&format!("{} {state} ({settled}/{total} settled)", label(&name)));
            }
            Event::RunSteered { run_id, text, .. } => {
                self.line(*run_id, &format!("← {}", one_line(text, 2 * WIDTH)));
            }
            Event::FactsGiven { run_id, fact_ids } => {
                let ids = Vec::from_iter(fact_ids.iter().map(ToString::to_string)).join(", ");
                self.line(*run_id, &style(format!("From memory: {ids}")).dim().to_string());
            }
            Event::EvidenceChanged { key, proof: proof @ Some(_), .. } => {
                self.print(&format!(
                    "{} {}",
                    label(&one_line(key, WIDTH)),
                    evidence::proof_line(*proof)
                ));
            }
            Event::UserMessage { .. }
            | Event::OutsideMessage { .. }
            | Event::EvidenceChanged { .. }
            | Event::SteerHeard { .. }
            | Event::PullRequestChanged { .. }
            | Event::LogExpired { .. }
            | Event::RunWaiting { .. }
            | Event::Delegated { .. }
            | Event::RepairAsked { .. }
            | Event::ApprovalOpened { .. }
            | Event::ApprovalSettled { .. }
            | Event::ToolResult { .. }
            | Event::TodosChanged { .. }
            | Event::ModeChanged { .. }
            | Event::SpaceChanged { .. }
            | Event::PlanChanged { .. }
            | Event::StepAsked { .. }
            | Event::StepChanged { .. } => {}
        }
    }

    fn finish_run(&mut self, run: RunId, error: Option<&str>) {
        if let Some((bar, _)) = self.live.remove(&run) {
            bar.finish_and_clear();
        }
        for line in printable(error.unwrap_or_default()).lines() {
            self.line(run, &style(line).red().to_string());
        }
    }

    fn typing(&mut self, delta: &Delta) {
        let (bar, text) = self.live_line(delta.run_id);
        text.truncate(text.floor_char_boundary(delta.offset));
        *text += &delta.text;
        let line = text.trim_end().lines().next_back().unwrap_or_default();
        let tail_start = line.ceil_char_boundary(line.len().saturating_sub(WIDTH));
        bar.set_message(one_line(&line[tail_start..], WIDTH));
    }

    fn live_line(&mut self, run: RunId) -> &mut (ProgressBar, String) {
        let name = label(self.name(run));
        self.live.entry(run).or_insert_with(|| {
            let look = ProgressStyle::with_template("{spinner} {prefix} {elapsed:.dim} {wide_msg}");
            let look = look.unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = self.bars.add(ProgressBar::new_spinner().with_style(look).with_prefix(name));
            bar.enable_steady_tick(SPIN);
            (bar, String::new())
        })
    }

    fn name(&self, run: RunId) -> &str {
        self.names
            .get(&run)
            .map_or(if self.is_follow_up { "follow-up" } else { "plan" }, String::as_str)
    }

    fn line(&self, run: RunId, text: &str) {
        self.print(&format!("{} {text}", label(self.name(run))));
    }

    /// Whether a line could not be printed, because nobody reads them any more.
    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }

    fn print(&self, text: &str) {
        self.is_closed.set(!self.bars.suspend(|| terminal::print(text)));
    }
}

fn label(name: &str) -> String {
    style(format!("[{name}]")).cyan().to_string()
}

/// Picks the argument that best describes a tool call. An event has long arguments with their
/// middle cut out, so they may not parse.
fn subject_of(arguments: &str) -> String {
    let value: Value = serde_json::from_str(arguments).unwrap_or_default();
    let subject =
        ["command", "pattern", "path", "glob"].iter().find_map(|field| value[field].as_str());
    subject.unwrap_or_default().to_owned()
}
