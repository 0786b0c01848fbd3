//! The text that a model is still writing, on its way to whoever is watching.

use std::time::Duration;

use naqsha_model::Progress;
use naqsha_protocol::limit;
use tokio::sync::watch;

use super::Supervisor;

/// Tokens that arrive within this time of a delta share the next one.
const BATCH: Duration = Duration::from_millis(30);

#[derive(Default)]
pub struct Tokens(watch::Sender<Partial>);

#[derive(Default)]
struct Partial {
    text: String,
    /// How much of the text watchers have.
    sent: usize,
}

impl Tokens {
    pub fn take(&self, progress: Progress) {
        self.0.send_if_modified(|partial| match progress {
            Progress::Text(text) => {
                let room = limit::MESSAGE - partial.text.len();
                let text = &text[..text.floor_char_boundary(room)];
                partial.text += text;
                !text.is_empty()
            }
            Progress::Restart => !std::mem::take(partial).text.is_empty(),
            Progress::WithoutImages => false,
        });
    }

    /// Sends deltas for as long as `reply` takes.
    pub async fn relay<T>(&self, watchers: &dyn Supervisor, reply: impl Future<Output = T>) -> T {
        let mut changes = self.0.subscribe();
        let relay = async {
            loop {
                // This cannot fail, because `self` holds the sender.
                let _ = changes.changed().await;
                self.send(watchers).await;
                tokio::time::sleep(BATCH).await;
            }
        };
        let reply = tokio::select! {
            reply = reply => reply,
            never = relay => never,
        };
        if changes.has_changed().unwrap_or(false) {
            self.send(watchers).await;
        }
        reply
    }

    /// Starts afresh without telling watchers, because a stored message replaces what they have.
    pub fn forget(&self) {
        self.0.send_if_modified(|partial| {
            *partial = Partial::default();
            false
        });
    }

    pub fn into_text(self) -> String {
        self.0.send_replace(Partial::default()).text
    }

    async fn send(&self, watchers: &dyn Supervisor) {
        let (mut offset, mut text) = (0, String::new());
        self.0.send_if_modified(|partial| {
            offset = std::mem::replace(&mut partial.sent, partial.text.len());
            text = partial.text[offset..].to_owned();
            false
        });
        watchers.show(offset, text).await;
    }
}
