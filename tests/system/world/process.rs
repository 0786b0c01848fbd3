//! The executable as a child process, with a clean environment.

use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{ExitStatus, Output, Stdio},
};

use naqsha_tether::Tether;
use nix::{sys::signal::Signal, unistd::Pid};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use super::{World, eventually, http, patiently};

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
        .env("NAQSHA_LOG", std::env::var_os("NAQSHA_LOG").unwrap_or("error".into()))
        .env("NAQSHA_EMBEDDING_MODEL", "off");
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

    /// The value of one series, such as `naqsha_runs_queued{pool="default"}`.
    pub async fn metric(&self, series: &str) -> Option<f64> {
        let text = self.get("/metrics").await.1.replace("{}", "");
        text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    pub async fn get(&self, path: &str) -> (u16, String) {
        let response = http().get(format!("{}{path}", self.url)).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }
}

/// What the runs' folders hold at `path`, on the runners that work in `work`.
pub fn in_runs(work: &Path, path: &str) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| {
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let runs = inside(work.into()).flat_map(|runner| inside(runner.join("runs")));
    runs.map(|run| run.join("files").join(path)).filter(|file| file.exists()).collect()
}

/// A file that a command makes in its own home folder.
pub async fn in_home(work: &Path, name: &str) -> PathBuf {
    let find = || {
        in_runs(work, &format!("home/{name}"))
            .into_iter()
            .find(|file| file.metadata().is_ok_and(|it| it.len() > 0))
    };
    eventually("a command to start", async || find().is_some()).await;
    find().unwrap()
}

/// The process that has written its id to `~/pid`, by the id that it has outside of its sandbox.
pub async fn process_id_in(work: &Path) -> Pid {
    let file = in_home(work, "pid").await;
    let (inner, inode) = (std::fs::read_to_string(&file).unwrap(), file.metadata().unwrap().ino());
    let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
    let found = processes.find(|process| {
        let status = std::fs::read_to_string(process.path().join("status")).unwrap_or_default();
        let ids = status.lines().find(|line| line.starts_with("NSpid:")).unwrap_or_default();
        let its_file = process.path().join("root/naqsha/home/pid").metadata();
        ids.rsplit('\t').next() == inner.lines().next()
            && its_file.is_ok_and(|it| it.ino() == inode)
    });
    Pid::from_raw(found.unwrap().file_name().to_str().unwrap().parse().unwrap())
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

pub type Env = Vec<(String, String)>;

/// Runs a command to its end, with `input` typed at it. Gives its exit code, output and errors.
pub async fn run(args: &[&str], env: Env, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_naqsha"));
    command
        .args(args)
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("NAQSHA_EMBEDDING_MODEL", "off")
        .envs(env)
        .kill_on_drop(true);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
    let Output { status, stdout, stderr } =
        patiently("a command", child.wait_with_output()).await.unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

pub fn to_gateway(w: &World) -> Env {
    let settings =
        [("NAQSHA_URL", &w.url), ("NAQSHA_TOKEN", &w.token), ("NAQSHA_WORKSPACE", &w.workspace)];
    settings.map(|(name, value)| (name.to_owned(), value.clone())).into()
}
