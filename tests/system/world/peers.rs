//! Other people's programs, which the tests run beside Naqsha.

use std::{ffi::OsStr, process::Stdio};

use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::{NODE_PEERS, patiently};

/// Where scripts/test installs tests/python/requirements.txt.
pub const PYTHON_PROGRAMS: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/../python/bin");

/// A command with a clean environment, which ends with its test.
pub fn peer(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    let path = format!("{PYTHON_PROGRAMS}:{}", std::env::var("PATH").unwrap());
    command.env_clear().env("PATH", path).env("PYTHONDONTWRITEBYTECODE", "1");
    command.current_dir(NODE_PEERS).kill_on_drop(true);
    command
}

/// What a command that must succeed has printed.
pub async fn output_of(command: &mut Command) -> String {
    let output = patiently("a peer", command.output()).await.unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{printed:.20000}\n{errors:.20000}");
    printed.into_owned()
}

/// An MCP server that is written with an official SDK.
pub struct McpServer {
    pub origin: String,
    pub folder: TempDir,
    pub process: Child,
}

impl McpServer {
    pub async fn in_typescript() -> Self {
        Self::start("node", "mcp_server.js").await
    }

    pub async fn in_python() -> Self {
        Self::start("python", "../python/mcp_server.py").await
    }

    async fn start(program: &str, script: &str) -> Self {
        let (folder, mut command) = (TempDir::new().unwrap(), peer(program));
        command.arg(script).arg(folder.path()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let origin = patiently(script, lines.next_line()).await.unwrap().expect("it has started");
        Self { origin, folder, process }
    }

    /// The tools that have been called, in their order.
    pub fn calls(&self) -> Vec<String> {
        let calls = std::fs::read_to_string(self.folder.path().join("calls")).unwrap_or_default();
        calls.lines().map(str::to_owned).collect()
    }
}
