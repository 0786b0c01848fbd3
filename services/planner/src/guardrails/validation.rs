//! Refusing a guardrail that could never match, when an admin saves it.

use naqsha_protocol::{
    api::{guardrails::Guardrail, mcp_servers::SEPARATOR},
    problem::Problem,
    tool::Tool,
};

use super::shell;

const MAX_RULES: usize = 200;
/// In all rules together, since each run is sent them.
const MAX_PATHS: usize = 200;

const PATHS_WITH_CALLS: &str = "hold for changes however they were made, so their rule takes no `tool`, `command` or `network`";
const BAD_PATH: &str = "must each be one path in the repository, with `/` between names and no wildcards but `*` and `**`";
const NOT_BASH: &str = "must be `bash` in a rule about a command or the network";
const BAD_OUTSIDE_TOOL: &str = "must be `<server>__<tool>`, or `<server>__*` for all of a server's";
const BAD_COMMAND: &str = "must be the plain first words of one command, such as `git push`";

pub fn check(rules: &[Guardrail]) -> Result<(), Problem> {
    if rules.len() > MAX_RULES {
        return Err(Problem::invalid("guardrails", format_args!("may hold at most {MAX_RULES}")));
    } else if rules.iter().map(|rule| rule.paths.len()).sum::<usize>() > MAX_PATHS {
        let why = format_args!("may hold at most {MAX_PATHS} paths in all");
        return Err(Problem::invalid("guardrails", why));
    }
    rules.iter().enumerate().try_for_each(|(position, rule)| check_one(position, rule))
}

/// A rule that names no tool is about commands.
pub fn tool_of(rule: &Guardrail) -> &str {
    rule.tool.as_deref().unwrap_or(Tool::Bash.name())
}

fn check_one(position: usize, rule: &Guardrail) -> Result<(), Problem> {
    let refuse =
        |field, why: &str| Err(Problem::invalid(&format!("guardrails[{position}].{field}"), why));
    let is_about_commands = rule.command.is_some() || rule.network;
    if (is_about_commands || rule.tool.is_some()) && !rule.paths.is_empty() {
        return refuse("paths", PATHS_WITH_CALLS);
    } else if rule.paths.iter().any(|path| is_unmatchable(path)) {
        return refuse("paths", BAD_PATH);
    }
    match (Tool::named(tool_of(rule)), tool_of(rule).split_once(SEPARATOR)) {
        (None, None) => {
            let known = Vec::from_iter(Tool::ALL.iter().map(|tool| tool.name())).join(", ");
            refuse("tool", &format!("is not among the tools: {known}"))
        }
        (Some(Tool::AskUser | Tool::SubmitPlan | Tool::AmendSteps | Tool::ExitPlanMode), _) => {
            refuse("tool", "already goes to a person, so no guardrail applies to it")
        }
        (Some(Tool::Bash), _) => match rule.command.as_deref().map(shell::plain_words) {
            Some(None) => refuse("command", BAD_COMMAND),
            Some(Some(_)) | None => Ok(()),
        },
        _ if is_about_commands => refuse("tool", NOT_BASH),
        (None, Some((server, tool)))
            if server.contains('*') || tool.is_empty() || (tool != "*" && tool.contains('*')) =>
        {
            refuse("tool", BAD_OUTSIDE_TOOL)
        }
        _ => Ok(()),
    }
}

fn is_unmatchable(path: &str) -> bool {
    let has_no_place = path.split('/').any(|name| name == "..") || path.starts_with('!');
    has_no_place || path.contains(['\\', '\n', '\r', '{', '?'])
}
