//! The requests and replies of the public API, with one module for each feature. The table in
//! [`crate::operations`] pairs each request with its reply.

pub mod amendments;
pub mod approvals;
pub mod archive;
pub mod attachments;
pub mod audit;
pub mod catalog;
pub mod changes;
pub mod cost;
pub mod delivery;
pub mod evidence;
pub mod facts;
pub mod fleet;
pub mod forges;
pub mod guardrails;
pub mod lists;
pub mod mcp_servers;
pub mod nodes;
pub mod notifications;
pub mod overview;
pub mod people;
pub mod pipelines;
pub mod plans;
pub mod policies;
pub mod repos;
pub mod runs;
pub mod secrets;
pub mod server;
pub mod sources;
pub mod spaces;
pub mod teams;
pub mod triggers;

use crate::{
    access::{Access, Role, Scope},
    macros::replies,
    message::Message,
};

/// A request that a person may send through the gateway.
pub trait Operation: Message {
    const NAME: &'static str;
    const ACCESS: Access;
}

pub const READ: Access = Access::Workspace(Role::Viewer, Scope::Read);
pub const WRITE: Access = Access::Workspace(Role::Member, Scope::Write);
pub const DECIDE: Access = Access::Workspace(Role::Member, Scope::Approve);
/// This is also the access that it takes to act on another member's tokens.
pub const ADMIN: Access = Access::Workspace(Role::Admin, Scope::Admin);

replies! {
    pub struct Deleted {}
}

/// Deserializes a field with three cases: left out (`None`) keeps the old value, null
/// (`Some(None)`) clears it, and anything else sets it.
fn nullable<'de, D: serde::Deserializer<'de>, T: serde::Deserialize<'de>>(
    json: D,
) -> Result<Option<Option<T>>, D::Error> {
    serde::Deserialize::deserialize(json).map(Some)
}
