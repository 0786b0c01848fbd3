//! What the tools that write facts and policies both refuse, and both say.

use naqsha_protocol::{
    problem::{Code, Problem},
    text::Name,
};

use super::context::AgentContext;
use crate::words::name_key;

impl AgentContext {
    /// Something in a hidden domain is reported as not found, so that its existence stays hidden
    /// too.
    pub(super) fn require_visible_and_live(
        &self,
        id: impl std::fmt::Display,
        domain: &str,
        is_live: bool,
    ) -> Result<(), Problem> {
        if !self.grants.can_see(domain) {
            return Err(Problem::not_found(id));
        }
        let why =
            "so it can neither be superseded again nor replace anything, which could form a loop";
        is_live.then_some(()).ok_or_else(|| {
            Code::WrongState.because(format_args!("{id} is already superseded, {why}"))
        })
    }

    pub(super) fn require_own_role(&self, claimed: Option<Name>) -> Result<(), Problem> {
        let actual = &self.grants.role;
        let refusal = || {
            Problem::invalid(
                "agent_role",
                format_args!("your role is `{actual}`, and you cannot act in another"),
            )
        };
        claimed
            .is_none_or(|role| name_key(&role) == name_key(actual))
            .then_some(())
            .ok_or_else(refusal)
    }
}

pub fn replaces_itself(id: impl std::fmt::Display) -> Problem {
    Problem::invalid(
        "superseded_by",
        format_args!("{id} cannot replace itself, which would form a loop"),
    )
}

pub fn superseded<Id: std::fmt::Display>(id: Id, by: Option<Id>) -> String {
    by.map_or_else(|| format!("{id} is superseded."), |by| format!("{id} is superseded by {by}."))
}
