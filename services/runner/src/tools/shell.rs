//! `bash`. A command gets none of the runner's settings or keys in its environment, and its whole
//! process group ends with the call.

use std::{collections::VecDeque, io, path::Path, time::Duration};

use naqsha_protocol::{limit, text::cut_mark};
use naqsha_tether::Signal;
use nix::{sys::signal, unistd::Pid};
use tokio::{io::AsyncReadExt, net::unix::pipe, process::Command, time::timeout};

use super::Output;
use crate::halt::Halt;

/// What a command inherits: enough to find its toolchains.
const INHERITED: [&str; 11] = [
    "PATH",
    "HOME",
    "USER",
    "LANG",
    "TZ",
    "TMPDIR",
    "CARGO_HOME",
    "RUSTUP_HOME",
    "GOPATH",
    "GOROOT",
    "JAVA_HOME",
];
/// The bytes that are kept from each end of the output.
const KEPT: usize = limit::TOOL_OUTPUT / 2 - 512;
/// How long the output is read after the end. A process that has left the group may hold it open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

/// The start and the end of what a command printed.
#[derive(Default)]
struct Printed {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: u64,
}

pub async fn run(script: &str, folder: &Path, time_limit: Duration, halt: &Halt) -> Output {
    execute(script, folder, time_limit, halt)
        .await
        .map_err(|error| format!("The command could not run: {error}"))?
}

pub fn bash(script: &str, folder: &Path) -> io::Result<(Command, naqsha_tether::Tether)> {
    let (mut command, tether) = naqsha_tether::command("bash", Signal::Kill)?;
    command
        .args(["-c", script])
        .current_dir(folder)
        .env_clear()
        .envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
        .envs([("TERM", "dumb"), ("NO_COLOR", "1"), ("GIT_TERMINAL_PROMPT", "0")]);
    Ok((command.into(), tether))
}

async fn execute(
    script: &str,
    folder: &Path,
    time_limit: Duration,
    halt: &Halt,
) -> io::Result<Output> {
    let (reader, writer) = io::pipe()?;
    let (mut command, _tether) = bash(script, folder)?;
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn()?;
    drop(command);
    let group = child.id().map(|id| Pid::from_raw(id.cast_signed()));

    let (mut printed, mut output) =
        (Printed::default(), pipe::Receiver::from_owned_fd(reader.into())?);
    let ended = tokio::select! {
        ended = halt.unless_raised(timeout(time_limit, child.wait())) => ended,
        never = async {
            printed.read(&mut output).await;
            std::future::pending().await
        } => never,
    };
    // The tether would do this too, but a checkpoint must not race with what is still writing.
    let _ = group.map(|group| signal::killpg(group, signal::SIGKILL));
    let _ = timeout(LAST_OUTPUT, printed.read(&mut output)).await;

    let text = printed.into_text();
    Ok(match ended {
        Ok(Ok(status)) => match status?.code() {
            Some(0) => Ok(format!("{text}[exit code 0]")),
            Some(code) => Err(format!("{text}[exit code {code}]")),
            None => Err(format!("{text}[killed by a signal]")),
        },
        Ok(Err(_)) => {
            Err(format!("{text}[killed at the time limit of {} seconds]", time_limit.as_secs()))
        }
        Err(_) => Err(format!("{text}[interrupted: the command was killed before it finished]")),
    })
}

impl Printed {
    async fn read(&mut self, output: &mut pipe::Receiver) {
        let mut buffer = vec![0; 16 * 1024];
        while let Ok(length @ 1..) = output.read(&mut buffer).await {
            let (head, tail) = buffer[..length].split_at(length.min(KEPT - self.head.len()));
            self.head.extend(head);
            self.tail.extend(tail);
            self.cut += self.tail.drain(..self.tail.len().saturating_sub(KEPT)).len() as u64;
        }
    }

    fn into_text(mut self) -> String {
        if self.cut > 0 {
            self.head.extend(cut_mark(self.cut).bytes());
        }
        self.head.extend(self.tail);
        if self.head.last().is_some_and(|last| *last != b'\n') {
            self.head.push(b'\n');
        }
        String::from_utf8_lossy(&self.head).into_owned()
    }
}
