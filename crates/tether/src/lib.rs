//! Child processes that cannot outlive their parent, even one that dies by `kill -9`.
//!
//! The child leads a new session, so it has no terminal on which to wait for a password. Its
//! process group also holds a tiny shell that reads from a pipe. The
//! parent holds the pipe's other end. When that closes, for any reason, the shell signals its own
//! group, so the signal cannot reach a process that has reused an id.

use std::{
    ffi::OsStr,
    io::{self, PipeWriter},
    os::unix::process::CommandExt,
    process::Command,
};

const WATCH: &str = r#"
signal=$1; shift
exec 3<&0 </dev/null
( (read -r _ <&3; kill -s "$signal" 0) >/dev/null 2>&1 & )
exec "$@" 3<&-
"#;

/// What the group gets when its tether is dropped.
#[derive(Debug, Clone, Copy)]
pub enum Signal {
    Interrupt,
    Terminate,
    Kill,
}

/// Hold it for as long as the child should live.
#[must_use]
pub struct Tether(#[expect(dead_code, reason = "only its closing matters")] PipeWriter);

/// Builds a command that runs `program` on a tether. The tether uses its standard input, so the
/// caller must not set that. The shell replaces itself with `program`, which keeps the child's
/// process id.
pub fn command(program: impl AsRef<OsStr>, signal: Signal) -> io::Result<(Command, Tether)> {
    let signal = match signal {
        Signal::Interrupt => "INT",
        Signal::Terminate => "TERM",
        Signal::Kill => "KILL",
    };
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", WATCH, "naqsha", signal]).arg(program).stdin(reader);
    // SAFETY: `setsid` is one system call, which neither allocates nor takes a lock.
    #[expect(unsafe_code, reason = "the standard library has no stable way to start a session")]
    unsafe {
        command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?));
    }
    Ok((command, Tether(writer)))
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader},
        os::unix::process::ExitStatusExt,
        process::Stdio,
    };

    use super::*;

    #[test]
    fn dropping_the_tether_ends_the_child_and_its_children() {
        let (mut command, tether) = command("sh", Signal::Kill).unwrap();
        let script = "(sleep 20; echo survived) & echo started; wait";
        let mut child = command.args(["-c", script]).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "started");
        drop(tether);
        assert!(lines.next().is_none());
        assert_eq!(child.wait().unwrap().signal(), Some(9));
    }
}
