//! All that the agent loop knows of its run: what to do, and whom to ask along the way.

use std::time::Duration;

use futures::future::BoxFuture;
use naqsha_protocol::{
    api::{catalog::Agent, policies::PolicyCheck},
    host::Host,
    id::{AttachmentId, RepoId, RunId, SpaceId},
    internal::{
        attachments::{Piece, SentAttachment},
        attempt::{Batch, CalledModel, Check, Gated, Metering, Recorded, Reserved},
        code::Commits,
        mcp_tools::{OutsideResult, OutsideTool},
        memory::{Briefed, Pinned},
    },
    problem::Problem,
    tool::{Output, ToolSet},
    transcript::{Entry, GivenFacts, NumberedCall},
};

pub struct Task<'a> {
    pub run_id: RunId,
    pub space_id: SpaceId,
    pub agent: &'a Agent,
    pub prompt: &'a str,
    /// The state of the space's plans.
    pub briefing: Option<&'a str>,
    /// What memory has for the agent, if that is known already.
    pub memory: Option<&'a Briefed>,
    /// The messages that people had sent the run when this attempt began.
    pub steers: &'a [String],
    /// What must pass before the run is done.
    pub checks: &'a [Check],
    /// What must pass too, if its work changes their paths.
    pub policy_checks: &'a [PolicyCheck],
    /// The work is pushed once they pass, so each runs in a checkout that holds only what is delivered.
    pub has_final_checks: bool,
    /// The position of the first entry that the supervisor gives of the transcript.
    pub first_position: i32,
    /// These two are as of the start. Each answer of the supervisor brings them up to date.
    pub tool_set: ToolSet,
    pub metering: Metering,
    /// False if there are only checks to run, and the first that fails ends the run.
    pub has_model: bool,
    /// A person has sent the prompt, in a conversation that goes on. They may be owed a plan.
    pub is_conversation: bool,
    /// Its checks run even if it has changed nothing.
    pub is_always_checked: bool,
    /// A checkout that is not whole, or whose setup fails, ends the run if it has no edits yet.
    pub needs_sound_checkout: bool,
    /// For resolving conflicts: the model calls that it gets.
    pub repair_calls: Option<u32>,
}

pub type Answer<'a, T> = BoxFuture<'a, Result<T, Problem>>;

/// Whoever holds the run's lease. It keeps the transcript, and rules on every call. In a runner that is
/// the planner, reached through the attempt, and in the loop's own tests it is a list in memory.
pub trait Supervisor: Sync {
    /// Gives all the stored entries that still matter.
    fn read_transcript(&self) -> Answer<'_, Vec<Entry>>;
    fn record(&self, batch: Batch) -> Answer<'_, Recorded>;
    /// Records `batch`, which is all that is not recorded yet, and rules on a call.
    fn gate(&self, batch: Batch, call: NumberedCall, bases: Commits) -> Answer<'_, Gated>;
    /// Sets aside the most that a model call of this size can cost.
    fn reserve(
        &self,
        model: CalledModel,
        input_tokens: u64,
        output_tokens: u64,
    ) -> Answer<'_, Reserved>;
    /// Gives None while memory is away.
    fn read_memory(&self) -> Answer<'_, Option<Briefed>>;
    fn read_facts(&self) -> Answer<'_, Option<GivenFacts>>;
    fn use_memory(&self, call: NumberedCall, pinned: Option<Pinned>) -> Answer<'_, Output>;
    fn read_plan(&self, step: Option<String>) -> Answer<'_, Output>;
    fn find_attachments(&self) -> Answer<'_, Vec<SentAttachment>>;
    fn read_attachment(&self, id: AttachmentId, position: i32) -> Answer<'_, Piece>;
    fn find_outside_tools(&self) -> Answer<'_, Vec<OutsideTool>>;
    /// It is tried only once. `room` is the bytes that the result's text may take.
    fn call_outside(
        &self,
        call: NumberedCall,
        room: usize,
        time_limit: Duration,
    ) -> Answer<'_, OutsideResult>;
    /// Whether word has come, since this was last asked, that a person has sent the run a message.
    fn was_steered(&self) -> bool;
    fn report_setup_hosts(&self, repo_id: RepoId, hosts: Vec<Host>) -> Answer<'_, ()>;
    /// Shows watchers the text that the model is writing, from the byte `offset` on.
    fn show(&self, offset: usize, text: String) -> BoxFuture<'_, ()>;
}
