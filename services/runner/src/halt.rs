//! Asks a run to stop at a safe point, so that it can still store its work.

use std::sync::{OnceLock, atomic::AtomicBool};

use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// A person stopped the run.
    Stop,
    TimeLimit,
    /// The disk is short, and this run has written the most to it.
    FilledDisk {
        bytes: u64,
    },
    /// The runner is shutting down or the workspace is paused, and another attempt will go on.
    Drain,
}

/// A signal for one run to stop. If it is raised more than once, the first reason is kept.
#[derive(Default)]
pub struct Halt {
    reason: OnceLock<Reason>,
    raised: CancellationToken,
    /// Word has come that a person has sent the run a message. That stops nothing.
    pub is_steered: AtomicBool,
}

impl Halt {
    pub fn raise(&self, reason: Reason) {
        self.reason.get_or_init(|| reason);
        self.raised.cancel();
    }

    pub fn reason(&self) -> Option<Reason> {
        self.reason.get().copied()
    }

    pub async fn raised(&self) -> Reason {
        self.raised.cancelled().await;
        *self.reason.wait()
    }

    /// The result of `work`, unless a halt comes first and drops it.
    pub async fn unless_raised<T>(&self, work: impl Future<Output = T>) -> Result<T, Reason> {
        tokio::select! {
            biased;
            reason = self.raised() => Err(reason),
            result = work => Ok(result),
        }
    }
}
