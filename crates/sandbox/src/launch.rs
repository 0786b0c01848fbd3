//! Starting a reaper. Its standard input is a socket, over which it gets its orders and hands back
//! its listeners. When the caller shuts that socket, or dies, the reaper ends the program. Last of
//! all it writes one byte there, to say that it has left nothing running.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, IoSliceMut},
    os::{
        fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd},
        unix::{net::UnixStream as BlockingStream, process::CommandExt},
    },
    path::PathBuf,
    process::{ExitStatus, Stdio},
};

use nix::{
    fcntl::{FcntlArg, FdFlag, fcntl},
    sys::socket::{ControlMessageOwned, Shutdown, recvmsg, shutdown},
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, Interest},
    net::{TcpListener, UnixStream},
    process::{Child, Command},
};

use crate::{
    Confinement, Program, kernel,
    reaper::{self, Orders, Rules},
};

/// The first arguments by which this executable knows that it is a helper.
const REAPER: &str = "__reaper";
const BUBBLEWRAP: &str = "__bubblewrap";
/// What a shell exits with when it cannot run a command.
const CANNOT_RUN: i32 = 126;

/// A program that is running. Dropping this ends it.
pub struct Running {
    /// The reaper. It exits with the program's code, once nothing that the program started is left.
    pub child: Child,
    /// One listener for each address in [`Program::listen`], unless the sandbox failed to start.
    pub listeners: Vec<TcpListener>,
    lifeline: Lifeline,
}

/// The reaper ends the program when this is dropped.
struct Lifeline(UnixStream);

impl Drop for Lifeline {
    fn drop(&mut self) {
        // Closing it would not be enough while `Running::watch` holds a copy.
        let _ = shutdown(self.0.as_raw_fd(), Shutdown::Write);
    }
}

pub async fn start(
    program: Program,
    confinement: Confinement,
    output: Stdio,
    errors: Stdio,
) -> io::Result<Running> {
    let mut command = Command::new(own_executable()?);
    let rules = match confinement {
        Confinement::Namespaces(view) => {
            command.arg(BUBBLEWRAP).args(view.command_line()?);
            Rules::Namespaces
        }
        Confinement::Landlock(policy) => {
            command.arg(REAPER);
            Rules::Landlock(policy)
        }
        Confinement::None => {
            command.arg(REAPER);
            Rules::None
        }
    };
    let (ours, theirs) = BlockingStream::pair()?;
    command.env_clear().current_dir("/").process_group(0);
    let child = command.stdin(OwnedFd::from(theirs)).stdout(output).stderr(errors).spawn()?;
    drop(command);

    ours.set_nonblocking(true)?;
    let (mut lifeline, count) = (UnixStream::from_std(ours)?, program.listen.len());
    let mut orders = serde_json::to_vec(&Orders { program, rules })?;
    orders.push(b'\n');
    // A reaper that fails to start says why in its output, which the caller is about to read.
    let mut listeners = Vec::new();
    if lifeline.write_all(&orders).await.is_ok() && count > 0 {
        let receive = || receive_listeners(&lifeline);
        listeners = lifeline.async_io(Interest::READABLE, receive).await.unwrap_or_default();
    }
    Ok(Running { child, listeners, lifeline: Lifeline(lifeline) })
}

impl Running {
    /// A future that ends with the reaper, even after this has been dropped. It gives false if the
    /// reaper was killed, so that some of the program may still be running.
    pub fn watch(&self) -> io::Result<impl Future<Output = bool> + use<>> {
        let mut copy = UnixStream::from_std(self.lifeline.0.as_fd().try_clone_to_owned()?.into())?;
        Ok(async move { copy.read_u8().await.is_ok() })
    }

    /// Ends the program, and returns once nothing of it can write any more.
    pub async fn end(mut self) -> io::Result<ExitStatus> {
        drop(self.lifeline);
        self.child.wait().await
    }
}

fn receive_listeners(socket: &UnixStream) -> io::Result<Vec<TcpListener>> {
    // Linux passes at most 253 descriptors in one message.
    let (mut byte, mut space) = ([0], nix::cmsg_space!([RawFd; 253]));
    let mut buffers = [IoSliceMut::new(&mut byte)];
    let message =
        recvmsg::<()>(socket.as_raw_fd(), &mut buffers, Some(&mut space), kernel::RECEIVE_FLAGS)?;
    let mut listeners = Vec::new();
    for part in message.cmsgs()? {
        let ControlMessageOwned::ScmRights(descriptors) = part else { continue };
        for descriptor in descriptors {
            // SAFETY: the kernel has just made this descriptor, and nothing else knows of it.
            #[expect(unsafe_code, reason = "nix gives received descriptors as numbers")]
            let listener = unsafe { std::net::TcpListener::from_raw_fd(descriptor) };
            listener.set_nonblocking(true)?;
            listeners.push(TcpListener::from_std(listener)?);
        }
    }
    Ok(listeners)
}

/// Does not return if this process was started by [`start`]. No other thread may exist yet.
pub fn become_helper_if_asked() {
    let mut args = std::env::args_os().skip(1);
    let result = match args.next() {
        Some(first) if first == REAPER => close_inherited().and_then(|()| reaper::run()),
        Some(first) if first == BUBBLEWRAP => enter_bubblewrap(args),
        _ => return,
    };
    let _ = nix::unistd::write(io::stdin(), &[0]);
    std::process::exit(result.unwrap_or_else(|error| {
        eprintln!("the sandbox could not start this: {error}");
        CANNOT_RUN
    }));
}

/// Becomes `bwrap`, which starts the reaper inside. No path leads to this executable there, so it is
/// started from an open descriptor.
fn enter_bubblewrap(mut command_line: impl Iterator<Item = OsString>) -> io::Result<i32> {
    let executable = File::open(own_executable()?)?;
    fcntl(&executable, FcntlArg::F_SETFD(FdFlag::empty()))?;
    let number = executable.as_raw_fd().to_string();
    let mut command = std::process::Command::new(command_line.next().unwrap_or_default());
    command.args(command_line).args(["--", &format!("/proc/self/fd/{number}"), REAPER]);
    Err(command.exec())
}

/// Closes every descriptor but the standard three, because an open one gets around any rule on
/// paths. With that of this executable, for example, a program could change the file's mode.
fn close_inherited() -> io::Result<()> {
    let listed = std::fs::read_dir("/dev/fd")?.flatten();
    let numbers = Vec::from_iter(
        listed.filter_map(|entry| entry.file_name().to_str()?.parse::<RawFd>().ok()),
    );
    // The listing's own descriptor is among them, and is closed already.
    for number in numbers.into_iter().filter(|number| *number > 2) {
        let _ = nix::unistd::close(number);
    }
    Ok(())
}

/// On Linux the link still leads to this executable after an upgrade has replaced its file.
fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
