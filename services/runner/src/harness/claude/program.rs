//! The `claude` process: how it is started, and what it prints.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
    process::Stdio,
};

use naqsha_protocol::{api::runs::RunKind, limit, mode::Mode, text::clip, tool::Output};
use naqsha_sandbox::{Lifeline, Network};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    fs,
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout},
};

use super::{
    super::Harness,
    native::{self, Folders},
    port::{PERMIT, PREFIX, Port, SERVER},
};
use crate::{failure::Failure, sandbox};

const PROMPT: &str = include_str!("../../../prompts/claude_code.md");
/// It reads no settings, hooks or servers from the checkout, and keeps no session.
const FLAGS: &str = "--print --output-format=stream-json --verbose --include-partial-messages \
    --strict-mcp-config --setting-sources= --no-session-persistence --disable-slash-commands";
const SWITCHES: [(&str, &str); 8] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    // Or `@path` in a message would be read as a file.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    ("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "5"),
    ("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
];
const ERRORS_FILE: &str = "errors";

pub struct Program {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    unread: VecDeque<Line>,
    lifeline: Lifeline,
    /// Its prompts, which it can only read, and its own files.
    folder: TempDir,
}

pub struct ToolUse {
    pub id: String,
    pub name: String,
    pub input: Value,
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
    pub async fn start(
        harness: &mut Harness<'_, '_>,
        folders: &Folders,
        port: &Port,
    ) -> Result<Self, Failure> {
        let (runner, run, context) =
            (harness.attempt.runner, harness.attempt.run, harness.context()?);
        let (program, may_write) =
            (locate(&runner.config.claude)?, harness.journal.surface.mode == Mode::Agent);
        let folder = runner.mirrors.new_folder().map_err(cannot_start)?;
        let own = folder.path().join("config");
        fs::create_dir(&own).await.map_err(cannot_start)?;
        let mut place = harness.desk.place(Some(&folders.first), may_write)?;
        place.read.extend([folder.path().to_owned(), package_of(&program).to_owned()]);
        place.write.push(own.clone());

        // It compacts its own context, which keeps only the system prompt for sure.
        let task =
            if run.kind == RunKind::Turn { String::new() } else { format!("\n{}", run.prompt) };
        let url = format!("http://127.0.0.1:{}", port.number);
        let server = json!({"type": "http", "url": format!("{url}/mcp"), "headers": {"x-api-key": port.secret}});
        let files = [
            ("prompt", naqsha_model::rendered(harness.journal.entries())),
            ("system", format!("{}\n\n{PROMPT}{task}", context.system)),
            ("servers.json", json!({"mcpServers": {SERVER: server}}).to_string()),
        ];
        for (name, content) in files {
            fs::write(folder.path().join(name), content).await.map_err(cannot_start)?;
        }

        let ours =
            Vec::from_iter(context.tools.iter().map(|tool| format!("{PREFIX}{}", tool.name)));
        let settings = json!({"permissions": {"ask": native::TOOLS, "allow": ours}});
        let mode = if may_write { "default" } else { "plan" };
        let patience = runner.config.limits.run_time.as_millis().min(i32::MAX as u128).to_string();
        let prompt = folder.path().join("prompt");
        let confined =
            runner.sandbox.command(program, &place, Network::Port(port.number), Some(&prompt));
        let (mut command, lifeline) = confined.map_err(cannot_start)?;
        command
            .args(FLAGS.split_whitespace())
            .args(["--model", harness.model()?.0, "--permission-mode", mode])
            .args(["--tools", &native::TOOLS.join(","), "--settings", &settings.to_string()])
            .args(["--permission-prompt-tool", &format!("{PREFIX}{PERMIT}")])
            .arg("--mcp-config")
            .arg(folder.path().join("servers.json"))
            .arg("--append-system-prompt-file")
            .arg(folder.path().join("system"))
            .args(
                folders.all[1..]
                    .iter()
                    .flat_map(|(_, path)| ["--add-dir".as_ref(), path.as_os_str()]),
            )
            .envs(SWITCHES)
            .envs([
                ("ANTHROPIC_BASE_URL", &url),
                ("ANTHROPIC_API_KEY", &port.secret),
                ("MCP_TOOL_TIMEOUT", &patience),
            ])
            .env("BASH_MAX_TIMEOUT_MS", runner.config.limits.command_time.as_millis().to_string())
            .envs([("CLAUDE_CONFIG_DIR", &own), ("CLAUDE_CODE_TMPDIR", &place.temporary)])
            .stderr(std::fs::File::create(folder.path().join(ERRORS_FILE)).map_err(cannot_start)?)
            .stdout(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_start)?;
        let output =
            child.stdout.take().ok_or_else(|| cannot_start(io::ErrorKind::BrokenPipe.into()))?;
        Ok(Self {
            child,
            output: BufReader::new(output).lines(),
            unread: VecDeque::new(),
            lifeline,
            folder,
        })
    }

    /// Safe to cancel. Its exit code says nothing: it can be 1 after a success.
    pub async fn next(&mut self) -> Result<Line, Failure> {
        loop {
            if let Some(line) = self.unread.pop_front() {
                return Ok(line);
            }
            let Ok(Some(text)) = self.output.next_line().await else {
                let errors = std::fs::read_to_string(self.folder.path().join(ERRORS_FILE))
                    .unwrap_or_default();
                return Err(Failure::ClaudeCode(format!(
                    "ended without a result: {}",
                    clip(errors.trim(), limit::NOTE / 2)
                )));
            };
            self.unread.extend(read(&serde_json::from_str(&text).unwrap_or_default())?);
        }
    }

    /// Returns once nothing of it can write any more.
    pub async fn end(mut self) {
        drop(self.lifeline);
        let _ = self.child.wait().await;
    }
}

pub fn cannot_start(error: io::Error) -> Failure {
    Failure::ClaudeCode(format!("could not start: {error}"))
}

/// An npm package's program needs the packages beside it.
fn package_of(program: &Path) -> &Path {
    program.ancestors().find(|folder| folder.ends_with("@anthropic-ai")).unwrap_or(program)
}

fn locate(program: &Path) -> Result<PathBuf, Failure> {
    sandbox::locate(program).and_then(|found| found.canonicalize().ok()).ok_or_else(|| {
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
        // It words an error as a message of the model's, and then again as its result.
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
