//! One plan's way through a space: the agent's turn, the person's decision, and the steps.

mod deciding;
mod following;
mod opening;
mod state;

pub use self::state::{Conversation, Options};
