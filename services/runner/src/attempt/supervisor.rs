//! The planner, as the agent loop sees it: each request goes out under the attempt's lease.

use std::{sync::atomic::Ordering, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use naqsha_protocol::{
    api::runs::RunKind,
    event::Delta,
    host::Host,
    id::{AttachmentId, RepoId},
    internal::{
        attachments::{FindAttachments, Piece, ReadPiece, SentAttachment},
        attempt::{
            Assignment, Batch, CalledModel, Gate, Gated, ReadPlanReport, Record, Recorded,
            ReportSetup, Reserve, Reserved,
        },
        code::Commits,
        mcp_tools::{CallOutsideTool, FindOutsideTools, OutsideResult, OutsideTool},
        memory::{Briefed, Pinned, ReadFacts, ReadMemory, UseMemory},
        round::Round,
    },
    message::{Message, delta_subject},
    tool::Output,
    transcript::{Entry, GivenFacts, NumberedCall},
};

use super::Attempt;
use crate::agent::{Answer, Supervisor, Task};

/// Model calls in a repair.
const REPAIR_CALLS: u32 = 30;
/// What the planner may take for an outside call, beside the time that its server has.
const PLANNERS_SHARE: Duration = Duration::from_secs(10);

/// Says in plain terms what a kind of run means for the agent loop.
pub fn task_of(run: &Assignment) -> Task<'_> {
    Task {
        run_id: run.lease.run_id,
        space_id: run.space_id,
        agent: &run.agent,
        prompt: &run.prompt,
        briefing: run.briefing.as_deref(),
        memory: run.memory.as_ref(),
        steers: &run.steers,
        checks: &run.checks,
        policy_checks: &run.policy_checks,
        has_final_checks: matches!(run.kind, RunKind::Turn | RunKind::Merge),
        first_position: run.history.start,
        tool_set: run.tool_set,
        metering: run.metering,
        has_model: !matches!(run.kind, RunKind::Merge | RunKind::Evidence) && run.recheck.is_none(),
        is_conversation: run.kind == RunKind::Turn,
        is_always_checked: run.kind != RunKind::Turn
            || run.round.as_ref().is_some_and(Round::is_update),
        needs_sound_checkout: matches!(
            run.kind,
            RunKind::Step | RunKind::Merge | RunKind::Evidence
        ),
        repair_calls: (run.kind == RunKind::Repair).then_some(REPAIR_CALLS),
    }
}

impl Attempt<'_> {
    fn send<M: Message>(&self, message: M) -> Answer<'_, M::Reply> {
        async move { self.ask(&message).await }.boxed()
    }
}

impl Supervisor for Attempt<'_> {
    fn read_transcript(&self) -> Answer<'_, Vec<Entry>> {
        self.history().boxed()
    }

    fn record(&self, batch: Batch) -> Answer<'_, Recorded> {
        self.send(Record { lease: self.run.lease, batch })
    }

    fn gate(&self, batch: Batch, call: NumberedCall, bases: Commits) -> Answer<'_, Gated> {
        self.send(Gate { lease: self.run.lease, batch, call, bases, confines: self.confines() })
    }

    fn reserve(
        &self,
        model: CalledModel,
        input_tokens: u64,
        output_tokens: u64,
    ) -> Answer<'_, Reserved> {
        self.send(Reserve { lease: self.run.lease, model, input_tokens, output_tokens })
    }

    fn read_memory(&self) -> Answer<'_, Option<Briefed>> {
        self.send(ReadMemory { lease: self.run.lease })
    }

    fn read_facts(&self) -> Answer<'_, Option<GivenFacts>> {
        self.send(ReadFacts { lease: self.run.lease })
    }

    fn use_memory(&self, call: NumberedCall, pinned: Option<Pinned>) -> Answer<'_, Output> {
        self.send(UseMemory { lease: self.run.lease, call, pinned })
    }

    fn read_plan(&self, step: Option<String>) -> Answer<'_, Output> {
        self.send(ReadPlanReport { lease: self.run.lease, step })
    }

    fn find_attachments(&self) -> Answer<'_, Vec<SentAttachment>> {
        self.send(FindAttachments { lease: self.run.lease })
    }

    fn read_attachment(&self, attachment_id: AttachmentId, position: i32) -> Answer<'_, Piece> {
        self.send(ReadPiece { lease: self.run.lease, attachment_id, position })
    }

    fn find_outside_tools(&self) -> Answer<'_, Vec<OutsideTool>> {
        let all = async {
            let (mut tools, mut after) = (Vec::new(), None);
            loop {
                let page = self.ask(&FindOutsideTools { lease: self.run.lease, after }).await?;
                tools.extend(page.items);
                after = page.next;
                if after.is_none() {
                    return Ok(tools);
                }
            }
        };
        all.boxed()
    }

    fn call_outside(
        &self,
        call: NumberedCall,
        room: usize,
        time_limit: Duration,
    ) -> Answer<'_, OutsideResult> {
        let request = CallOutsideTool { lease: self.run.lease, call, room };
        async move { self.runner.bus.call_within(time_limit + PLANNERS_SHARE, &request).await }
            .boxed()
    }

    fn was_steered(&self) -> bool {
        self.halt.is_steered.swap(false, Ordering::Relaxed)
    }

    fn report_setup_hosts(&self, repo_id: RepoId, hosts: Vec<Host>) -> Answer<'_, ()> {
        self.send(ReportSetup { lease: self.run.lease, repo_id, hosts })
    }

    fn show(&self, offset: usize, text: String) -> BoxFuture<'_, ()> {
        let (lease, subject) = (self.run.lease, delta_subject(self.run.space_id));
        let delta = Delta { run_id: lease.run_id, attempt: lease.attempt, offset, text };
        async move { self.runner.bus.broadcast(subject, &delta).await }.boxed()
    }
}

#[cfg(test)]
mod tests {
    use naqsha_protocol::id::{AgentId, ClaimId, RunId, SpaceId, WorkspaceId};
    use serde_json::json;

    use super::*;

    /// Whether it has a model, is a conversation, needs a sound checkout, and has few calls.
    fn meaning_of(kind: &str) -> [bool; 4] {
        let run = json!({
            "history": {"start": 0, "end": 0},
            "lease": {"workspace_id": WorkspaceId::generate(), "run_id": RunId::generate(), "attempt": 1, "claim_id": ClaimId::generate()},
            "lease_length": {"secs": 1, "nanos": 0},
            "kind": kind, "space_id": SpaceId::generate(),
            "heads": {}, "agent": {"id": AgentId::generate(), "name": "A", "adapter": "harness"},
            "tool_set": {"mode": "agent", "attended": true}, "title": "", "prompt": "", "checks": [],
            "metering": "off", "sources": [], "allowed_urls": [], "checkpoint": {},
        });
        let run = serde_json::from_value(run).unwrap();
        let task = task_of(&run);
        [
            task.has_model,
            task.is_conversation,
            task.needs_sound_checkout,
            task.repair_calls.is_some(),
        ]
    }

    #[test]
    fn each_kind_of_run_is_told_to_the_loop_in_plain_terms() {
        assert_eq!(meaning_of("turn"), [true, true, false, false]);
        assert_eq!(meaning_of("step"), [true, false, true, false]);
        assert_eq!(meaning_of("merge"), [false, false, true, false]);
        assert_eq!(meaning_of("evidence"), [false, false, true, false]);
        assert_eq!(meaning_of("repair"), [true, false, false, true]);
        assert_eq!(meaning_of("delegate"), [true, false, false, false]);
    }
}
