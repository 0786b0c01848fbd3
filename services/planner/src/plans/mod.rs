//! The operations on plans. Their rules are in `lifecycle`.

mod approval;
mod briefing;
mod changes;
mod commands;
mod estimate;
mod reading;
pub mod store;

pub use self::{
    approval::{Approver, approve, decide},
    briefing::{briefing, report},
    changes::{compare, diff},
    commands::{amend, cancel, reject, retry, revise, set_cap, skip, submit},
    estimate::estimate,
    reading::{facts, get, list},
};
