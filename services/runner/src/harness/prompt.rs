//! The system prompt. It holds nothing that changes from turn to turn, so that it stays cached.

use naqsha_protocol::{api::catalog::Agent, mode::Mode, text::clip};

use crate::{code::Desk, tools};

const SYSTEM: &str = include_str!("../../prompts/system.md");
pub const REMINDER: &str = include_str!("../../prompts/reminder.md");

const INSTRUCTIONS_FILE: &str = "AGENTS.md";
/// The bytes that the instructions of all repositories share.
const INSTRUCTIONS: usize = 96 * 1024;

pub fn system(mode: Mode, setting: &str) -> String {
    let rules = match mode {
        Mode::Agent => include_str!("../../prompts/agent.md"),
        Mode::Plan => include_str!("../../prompts/plan.md"),
        Mode::Review => include_str!("../../prompts/review.md"),
    };
    format!("{SYSTEM}\n{rules}\n{setting}")
}

/// Who the agent is, where it works, and what each repository asks of agents.
pub async fn setting(agent: &Agent, desk: &Desk<'_>) -> String {
    let role = agent.role.as_ref().map(|role| format!(" Your role: {role}.")).unwrap_or_default();
    let repos: Vec<_> = desk.folders().collect();
    let names: Vec<&str> = repos.iter().map(|(name, _)| *name).collect();
    let place = match names[..] {
        [] => {
            "There is no repository. Tools work in an empty folder, which is not kept.".to_owned()
        }
        [name] => format!("You work in the repository `{name}`."),
        _ => {
            format!("You work in these repositories, and name one as `repo`: {}.", names.join(", "))
        }
    };
    let mut sections = vec![format!("# You\n\nYour name is {}.{role} {place}", agent.name)];
    for (name, folder) in repos.iter().filter(|(_, folder)| folder.join(INSTRUCTIONS_FILE).exists())
    {
        let text = tools::read_text(folder, INSTRUCTIONS_FILE).await;
        let text = text.unwrap_or_else(|why| format!("It could not be read: {why}"));
        let text = clip(&text.replace("\r\n", "\n"), INSTRUCTIONS / repos.len());
        sections.push(format!("# {INSTRUCTIONS_FILE} of `{name}`\n\n{text}"));
    }
    sections.extend(
        desk.conflicts()
            .map(|text| format!("# The conflicts\n\n{}", clip(&text, INSTRUCTIONS / 4))),
    );
    sections.join("\n\n")
}
