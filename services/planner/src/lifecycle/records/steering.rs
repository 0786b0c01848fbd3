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
    pub const MAX_MESSAGES: usize = 100;
    pub const MAX_BYTES: usize = 32 * 1024;

    pub fn has_unheard(&self) -> bool {
        self.heard < self.messages.len()
    }

    pub fn is_too_large(&self) -> bool {
        let bytes: usize = self.messages.iter().map(|message| message.text.len()).sum();
        bytes > Self::MAX_BYTES || self.messages.len() > Self::MAX_MESSAGES
    }

    pub fn texts(&self) -> Vec<String> {
        self.messages.iter().map(|message| message.text.clone()).collect()
    }
}
