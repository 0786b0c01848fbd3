//! The stored record of what a model was told and what it did. A run resumes from it, on any runner.
//!
//! A transcript only grows. The turns of a space share one, and each run of a step has its own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::{
    api::runs::Usage,
    id::{FactId, RunId},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    /// Starts a new model context. Providers bind thinking blocks to all that came before them,
    /// so whatever precedes this entry is shown to the model as plain text.
    Context {
        /// The digest of the [`Context`]. A runner rebuilds the context for each call and compares
        /// digests, so the context itself is not stored.
        digest: String,
    },
    /// The state of the space's plans, when it has changed since the agent last heard.
    Briefing {
        text: String,
    },
    /// What a run was asked. The entries from here to the next prompt are that run's.
    Prompt {
        run_id: RunId,
        text: String,
    },
    /// What memory had on the prompt before it. It is no part of the system prompt, which stays cached.
    Facts(GivenFacts),
    /// Names the files that people have attached, for the prompt before it.
    Attachments {
        text: String,
    },
    /// An image that goes with the prompt or the call before it.
    Image(Image),
    /// The model has found these outside tools, and is offered them until the next compaction.
    ToolsFound {
        names: Vec<String>,
    },
    /// Reminds an agent in plan mode that it has not submitted a plan. A run gets this at most
    /// once.
    Reminder {
        text: String,
    },
    /// Something that the runner tells the model, such as that its checkout was made again.
    Note {
        text: String,
    },
    /// Tells an agent that has tried to end why it cannot yet. People see it too.
    Objection {
        text: String,
    },
    /// A person's message to the run, with its place among the run's messages.
    Steer {
        number: usize,
        text: String,
    },
    /// Tells the model that its reply was cut off, and asks for it again. People see it too.
    Nudge {
        text: String,
    },
    /// The provider has refused to answer, which ends the run. It would refuse any later request that
    /// held the same, so other runs of the conversation are not shown this one.
    Refused {
        text: String,
    },
    /// The run's edits have been put on a later commit, so its checks must pass again. People see it.
    Rebased {
        text: String,
    },
    Reply(Reply),
    /// A call is about to change something. If no result follows, nobody knows how far it got.
    CallStarted {
        call_id: String,
    },
    /// Answers the first unanswered call that has its id.
    CallResult(CallResult),
    /// A call that the runner makes itself, to run a check or to ask for a delivery. A model hears only
    /// of one that fails.
    Check(Call),
    /// A line for the people in the conversation.
    Notice {
        text: String,
    },
    Compaction(Compaction),
    /// Records a model call whose cost no stored reply gives.
    Spent {
        usage: Usage,
        #[serde(default)]
        billing: Billing,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GivenFacts {
    pub fact_ids: Vec<FactId>,
    pub text: String,
}

/// An image that is known to be whole, and small enough for every provider.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub name: String,
    pub media_type: String,
    /// In base64.
    pub data: String,
}

/// How far the usage of a call can be trusted. One that is not exact is charged the most that it can cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Billing {
    #[default]
    Exact,
    /// The server may have worked on the request, and has not said how much.
    Unknown,
    /// The same, and its reply was whole.
    Unreported,
}

impl Entry {
    /// For a model call that may have been billed, and whose usage never came.
    pub fn unknown_cost() -> Self {
        Self::Spent { usage: Usage::default(), billing: Billing::Unknown }
    }
}

/// Replaces all earlier entries, which are not read again. Only `summary` is written by a model.
/// The rest is copied, so a poor summary cannot lose what the run was asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compaction {
    pub summary: String,
    /// The last part of the replaced conversation, word for word.
    pub recent: String,
    /// The tool results that arrived after the model's last reply, which it has not read yet.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub unread: String,
    /// The text of each skill that the model has read, by its path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<(String, String)>,
    pub briefing: Option<String>,
    pub run_id: RunId,
    pub prompt: String,
    pub tally: Tally,
}

/// The counters and flags of a run that must survive a compaction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub model_calls: u32,
    pub tool_calls: i32,
    pub failed_checks: u32,
    pub reminded: bool,
    /// It has run a command, which may have left files that no checkpoint holds.
    #[serde(default)]
    pub has_run_commands: bool,
    /// The last call that changed something left edits that could not be saved.
    #[serde(default)]
    pub has_unsaved_edits: bool,
    #[serde(default)]
    pub objections: u32,
    #[serde(default)]
    pub rebases: u32,
    /// How many of the messages that people have sent the run are in its transcript.
    #[serde(default)]
    pub steers: usize,
}

/// The part of a model request that comes before the messages.
#[derive(Debug, Clone)]
pub struct Context {
    /// Names the provider and the model. It is part of the digest because one model cannot read
    /// another's thinking blocks.
    pub model: String,
    pub system: String,
    pub tools: Vec<Arc<ToolSpec>>,
}

#[derive(Debug, Clone)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// The schema is kept as JSON text, because it is sent far more often than it is parsed.
    pub schema: Box<RawValue>,
}

impl Context {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let tools =
            self.tools.iter().flat_map(|tool| [&tool.name, &tool.description, tool.schema.get()]);
        [&*self.model, &self.system].into_iter().chain(tools)
    }

    pub fn digest(&self) -> String {
        let add = |hash: Sha256, text: &str| hash.chain_update(text).chain_update([0xff]);
        hex::encode(&self.texts().fold(Sha256::new(), add).finalize()[..16])
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub blocks: Vec<Block>,
    pub end: ReplyEnd,
    pub usage: Usage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyEnd {
    Complete,
    /// The model ran out of tokens.
    CutOff,
    /// The run ended while the model was writing.
    Interrupted,
    /// It is one piece of what an adapter's program is saying, and more follows.
    Continued,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    Call(Call),
    /// A block that means something only to its provider, such as signed thinking.
    Opaque {
        json: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// The arguments exactly as the model wrote them, which may not be valid JSON.
    pub arguments: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NumberedCall {
    /// Counts a run's calls from 0. Unlike a model's id, it never repeats.
    pub number: i32,
    pub call: Call,
    /// True for the runner's own calls, which no model has asked for.
    #[serde(default)]
    pub by_runner: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CallResult {
    pub call_id: String,
    pub output: String,
    pub is_error: bool,
    /// The call left the files in a state that no checkpoint can hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unsaved: bool,
}

/// The names of the calls that a runner makes itself. Their arguments are those of `bash`.
pub const CHECK: &str = "check";
pub const SETUP: &str = "setup";
/// The runner's call that asks a person whether changes to guarded paths may be delivered.
pub const DELIVER: &str = "deliver";

/// The arguments of [`DELIVER`].
#[derive(Debug, Serialize, Deserialize)]
pub struct GuardedChanges {
    pub repo: String,
    /// Each file, with why it is guarded.
    pub files: Vec<String>,
    pub diff: String,
    /// A digest of the files' new contents, so that an approval holds for no others.
    pub ids: String,
}

impl Block {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text { text } => Some(text),
            Self::Call(_) | Self::Opaque { .. } => None,
        }
    }
}

impl Reply {
    pub fn text(&self) -> String {
        self.blocks.iter().filter_map(Block::text).collect()
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Call(call) => Some(call),
            Block::Text { .. } | Block::Opaque { .. } => None,
        })
    }
}
