//! What a step is asked: the goal, its own node, and what its direct dependencies reported.

use std::sync::Arc;

use naqsha_protocol::{api::runs::Outcome, problem::Problem, text::clip};

use super::records::Ticket;

const STEP: &str = include_str!("../../prompts/step.md");
pub const SKIPPED: &str = "A person skipped this step. None of its work is in your checkout.";
pub const RECHECK: &str = "The plan has been amended, so this step's check is run again on its edits. \
    No model takes part.";

/// The bytes that the summaries of all dependencies share.
const SUMMARIES: usize = 96 * 1024;

/// The try at the step before this one.
pub struct EarlierTry<'a> {
    pub outcome: Outcome,
    pub error: Option<&'a str>,
    pub left_edits: bool,
    /// The step has been changed since.
    pub is_amended: bool,
}

pub fn for_step(
    goal: &str,
    ticket: &Ticket,
    dependencies: &[Arc<Ticket>],
    earlier: Option<EarlierTry>,
) -> Result<String, Problem> {
    let spec = &ticket.step()?.spec;
    let mut sections = vec![
        STEP.trim_end().to_owned(),
        format!("# The plan's goal\n\n{goal}"),
        format!("# Your step ({}): {}\n\n{}", ticket.key, spec.title, spec.brief),
    ];
    if let Some(share) = SUMMARIES.checked_div(dependencies.len()) {
        sections.push("# What the steps before yours reported".to_owned());
        for dependency in dependencies {
            let summary = dependency.step()?.summary.as_deref().unwrap_or("It left no summary.");
            sections.push(clip(&format!("## {}\n\n{summary}", dependency.key), share));
        }
    }
    sections.extend(earlier.map(retry));
    Ok(sections.join("\n\n"))
}

fn retry(EarlierTry { outcome, error, left_edits, is_amended }: EarlierTry) -> String {
    let edits = match left_edits {
        true => "The edits that it made are already in your checkout, so look before you write.",
        false => "It left no edits.",
    };
    let ending = match (outcome, error) {
        // A step gets to read this only once its setup has passed, so the old output would mislead.
        (Outcome::SetupFailed, _) => "Its setup had failed, and works now.".to_owned(),
        (_, Some(error)) => format!("It ended this way:\n\n{error}"),
        (_, None) if is_amended => String::new(),
        (Outcome::Done, None) => "A person has reviewed its work, and sent it back.".to_owned(),
        (_, None) => "A person stopped it.".to_owned(),
    };
    let amended = if is_amended {
        " The plan has been amended since, and the step above is the new one."
    } else {
        ""
    };
    format!(
        "# This is a retry\n\nAn earlier try did not get this step done.{amended} {edits} {ending}"
    )
}
