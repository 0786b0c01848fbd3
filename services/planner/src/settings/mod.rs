//! Changing what a workspace is set up with, which reaches into work that is under way.

mod agents_and_repos;
mod changes;
mod workspace;

pub use self::{
    agents_and_repos::{update_agent, update_repo},
    workspace::{configure, set_quota},
};
