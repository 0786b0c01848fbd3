//! A shell command in the sandbox. Its time and its output are capped, and all that it started ends
//! with it.

use std::{io, time::Duration};

use naqsha_protocol::{host::Host, tool::Output};
use tokio::{io::AsyncReadExt, net::unix::pipe, time::timeout};

use super::{
    Access, Launch, Mask, Proxy, Sandbox, SandboxPaths, Started, Variables, form::Form,
    mask::MaskedStream, output::Printed,
};
use crate::program::locate;

/// How long the output is read after the end. Outside of Linux, a process that has detached may hold it open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);
/// Of the room for a result, what is left for the lines that the runner adds.
const FOR_REMARKS: usize = 1536;
const MAX_REFUSALS_SHOWN: usize = 4;
/// How programs report what the stricter sandbox has refused.
const DENIALS: [&str; 4] = ["not permitted", "EPERM", "EACCES", "Permission denied"];

pub struct Command<'a> {
    pub script: &'a str,
    pub paths: &'a SandboxPaths,
    pub access: &'a Access,
    pub time_limit: Duration,
    pub mask: &'a Mask,
    /// The bytes that its result may take.
    pub room: usize,
}

pub struct Finished {
    pub output: Output,
    pub reached: Vec<Host>,
    /// The variables that it was started with.
    pub variables: Variables,
}

/// Runs the command to its end, or until `interrupted`.
pub async fn run(
    sandbox: &Sandbox,
    command: Command<'_>,
    interrupted: impl Future,
) -> io::Result<Finished> {
    let Command { script, paths, access, time_limit, mask, room } = command;
    let mut interrupted = std::pin::pin!(interrupted);
    let turn = tokio::select! {
        biased;
        turn = sandbox.turn(paths, false) => turn?,
        _ = &mut interrupted => {
            let output = Err("[interrupted: the command had not started]".to_owned());
            return Ok(Finished { output, reached: Vec::new(), variables: Variables::new() });
        }
    };
    let (reader, writer) = io::pipe()?;
    let launch = Launch {
        program: locate("bash".as_ref())
            .ok_or_else(|| io::Error::other("bash is not installed"))?,
        args: vec!["-c".into(), script.into()],
        paths,
        access,
        input: None,
        service: None,
        turn,
        output: writer.try_clone()?.into(),
        errors: writer.into(),
    };
    let Started { mut process, proxy, variables, .. } = sandbox.start(launch).await?;

    let mut pipe = pipe::Receiver::from_owned_fd(reader.into())?;
    let (mut masked, mut printed) =
        (mask.stream(), Printed::new(room.max(2 * FOR_REMARKS) - FOR_REMARKS));
    let ended = tokio::select! {
        biased;
        _ = interrupted => None,
        ended = timeout(time_limit, process.child.wait()) => Some(ended),
        never = async {
            read(&mut pipe, &mut masked, &mut printed).await;
            std::future::pending().await
        } => never,
    };
    // A checkpoint must not race with what is still writing.
    process.end().await?;
    let _ = timeout(LAST_OUTPUT, read(&mut pipe, &mut masked, &mut printed)).await;
    printed.push(&masked.finish());

    let (has_passed, ending) = match ended {
        Some(Ok(status)) => match status?.code() {
            Some(code) => (code == 0, format!("exit code {code}")),
            None => (false, "killed by a signal".to_owned()),
        },
        Some(Err(_)) => {
            (false, format!("killed at the time limit of {} seconds", time_limit.as_secs()))
        }
        None => (false, "interrupted: the command was killed before it finished".to_owned()),
    };
    let mut text = printed.into_text();
    let mut remarks =
        Vec::from_iter(proxy.iter().flat_map(Proxy::refusals).take(MAX_REFUSALS_SHOWN));
    if let Form::Landlock { remedy, connects_directly, .. } = &sandbox.form
        && !has_passed
        && DENIALS.iter().any(|denial| text.contains(denial))
    {
        let sockets = match connects_directly {
            true => ", and ask for sockets with \"network\": true",
            false => "",
        };
        remarks.push(format!(
            "This runner has the stricter sandbox, with no loopback, Unix sockets or /tmp. Use \
             $TMPDIR{sockets}. For the operator: {remedy}."
        ));
    }
    text.extend(
        remarks.into_iter().chain([ending]).map(|remark| format!("[{}]\n", mask.text(remark))),
    );
    text.pop();
    let reached = proxy.as_ref().map(Proxy::reached).unwrap_or_default();
    Ok(Finished { output: if has_passed { Ok(text) } else { Err(text) }, reached, variables })
}

async fn read(pipe: &mut pipe::Receiver, masked: &mut MaskedStream, printed: &mut Printed) {
    let mut buffer = vec![0; 64 * 1024];
    while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
        printed.push(&masked.push(&buffer[..length]));
    }
}
