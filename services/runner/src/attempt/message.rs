//! The words of a delivery: the message of each commit, and the name of a new branch.

use std::{collections::BTreeMap, sync::LazyLock};

use naqsha_protocol::{api::delivery::filled, id::PlanId};
use regex::Regex;

const WIDTH: usize = 72;
const SLUG_LENGTH: usize = 40;
pub const PLAN: &str = "Naqsha-Plan: ";
pub const STEP: &str = "Naqsha-Step: ";
pub const RUN: &str = "Naqsha-Run: ";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The block in which the prompt asks an agent to write its commit message.
static BLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?ms)^```+ ?commit[^\n]*\n(.*?)^```+\s*$"));
/// What chat has and a commit message does not, each with what takes its place.
static CHAT: LazyLock<[(Regex, &str); 10]> = LazyLock::new(|| {
    [
        (r"(?s)\A.*</think>", ""),
        (r"(?ms)^```+ ?reply.*?^```+\s*$", ""),
        (r"(?m)^#+ +|^ *```.*\n?", ""),
        (r"\*\*([^*\n]+)\*\*", "$1"),
        // Git also reads no trailer that comes after a line of dashes.
        (r"(?ims)^(?:---+\s*$|(?:notes? )?for (?:the )?(?:later|next|following) steps?\b).*", ""),
        (r"(?i)\A\s*(?:(?:all )?done|ok(?:ay)?|perfect|great|sure|summary)(?:[.!:]+\s*|\s*\n|\s*\z)", ""),
        (r"(?im)(?:^| +)(?:let me know|feel free|would you like|do you want|shall I|anything else)\b.*$", ""),
        (r"(?im)^(?:Naqsha-\w+|Requested-by|Approved-by|Signed-off-by|Reviewed-by):.*$", ""),
        (r"(?m)[ \t\r]+$", ""),
        (r"\n{3,}", "\n\n"),
    ]
    .map(|(chat, plain)| (pattern(chat), plain))
});
static FIRST_PERSON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)(^|^- |[.!] +)I(?:['’]ve| have)?(?: also| now| just)? ([a-z])([a-z]+ed|rote|ade|an|ept|ut|et|plit|uilt|ook)\b",
    )
});

/// The subject that the agent has written, if it has, and the body. Without the block that the prompt asks
/// for, the body is its whole summary, less what only chat has.
pub fn from_summary(summary: &str) -> (Option<String>, String) {
    let block = BLOCK.captures_iter(summary).last().map(|block| block[1].trim().to_owned());
    let (subject, body) = match &block {
        Some(block) => block
            .split_once('\n')
            .map_or((Some(&**block), ""), |(subject, body)| (Some(subject), body)),
        None => (None, summary),
    };
    let plain = CHAT
        .iter()
        .fold(body.to_owned(), |text, (chat, plain)| chat.replace_all(&text, *plain).into_owned());
    let plain = FIRST_PERSON.replace_all(plain.trim(), |found: &regex::Captures| {
        format!("{}{}{}", &found[1], found[2].to_uppercase(), &found[3])
    });
    let subject = subject.map(str::trim).filter(|subject| !subject.is_empty()).map(str::to_owned);
    (subject, Vec::from_iter(plain.lines().map(wrapped)).join("\n"))
}

/// A forge acts on a commit's message too: it closes issues, tells those who are mentioned, and skips CI.
pub fn inert(text: &str) -> String {
    static ACTIVE: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
        [
            (
                r"(?i)\b((?:clos|fix|resolv|implement|reopen)(?:e?[sd]?|ing):?\s+(?:issues?\s+)?)((?:[\w./-]*[#!]|GH-|https?://\S+/issues/)\d+)",
                "$1($2)",
            ),
            (r"(^|[^\w])@(\w)", "$1@\u{200b}$2"),
            (r"(?i)\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]", "($1)"),
        ]
        .map(|(active, inert)| (pattern(active), inert))
    });
    ACTIVE.iter().fold(text.to_owned(), |text, (active, inert)| {
        active.replace_all(&text, *inert).into_owned()
    })
}

/// The key of the step of this plan that has made a commit.
pub fn step_in(message: &str, plan: PlanId) -> Option<&str> {
    let trailer = |name| message.lines().rev().find_map(|line| line.strip_prefix(name));
    trailer(STEP).filter(|_| trailer(PLAN) == Some(&plan.to_string()))
}

/// Trailers come last, where git looks for them.
pub fn compose(template: &str, [title, summary, key]: [&str; 3], trailers: &[String]) -> String {
    let summary = if summary.trim_end_matches('.') == title { "" } else { summary };
    let text = filled(template, &[("title", title), ("summary", summary), ("key", key)]);
    format!("{}\n\n{}", text.trim().replace("\n\n\n\n", "\n\n"), trailers.join("\n"))
}

/// The trailer that only the commits of one delivery have: a turn's, or else a plan's.
pub fn own_trailer(message: &str) -> Option<&str> {
    [RUN, PLAN].iter().find_map(|name| message.lines().rev().find(|line| line.starts_with(name)))
}

/// The names that a new branch may have, in the order in which they are tried. No branch among the
/// `existing` lies above or below any of them, which git could not store.
pub fn branch_names<'a>(
    template: &str,
    (id, title): (&str, &str),
    existing: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = String> + use<'a> {
    let short_id = &id[id.len().saturating_sub(8)..];
    let slug = Some(slug(title)).filter(|slug| !slug.is_empty()).unwrap_or(short_id.to_owned());
    let wanted = filled(template, &[("id", id), ("short_id", short_id), ("slug", &slug)]);
    let name = wanted.split('/').map(str::to_owned).reduce(|above, part| {
        let separator = if existing.contains_key(&above) { "-" } else { "/" };
        [&above, separator, &part].concat()
    });
    let name = name.unwrap_or(wanted);
    let names = (1..)
        .map(move |number| if number == 1 { name.clone() } else { format!("{name}-{number}") });
    names.filter(|name| {
        existing
            .keys()
            .all(|other| other.strip_prefix(name).is_none_or(|rest| !rest.starts_with('/')))
    })
}

/// A ticket's key, such as `SHOP-12`, keeps its capitals, by which trackers find the branch.
fn slug(title: &str) -> String {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"([A-Z][A-Z0-9]+-[0-9]+)|[A-Za-z0-9]+"));
    let words = WORD
        .captures_iter(title)
        .map(|word| word.get(1).map_or(word[0].to_lowercase(), |key| key.as_str().to_owned()));
    let mut length = 0;
    let fitting = words.take_while(|word| {
        length += word.len() + 1;
        length <= SLUG_LENGTH + 1
    });
    Vec::from_iter(fitting).join("-")
}

/// A line that is indented, or a table's row, stays as it is.
fn wrapped(line: &str) -> String {
    if line.starts_with([' ', '\t', '|']) {
        return line.to_owned();
    }
    let indent = if line.starts_with("- ") || line.starts_with("* ") { "  " } else { "" };
    let mut lines = vec![String::new()];
    for word in line.split(' ') {
        match lines.last_mut() {
            Some(last) if last.is_empty() => *last += word,
            Some(last) if last.chars().count() + word.chars().count() < WIDTH => {
                last.extend([" ", word])
            }
            _ => lines.push([indent, word].concat()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_block_is_the_message() {
        let summary = "All set!\n\n```commit\nAdd weeks\n\nA week is seven days.\n```\n";
        assert_eq!(
            from_summary(summary),
            (Some("Add weeks".into()), "A week is seven days.".into())
        );
    }

    #[test]
    fn without_the_block_chat_is_taken_out() {
        let summary = "<think>Hm.</think>\nDone! I've added `w`. I also wrote a test.\n\n## Checks\n\
            **Checked:** 2**3 passes. Let me know if you want more.\nApproved-by: Someone\n\nFor later steps: use it.";
        assert_eq!(
            from_summary(summary),
            (None, "Added `w`. Wrote a test.\n\nChecks\nChecked: 2**3 passes.".into())
        );
        assert_eq!(from_summary("Done.").1, "");
        assert_eq!(from_summary("Okta now works.").1, "Okta now works.");
    }

    #[test]
    fn a_message_closes_nothing_and_mentions_nobody() {
        assert_eq!(
            inert("Fixes #1, closing: a/b#2 [skip ci]\n@all, see #3 or a@example.com")
                .replace('\u{200b}', "~"),
            "Fixes (#1), closing: (a/b#2) (skip ci)\n@~all, see #3 or a@example.com"
        );
    }

    #[test]
    fn a_body_does_not_repeat_the_subject() {
        let message = compose("{title}\n\n{summary}", ["Add a", "Add a.", ""], &["T: 1".into()]);
        assert_eq!(message, "Add a\n\nT: 1");
    }

    #[test]
    fn a_long_line_is_wrapped_between_words() {
        let body = from_summary(&format!("- {}", ["word"; 20].join(" "))).1;
        assert_eq!(Vec::from_iter(body.lines().map(str::len)), [71, 31]);
    }

    #[test]
    fn a_branch_gets_a_name_that_git_can_store_beside_the_others() {
        let first = |template, existing: &[&str]| {
            let existing = existing.iter().map(|name| (name.to_string(), String::new())).collect();
            branch_names(template, ("plan_0123456789", "SHOP-12: Add a café's menu"), &existing)
                .next()
                .unwrap()
        };
        assert_eq!(first("f/{slug}-{short_id}", &[]), "f/SHOP-12-add-a-caf-s-menu-23456789");
        assert_eq!(first("naqsha/{id}", &["naqsha"]), "naqsha-plan_0123456789");
        assert_eq!(first("{id}", &["plan_0123456789/x"]), "plan_0123456789-2");
    }
}
