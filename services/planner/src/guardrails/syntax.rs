//! The simple commands that are written in a shell script, wherever they stand, as tree-sitter's grammar
//! reads them. Where that grammar and bash might disagree, a command counts as unreadable.

use std::{borrow::Cow, cell::Cell, ops::ControlFlow, sync::LazyLock};

use regex::{Captures, Regex};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::command::{Command, Word};

/// Past this many commands, the rest of a script counts as unreadable.
pub const MAX_COMMANDS: usize = 1024;
/// The parser reports its progress after every hundred steps. That many commands need far fewer reports.
const MAX_PROGRESS_REPORTS: u32 = 2000;
/// The parser gets a script in chunks of this many bytes, and may read all of it this many times.
const CHUNK: usize = 1024;
const MAX_READINGS: usize = 32;
const KEYWORDS: [&str; 12] =
    ["!", "{", "case", "do", "elif", "else", "for", "function", "if", "then", "until", "while"];

pub fn written(script: &str) -> Vec<Command> {
    let tree = parse(script).filter(|_| !splits_a_word(script));
    let Some(tree) = tree else { return vec![Command::unreadable()] };
    let mut found = Vec::new();
    let mut unvisited = vec![(tree.root_node(), tree.root_node(), Vec::new())];
    while let Some((node, parent, mut strays)) = unvisited.pop() {
        if found.len() > MAX_COMMANDS {
            found.push(Command::unreadable());
            break;
        }
        if node.kind() == "command" {
            found.push(simple(node, std::mem::take(&mut strays), script));
        } else if has_an_effect(node, parent, script) {
            found.push(Command::construct(&script[node.byte_range()]));
        }
        // In `ls && git >log push`, the grammar hangs the redirection on the whole list, with `push` as a
        // second destination. Such stray words are handed down to the last command.
        let children = Vec::from_iter(node.named_children(&mut node.walk()));
        let heir = match node.kind() {
            "redirected_statement" => {
                strays.extend(stray_words(node));
                node.child_by_field_name("body")
            }
            "list" | "pipeline" | "negated_command" => children.last().copied(),
            _ => None,
        };
        if (heir.is_none() && !strays.is_empty()) || hides_a_command(node, parent, script) {
            found.push(Command::unreadable());
        }
        for child in children.into_iter().rev() {
            let inherited =
                if Some(child) == heir { std::mem::take(&mut strays) } else { Vec::new() };
            unvisited.push((child, node, inherited));
        }
    }
    found
}

/// None for a script with a syntax error, and for one that takes too much work. Some broken scripts make the
/// parser read the rest of the text again for each token.
fn parse(script: &str) -> Option<Tree> {
    let text = safe_to_scan(script);
    let chunks_left = Cell::new(MAX_READINGS * (text.len() / CHUNK + 4));
    let mut last_offset = 0;
    let mut chunk_at = |offset, _| {
        // The scanner often steps back a little, so only a chunk that it has read to the end counts.
        let has_read_on = offset >= last_offset + CHUNK - char::MAX.len_utf8();
        chunks_left.set(chunks_left.get().saturating_sub(has_read_on.into()));
        last_offset = offset;
        let rest = text.as_bytes().get(offset..).unwrap_or_default();
        &rest[..rest.len().min(CHUNK)]
    };
    let mut reports = 0;
    let mut on_progress = |state: &ParseState| {
        reports += 1;
        match state.has_error() || reports > MAX_PROGRESS_REPORTS || chunks_left.get() == 0 {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    };
    let options = ParseOptions::new().progress_callback(&mut on_progress);
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let tree = parser.parse_with_options(&mut chunk_at, None, Some(options))?;
    (!tree.root_node().has_error()).then_some(tree)
}

/// Gives the grammar letters in the place of two kinds of character, one for each byte, which keeps every position.
///
/// - While it looks for a range such as `{1..9}`, its scanner passes each character to C's `isdigit`, which reads
///   outside of its table for one past U+00FF and can crash the process.
/// - It takes a carriage return, a vertical tab and a form feed for blanks. To bash they are part of a word.
fn safe_to_scan(script: &str) -> Cow<'_, str> {
    static MISREAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{[0-9.]*([^\x00-\x7f])|([\r\v\f])").expect("the pattern is valid")
    });
    MISREAD.replace_all(script, |found: &Captures| {
        let (whole, [misread]) = found.extract();
        whole.replace(misread, &"x".repeat(misread.len()))
    })
}

/// Bash joins a word that is split over two lines, and the grammar does not.
fn splits_a_word(script: &str) -> bool {
    let in_word = |c: Option<char>| c.is_some_and(|c| !c.is_whitespace());
    script.match_indices("\\\n").any(|(at, _)| {
        in_word(script[..at].chars().next_back()) && in_word(script[at + 2..].chars().next())
    })
}

/// Whether a node that is no command can still change what later ones do, or reach the network.
fn has_an_effect(node: Node, parent: Node, script: &str) -> bool {
    let text = &script[node.byte_range()];
    match node.kind() {
        "variable_assignment" => parent.kind() != "command",
        "declaration_command"
        | "unset_command"
        | "for_statement"
        | "c_style_for_statement"
        | "function_definition"
        | "arithmetic_expansion" => true,
        "expansion" => !text.chars().skip(2).all(|c| c.is_alphanumeric() || "_}".contains(c)),
        "test_command" | "compound_statement" => !text.starts_with('{'),
        "file_redirect" => !is_to_a_file(node, script),
        _ => false,
    }
}

fn simple<'tree>(node: Node<'tree>, strays: Vec<Node<'tree>>, script: &str) -> Command {
    let mut parts =
        [fields(node, "name"), fields(node, "argument"), stray_words(node), strays].concat();
    parts.sort_by_key(Node::start_byte);
    let is_plain = node.child(0).is_none_or(|first| first.kind() != "variable_assignment");
    Command::of(parts.into_iter().map(|part| literal(part, script)).collect(), is_plain)
}

/// The words of a command that the grammar has put into this node's redirections.
fn stray_words(node: Node) -> Vec<Node> {
    let (mut words, mut redirects) = (Vec::new(), fields(node, "redirect"));
    while let Some(redirect) = redirects.pop() {
        let only_closes = redirect
            .children(&mut redirect.walk())
            .any(|part| [">&-", "<&-"].contains(&part.kind()));
        words.extend(fields(redirect, "destination").into_iter().skip(usize::from(!only_closes)));
        words.extend(fields(redirect, "argument"));
        redirects.extend(fields(redirect, "redirect"));
    }
    words
}

fn fields<'tree>(node: Node<'tree>, name: &str) -> Vec<Node<'tree>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

fn literal(node: Node, script: &str) -> Word {
    let text = &script[node.byte_range()];
    let children = || Vec::from_iter(node.named_children(&mut node.walk()));
    match node.kind() {
        "word" | "number" if text.contains(['*', '?', '[', '{', '$', '`']) => None,
        "word" | "number" | "raw_string" => shlex::split(text)?.pop(),
        "string" if children().iter().all(|part| part.kind() == "string_content") => {
            shlex::split(text)?.pop()
        }
        "command_name" | "concatenation" => {
            children().into_iter().map(|part| literal(part, script)).collect()
        }
        _ => None,
    }
}

/// Bash opens a connection for a path under `/dev/tcp` or `/dev/udp`.
fn is_to_a_file(redirect: Node, script: &str) -> bool {
    let is_file = |path: String| !path.starts_with("/dev/tcp") && !path.starts_with("/dev/udp");
    fields(redirect, "destination")
        .first()
        .is_none_or(|to| literal(*to, script).is_some_and(is_file))
}

/// Whether bash may run something in this node that the grammar takes for text. For example, it leaves
/// backticks unparsed in a here-document and inside of `${…}`.
fn hides_a_command(node: Node, parent: Node, script: &str) -> bool {
    let text = &script[node.byte_range()];
    match node.kind() {
        "heredoc_body" => {
            let is_quoted = parent.children(&mut parent.walk()).any(|part| {
                part.kind() == "heredoc_start"
                    && script[part.byte_range()].contains(['\'', '"', '\\'])
            });
            !is_quoted && (text.contains('`') || text.contains("$("))
        }
        "expansion" => text.contains('`') || text.contains("$("),
        // It takes the word after `A=\` and a line break for the value, even past a blank.
        "variable_assignment" => text.contains("=\\\n"),
        // It takes the word after a lone `$` for the name of a variable.
        "simple_expansion" => {
            parent.kind() != "string" && text.trim_start().contains(char::is_whitespace)
        }
        // It joins the words on both sides of two backticks, even past a blank.
        "concatenation" => node.children(&mut node.walk()).any(|part| part.kind() == "``"),
        // After `!`, it takes the keywords of a compound command for programs.
        "command_name" => KEYWORDS.contains(&text),
        // It takes a line that starts with a backslash for more of the line before, and skips
        // an escaped blank that is a word.
        "command"
        | "declaration_command"
        | "unset_command"
        | "redirected_statement"
        | "file_redirect"
        | "herestring_redirect" => {
            let parts = Vec::from_iter(node.children(&mut node.walk()));
            parts.windows(2).any(|pair| {
                let gap = script.get(pair[0].end_byte()..pair[1].start_byte());
                gap.is_none_or(|gap| gap.replace("\\\n", "").contains(['\n', '\\']))
            })
        }
        "word" if text.starts_with('\n') => true,
        // In bash, a comment starts only where a word could.
        "comment" => {
            let before =
                script[..node.start_byte()].strip_suffix([' ', '\t', '\n', ';', '&', '|', '(']);
            node.start_byte() > 0 && before.is_none_or(|before| before.ends_with('\\'))
        }
        // Bash runs what is in an array's subscript, wherever it reads one and however it was quoted.
        "raw_string" | "ansi_c_string" | "string_content" | "word" => {
            text.split_once('[').is_some_and(|(_, rest)| {
                rest.replace('\\', "").starts_with("$(") || rest.starts_with('`')
            })
        }
        "command_substitution" => text.starts_with('`') && text.contains("\\`"),
        _ => false,
    }
}
