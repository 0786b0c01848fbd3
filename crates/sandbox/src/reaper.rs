//! The reaper is the parent of every orphan in the sandbox. When the program ends, or the caller lets
//! go or dies, it kills them all, however they have detached.
//!
//! With namespaces it is their process 1, so the kernel kills the rest when it exits. Otherwise it
//! stays outside of the rules that confine the program, and finds and kills the processes itself.

use std::{
    fs::{self, File},
    io::{self, IoSlice},
    net::{SocketAddr, TcpListener},
    os::{
        fd::AsRawFd,
        unix::{fs::MetadataExt, process::CommandExt},
    },
    process::{Command, Stdio},
    time::Duration,
};

use nix::{
    errno::Errno,
    sys::{
        resource::Resource,
        signal::{SIGKILL, kill, killpg},
        socket::{ControlMessage, MsgFlags, sendmsg},
        wait::{WaitPidFlag, WaitStatus, wait, waitpid},
    },
    unistd::{Pid, getpid, setsid},
};
use serde::{Deserialize, Serialize};

use crate::{Network, Policy, Program, kernel, limits};

/// A shell reports death by a signal as this plus the signal's number.
const SIGNALLED: i32 = 128;
/// The most processes and threads of one command. It never gets more than a quarter of the
/// runner's.
const MAX_TASKS: u64 = 4096;
const COUNT_EVERY: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub struct Orders {
    pub program: Program,
    pub rules: Rules,
}

#[derive(Serialize, Deserialize)]
pub enum Rules {
    /// The reaper is already inside of the namespaces.
    Namespaces,
    Landlock(Policy),
    None,
}

/// Reads the orders from standard input, runs the program, and returns its exit code.
pub fn run() -> io::Result<i32> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let Orders { program, rules } = serde_json::from_str(&line)?;
    let has_namespaces = matches!(rules, Rules::Namespaces);
    if has_namespaces {
        kernel::seal_namespaces()?;
        hand_over_listeners(&program.listen)?;
    }
    kernel::adopt_orphans()?;

    let runner_tasks = kernel::task_limit();
    let max_tasks = MAX_TASKS.min(runner_tasks / 4);
    // Linux counts tasks for each user namespace, and without one for the runner's whole user.
    let task_limit = if has_namespaces { max_tasks + max_tasks / 8 } else { runner_tasks / 4 * 3 };
    let child = match rules {
        Rules::Landlock(Policy { network: Network::Loopback, .. }) => {
            kernel::supervising(|| spawn(program, rules, task_limit))?
        }
        _ => spawn(program, rules, task_limit)?,
    };
    std::thread::spawn(move || {
        // Standard input ends when the caller lets go or dies.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        if has_namespaces {
            std::process::exit(SIGNALLED + SIGKILL as i32);
        }
        killpg(child, SIGKILL)
    });
    if has_namespaces {
        std::thread::spawn(move || exit_past(max_tasks));
    }
    let code = wait_for(child);
    if !has_namespaces {
        kill_descendants(child);
    }
    Ok(code)
}

/// A socket belongs to the network in which it was made, so the caller can accept on these from outside.
fn hand_over_listeners(addresses: &[SocketAddr]) -> io::Result<()> {
    if addresses.is_empty() {
        return Ok(());
    }
    let listeners = addresses.iter().map(TcpListener::bind).collect::<io::Result<Vec<_>>>()?;
    let descriptors = Vec::from_iter(listeners.iter().map(AsRawFd::as_raw_fd));
    let (rights, caller) = ([ControlMessage::ScmRights(&descriptors)], io::stdin().as_raw_fd());
    sendmsg::<()>(caller, &[IoSlice::new(&[0])], &rights, MsgFlags::empty(), None)?;
    Ok(())
}

fn spawn(program: Program, rules: Rules, task_limit: u64) -> io::Result<Pid> {
    let input = program.input.map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from);
    let mut command = Command::new(&program.path);
    command.args(program.args).env_clear().envs(program.env);
    command.current_dir(program.folder).stdin(input);
    // SAFETY: no other thread of this process is at work, so its child may allocate before `exec`.
    #[expect(unsafe_code, reason = "the rules must bind the child and not its reaper")]
    unsafe {
        command.pre_exec(move || {
            setsid()?;
            kernel::limit_tasks(task_limit)?;
            limits::lower(Resource::RLIMIT_FSIZE, program.max_file_bytes.unwrap_or(u64::MAX))?;
            match &rules {
                Rules::Namespaces => kernel::filter_in_namespaces(),
                Rules::Landlock(policy) => kernel::confine(policy),
                Rules::None => Ok(()),
            }
        });
    }
    Ok(Pid::from_raw(command.spawn()?.id().cast_signed()))
}

fn wait_for(program: Pid) -> i32 {
    loop {
        match wait() {
            Ok(WaitStatus::Exited(ended, code)) if ended == program => return code,
            Ok(WaitStatus::Signaled(ended, signal, _)) if ended == program => {
                return SIGNALLED + signal as i32;
            }
            // nix has no name for a real-time signal, and fails after it has reaped the child.
            Err(_) if kill(program, None).is_err() => return SIGNALLED,
            _ => {}
        }
    }
}

/// Ends the namespace once it has more than `most` tasks. Linux does not hold root to a limit on
/// them, and a program that merely fails to fork could go on trying for ever.
fn exit_past(most: u64) {
    // A folder has two links, and one for each folder in it.
    let threads = |id: Pid| {
        fs::metadata(format!("/proc/{id}/task")).map_or(0, |tasks| tasks.nlink().saturating_sub(2))
    };
    let is_past = || {
        let mut tasks = 0;
        processes().any(|id| {
            tasks += threads(id);
            tasks > most
        })
    };
    while !is_past() {
        std::thread::sleep(COUNT_EVERY);
    }
    eprintln!("\n[killed: it had more than {most} processes and threads]");
    std::process::exit(SIGNALLED + SIGKILL as i32);
}

fn kill_descendants(program: Pid) {
    let _ = killpg(program, SIGKILL);
    let line = format!("\nPPid:\t{}\n", getpid());
    let is_child = |id: &Pid| {
        let status = fs::read(format!("/proc/{id}/status")).unwrap_or_default();
        String::from_utf8_lossy(&status).contains(&line)
    };
    // A child's id cannot pass to another process before we have waited for it.
    while let status @ (Ok(_) | Err(Errno::EINVAL | Errno::EINTR)) =
        waitpid(None, Some(WaitPidFlag::WNOHANG))
    {
        if status == Ok(WaitStatus::StillAlive) {
            for child in processes().filter(is_child) {
                let _ = kill(child, SIGKILL);
            }
            std::thread::yield_now();
        }
    }
}

fn processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw)
}
