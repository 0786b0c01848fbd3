//! The loop, with a transcript in memory in the place of the planner.

use std::{num::NonZeroUsize, sync::Mutex};

use futures::{
    FutureExt,
    future::{BoxFuture, ready},
};
use naqsha_protocol::{
    api::catalog::Agent,
    host::Host,
    id::{AgentId, AttachmentId, RepoId, RunId, SpaceId},
    internal::memory::{Briefed, Pinned},
    internal::{
        attachments::{Piece, SentAttachment},
        attempt::{Batch, CalledModel, Check, GateDecision, Gated, Metering, Recorded, Reserved},
        code::{Commits, Lease},
        mcp_tools::{OutsideResult, OutsideTool},
    },
    tool::{Output, ToolSet},
    transcript::GivenFacts,
    transcript::{Block, Call, CallResult, Entry, Reply, ReplyEnd},
};

use super::{state::TranscriptState, *};
use crate::{checkouts::tests::Bench, config::Limits};

const TOOLS: ToolSet = ToolSet {
    mode: Mode::Agent,
    attended: true,
    has_plan: false,
    has_attachments: false,
    has_mcp_servers: false,
};

/// Keeps what is recorded, and gives every call the same decision.
struct InMemory {
    transcript: Mutex<Vec<Entry>>,
    decide: Mutex<fn() -> GateDecision>,
}

fn at_once<'a, T: Send + 'a>(reply: T) -> Answer<'a, T> {
    ready(Ok(reply)).boxed()
}

impl Supervisor for InMemory {
    fn read_transcript(&self) -> Answer<'_, Vec<Entry>> {
        at_once(self.transcript.lock().unwrap().clone())
    }

    fn record(&self, batch: Batch) -> Answer<'_, Recorded> {
        let mut transcript = self.transcript.lock().unwrap();
        assert_eq!(batch.from as usize, transcript.len());
        transcript.extend(batch.entries);
        at_once(Recorded {
            tool_set: TOOLS,
            owes_plan: false,
            steers: Vec::new(),
            metering: Metering::Off,
        })
    }

    fn gate(&self, batch: Batch, _: NumberedCall, _: Commits) -> Answer<'_, Gated> {
        drop(self.record(batch));
        at_once(Gated { tool_set: TOOLS, decision: self.decide.lock().unwrap()() })
    }

    fn reserve(&self, _: CalledModel, _: u64, _: u64) -> Answer<'_, Reserved> {
        at_once(Reserved::Granted)
    }

    fn read_memory(&self) -> Answer<'_, Option<Briefed>> {
        at_once(Some(Briefed::default()))
    }

    fn read_facts(&self) -> Answer<'_, Option<GivenFacts>> {
        at_once(None)
    }

    fn use_memory(&self, _: NumberedCall, _: Option<Pinned>) -> Answer<'_, Output> {
        at_once(Ok(String::new()))
    }

    fn read_plan(&self, _: Option<String>) -> Answer<'_, Output> {
        unreachable!("a run with no model calls no tool")
    }

    fn find_attachments(&self) -> Answer<'_, Vec<SentAttachment>> {
        unreachable!("a run with no model calls no tool")
    }

    fn read_attachment(&self, _: AttachmentId, _: i32) -> Answer<'_, Piece> {
        unreachable!("a run with no model calls no tool")
    }

    fn find_outside_tools(&self) -> Answer<'_, Vec<OutsideTool>> {
        unreachable!("a run with no model calls no tool")
    }

    fn call_outside(
        &self,
        _: NumberedCall,
        _: usize,
        _: std::time::Duration,
    ) -> Answer<'_, OutsideResult> {
        unreachable!("a run with no model calls no tool")
    }

    fn was_steered(&self) -> bool {
        false
    }

    fn report_setup_hosts(&self, _: RepoId, _: Vec<Host>) -> Answer<'_, ()> {
        at_once(())
    }

    fn show(&self, _: usize, _: String) -> BoxFuture<'_, ()> {
        ready(()).boxed()
    }
}

/// One attempt at a run that has a check and no model.
async fn attempt(run_id: RunId, supervisor: &InMemory) -> Result<LoopExit, Failure> {
    let (bench, halt) = (Bench::new(&[]).await, Halt::default());
    let agent = Agent {
        instructions: None,
        id: AgentId::generate(),
        name: "A".into(),
        role: None,
        adapter: Adapter::Harness,
        model: None,
    };
    let task = Task {
        run_id,
        space_id: SpaceId::generate(),
        agent: &agent,
        prompt: "Check it",
        briefing: None,
        memory: None,
        steers: &[],
        checks: &[Check { command: "make test".into(), repo: None, network: false }],
        policy_checks: &[],
        has_final_checks: true,
        first_position: 0,
        tool_set: TOOLS,
        metering: Metering::Off,
        has_model: false,
        is_conversation: false,
        is_always_checked: true,
        needs_sound_checkout: true,
        repair_calls: None,
    };
    let (pool, drain, work_dir, sandbox, git_config_dir, claude, models, default_model) =
        Default::default();
    let limits = Limits { model_calls: 1, run_time: drain, command_time: drain };
    let slots = NonZeroUsize::MIN;
    let config = Config {
        pool,
        slots,
        drain,
        work_dir,
        cache_bytes: 0,
        sandbox,
        git_config_dir,
        claude,
        delivery: Default::default(),
        signing_key: None,
        limits,
        models,
        default_model,
    };
    let mut journal = Journal::new(&task, supervisor);
    journal.open().await?;
    run(
        &config,
        &halt,
        &mut bench.without_repo(Lease {
            claim_id: naqsha_protocol::id::ClaimId::generate(),
            workspace_id: naqsha_protocol::id::WorkspaceId::SERVER,
            run_id,
            attempt: 1,
        }),
        &mut journal,
    )
    .await
}

#[tokio::test]
async fn a_run_that_resumes_brings_the_same_call_to_the_gate_and_adds_nothing_twice() {
    let run_id = RunId::generate();
    let supervisor =
        InMemory { transcript: Mutex::default(), decide: Mutex::new(|| GateDecision::Wait) };
    for _ in 0..2 {
        let Ok(LoopExit::Waiting(calls)) = attempt(run_id, &supervisor).await else {
            panic!("it did not wait")
        };
        assert_eq!(
            (calls.len(), calls[0].number, supervisor.transcript.lock().unwrap().len()),
            (1, 0, 2)
        );
    }
    *supervisor.decide.lock().unwrap() = || GateDecision::Answer(Err("Denied".into()));
    let failure = attempt(run_id, &supervisor).await.err().unwrap();
    assert_eq!(failure.to_string(), "a check was not run: `make test`\nDenied");
}

/// The state after one command has started, and perhaps ended.
fn after_a_command(result: Option<(&str, bool)>) -> TranscriptState {
    let (call_id, mut state) = ("c".to_owned(), TranscriptState::default());
    let blocks = vec![Block::Call(Call {
        id: call_id.clone(),
        name: "bash".into(),
        arguments: String::new(),
    })];
    state.hear(&Entry::Reply(Reply { blocks, end: ReplyEnd::Complete, usage: Default::default() }));
    state.hear(&Entry::CallStarted { call_id: call_id.clone() });
    if let Some((output, is_unsaved)) = result {
        state.hear(&Entry::CallResult(CallResult {
            call_id,
            output: output.into(),
            is_error: true,
            is_unsaved,
        }));
    }
    state
}

#[test]
fn a_command_that_was_cut_off_is_never_run_again() {
    let state = after_a_command(None);
    assert!(matches!(state.next(), Next::Recover(_)) && state.tally.has_run_commands);
}

#[test]
fn only_the_runner_can_say_that_edits_are_unsaved() {
    let words = "Your edits cannot be saved until you fix this: ";
    assert!(!after_a_command(Some((words, false))).tally.has_unsaved_edits);
    assert!(after_a_command(Some(("", true))).tally.has_unsaved_edits);
}
