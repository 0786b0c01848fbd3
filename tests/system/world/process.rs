//! The executable as a child process, with a clean environment.

use std::{
    path::Path,
    process::{ExitStatus, Stdio},
};

use naqsha_tether::Tether;
use nix::{sys::signal::Signal, unistd::Pid};
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use super::{eventually, http, patiently};

pub struct Process {
    pub url: String,
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    _tether: Tether,
}

pub fn naqsha(args: &[&str]) -> (Command, Tether) {
    let (mut command, tether) =
        naqsha_tether::command(env!("CARGO_BIN_EXE_naqsha"), naqsha_tether::Signal::Kill).unwrap();
    command
        .args(args)
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("NAQSHA_LOG", "error");
    let mut command = Command::from(command);
    command.kill_on_drop(true);
    (command, tether)
}

impl Process {
    pub fn spawn(mut command: Command, tether: Tether) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self { url: String::new(), child, lines, _tether: tether }
    }

    pub async fn serving(command: Command, tether: Tether) -> Self {
        let mut process = Self::spawn(command, tether);
        process.url = process.line_with(" at http").await.rsplit(' ').next().unwrap().to_owned();
        process
    }

    pub async fn line_with(&mut self, part: &str) -> String {
        loop {
            let line = patiently(part, self.lines.next_line()).await.unwrap();
            let line = line.unwrap_or_else(|| panic!("it ended without printing {part:?}"));
            if line.contains(part) {
                return line;
            }
        }
    }

    pub fn signal(&self, signal: Signal) {
        nix::sys::signal::kill(Pid::from_raw(self.child.id().unwrap().cast_signed()), signal)
            .unwrap();
    }

    pub async fn end_with(&mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        patiently("a process to end", self.child.wait()).await.unwrap()
    }

    pub async fn get(&self, path: &str) -> (u16, String) {
        let response = http().get(format!("{}{path}", self.url)).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }
}

/// The id that a shell command writes to `file`.
pub async fn process_id_in(file: &Path) -> Pid {
    let read = || std::fs::read_to_string(file).ok()?.lines().next()?.parse().ok();
    eventually("a command to start", async || read().is_some()).await;
    Pid::from_raw(read().unwrap())
}

/// One that has ended may stay in the table until its new parent collects it.
pub async fn has_ended(process: Pid) {
    let status = format!("/proc/{process}/status");
    let is_zombie =
        || std::fs::read_to_string(&status).is_ok_and(|status| status.contains("(zombie)"));
    eventually("a process to end", async || {
        nix::sys::signal::kill(process, None).is_err() || is_zombie()
    })
    .await;
}
