//! The life of runs, tickets, requests and plans, as pure transitions.
//!
//! A transition is a method of [`State`], which holds the part of one workspace that has been loaded.
//! It reads records, changes them in memory, and notes what must be announced. It does no I/O, reads
//! no clock and draws no random number, so it can be run again. When it needs a record that has not been
//! loaded, it stops with [`Undecided::Missing`], and `storage` loads that and runs it from the start.
//!
//! | Files | What they decide |
//! |---|---|
//! | [`records`], [`state`], [`rows`], [`changes`], [`batch`], [`carrying`] | What there is, and how inputs are run against it |
//! | [`spaces`], [`turns`], [`requests`] | Modes, messages, and what is asked of people |
//! | [`queue`], [`recording`], [`waiting`], [`spending`], [`steering`], [`ending`] | A run, from its claim to its end |
//! | [`gate`], [`rulings`], [`questions`], [`delegation`], [`plan_mode`] | Each tool call |
//! | [`revisions`], [`plans`] | Proposing a plan, and people's decisions on it |
//! | [`tickets`], [`scheduler`], [`steps`], [`step_prompt`], [`repair`], [`merging`] | Running an approved plan |
//! | [`reviews`], [`evidence`] | What follows a step's finished work |
//! | [`amendments`], [`reshaping`] | Changing a plan as it runs |
//! | [`outside`], [`news`] | The turns that the outside starts, and what it is told |
//! | [`pipelines`], [`nodes`], [`agent_nodes`], [`meeting_node`] | Running a pipeline |

mod agent_nodes;
mod amendments;
mod batch;
mod carrying;
mod changes;
mod delays;
mod delegation;
mod ending;
mod evidence;
mod gate;
mod heads;
mod meeting_node;
mod memory;
mod merging;
mod news;
mod nodes;
mod outside;
mod outside_calls;
mod pipelines;
mod plan_mode;
mod plans;
mod questions;
mod queue;
mod recording;
pub mod records;
mod repair;
mod requests;
mod reshaping;
mod reviews;
mod revisions;
mod rows;
mod rulings;
mod scheduler;
mod spaces;
mod spending;
mod state;
mod steering;
mod step_prompt;
mod steps;
#[cfg(test)]
mod tests;
mod tickets;
mod turns;
mod waiting;

pub use self::{
    batch::{Decision, decide},
    changes::{Charge, Count, Message, Started},
    ending::FinishOutcome,
    nodes::{MODE_KEY, mode_in},
    outside::OutsideMessage,
    queue::BACKGROUND_RANK,
    revisions::Submission,
    spaces::Audience,
    spending::cap_named_in,
    state::{Decided, Demand, DueRun, Facts, MarkedTool, Need, Queue, State, Undecided},
};
