//! Size limits that more than one service must agree on, in bytes of UTF-8.
//!
//! They follow from one fact: NATS carries at most 1 MiB in a message, and JSON can spend six
//! bytes on one byte of text.

const KIB: usize = 1024;

/// The body of any request or reply. The rest of the MiB is left for headers.
pub const BODY: usize = 1008 * KIB;
/// The size to which a page of a list or of a transcript is filled. A page holds its first item
/// even if that is larger.
pub const PAGE: usize = 512 * KIB;
/// The body of an incoming webhook, which must fit in one message as base64.
pub const WEBHOOK: usize = 640 * KIB;
/// An attachment.
pub const ATTACHMENT: usize = 32 * KIB * KIB;
/// The number of attachments of one message, and of one space.
pub const MESSAGE_ATTACHMENTS: usize = 20;
pub const SPACE_ATTACHMENTS: usize = 500;
/// An image as a model is sent it, before base64.
pub const IMAGE: usize = 360 * KIB;
/// A name, a title or a node's key.
pub const NAME: usize = 256;
/// A plan's goal, or the reason for a rejection.
pub const NOTE: usize = 8 * KIB;
/// A person's message. The text of a model's reply is cut to the same length.
pub const MESSAGE: usize = 128 * KIB;
/// A plan's goal and nodes, as JSON.
pub const PLAN: usize = 768 * KIB;
/// The number of nodes in a plan.
pub const PLAN_NODES: usize = 1000;
/// A node's description.
pub const DESCRIPTION: usize = 32 * KIB;
/// One reply of a model with its tool calls, as JSON.
pub const REPLY: usize = 896 * KIB;
/// What one tool call gives back to the model.
pub const TOOL_OUTPUT: usize = 64 * KIB;
/// What the conversation shows of a tool call's arguments or output.
pub const PREVIEW: usize = 8 * KIB;
/// A run's summary, or the reason why it failed.
pub const SUMMARY: usize = 16 * KIB;
/// The transcript of a step, or of all the turns of a space, as JSON.
pub const TRANSCRIPT: usize = 16 * KIB * KIB;
/// The number of repositories in a space.
pub const SPACE_REPOS: usize = 8;
/// The number of items in a todo list.
pub const TODOS: usize = 50;
/// A fact's content.
pub const FACT: usize = 16 * KIB;
/// A policy's rule.
pub const RULE: usize = 4 * KIB;
/// An agent's notes.
pub const NOTES: usize = 16 * KIB;
/// A search query.
pub const QUERY: usize = 2 * KIB;
/// The number of facts in one `memory_fact.import`, or of decisions in one meeting.
pub const FACTS_AT_ONCE: usize = 500;
/// The number of questions that one run may ask.
pub const QUESTIONS: usize = 3;
/// The patch of one repository, and its list of files, each as JSON.
pub const DIFF: usize = 384 * KIB;
/// The number of nodes in a pipeline.
pub const PIPELINE_NODES: usize = 100;
/// A pipeline's nodes, and the input of one of its runs, each as JSON.
pub const PIPELINE: usize = 256 * KIB;
/// The number of agents in a team.
pub const TEAM: usize = 16;
/// A secret's value.
pub const SECRET: usize = 16 * KIB;
/// A repository's variables, hosts, inputs and names of secrets, as JSON.
pub const ENVIRONMENT: usize = 32 * KIB;
/// The number of a fact's sources, or of a policy's paths.
pub const PATHS: usize = 16;
/// One of those.
pub const PATH: usize = 512;
/// A policy's check.
pub const CHECK: usize = 2 * KIB;
/// All the policies' checks that run in a workspace, as JSON.
pub const POLICY_CHECKS: usize = 64 * KIB;
