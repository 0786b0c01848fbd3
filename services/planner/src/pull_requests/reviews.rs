//! Which comments ask for a round, and the replies that a round leads to.

use std::{collections::BTreeMap, sync::LazyLock};

use naqsha_forge::{Author, Comment, Error, Feedback, Pull, Session, Thread, text};
use naqsha_protocol::{api::runs::Outcome, id::RunId, text::clip};
use regex::Regex;

use super::rules::{Progress, Unsent};

/// The rest of a larger review gets another round. An agent's last message must hold all of its replies.
const MAX_THREADS: usize = 40;
const LONGEST_REPLY: usize = 4096;

/// A thread that awaits an answer.
pub struct OpenThread<'a> {
    pub thread: &'a Thread,
    /// What Naqsha and those who may write have said in it, each with whether it is new.
    pub comments: Vec<(&'a Feedback, bool)>,
}

/// The threads with a new comment by someone who may write. Every comment that it has weighed counts as heard.
pub async fn open_threads<'a>(
    session: &Session<'_>,
    pull: &Pull,
    all: &'a [Feedback],
    progress: &mut Progress,
) -> Result<Vec<OpenThread<'a>>, Error> {
    let asks = |feedback: &Feedback| {
        !feedback.is_settled
            && !feedback.comment.author.is_bot
            && is_for_naqsha(&feedback.comment.body, &pull.author)
    };
    let is_new =
        |feedback: &Feedback| asks(feedback) && !progress.heard.contains(&feedback.comment.id);
    let (mut writers, mut threads) = (BTreeMap::<&Author, bool>::new(), Vec::<OpenThread>::new());
    let mut weighed = Vec::new();
    for first in all.iter().filter(|feedback| is_new(feedback)) {
        if threads.len() == MAX_THREADS || weighed.contains(&&first.comment.id) {
            continue;
        }
        let mut comments = Vec::new();
        // The pull request's own conversation is about many things, so only what is new in it is given.
        let is_in_thread = |feedback: &&Feedback| {
            let Thread { key, place } = &feedback.thread;
            *key == first.thread.key && (place.is_some() || is_new(feedback))
        };
        for feedback in all.iter().filter(is_in_thread) {
            let Comment { author, body, .. } = &feedback.comment;
            let is_own = text::own_id(body).is_some() && author.login == pull.author;
            if !is_own && !author.is_bot && !writers.contains_key(author) {
                writers.insert(author, session.may_write(author).await?);
            }
            if is_own || writers.get(author) == Some(&true) {
                comments.push((feedback, is_new(feedback)));
            }
            weighed.push(&feedback.comment.id);
        }
        if comments.iter().any(|(_, is_new)| *is_new) {
            threads.push(OpenThread { thread: &first.thread, comments });
        }
    }
    progress.heard.extend(weighed.into_iter().cloned());
    if threads.len() < MAX_THREADS {
        progress.heard_at.clone_from(&pull.version);
    }
    Ok(threads)
}

/// A comment that starts with a command, or with someone else's name, is meant for them. `account` is the
/// one that has opened the pull request.
fn is_for_naqsha(body: &str, account: &str) -> bool {
    let first = body.split_whitespace().next().unwrap_or_default().to_lowercase();
    match first
        .strip_prefix('@')
        .map(|name| name.trim_end_matches([',', ':']).trim_end_matches("[bot]"))
    {
        Some(name) => name == "naqsha" || name == account.to_lowercase().trim_end_matches("[bot]"),
        None if first.strip_prefix('/').is_some_and(|word| {
            word.starts_with(char::is_alphabetic) && !word.contains(['/', '.'])
        }) =>
        {
            false
        }
        None => !first.is_empty() && text::own_id(body).is_none(),
    }
}

/// How a round has ended.
pub struct Ended {
    pub run_id: RunId,
    pub outcome: Outcome,
    pub summary: String,
    /// The commit that it has pushed to the pull request.
    pub pushed: Option<String>,
}

/// One for each thread. `look` says where people can see more.
pub fn replies(ended: &Ended, threads: Vec<Thread>, look: &str) -> Vec<Unsent> {
    let (by_thread, rest) = split(&ended.summary);
    let reply = |(number, thread)| {
        let words =
            text::paragraphs(&clip(by_thread.get(&number).unwrap_or(&&*rest), LONGEST_REPLY));
        let text = match (ended.outcome, &ended.pushed) {
            (Outcome::Done, Some(commit)) => {
                format!("{words}\n\n_Naqsha has pushed {commit} for this review._")
            }
            (Outcome::Done, None) => {
                format!("{words}\n\n_Naqsha has changed nothing for this review._")
            }
            (outcome, _) => format!(
                "Naqsha could not deal with this (`{outcome}`), and has pushed nothing. {look}"
            ),
        };
        Unsent { id: format!("{} {number}", ended.run_id), thread, text }
    };
    (1..).zip(threads).map(reply).collect()
}

/// An agent's reply to each thread, and what it has written outside of any block.
fn split(summary: &str) -> (BTreeMap<usize, &str>, String) {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?mi)^```+ ?(?:reply\D{0,12}(\d+)|commit).*$").expect("the pattern is valid")
    });
    let openings = Vec::from_iter(OPENING.captures_iter(summary));
    let start_of =
        |at: usize| openings.get(at).map_or(summary.len(), |found| found.get_match().start());
    let block = |(at, found): (usize, &regex::Captures)| {
        // A reply may hold a block of code, so it ends with the last fence before the next one.
        let text = &summary[found.get_match().end()..start_of(at + 1)];
        Some((
            found.get(1)?.as_str().parse().ok()?,
            text.rsplit_once("\n```").map_or(text, |(text, _)| text).trim(),
        ))
    };
    let rest =
        summary[..start_of(0)].rsplit("</think>").next().unwrap_or_default().trim().to_owned();
    (openings.iter().enumerate().filter_map(block).collect(), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_for_naqsha_unless_it_is_addressed_elsewhere_or_its_own() {
        let own = text::own_comment("1", "Done");
        for body in [
            "Rename it",
            "@Shop-Bot, please",
            "@naqsha: this",
            "/tmp/x is wrong",
            "// is better",
            &format!("> {own}\nNo"),
        ] {
            assert!(is_for_naqsha(body, "shop-bot[bot]"), "{body}");
        }
        for body in ["@amina what do you think?", "/retest", " ", &own] {
            assert!(!is_for_naqsha(body, "shop-bot[bot]"), "{body}");
        }
    }

    #[test]
    fn each_thread_has_its_own_block_and_the_commit_message_is_in_none() {
        let summary = "All done.\n```reply 2\nUse:\n```sh\nmake\n```\nThat is all.\n```\n\n\
            ```Reply to thread 1\nYes.\n```\n```commit\nMend\n```";
        let (by_thread, rest) = split(summary);
        assert_eq!(
            Vec::from_iter(by_thread),
            [(1, "Yes."), (2, "Use:\n```sh\nmake\n```\nThat is all.")]
        );
        assert_eq!(rest, "All done.");
    }
}
