//! A space's mode, and what each mode lets an agent do.

use crate::{tool::Effect, words};

words! {
    #[derive(Default)]
    pub enum Mode {
        /// The agent may edit files and run commands. `chat` is accepted as another name.
        #[default]
        #[serde(alias = "chat")]
        Agent,
        /// The agent reads, and owes a plan.
        Plan,
        /// The agent reads, and owes nothing.
        Review,
    }
}

impl Mode {
    /// The one rule behind both the tools that a model is offered and the gate.
    pub fn allows(self, effect: Effect) -> bool {
        match effect {
            Effect::Read => true,
            Effect::Propose | Effect::Leave => self == Self::Plan,
            Effect::Track | Effect::Remember | Effect::Delegate | Effect::Mutate => {
                self == Self::Agent
            }
        }
    }
}
