//! One workspace in memory, with short ways to play its people and its runners.

use std::{sync::Arc, time::Duration};

use naqsha_protocol::{
    api::{
        catalog::Agent,
        evidence::{Evidence, Proof},
        plans::{ApprovePlan, SkipTicket},
        runs::Outcome,
        spaces::CreateSpace,
    },
    id::{AgentId, PlanId, RunId, SpaceId, UserId, WorkspaceId},
    internal::{
        attempt::{Batch, CalledModel, Claim, Delivered, Ending, Finish, Gate, Park},
        code::Lease,
    },
    mode::Mode,
    problem::Problem,
    transcript::{Call, Entry, NumberedCall},
};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{invariants, store};
use crate::{
    catalog::Models,
    lifecycle::{
        Audience, Decided, State, Submission, Undecided, decide,
        records::{Kind, Node, NodeKey, PipelineRun, Run},
    },
};

pub const LEASE: Duration = Duration::from_secs(10);
pub const PERSON: UserId = UserId::OPERATOR;

pub type Input<Reply = ()> = Box<dyn Fn(&mut State) -> Decided<Reply>>;

pub struct World {
    /// Every record, as a database would hold them.
    pub all: State,
    /// The hints that have been published, and that no claim has used.
    pub hints: usize,
    /// Whether each batch starts from what the one before has left, as on a replica that serves them all.
    pub carries_over: bool,
    carried: Option<State>,
    last_id: u128,
}

pub fn agent(number: u128) -> AgentId {
    Uuid::from_u128(number + 1).into()
}

pub fn models() -> Models {
    Models { default: Some("model".into()), names: Vec::new(), prices: Default::default() }
}

pub fn called_model() -> CalledModel {
    CalledModel { name: "model".into(), price: None }
}

/// Reads `a>b c` as steps, of which `b` depends on `a`.
pub fn nodes(chains: &str) -> Value {
    let mut nodes = serde_json::Map::new();
    for chain in chains.split(' ').map(|chain| Vec::from_iter(chain.split('>'))) {
        for (at, key) in chain.iter().enumerate() {
            let new = json!({"key": key, "title": key, "description": key, "dependsOn": []});
            let node = nodes.entry(*key).or_insert(new);
            node["dependsOn"]
                .as_array_mut()
                .unwrap()
                .extend(at.checked_sub(1).map(|before| json!(chain[before])));
        }
    }
    nodes.into_iter().map(|(_, node)| node).collect()
}

pub fn call(number: i32, name: &str, arguments: &Value) -> NumberedCall {
    let call = Call { id: number.to_string(), name: name.into(), arguments: arguments.to_string() };
    NumberedCall { number, call, by_runner: false }
}

pub fn skip(plan_id: PlanId, key: Option<&str>) -> SkipTicket {
    SkipTicket {
        plan_id,
        key: key.map(|key| key.parse().unwrap()),
        pass_findings: false,
        run_id: None,
    }
}

pub fn submit(space: SpaceId, chains: &str) -> Input<PlanId> {
    let content = json!({"goal": "Goal", "nodes": nodes(chains)});
    Box::new(move |state| {
        let (pins, agent_id, authors) = (Default::default(), agent(0), vec![PERSON]);
        Ok(state
            .propose(
                space,
                Submission {
                    content: &content,
                    pins,
                    agent_id,
                    authors,
                    revised_by: None,
                    asked_by: None,
                },
            )?
            .unwrap()
            .id)
    })
}

impl World {
    /// It has three agents, one team of them and one repository.
    pub fn new(settings: Value) -> Self {
        let mut all = State::new(WorkspaceId::SERVER);
        all.last_id = Uuid::from_u128(1 << 64);
        let facts = Arc::make_mut(&mut all.facts);
        facts.settings = serde_json::from_value(settings).unwrap();
        facts.settings.prices =
            serde_json::from_value(json!({"model": {"input": 1, "output": 1}})).unwrap();
        for number in 0..3 {
            let (id, name) = (agent(number), format!("agent{number}"));
            let agent = Agent {
                id,
                name,
                role: None,
                adapter: Default::default(),
                model: None,
                instructions: None,
            };
            facts.agents.insert(id, agent.clone());
            facts.directory.agents.push(agent);
        }
        let team = json!({
            "id": format!("team_{:032}", 1), "name": "crew",
            "leader_id": agent(0), "member_ids": [agent(0), agent(1)],
        });
        facts.directory.teams.push(serde_json::from_value(team).unwrap());
        let repo = json!({"id": format!("repo_{:032}", 1), "name": "app", "url": "/app"});
        facts.repos.insert(Uuid::from_u128(1).into(), serde_json::from_value(repo).unwrap());
        Self { all, hints: 0, carries_over: true, carried: None, last_id: 1000 }
    }

    /// Decides inputs in one batch, from a state that has only what they ask for, and checks the result.
    pub fn batch<Reply>(&mut self, inputs: &[Input<Reply>]) -> Vec<Result<Reply, Problem>> {
        Arc::make_mut(&mut self.all.facts).now += Duration::from_millis(1);
        let start = self.carried.take().unwrap_or_else(|| State::new(self.all.workspace_id));
        let mut state = State { last_id: self.all.last_id, ..start };
        let facts = Arc::make_mut(&mut state.facts);
        (facts.now, facts.settings) = (self.all.now(), self.all.settings().clone());
        for _ in 0..100 {
            match decide(&state, inputs.len(), |state, index| inputs[index](state)) {
                Err(Undecided::Missing(needs)) => {
                    let before = state.clone();
                    needs.iter().for_each(|need| store::load(&self.all, &mut state, need));
                    store::add_lengths(&self.all, &before, &mut state);
                }
                Err(Undecided::Refused(problem)) => panic!("a whole batch failed: {problem}"),
                Ok(decision) => {
                    store::write(&mut self.all, &decision.state);
                    self.hints += decision.state.changes.hints.values().sum::<usize>();
                    let has_more = decision.state.changes.has_more_to_schedule;
                    self.carried = self.carries_over.then(|| decision.state.carry_over());
                    match has_more {
                        true => drop(self.batch::<()>(&[Box::new(State::reschedule)])),
                        false => invariants::check(&self.all, self.hints),
                    }
                    return decision.replies;
                }
            }
        }
        panic!("a batch did not stop asking for more")
    }

    pub fn attempt<Reply>(
        &mut self,
        input: impl Fn(&mut State) -> Decided<Reply> + 'static,
    ) -> Result<Reply, Problem> {
        self.batch(&[Box::new(input)]).remove(0)
    }

    #[track_caller]
    pub fn apply<Reply>(
        &mut self,
        input: impl Fn(&mut State) -> Decided<Reply> + 'static,
    ) -> Reply {
        self.attempt(input).unwrap()
    }

    pub fn new_id<Id: From<Uuid>>(&mut self) -> Id {
        self.last_id += 1;
        Uuid::from_u128(self.last_id).into()
    }

    pub fn space(&mut self, mode: Mode, has_repo: bool) -> SpaceId {
        let repo_ids = has_repo.then(|| self.all.facts.repos.keys().copied().collect());
        let request = CreateSpace {
            agent_id: agent(0),
            title: None,
            mode: Some(mode),
            repo_ids,
            git_author: None,
        };
        self.apply(move |state| state.open_space(&request, Audience::People, Some(PERSON)))
    }

    /// Starts a turn in a new space, and claims it.
    pub fn turn(&mut self, mode: Mode) -> Lease {
        let space = self.space(mode, false);
        self.apply(move |state| state.send(space, PERSON, "Go", &[]));
        self.claim().unwrap()
    }

    pub fn start_plan(&mut self, space: SpaceId, chains: &str) -> PlanId {
        let plan_id = self.apply(submit(space, chains));
        let request = ApprovePlan { plan_id, revision: 1, max_cost_usd: None };
        self.apply(move |state| state.approve(PERSON, &request, &models()));
        plan_id
    }

    pub fn start_pipeline(&mut self, templates: &[Value]) {
        let (id, started_at) = (self.new_id(), self.all.now());
        for (position, template) in (0..).zip(templates) {
            let template = serde_json::from_value(template.clone()).unwrap();
            let node =
                Node { template, tries: 0, run_ids: Vec::new(), output: Value::Null, error: None };
            self.all.nodes.load(NodeKey { pipeline_run: id, position }, node);
        }
        let (input, authors) = Default::default();
        let run =
            PipelineRun { id, name: String::new(), input, authors, started_by: PERSON, started_at };
        Arc::make_mut(&mut self.all.facts).pipeline_runs.insert(id, run);
        self.apply(move |state| state.start_pipeline(id));
    }

    pub fn new_claim(&mut self) -> Claim {
        let default_model = models().default;
        Claim {
            runner: "runner".to_owned(),
            claim_id: self.new_id(),
            pool: Default::default(),
            release: String::new(),
            default_model,
            shunned_models: Vec::new(),
        }
    }

    /// Uses a hint to take the run that is due first.
    pub fn claim(&mut self) -> Option<Lease> {
        let id = store::due(&self.all).first().filter(|_| !self.all.settings().paused)?.id;
        let claim = self.new_claim();
        self.hints -= 1;
        self.apply(move |state| state.start_run(id, &claim, LEASE));
        Some(self.lease(id))
    }

    pub fn run(&self, id: RunId) -> Arc<Run> {
        self.all.run(id).unwrap()
    }

    /// The latest attempt at a run.
    pub fn lease(&self, run_id: RunId) -> Lease {
        let claim_id = match self.run(run_id).state() {
            crate::lifecycle::records::RunState::Running(holder) => Some(holder.claim_id),
            _ => self.run(run_id).end().and_then(|end| end.reported_by),
        };
        Lease {
            claim_id: claim_id.unwrap_or(uuid::Uuid::nil().into()),
            workspace_id: self.all.workspace_id,
            run_id,
            attempt: self.run(run_id).data.attempt,
        }
    }

    pub fn finish_request(&mut self, lease: Lease, outcome: Outcome, takes_next: bool) -> Finish {
        let epoch = self.all.space(self.run(lease.run_id).space_id).unwrap().heads.epoch;
        let is_merge = matches!(self.run(lease.run_id).kind, Kind::Merge(_));
        let delivered = is_merge.then(|| Delivered { epoch, ..Delivered::default() });
        let (run, task) = (self.run(lease.run_id), self.all.task(lease.run_id).unwrap());
        // Only a step with a check has a proof to look for.
        let has_proof = task.work.checks.is_empty() || matches!(run.kind, Kind::Evidence(_));
        let evidence =
            Evidence { proof: has_proof.then_some(Proof::NoCheck), ..Evidence::default() };
        let evidence = (outcome == Outcome::Done).then_some(evidence);
        let (ending, next) = (
            Ending { delivered, evidence, ..Ending::bare(outcome, None) },
            takes_next.then(|| self.new_claim()),
        );
        // A runner's model hears the messages that its runner knows of by now.
        let unheard = run.data.steering.heard..run.data.steering.messages.len();
        let entries = unheard.map(|number| Entry::Steer { number, text: String::new() }).collect();
        let batch = Batch { from: self.all.transcript_length(&run), entries, ..Batch::default() };
        Finish { pool: Default::default(), lease, batch, ending, next }
    }

    pub fn finish(&mut self, lease: Lease, outcome: Outcome) {
        let request = self.finish_request(lease, outcome, false);
        self.apply(move |state| state.finish(&request, LEASE));
    }

    pub fn gate_request(&self, lease: Lease, call: NumberedCall) -> Gate {
        let from = self.all.transcript_length(&self.run(lease.run_id));
        Gate {
            lease,
            batch: Batch { from, ..Batch::default() },
            call,
            bases: Default::default(),
            confines: true,
        }
    }

    pub fn park(&mut self, lease: Lease, call: NumberedCall) {
        let request = Park { lease, calls: vec![call], tips: Default::default(), confines: true };
        self.apply(move |state| state.park(&request));
    }

    /// The state of every ticket, such as `a:Done b:Released`.
    pub fn tickets(&self) -> String {
        let shown =
            self.all.tickets.values().map(|ticket| format!("{}:{:?}", ticket.key, ticket.state));
        Vec::from_iter(shown).join(" ")
    }
}
