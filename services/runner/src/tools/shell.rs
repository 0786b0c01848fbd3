//! A shell command in the sandbox. Its time and its output are capped, and all that it started ends
//! with it.

use std::{collections::VecDeque, io, time::Duration};

use naqsha_protocol::{limit, text::cut_mark};
use naqsha_sandbox::Network;
use tokio::{io::AsyncReadExt, net::unix::pipe, time::timeout};

use super::Output;
use crate::{attempt::Attempt, sandbox::Place};

/// The bytes that are kept from each end of the output.
const KEPT: usize = limit::TOOL_OUTPUT / 2 - 512;
/// How long the output is read after the end. Outside of Linux, a process that has detached may hold it open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

/// The start and the end of what a command printed.
#[derive(Default)]
struct Printed {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: u64,
}

pub async fn run(script: &str, with_network: bool, place: &Place, attempt: &Attempt<'_>) -> Output {
    let network = if with_network { Network::Open } else { Network::Closed };
    execute(script, network, place, attempt)
        .await
        .map_err(|error| format!("The command could not run: {error}"))?
}

async fn execute(
    script: &str,
    network: Network,
    place: &Place,
    attempt: &Attempt<'_>,
) -> io::Result<Output> {
    let (halt, time_limit) = (&attempt.halt, attempt.runner.config.limits.command_time);
    let (reader, writer) = io::pipe()?;
    let (mut command, lifeline) = attempt.runner.sandbox.command("bash", place, network, None)?;
    command.args(["-c", script]).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn()?;
    drop(command);

    let (mut printed, mut output) =
        (Printed::default(), pipe::Receiver::from_owned_fd(reader.into())?);
    let ended = tokio::select! {
        ended = halt.unless_raised(timeout(time_limit, child.wait())) => ended,
        never = async {
            printed.read(&mut output).await;
            std::future::pending().await
        } => never,
    };
    // A checkpoint must not race with what is still writing.
    drop(lifeline);
    child.wait().await?;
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
