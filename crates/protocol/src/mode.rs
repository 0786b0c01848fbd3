//! A space's mode, and what each mode lets an agent do.

use crate::macros::words;

words! {
    #[derive(Default)]
    pub enum Mode {
        /// The agent may edit files and run commands. `chat` is accepted as another name.
        #[default]
        #[serde(alias = "chat")]
        Agent,
        /// The agent may only read, and is expected to submit a plan.
        Plan,
        /// The agent may only read, and no plan is expected.
        Review,
    }
}

/// What a call of a tool can change. It decides which modes offer the tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing, so it is safe to repeat.
    Read,
    /// Hands in a plan.
    Propose,
    /// Proposes a change to a plan that has been approved.
    Amend,
    /// Asks to leave plan mode.
    Leave,
    /// Changes only the run's own record.
    Track,
    /// Writes to memory, which makes a call that is repeated take effect once.
    Remember,
    /// Starts another run, whose edits become this one's.
    Delegate,
    /// May change files, or anything else. It is recorded before it starts and never repeated.
    Mutate,
}

impl Mode {
    /// Returns true if this mode permits tools with `effect`. Both the list of tools that a model
    /// is offered and the planner's check of each call use this rule.
    pub fn allows(self, effect: Effect) -> bool {
        match effect {
            Effect::Read => true,
            Effect::Propose | Effect::Leave => self == Self::Plan,
            Effect::Amend => self != Self::Review,
            Effect::Track | Effect::Remember | Effect::Delegate | Effect::Mutate => {
                self == Self::Agent
            }
        }
    }
}
