//! A model's words, in a form that a forge shows and does not act on. Left as they are, they could
//! mention a whole team, close an issue, load a picture, or on GitLab run a command such as `/merge`.

use std::sync::LazyLock;

use regex::Regex;

/// A reader does not see it, and it keeps a forge from seeing a mention or a reference.
const BREAK: &str = "\u{200b}";
const OWN_COMMENT_START: &str = "<!-- naqsha ";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// One line, for a title, which is no Markdown.
pub fn plain(text: &str) -> String {
    broken(&one_line(text))
}

/// One line of Markdown.
pub fn inline(text: &str) -> String {
    escaped(&one_line(text))
}

/// Markdown that keeps the lines of `text`, and the code within each.
pub fn paragraphs(text: &str) -> String {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"`( ?[^` ][^`]*)`(`?)|`|[^`]+"));
    // A backtick right after a span is shown as text, since it would lengthen the span's fence.
    let piece = |found: &regex::Captures| match found.get(1) {
        Some(span) => code(span.as_str()) + &escaped(&found[2]),
        None => escaped(&found[0]),
    };
    let lines = text.trim().lines().filter(|line| !line.trim_start().starts_with("```"));
    Vec::from_iter(lines.map(|line| PIECE.replace_all(&one_line(line), piece).into_owned()))
        .join("\n")
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn broken(line: &str) -> String {
    static ACTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[@#]|:/|\b(?i:GH)-|^/"));
    ACTIVE.replace_all(line, format!("${{0}}{BREAK}")).into_owned()
}

fn escaped(line: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\\`*_\[\]<>|~&!$#]"));
    MARKUP.replace_all(&broken(line), r"\$0").into_owned()
}

/// A comment of Naqsha's own, which starts no work, and can be found again by `id`.
pub fn own_comment(id: &str, text: &str) -> String {
    format!("{OWN_COMMENT_START}{id} -->\n\n{text}")
}

/// The id of a comment of Naqsha's own. One that only quotes such a comment has none.
pub fn own_id(comment: &str) -> Option<&str> {
    Some(comment.trim_start().strip_prefix(OWN_COMMENT_START)?.split_once(" -->")?.0)
}

/// A command or a path as code, in which a forge looks for nothing.
pub fn code(text: &str) -> String {
    let line = one_line(text);
    if line.is_empty() {
        // Two backticks would open a span, and change what the rest of the line means.
        return line;
    }
    let longest_run = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{line}{space}{fence}")
}

/// Puts `body` under the template's heading for a description, or else at its top.
pub fn within(template: &str, body: &str) -> String {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?im)^#+ +[^\w\n]*(?:summary|description|overview|what|describe|(?:proposed )?changes)\b.*$",
        )
    });
    let is_in_comment = |at: usize| template[..at].rfind("<!--") > template[..at].rfind("-->");
    let heading = HEADING.find_iter(template).find(|heading| !is_in_comment(heading.start()));
    let (before, after) = template.split_at(heading.map_or(0, |heading| heading.end()));
    format!("{before}\n\n{body}\n\n{}", after.trim_start()).trim().to_owned()
}

/// Puts `text` between two comments, by which it can be found again.
pub fn marked(id: &str, text: &str) -> String {
    format!("<!-- {id} -->\n\n{text}\n\n<!-- /{id} -->")
}

/// `body` with `text` as its marked part. None if it has that already, or if a person has removed a mark.
pub fn rewritten(body: &str, id: &str, text: &str) -> Option<String> {
    let (before, rest) = body.split_once(&format!("<!-- {id} -->"))?;
    let (old, after) = rest.split_once(&format!("<!-- /{id} -->"))?;
    old.trim().lines().ne(text.lines()).then(|| format!("{before}{}{after}", marked(id, text)))
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    #[test]
    fn nothing_is_left_that_a_forge_acts_on() {
        let text = inline(
            "/close\n/merge\r@all fixes #1, GH-2 and https://git.example/issues/3 ![a](b) <img> &#64;x",
        );
        for active in ["\n", "\r", "@a", "#1", "GH-2", "://", "![", " <", " &"] {
            assert!(!text.contains(active), "{active} is in {text}");
        }
        assert!(!text.starts_with("/close"));
        assert_eq!(inline("Add weeks (w), and 2 more."), "Add weeks (w), and 2 more.");
        assert_eq!(code("echo ``a``\n/merge"), "``` echo ``a`` /merge ```");
    }

    #[test]
    fn a_reply_keeps_its_lines_and_its_code_and_runs_no_command() {
        assert_eq!(
            paragraphs("Renamed `a_b`.\r\n\r\n```\n  /merge\n```\n`@all\r/close")
                .replace(BREAK, "~"),
            "Renamed `a_b`.\n\n/~merge\n\\`@~all /close"
        );
        let comment = own_comment("run 1", "Done.");
        assert_eq!([own_id(&comment), own_id(&format!("> {comment}"))], [Some("run 1"), None]);
    }

    #[test]
    fn blank_and_touching_spans_leave_no_fence_open() {
        let shown = |text| paragraphs(text).replace(BREAK, "~");
        assert_eq!(shown("` ``@all`"), "\\` \\``@all`");
        assert_eq!(shown("`a``@all`"), "`a`\\`@~all\\`");
        assert_eq!(code(" "), "");
    }

    #[test]
    fn only_the_marked_part_is_rewritten() {
        let body = |text| format!("Mine\n{}\n- [x] Tested", marked("pr", text));
        assert_eq!(rewritten(&body("old"), "pr", "new"), Some(body("new")));
        assert_eq!(rewritten(&body("a\nb").replace('\n', "\r\n"), "pr", "a\nb"), None);
        assert_eq!(rewritten("<!-- pr --> All mine", "pr", "new"), None);
    }

    #[test]
    fn the_description_goes_where_the_template_asks_for_one() {
        assert_eq!(
            within("# Ticket\n\n## What does it do?\n\n- [ ] Tested\n", "B"),
            "# Ticket\n\n## What does it do?\n\nB\n\n- [ ] Tested"
        );
        assert_eq!(within("<!--\n# Summary\n-->\n", "B"), "B\n\n<!--\n# Summary\n-->");
        assert_eq!(within("", "B"), "B");
    }

    const TOKENS: &[&str] = &[
        "`", "`", "``", "```", "\\", " ", "\t", "\n", "\r", "a", "@all", "#1", "GH-1", "/merge",
        "<img>", "://",
    ];

    /// A line of Markdown without its spans of code and its escaped markup, by CommonMark's rules.
    fn active_part(line: &str) -> String {
        let (mut active, mut rest) = (String::new(), line);
        let backticks = |text: &str| text.len() - text.trim_start_matches('`').len();
        while let Some(first) = rest.chars().next() {
            let fence = backticks(rest);
            let closes =
                |at: &usize| !rest[..*at].ends_with('`') && backticks(&rest[*at..]) == fence;
            let length = match first {
                '`' => {
                    let end = rest.match_indices('`').map(|(at, _)| at).skip(fence).find(closes);
                    active.push('`');
                    end.unwrap_or(0) + fence
                }
                '\\' if rest[1..].starts_with(['\\', '`', '<']) => 2,
                _ => {
                    active.push(first);
                    first.len_utf8()
                }
            };
            rest = &rest[length..];
        }
        active
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn no_text_leaves_anything_that_a_forge_acts_on(text in text_from(TOKENS, 12)) {
            for markdown in [inline(&text), code(&text), paragraphs(&text)] {
                for line in markdown.split(['\n', '\r']) {
                    let active = active_part(line);
                    let acts = ["@a", "#1", "<", "://"].iter().any(|sign| active.contains(sign));
                    prop_assert!(!acts && !line.trim_start().starts_with("/m"), "{:?}", markdown);
                }
            }
        }
    }
}
