//! The system prompt. It holds nothing that changes from turn to turn, so that it stays cached.

use naqsha_protocol::{api::catalog::Agent, host, mode::Mode, text::clip};

use crate::{
    checkouts::{Checkout, Checkouts},
    tools::instructions,
};

const SYSTEM: &str = include_str!("../../prompts/system.md");
pub const REMINDER: &str = include_str!("../../prompts/reminder.md");

/// The bytes that the instructions of all repositories share.
const INSTRUCTIONS: usize = 96 * 1024;

pub fn system(mode: Mode, setting: &str, memory: &str) -> String {
    let rules = match mode {
        Mode::Agent => include_str!("../../prompts/agent.md"),
        Mode::Plan => include_str!("../../prompts/plan.md"),
        Mode::Review => include_str!("../../prompts/review.md"),
    };
    format!("{SYSTEM}\n{rules}\n{setting}\n\n{memory}")
}

/// Sections on who the agent is, where it works, and what each repository asks of agents.
pub fn setting(agent: &Agent, checkouts: &Checkouts) -> Vec<String> {
    let role = agent.role.as_ref().map(|role| format!(" Your role: {role}.")).unwrap_or_default();
    let names = Vec::from_iter(checkouts.all().iter().map(|checkout| &*checkout.repo.name));
    let place = match names[..] {
        [] => {
            "There is no repository. Tools work in an empty folder, which is not kept.".to_owned()
        }
        [name] => format!("You work in the repository `{name}`."),
        _ => {
            format!("You work in these repositories, and name one as `repo`: {}.", names.join(", "))
        }
    };
    let instructions = agent.instructions.iter().map(|text| format!("\n\n{text}"));
    let mut sections = vec![
        format!(
            "# You\n\nYour name is {}.{role} {place}{}",
            agent.name,
            String::from_iter(instructions)
        ),
        format!("# Commands and checks\n\n{}", checkouts.sandbox.describe()),
    ];
    for checkout in checkouts.all() {
        sections.extend(environment(checkout));
        sections.extend(instructions::at_root(checkout, INSTRUCTIONS / names.len()));
    }
    sections.extend(
        checkouts
            .conflicts()
            .map(|text| format!("# The conflicts\n\nMerges have left these, which must be resolved before you end:\n\n{}", clip(&text, INSTRUCTIONS / 4))),
    );
    sections
}

/// What a repository's commands find ready. A planning agent needs it too, to write checks that work.
fn environment(checkout: &Checkout) -> Option<String> {
    let (repo, given) = (&checkout.repo, &checkout.repo.environment);
    let mut lines = Vec::new();
    if let Some(setup) = &repo.setup {
        let when = match checkout.exports() {
            Some(_) => "This setup has run in the root of your checkout, and passed",
            None => "Before any command or check, this setup runs in the root of the checkout",
        };
        lines.push(format!(
            "{when}:\n\n```sh\n{setup}\n```\n\nWhat it installs and the variables that it exports are there for \
             every command and check. A tool that it puts in a folder which it does not add to `PATH`, such as \
             `.venv/bin`, must be called by that path. It ran on an earlier commit, so build again whatever it \
             has built from the sources. After a change to a manifest or a lock file, it runs again before the check."
        ));
    }
    let exports = checkout.exports().unwrap_or_default();
    let names = given.env.keys().chain(&given.command_secrets).map(String::as_str);
    let names = Vec::from_iter(names.chain(exports));
    if !names.is_empty() {
        lines.push(format!("Commands get these variables: {}.", clip(&names.join(", "), 2048)));
    }
    if !given.allowed_hosts.is_empty() {
        lines.push(format!(
            "Commands may reach these hosts: {}.",
            host::listed(&given.allowed_hosts)
        ));
    }
    (!lines.is_empty())
        .then(|| format!("# The environment of `{}`\n\n{}", repo.name, lines.join("\n\n")))
}
