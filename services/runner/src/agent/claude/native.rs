//! Translates calls of Claude Code's own tools into calls of ours, so that one set of guardrails
//! and one transcript serve both.

use std::{
    io,
    path::{Path, PathBuf},
};

use naqsha_protocol::{limit, text::clip, tool::Tool, transcript::Call};
use serde_json::{Value, json};

use crate::checkouts::Checkouts;

/// The name of our MCP server, and what the program puts before the names of that server's tools.
pub const SERVER: &str = "naqsha";
pub const PREFIX: &str = "mcp__naqsha__";
/// The tools of its own that it is given, in every mode. The others need a terminal, the network or
/// a scheduler.
pub const TOOLS: [&str; 6] = ["Read", "Grep", "Glob", "Write", "Edit", "Bash"];

/// A call as the program reports it.
pub struct ToolUse {
    pub id: String,
    pub name: String,
    pub input: Value,
}

/// The checkouts, at the paths where the program sees them.
pub struct Folders {
    /// Where the program starts.
    pub first: PathBuf,
    /// Each checkout's path. If there are several, each has the repository name that a call must
    /// give.
    pub all: Vec<(Option<String>, PathBuf)>,
}

impl Folders {
    pub fn of(checkouts: &mut Checkouts) -> io::Result<Self> {
        let (paths, several) = (checkouts.paths(None, false)?, checkouts.all().len() > 1);
        let named = checkouts.all().iter().map(|checkout| {
            (several.then(|| checkout.repo.name.clone()), paths.inside(checkout.folder()))
        });
        let mut all = Vec::from_iter(named);
        if all.is_empty() {
            all.push((None, paths.inside(&paths.folder)));
        }
        Ok(Self { first: all[0].1.clone(), all })
    }

    /// A call with no equivalent among our tools keeps its own name, which the gate does not know.
    pub fn translate(&self, ToolUse { id, name, input }: &ToolUse) -> Call {
        let (name, arguments) = match self.as_ours(name, input) {
            Some((tool, arguments)) => (tool.name(), arguments.to_string()),
            None => (name.strip_prefix(PREFIX).unwrap_or(name), input.to_string()),
        };
        // Cut arguments are not JSON, so such a call is refused.
        let arguments = clip(&arguments, limit::PAGE * 3 / 4);
        Call { id: clip(id, limit::NAME), name: clip(name, limit::NAME), arguments }
    }

    fn as_ours(&self, name: &str, input: &Value) -> Option<(Tool, Value)> {
        let (tool, path_field, mut arguments) = match name {
            "Read" => (Tool::ReadFile, "file_path", json!({})),
            "Grep" => (Tool::Grep, "path", json!({"pattern": input["pattern"]})),
            "Glob" => (Tool::ListFiles, "path", json!({"glob": input["pattern"]})),
            "Write" => (Tool::WriteFile, "file_path", json!({"content": input["content"]})),
            "Edit" => (
                Tool::EditFile,
                "file_path",
                json!({"old": input["old_string"], "new": input["new_string"]}),
            ),
            "Bash" => (Tool::Bash, "", json!({"command": input["command"]})),
            _ => return None,
        };
        let path = self.first.join(input[path_field].as_str().unwrap_or_default());
        let (repo, inside) =
            self.all.iter().find_map(|(repo, root)| Some((repo, path.strip_prefix(root).ok()?)))?;
        let inside = crate::tools::relative(inside.to_str()?).ok()?;
        if inside != Path::new("") {
            arguments["path"] = json!(inside);
        }
        if let Some(repo) = repo {
            arguments["repo"] = json!(repo);
        }
        Some((tool, arguments))
    }
}

pub fn is_native(call: &ToolUse) -> bool {
    !call.name.starts_with(PREFIX)
}

pub fn is_untranslated(call: &Call) -> bool {
    Tool::named(&call.name).is_none()
}
