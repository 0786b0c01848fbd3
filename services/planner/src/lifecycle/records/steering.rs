//! The messages that people have sent a run.

use naqsha_protocol::id::UserId;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Steering {
    pub messages: Vec<Steer>,
    /// How many of them, from the first on, are in the run's transcript.
    pub heard: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Steer {
    pub user_id: UserId,
    pub text: String,
}

impl Steering {
    const MAX_MESSAGES: usize = 100;
    const MAX_BYTES: usize = 32 * 1024;

    pub fn has_unheard(&self) -> bool {
        self.heard < self.messages.len()
    }

    /// No message ever makes way for another, so one that does not fit is refused. This says why.
    pub fn check_room_for(&self, text: &str) -> Result<(), String> {
        let held: usize = self.messages.iter().map(|message| message.text.len()).sum();
        if held + text.len() <= Self::MAX_BYTES && self.messages.len() < Self::MAX_MESSAGES {
            return Ok(());
        }
        Err(format!(
            "would take the step past {} messages or {} bytes; amend the step instead",
            Self::MAX_MESSAGES,
            Self::MAX_BYTES
        ))
    }

    pub fn texts(&self) -> Vec<String> {
        self.messages.iter().map(|message| message.text.clone()).collect()
    }
}
