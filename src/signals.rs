//! The signals that ask this process to end.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// The exit code of a command that a signal has interrupted.
pub const INTERRUPTED: u8 = 130;

static HAD_CTRL_C: AtomicBool = AtomicBool::new(false);

/// Whether a person has pressed Ctrl-C. A SIGTERM may only mean that a terminal or a CI job is being shut.
pub fn had_ctrl_c() -> bool {
    HAD_CTRL_C.load(Ordering::Relaxed)
}

/// Returns a token that the next Ctrl-C or SIGTERM cancels. A second signal ends the process at
/// once. Its child processes are tethered to it, so they end too.
pub fn interrupted() -> Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let token = CancellationToken::new();
    let first = token.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => HAD_CTRL_C.store(true, Ordering::Relaxed),
                _ = terminate.recv() => {}
            }
            if first.is_cancelled() {
                std::process::exit(INTERRUPTED.into());
            }
            first.cancel();
        }
    });
    Ok(token)
}
