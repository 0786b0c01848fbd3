//! The `claude` process: how it is started, and what it prints.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
    process::Stdio,
};

use naqsha_protocol::{limit, mode::Mode, text::clip, tool::Output};
use naqsha_sandbox::Running;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    fs,
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader},
    net::TcpListener,
    process::ChildStdout,
};

use super::{
    super::{AgentLoop, Failure},
    native::{self, Folders, PREFIX, SERVER, ToolUse},
    port::PERMIT,
};
use crate::sandbox::{Hosts, Launch, Part, Proxy, Started, Turn};

const PROMPT: &str = include_str!("../../../prompts/claude_code.md");
/// It reads no settings, hooks or servers from the checkout, and keeps no session.
const FLAGS: &str = "--print --output-format=stream-json --verbose --include-partial-messages \
    --strict-mcp-config --setting-sources= --no-session-persistence --disable-slash-commands";
const SWITCHES: [(&str, &str); 8] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    // Without this, `@path` in a message would be read as a file.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    ("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "5"),
    ("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
];
const ERRORS_FILE: &str = "errors";
/// The longest line of its output. A line holds one message, which must also fit in a request.
const MAX_LINE: usize = 64 * 1024 * 1024;

pub struct Program {
    process: Running,
    output: BoundedLines<BufReader<ChildStdout>>,
    unread: VecDeque<Line>,
    _proxy: Option<Proxy>,
    /// Its prompts, which it can only read, and its own files.
    folder: TempDir,
}

pub enum Line {
    /// A new reply begins.
    Restart,
    Token(String),
    Said(String),
    Called(ToolUse),
    Gave {
        call_id: String,
        output: Output,
    },
    Ended {
        is_cut_off: bool,
    },
}

impl Program {
    /// Starts the program. Also returns the listener at which it will ask for our tools and for the
    /// model, with `secret` as its key.
    pub async fn start(
        agent: &mut AgentLoop<'_, '_>,
        folders: &Folders,
        secret: &str,
        turn: Option<Turn>,
    ) -> Result<(Self, TcpListener), Failure> {
        let (config, sandbox, context) = (agent.config, agent.checkouts.sandbox, agent.context()?);
        let program = locate(&config.claude)?;
        let may_write = agent.journal.tool_set.mode == Mode::Agent;
        let first = (!agent.checkouts.all().is_empty()).then_some(0);
        agent.checkouts.lend_for("").await?;
        let mut paths = agent.checkouts.paths(first, may_write).map_err(cannot_start)?;
        let folder = tempfile::tempdir_in(&paths.private).map_err(cannot_start)?;
        let config_dir = folder.path().join("config");
        fs::create_dir(&config_dir).await.map_err(cannot_start)?;
        paths.read.extend([folder.path().to_owned(), package_of(&program).to_owned()]);
        paths.write.push(config_dir.clone());
        let service = sandbox.service_port().await.map_err(cannot_start)?;

        // The program compacts its own context, and only the system prompt is sure to survive that.
        let task = if agent.task.is_conversation {
            String::new()
        } else {
            format!("\n{}", agent.task.prompt)
        };
        let url = format!("http://{}", service.address);
        let server =
            json!({"type": "http", "url": format!("{url}/mcp"), "headers": {"x-api-key": secret}});
        let files = [
            ("prompt", naqsha_model::rendered(agent.journal.entries())),
            ("system", format!("{}\n\n{PROMPT}{task}", context.system)),
            ("servers.json", json!({"mcpServers": {SERVER: server}}).to_string()),
        ];
        for (name, content) in files {
            fs::write(folder.path().join(name), content).await.map_err(cannot_start)?;
        }

        let inside = |path: &Path| paths.inside(path).display().to_string();
        let ours =
            Vec::from_iter(context.tools.iter().map(|tool| format!("{PREFIX}{}", tool.name)));
        let options = [
            ("--model", agent.models.client()?.model.id.clone()),
            ("--permission-mode", if may_write { "default" } else { "plan" }.to_owned()),
            ("--tools", native::TOOLS.join(",")),
            (
                "--settings",
                json!({"permissions": {"ask": native::TOOLS, "allow": ours}}).to_string(),
            ),
            ("--permission-prompt-tool", format!("{PREFIX}{PERMIT}")),
            ("--mcp-config", inside(&folder.path().join("servers.json"))),
            ("--append-system-prompt-file", inside(&folder.path().join("system"))),
        ];
        let others =
            folders.all[1..].iter().map(|(_, path)| ("--add-dir", path.display().to_string()));
        let options =
            options.into_iter().chain(others).flat_map(|(name, value)| [name.into(), value.into()]);

        // In a mode that only reads, it runs no command that could need a secret or a host.
        let mut access = if may_write {
            agent.checkouts.access(None, Hosts::default())
        } else {
            Default::default()
        };
        let variables = [
            ("ANTHROPIC_BASE_URL", url),
            ("ANTHROPIC_API_KEY", secret.to_owned()),
            (
                "MCP_TOOL_TIMEOUT",
                config.limits.run_time.as_millis().min(i32::MAX as u128).to_string(),
            ),
            ("BASH_MAX_TIMEOUT_MS", config.limits.command_time.as_millis().to_string()),
            ("CLAUDE_CONFIG_DIR", inside(&config_dir)),
            ("CLAUDE_CODE_TMPDIR", inside(&paths.part(Part::Temporary))),
        ];
        let switches = SWITCHES.map(|(name, value)| (name, value.to_owned()));
        access.variables.extend(
            switches.into_iter().chain(variables).map(|(name, value)| (name.to_owned(), value)),
        );
        let launch = Launch {
            program,
            args: FLAGS.split_whitespace().map(Into::into).chain(options).collect(),
            paths: &paths,
            access: &access,
            input: Some(folder.path().join("prompt")),
            service: Some(service),
            turn,
            output: Stdio::piped(),
            errors: std::fs::File::create(folder.path().join(ERRORS_FILE))
                .map_err(cannot_start)?
                .into(),
        };
        let Started { mut process, proxy, service, .. } =
            sandbox.start(launch).await.map_err(cannot_start)?;
        let Some((output, listener)) = process.child.stdout.take().zip(service) else {
            return Err(Failure::ClaudeCode(format!("could not start: {}", errors_in(&folder))));
        };
        let output = BoundedLines { reader: BufReader::new(output), partial: Vec::new() };
        Ok((Self { process, output, unread: VecDeque::new(), _proxy: proxy, folder }, listener))
    }

    /// Reads the next thing that the program has printed, and is safe to cancel. Its exit code is
    /// not used, because that can be 1 after a success.
    pub async fn next(&mut self) -> Result<Line, Failure> {
        loop {
            if let Some(line) = self.unread.pop_front() {
                return Ok(line);
            }
            let Some(line) = self.output.next(MAX_LINE).await else {
                return Err(Failure::ClaudeCode(format!(
                    "ended without a result: {}",
                    errors_in(&self.folder)
                )));
            };
            self.unread.extend(read(&serde_json::from_slice(&line).unwrap_or_default())?);
        }
    }

    /// Returns once nothing of it can write any more.
    pub async fn end(self) {
        let _ = self.process.end().await;
    }
}

/// Reads lines from a program that the run's own commands may have tampered with.
struct BoundedLines<R> {
    reader: R,
    /// The start of the next line. It is kept here so that a read can be cancelled.
    partial: Vec<u8>,
}

impl<R: AsyncBufRead + Unpin> BoundedLines<R> {
    /// Returns None at the end, after an error, and for a line that reaches `most` bytes.
    async fn next(&mut self, most: usize) -> Option<Vec<u8>> {
        let mut limited = (&mut self.reader).take((most - self.partial.len()) as u64);
        limited.read_until(b'\n', &mut self.partial).await.ok()?;
        (1..most).contains(&self.partial.len()).then(|| std::mem::take(&mut self.partial))
    }
}

fn errors_in(folder: &TempDir) -> String {
    let errors = std::fs::read_to_string(folder.path().join(ERRORS_FILE)).unwrap_or_default();
    clip(errors.trim(), limit::NOTE / 2)
}

pub fn cannot_start(error: io::Error) -> Failure {
    Failure::ClaudeCode(format!("could not start: {error}"))
}

/// An npm package's program needs the packages beside it.
fn package_of(program: &Path) -> &Path {
    program.ancestors().find(|folder| folder.ends_with("@anthropic-ai")).unwrap_or(program)
}

fn locate(program: &Path) -> Result<PathBuf, Failure> {
    crate::program::locate(program).and_then(|found| found.canonicalize().ok()).ok_or_else(|| {
        Failure::ClaudeCode(format!(
            "is not installed on the runner: `{}` was not found. Install it, or set NAQSHA_CLAUDE_CODE_PATH to its path",
            program.display()
        ))
    })
}

/// One line of `stream-json`. Kinds that we do not know are left out.
fn read(line: &Value) -> Result<Vec<Line>, Failure> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let blocks = line["message"]["content"].as_array().into_iter().flatten();
    let block = |block: &Value| match block["type"].as_str()? {
        "text" if line["type"] == "assistant" => Some(Line::Said(text(&block["text"]))),
        "tool_use" => Some(Line::Called(ToolUse {
            id: text(&block["id"]),
            name: text(&block["name"]),
            input: block["input"].clone(),
        })),
        "tool_result" => {
            let parts =
                block["content"].as_array().into_iter().flatten().map(|part| text(&part["text"]));
            let output = text(&block["content"]) + &String::from_iter(parts);
            let output = if block["is_error"] == true { Err(output) } else { Ok(output) };
            Some(Line::Gave { call_id: text(&block["tool_use_id"]), output })
        }
        _ => None,
    };
    let event = &line["event"];
    Ok(match line["type"].as_str().unwrap_or_default() {
        "stream_event" if event["type"] == "message_start" => vec![Line::Restart],
        "stream_event" if event["delta"]["type"] == "text_delta" => {
            vec![Line::Token(text(&event["delta"]["text"]))]
        }
        // The program prints an error twice, as a message and then as its result. Only the result
        // is used.
        "assistant" | "user" if line["error"].is_null() => blocks.filter_map(block).collect(),
        "result" if line["is_error"] == true => {
            let why =
                line["result"].as_str().map_or_else(|| line["errors"].to_string(), str::to_owned);
            return Err(Failure::ClaudeCode(format!("failed: {why}")));
        }
        "result" => vec![Line::Ended { is_cut_off: line["stop_reason"] == "max_tokens" }],
        _ => Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_line_without_end_is_not_held_in_memory() {
        let endless = b"one\n".chain(tokio::io::repeat(b'x'));
        let mut lines = BoundedLines { reader: BufReader::new(endless), partial: Vec::new() };
        assert_eq!(lines.next(100).await.unwrap(), b"one\n");
        assert_eq!(lines.next(100).await, None);
    }
}
