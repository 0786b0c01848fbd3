//! Orchestrations: a graph of tickets, which a plan and a pipeline both compile to.
//!
//! [`graph`] checks the shape, [`ticket`] has the rules, [`board`] applies them and [`scheduler`]
//! starts what is ready. [`plan`] and [`pipeline`] say what a ticket's end means to each owner.
//!
//! Whatever changes a ticket needs the workspace's scheduler lock.

mod board;
pub mod graph;
pub mod pipeline;
mod plan;
mod prompt;
mod repair;
mod scheduler;
pub mod store;
mod ticket;
pub mod tickets;

use naqsha_protocol::internal::attempt::Check;

pub use self::{
    board::{Board, Phase},
    plan::{Orchestration, Verdict, steps_done},
    scheduler::release,
};
use crate::runs::Inputs;

/// A plan's orchestration before it starts.
#[derive(Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub goal: String,
    pub steps: Vec<Step>,
}

/// A pipeline's node has only its key and its dependencies here.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub key: String,
    pub title: String,
    pub brief: String,
    pub check: Option<Check>,
    /// Positions in the graph, in the order in which their results are merged.
    pub dependencies: Vec<i32>,
}

/// The commits of several tickets, in their order and each once.
fn joined<'a>(outputs: impl Iterator<Item = &'a Inputs>) -> Inputs {
    let mut inputs = Inputs::new();
    for (repo, commits) in outputs.flatten() {
        let known = inputs.entry(*repo).or_default();
        for commit in commits {
            if !known.contains(commit) {
                known.push(commit.clone());
            }
        }
    }
    inputs
}
