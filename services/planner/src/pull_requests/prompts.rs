//! What each kind of round is asked, and what the conversation shows of that.

use naqsha_forge::{Check, Place, Pull, text};
use naqsha_protocol::{
    access::Principal,
    api::forges::Cause,
    internal::round::{Aim, CommentedLine},
};

use super::{reviews::OpenThread, rules::MAX_CI_TRIES};
use crate::{
    lifecycle::OutsideMessage,
    quoting::{WARNING, quoted},
};

const REVIEW: &str = include_str!("../../prompts/review.md");
const FAILED_CI: &str = include_str!("../../prompts/failed_ci.md");
const CONFLICT: &str = include_str!("../../prompts/conflict.md");
/// The bytes that all the comments or the reports of one round share.
const QUOTED: usize = 64 * 1024;
/// Of a longer thread, only the end is given.
const COMMENTS_IN_A_THREAD: usize = 10;

pub fn for_review(pull: &Pull, threads: &[OpenThread]) -> (Aim, OutsideMessage) {
    let (mut prompt, mut shown) =
        (vec![REVIEW.trim_end().to_owned(), WARNING.to_owned()], Vec::new());
    let (mut reviewers, mut lines) = (Vec::new(), Vec::new());
    for (number, OpenThread { thread, comments }) in (1..).zip(threads) {
        let place = thread.place.as_ref().map_or("the pull request as a whole".to_owned(), name_of);
        prompt.push(format!("# Thread {number}, on {place}"));
        let mut kept = Vec::from_iter(
            comments
                .iter()
                .rev()
                .enumerate()
                .filter(|(age, (_, is_new))| *is_new || *age < COMMENTS_IN_A_THREAD),
        );
        kept.reverse();
        let share = (QUOTED / threads.len() / kept.len()).max(128);
        for (_, (feedback, is_new)) in kept {
            let (login, body) = (&feedback.comment.author.login, &feedback.comment.body);
            let source = match text::own_id(body) {
                Some(_) => "your earlier reply".to_owned(),
                None => {
                    format!("{} comment by {login}", if *is_new { "a new" } else { "an earlier" })
                }
            };
            prompt.push(quoted(&source, body, share));
            if *is_new {
                shown.push(format!("{login}, on {place}:\n{}", body.trim()));
                reviewers.extend((!reviewers.contains(login)).then(|| login.clone()));
            }
        }
        let line =
            |Place { path, commit, line, .. }| CommentedLine { thread: number, path, commit, line };
        lines.extend(thread.place.clone().map(line));
    }
    let from = reviewers.iter().cloned().map(|login| Principal::ForgeUser { login }).collect();
    let message = message(pull, Cause::Review, "Answer a review".to_owned(), shown, prompt);
    let thread_urls = threads.iter().map(|thread| page_of(pull, thread)).collect();
    (Aim::AnswerReview { reviewers, lines, thread_urls }, OutsideMessage { from, ..message })
}

/// GitLab gives a note no page of its own, but has an anchor for it.
fn page_of(pull: &Pull, thread: &OpenThread) -> String {
    let first_new = thread.comments.iter().find(|(_, is_new)| *is_new);
    let page = first_new.and_then(|(feedback, _)| {
        let note = feedback.comment.id.strip_prefix("note ");
        feedback.comment.url.clone().or(note.map(|id| format!("{}#note_{id}", pull.shown.url)))
    });
    page.unwrap_or_else(|| pull.shown.url.clone())
}

/// `try_number` counts from 1.
pub fn for_failed_ci(pull: &Pull, failures: &[Check], try_number: u32) -> (Aim, OutsideMessage) {
    let which = format!("This is try {try_number} of {MAX_CI_TRIES}.");
    let (mut prompt, mut shown) =
        (vec![format!("{FAILED_CI}\n{which}"), WARNING.to_owned()], vec![which]);
    for Check { name, report, url, .. } in failures {
        let text = format!("{name} has failed. {}\n{report}", url.as_deref().unwrap_or_default());
        prompt.push(quoted("CI", &text, QUOTED / failures.len()));
        shown.push(text);
    }
    (Aim::MendCi, message(pull, Cause::FailedCi, "Mend failed CI".to_owned(), shown, prompt))
}

pub fn for_conflict(pull: &Pull, by_rebase: bool) -> (Aim, OutsideMessage) {
    let Pull { base, branch, .. } = pull;
    let title = if by_rebase { format!("Rebase onto {base}") } else { format!("Merge {base}") };
    let shown = vec![format!("{base} has moved into conflict with {branch}.")];
    (
        Aim::Update { by_rebase },
        message(pull, Cause::Conflict, title, shown, vec![CONFLICT.trim_end().to_owned()]),
    )
}

fn message(
    pull: &Pull,
    cause: Cause,
    title: String,
    shown: Vec<String>,
    prompt: Vec<String>,
) -> OutsideMessage {
    let prompt = naqsha_protocol::text::clip(&prompt.join("\n\n"), QUOTED + QUOTED / 2);
    OutsideMessage {
        cause,
        from: Vec::new(),
        url: Some(pull.shown.url.clone()),
        title,
        text: shown.join("\n\n"),
        prompt,
    }
}

fn name_of(Place { path, line, removed_line, .. }: &Place) -> String {
    let path = text::code(path);
    match (line, removed_line) {
        (Some(line), _) => format!("line {line} of {path}"),
        (None, Some(line)) => format!("what was line {line} of {path} in the base branch"),
        (None, None) => path,
    }
}
