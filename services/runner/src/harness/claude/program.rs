//! The `claude` process: how it is started, and what it prints.

use std::{collections::VecDeque, io, path::PathBuf, process::Stdio};

use naqsha_protocol::{limit, mode::Mode, text::clip, tool::Output};
use naqsha_tether::Tether;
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
use crate::{failure::Failure, tools::shell};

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
    tether: Tether,
    home: TempDir,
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
        harness: &Harness<'_, '_>,
        folders: &Folders,
        port: &Port,
    ) -> Result<Self, Failure> {
        let (runner, context) = (harness.attempt.runner, harness.context());
        let program = locate(&runner.config.claude)?;
        let home = runner.mirrors.new_folder().map_err(cannot_start)?;
        let url = format!("http://127.0.0.1:{}", port.number);
        let server = json!({"type": "http", "url": format!("{url}/mcp"), "headers": {"x-api-key": port.secret}});
        let files = [
            ("prompt", naqsha_model::rendered(&context, harness.journal.entries())),
            ("system", format!("{}\n\n{PROMPT}", context.system)),
            ("servers.json", json!({"mcpServers": {SERVER: server}}).to_string()),
        ];
        for (name, content) in files {
            fs::write(home.path().join(name), content).await.map_err(cannot_start)?;
        }

        let ours =
            Vec::from_iter(context.tools.iter().map(|tool| format!("{PREFIX}{}", tool.name)));
        let settings = json!({"permissions": {"ask": native::TOOLS, "allow": ours}});
        let mode = if harness.journal.surface.mode == Mode::Agent { "default" } else { "plan" };
        let patience = runner.config.limits.run_time.as_millis().min(i32::MAX as u128).to_string();
        let script = format!(r#"exec "$0" "$@" <"$HOME/prompt" 2>"$HOME/{ERRORS_FILE}""#);
        let (mut command, tether) = shell::bash(&script, &folders.first).map_err(cannot_start)?;
        command
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(["--model", harness.model.0, "--permission-mode", mode])
            .args(["--tools", &native::TOOLS.join(","), "--settings", &settings.to_string()])
            .args(["--permission-prompt-tool", &format!("{PREFIX}{PERMIT}")])
            .arg("--mcp-config")
            .arg(home.path().join("servers.json"))
            .arg("--append-system-prompt-file")
            .arg(home.path().join("system"))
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
            .env("HOME", home.path())
            .stdout(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_start)?;
        let output =
            child.stdout.take().ok_or_else(|| cannot_start(io::ErrorKind::BrokenPipe.into()))?;
        Ok(Self {
            child,
            output: BufReader::new(output).lines(),
            unread: VecDeque::new(),
            tether,
            home,
        })
    }

    /// Safe to cancel. Its exit code says nothing: it can be 1 after a success.
    pub async fn next(&mut self) -> Result<Line, Failure> {
        loop {
            if let Some(line) = self.unread.pop_front() {
                return Ok(line);
            }
            let Ok(Some(text)) = self.output.next_line().await else {
                let errors =
                    std::fs::read_to_string(self.home.path().join(ERRORS_FILE)).unwrap_or_default();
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
        drop(self.tether);
        let _ = self.child.wait().await;
    }
}

pub fn cannot_start(error: io::Error) -> Failure {
    Failure::ClaudeCode(format!("could not start: {error}"))
}

fn locate(program: &std::path::Path) -> Result<PathBuf, Failure> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&path).map(|folder| folder.join(program)).find(|it| it.is_file());
    found.and_then(|found| found.canonicalize().ok()).ok_or_else(|| {
        Failure::ClaudeCode(format!(
            "is not installed on the runner: `{}` was not found. Install it, or set NAQSHA_CLAUDE_CODE to its path",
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
