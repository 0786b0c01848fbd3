//! What a step is asked: the goal, its own node, and what its direct dependencies reported.

use naqsha_protocol::text::clip;

use super::tickets::{Ready, StepResult};

const STEP: &str = include_str!("../../prompts/step.md");
const RETRY: &str = include_str!("../../prompts/retry.md");
pub const SKIPPED: &str = "A person skipped this step. None of its work is in your checkout.";

/// The bytes that the summaries of all dependencies share.
const SUMMARIES: usize = 96 * 1024;

pub fn for_step(
    goal: &str,
    ticket: &Ready,
    dependencies: &[&StepResult],
    earlier_failure: Option<&str>,
) -> String {
    let Ready { key, title, brief, .. } = ticket;
    let mut sections = vec![
        STEP.trim_end().to_owned(),
        format!("# The plan's goal\n\n{goal}"),
        format!("# Your step ({key}): {title}\n\n{brief}"),
    ];
    if let Some(share) = SUMMARIES.checked_div(dependencies.len()) {
        sections.push("# What the steps before yours reported".to_owned());
        sections.extend(dependencies.iter().map(|step| {
            let summary = step.summary.as_deref().unwrap_or("It left no summary.");
            clip(&format!("## {}\n\n{summary}", step.key), share)
        }));
    }
    sections
        .extend(earlier_failure.map(|failure| format!("# This is a retry\n\n{RETRY}\n{failure}")));
    sections.join("\n\n")
}
