//! Other makers' servers, for a test that sets one up in its own way.

use std::{os::unix::process::CommandExt, path::Path};

use nix::unistd::{User, geteuid};

use super::{Process, eventually};

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Starts a program in `folder`, as `nobody` if the tests run as root, and waits for its port.
pub async fn listening(program: &str, args: &[&str], folder: &Path, port: u16) -> Process {
    let (mut command, tether) =
        naqsha_tether::command(program, naqsha_tether::Signal::Kill).unwrap();
    command
        .args(args)
        .current_dir(folder)
        .env_clear()
        .env("PATH", "/usr/local/bin:/usr/bin:/usr/sbin");
    if geteuid().is_root() {
        command.uid(User::from_name("nobody").unwrap().unwrap().uid.as_raw());
    }
    let mut process = Process::spawn(command.into(), tether);
    eventually(program, async || {
        assert_eq!(
            process.child.try_wait().unwrap(),
            None,
            "{program} has ended; scripts/test installs it"
        );
        std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
    })
    .await;
    process
}
