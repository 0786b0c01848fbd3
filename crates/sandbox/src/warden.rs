//! The warden stays outside the sandbox, as the parent of every orphan within it. When the program
//! ends, or the caller lets go of its lifeline or dies, it kills them all, however they have detached.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io::{self, PipeWriter},
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, Stdio},
};

use nix::{
    errno::Errno,
    sys::{
        signal::{SIGKILL, kill, killpg},
        wait::{WaitPidFlag, WaitStatus, wait, waitpid},
    },
    unistd::{Pid, getpid, setsid},
};

use crate::{Network, Policy, kernel};

const WARDEN: &str = "__warden";
/// What a shell exits with when it cannot run a command.
const CANNOT_RUN: i32 = 126;
/// A shell adds the number of a signal to this.
const SIGNALLED: i32 = 128;

/// Hold it for as long as the program should live.
#[must_use]
pub struct Lifeline(#[expect(dead_code, reason = "only its closing matters")] PipeWriter);

/// A command for `program`, to which its arguments can be added. It reads `input`, or nothing. Its
/// exit code is the program's, and comes once nothing that the program started is left.
pub fn command(
    program: impl AsRef<OsStr>,
    policy: Option<&Policy>,
    input: Option<&Path>,
) -> io::Result<(Command, Lifeline)> {
    // The link still leads to this executable after an upgrade has replaced its file.
    let own =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let ((reader, writer), mut command) = (io::pipe()?, Command::new(own));
    command.arg(WARDEN).stdin(reader).process_group(0);
    let mut option = |name: &str, value: &OsStr| {
        command.arg(name).arg(value);
    };
    if let Some(Policy { read, write, network }) = policy {
        read.iter().for_each(|path| option("read", path.as_ref()));
        write.iter().for_each(|path| option("write", path.as_ref()));
        match network {
            Network::Closed => option("network", "closed".as_ref()),
            Network::Port(port) => option("network", port.to_string().as_ref()),
            Network::Open => option("network", "open".as_ref()),
        }
    }
    input.into_iter().for_each(|path| option("input", path.as_ref()));
    option("run", program.as_ref());
    Ok((command, Lifeline(writer)))
}

/// Does not return if this process was started by [`command`]. No other thread may exist yet.
pub fn become_warden_if_asked() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|first| first == WARDEN) {
        std::process::exit(ward(args).unwrap_or_else(|error| {
            eprintln!("the sandbox could not start this: {error}");
            CANNOT_RUN
        }));
    }
}

fn ward(args: impl Iterator<Item = OsString>) -> io::Result<i32> {
    let (mut command, policy) = read_arguments(args)?;
    kernel::adopt_orphans()?;
    // SAFETY: this process has one thread, so its child may allocate before `exec`.
    #[expect(unsafe_code, reason = "the rules must bind the child and not its warden")]
    unsafe {
        command.pre_exec(move || {
            setsid()?;
            policy.as_ref().map_or(Ok(()), kernel::confine)
        });
    }
    let program = Pid::from_raw(command.spawn()?.id().cast_signed());
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        killpg(program, SIGKILL)
    });
    let code = loop {
        match wait() {
            Ok(WaitStatus::Exited(ended, code)) if ended == program => break code,
            Ok(WaitStatus::Signaled(ended, signal, _)) if ended == program => {
                break SIGNALLED + signal as i32;
            }
            // nix has no name for a real-time signal, and fails after it has reaped the child.
            Err(_) if kill(program, None).is_err() => break SIGNALLED,
            _ => {}
        }
    };
    let _ = killpg(program, SIGKILL);
    // A child's id cannot pass to another process before we have waited for it.
    while let status @ (Ok(_) | Err(Errno::EINVAL | Errno::EINTR)) =
        waitpid(None, Some(WaitPidFlag::WNOHANG))
    {
        if status == Ok(WaitStatus::StillAlive) {
            for child in children() {
                let _ = kill(child, SIGKILL);
            }
            std::thread::yield_now();
        }
    }
    Ok(code)
}

fn read_arguments(
    mut args: impl Iterator<Item = OsString>,
) -> io::Result<(Command, Option<Policy>)> {
    let (mut policy, mut input) = (None::<Policy>, Stdio::null());
    while let (Some(name), Some(value)) = (args.next(), args.next()) {
        match (name.to_str(), value.to_str()) {
            (Some("read"), _) => policy.get_or_insert_default().read.push(value.into()),
            (Some("write"), _) => policy.get_or_insert_default().write.push(value.into()),
            (Some("network"), Some("open")) => {
                policy.get_or_insert_default().network = Network::Open
            }
            (Some("network"), Some(port)) => {
                policy.get_or_insert_default().network =
                    port.parse().map_or(Network::Closed, Network::Port)
            }
            (Some("input"), _) => input = File::open(value)?.into(),
            (Some("run"), _) => {
                let mut command = Command::new(value);
                command.args(args).stdin(input);
                return Ok((command, policy));
            }
            _ => break,
        }
    }
    Err(io::ErrorKind::InvalidInput.into())
}

fn children() -> impl Iterator<Item = Pid> {
    let line = format!("\nPPid:\t{}\n", getpid());
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read(entry.path().join("status")).ok()?;
        String::from_utf8_lossy(&status).contains(&line).then_some(Pid::from_raw(id))
    })
}
