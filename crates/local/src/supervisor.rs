//! Keeps one server running on a thread of its own.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use naqsha_tether::Tether;

use crate::{At, Error};

const START_TIME: Duration = Duration::from_secs(60);
const STOP_TIME: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(10);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// A first start can lose its port to another program, or meet a predecessor that is still ending.
const FIRST_TRIES: u32 = 6;

/// How to run a server.
pub trait Recipe: Send + 'static {
    const NAME: &'static str;

    fn command(&self, log: &File) -> io::Result<(Command, Tether)>;

    fn is_ready(&self, process: u32) -> bool;
}

/// Dropping it stops the server, and waits for that.
pub struct Supervisor {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

struct Running {
    child: Child,
    tether: Option<Tether>,
}

impl Supervisor {
    /// Returns once the server is ready, with the port that `prepare` chose for it.
    pub fn start<R: Recipe>(
        log: PathBuf,
        prepare: impl Fn() -> Result<(R, u16), Error>,
    ) -> Result<(Self, u16), Error> {
        let mut tries = 1;
        let (recipe, port, running) = loop {
            let (recipe, port) = prepare()?;
            match Running::start(&recipe, &log) {
                Ok(running) => break (recipe, port, running),
                Err(error) if tries == FIRST_TRIES => return Err(error),
                Err(_) => thread::sleep(CHECK_INTERVAL),
            }
            tries += 1;
        };
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut running = running;
            while stopped.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if running.has_ended() {
                    tracing::warn!("{} has ended, and is being started again", R::NAME);
                    match Running::start(&recipe, &log) {
                        Ok(again) => running = again,
                        Err(error) => tracing::error!(%error),
                    }
                }
            }
        });
        Ok((Self { stop, thread: Some(thread) }, port))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // Both steps can fail only if the thread has already ended.
        let _ = (self.stop.send(()), self.thread.take().map(JoinHandle::join));
    }
}

impl Running {
    fn start<R: Recipe>(recipe: &R, log: &Path) -> Result<Self, Error> {
        let file = File::options().create(true).append(true).open(log).at(log)?;
        let failed = |why| Error::Start { server: R::NAME, why };
        let spawned =
            recipe.command(&file).and_then(|(mut command, tether)| Ok((command.spawn()?, tether)));
        let (child, tether) = spawned.map_err(|error| failed(error.to_string()))?;
        let (mut running, started) = (Self { child, tether: Some(tether) }, Instant::now());
        while !recipe.is_ready(running.child.id()) {
            if running.has_ended() || started.elapsed() > START_TIME {
                return Err(failed(last_lines(log)));
            }
            thread::sleep(POLL);
        }
        Ok(running)
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Dropping the tether asks the server to stop. It is killed if that takes too long.
        self.tether = None;
        let asked = Instant::now();
        while !self.has_ended() && asked.elapsed() < STOP_TIME {
            thread::sleep(POLL);
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub fn last_lines(log: &Path) -> String {
    let text = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let lines: Vec<&str> = text.lines().collect();
    format!("{}\n(from {})", lines[lines.len().saturating_sub(5)..].join("\n"), log.display())
}
