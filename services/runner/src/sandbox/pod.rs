//! The sandbox in a pod, which allows no namespaces. Its programs all have the pod's own loopback
//! and `/tmp`, so they take turns, and each finds those empty.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use naqsha_sandbox::Running;
use tokio::sync::OwnedMutexGuard;

use crate::removal::remove_all;

/// What every program may write, and what is emptied before the next.
pub const EMPTIED: [&str; 3] = ["/tmp", "/dev/shm", "/dev/mqueue"];
pub const TERMINALS: [&str; 3] = ["/dev/ptmx", "/dev/pts", "/dev/tty"];
const SYSTEM_V: [&str; 3] = ["/proc/sysvipc/shm", "/proc/sysvipc/sem", "/proc/sysvipc/msg"];
/// In the work folder, it says that whatever is in [`EMPTIED`] has come from a program.
const MARKER: &str = "naqsha-pod";

/// While one is held, no other run's program starts.
pub type Turn = Arc<OwnedMutexGuard<()>>;

#[derive(Default)]
pub struct Pod {
    turns: Arc<tokio::sync::Mutex<()>>,
    /// The run whose program has the turn, and may ask for commands meanwhile, as Claude Code does.
    host: Mutex<(PathBuf, Weak<OwnedMutexGuard<()>>)>,
}

impl Pod {
    /// Refuses a machine on which emptying `/tmp` would lose anything, or on which one of the
    /// runner's `private` places would be in a program's reach.
    pub fn claim(work_dir: &Path, private: &[PathBuf]) -> Result<Self, String> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_emptied = |path: &Path| EMPTIED.iter().any(|folder| real(path).starts_with(folder));
        if is_emptied(&std::env::temp_dir()) {
            return Err(
                "set TMPDIR to a folder outside of /tmp, since commands get /tmp".to_owned()
            );
        } else if let Some(path) = private.iter().find(|path| is_emptied(path)) {
            return Err(format!("{} must not be in a folder that commands get", path.display()));
        }
        let marker = work_dir.join(MARKER);
        if !marker.exists() {
            if let Some(path) = leftovers().first() {
                return Err(format!("{} would be deleted, so this is no new pod", path.display()));
            }
            fs::write(&marker, "").map_err(|error| format!("{}: {error}", marker.display()))?;
        }
        Ok(Self::default())
    }

    /// Waits until no program runs, and keeps any from starting.
    pub async fn alone(&self) -> Turn {
        Arc::new(self.turns.clone().lock_owned().await)
    }

    /// Waits for the turn of a program of `run`, and removes what the last one has left.
    pub async fn turn(&self, run: &Path, is_host: bool) -> io::Result<Turn> {
        let shared =
            Some(self.host()).filter(|host| host.0 == run).and_then(|host| host.1.upgrade());
        if let Some(turn) = shared {
            return Ok(turn);
        }
        let turn = self.alone().await;
        // The turn goes along, since the caller may stop waiting while files are being removed.
        let turn = tokio::task::spawn_blocking(|| empty().map(|()| turn)).await??;
        if is_host {
            *self.host() = (run.to_owned(), Arc::downgrade(&turn));
        }
        Ok(turn)
    }

    fn host(&self) -> MutexGuard<'_, (PathBuf, Weak<OwnedMutexGuard<()>>)> {
        self.host.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the turn until nothing of the program is left.
pub fn hold(turn: Turn, program: &Running) -> io::Result<()> {
    let has_left_nothing = program.watch()?;
    tokio::spawn(async move {
        if !has_left_nothing.await {
            // The end of the container is the one sure way to end them.
            tracing::error!("a command's reaper was killed, and its processes may live on");
            std::process::exit(1);
        }
        drop(turn);
    });
    Ok(())
}

fn empty() -> io::Result<()> {
    remove_all(&leftovers())?;
    // Each table has a line of headings.
    let has_rows = |table| fs::read_to_string(table).is_ok_and(|rows| rows.lines().count() > 1);
    if SYSTEM_V.into_iter().any(has_rows) {
        let removed = Command::new("ipcrm").arg("--all").output()?;
        if !removed.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&removed.stderr).into_owned()));
        }
    }
    Ok(())
}

fn leftovers() -> Vec<PathBuf> {
    let entries = EMPTIED.iter().flat_map(fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}
