//! What runners ask. A runner names only its lease, and the agent and the mode are worked out from that.
//!
//! - [`claims`], [`picks`], [`assignments`]: taking a run, and all that a runner is told about it
//! - [`reports`]: what a runner stores, asks leave for and reports, through its workspace's line
//! - [`leases`], [`lookups`], [`memory`]: heartbeats, reads, and the relay to the memory service
//! - [`sweep`]: the safety net under all of these

mod assignments;
mod claims;
mod dispatcher;
mod leases;
mod lookups;
mod memory;
mod picks;
mod reports;
mod sweep;

pub use self::{
    claims::{claim, find_other_runner},
    dispatcher::Dispatcher,
    leases::heartbeat,
    lookups::{
        awaits_evidence, read_credits, read_git_token, read_heads, read_plan, read_secrets,
        read_step, read_transcript, report_setup,
    },
    memory::{read_facts, read_memory, use_memory},
    reports::{attach, defer, finish, gate, hand_back, park, pin, record, reserve},
    sweep::{Queues, sweep},
};
