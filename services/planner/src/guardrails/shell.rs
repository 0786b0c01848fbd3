//! A shell script as the simple commands in it, wherever they stand.

use naqsha_protocol::text::clip;
use tree_sitter::{Node, Parser};

/// Programs whose arguments name another program.
const WRAPPERS: [&str; 19] = [
    "builtin", "busybox", "command", "coproc", "doas", "env", "exec", "find", "flock", "ionice",
    "nice", "nohup", "setsid", "stdbuf", "sudo", "time", "timeout", "watch", "xargs",
];
const SHELLS: [&str; 6] = ["ash", "bash", "dash", "ksh", "sh", "zsh"];
/// How deep scripts inside of arguments are followed.
const MAX_NESTING: u32 = 3;
/// Past this many commands or words of a wrapper, the rest counts as unreadable.
const MAX_PARTS: usize = 256;

/// None for one that is known only when it runs.
pub type Word = Option<String>;

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub words: Vec<Word>,
    /// False if something beside its words changes what it does, such as `PATH=. ls`.
    pub is_plain: bool,
    /// True for a tail of a wrapper's arguments.
    is_tail: bool,
}

impl Command {
    fn of(words: Vec<Word>, is_plain: bool) -> Self {
        Self { words, is_plain, is_tail: false }
    }

    fn unreadable() -> Self {
        Self::of(vec![None], false)
    }

    /// The program, without its folder.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.as_deref()?.rsplit('/').next()
    }

    pub fn shown(&self) -> String {
        clip(
            &Vec::from_iter(self.words.iter().map(|it| it.as_deref().unwrap_or("…"))).join(" "),
            200,
        )
    }
}

/// Never empty, so that a rule about every command meets every script.
pub fn commands(script: &str) -> Vec<Command> {
    let mut found = Vec::new();
    read(script, MAX_NESTING, &mut found);
    if found.is_empty() {
        found.push(Command::of(Vec::new(), true));
    }
    found
}

/// The words of a script that is one plain command.
pub fn plain_words(script: &str) -> Option<Vec<String>> {
    match &written(script)[..] {
        [Command { words, is_plain: true, .. }] => words.iter().cloned().collect(),
        _ => None,
    }
}

fn read(script: &str, nesting: u32, found: &mut Vec<Command>) {
    for command in written(script) {
        if found.len() > 4 * MAX_PARTS {
            return found.push(Command::unreadable());
        }
        for command in unwrapped(command) {
            match (inner_script(&command), nesting.checked_sub(1)) {
                (Some(Some(script)), Some(nesting)) => read(&script, nesting, found),
                (Some(_), _) => found.push(Command::unreadable()),
                (None, _) => {}
            }
            found.push(command);
        }
    }
}

/// A command, and for a wrapper each tail of its arguments, since any may be what it runs.
fn unwrapped(command: Command) -> Vec<Command> {
    let mut all = vec![command.clone()];
    if command.program().is_some_and(|program| WRAPPERS.contains(&program)) {
        if command.words.len() > MAX_PARTS {
            return vec![command, Command::unreadable()];
        }
        let from_input = command.words.iter().any(|word| word.as_deref() == Some("xargs"));
        all.extend((1..command.words.len()).map(|start| {
            let words = command.words[start..].iter().cloned().chain(from_input.then_some(None));
            Command { is_tail: true, ..Command::of(words.collect(), false) }
        }));
    }
    all
}

/// The script that a command runs from its arguments or its input, if it is of that kind.
fn inner_script(command: &Command) -> Option<Word> {
    // As in `watch 'ls -l'`.
    if let (true, Some(Some(first))) = (command.is_tail, command.words.first())
        && first.contains(char::is_whitespace)
    {
        return Some(Some(first.clone()));
    }
    let (program, arguments) = (command.program()?, &command.words[1..]);
    let arguments = arguments.strip_prefix(&[Some("--".to_owned())]).unwrap_or(arguments);
    let joined = || arguments.iter().cloned().collect::<Option<Vec<_>>>().map(|all| all.join(" "));
    match program {
        "eval" => Some(joined()),
        "trap" => arguments.first().cloned(),
        "alias" => Some(None),
        shell if SHELLS.contains(&shell) => script_of_shell(arguments),
        _ => None,
    }
}

/// None for a shell that runs a file.
fn script_of_shell(arguments: &[Word]) -> Option<Word> {
    let (mut letters, mut words) = (String::new(), arguments.iter());
    while let Some(Some(word)) = words.next() {
        if !word.starts_with(['-', '+']) {
            let reads_input = letters.contains('s') || word.starts_with("/dev/");
            return if letters.contains('c') {
                Some(Some(word.clone()))
            } else {
                reads_input.then_some(None)
            };
        } else if !word.starts_with("--") {
            letters += word;
            words.by_ref().take(word.matches(['o', 'O']).count()).for_each(drop);
        }
    }
    Some(None)
}

/// The commands as they are written. Where the grammar and bash might disagree, one is unreadable.
fn written(script: &str) -> Vec<Command> {
    let mut parser = Parser::new();
    let tree = parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok();
    let Some(tree) = tree.and_then(|()| parser.parse(script, None)) else {
        return vec![Command::unreadable()];
    };
    // Bash joins a word that is split over two lines, and the grammar does not.
    let splits_a_word = script.match_indices("\\\n").any(|(at, _)| {
        let in_word = |c: Option<char>| c.is_some_and(|c| !c.is_whitespace());
        in_word(script[..at].chars().next_back()) && in_word(script[at + 2..].chars().next())
    });
    if tree.root_node().has_error() || splits_a_word {
        return vec![Command::unreadable()];
    }
    let (mut found, mut nodes) = (Vec::new(), vec![(tree.root_node(), tree.root_node())]);
    while let Some((node, parent)) = nodes.pop() {
        let text = &script[node.byte_range()];
        match node.kind() {
            "command" => found.push(simple(node, parent, script)),
            "variable_assignment" if parent.kind() == "command" => {}
            "variable_assignment"
            | "declaration_command"
            | "unset_command"
            | "for_statement"
            | "c_style_for_statement"
            | "function_definition"
            | "arithmetic_expansion" => {
                found.push(Command::of(vec![Some(text.to_owned())], false));
            }
            "expansion" if !text[2..].chars().all(|c| c.is_alphanumeric() || "_}".contains(c)) => {
                found.push(Command::of(vec![Some(text.to_owned())], false));
            }
            "test_command" | "compound_statement" if !text.starts_with('{') => {
                found.push(Command::of(vec![Some(text.to_owned())], false));
            }
            "file_redirect" if !is_to_a_file(node, script) => {
                found.push(Command::of(vec![Some(text.to_owned())], false));
            }
            _ => {}
        }
        if hides_a_substitution(node, parent, script) {
            found.push(Command::unreadable());
        }
        let children = Vec::from_iter(node.named_children(&mut node.walk()));
        nodes.extend(children.into_iter().rev().map(|child| (child, node)));
    }
    found
}

fn simple(node: Node, parent: Node, script: &str) -> Command {
    let mut parts = fields(node, "name");
    parts.extend(fields(node, "argument"));
    // In `git >log push`, the grammar takes `push` for a second destination.
    let outer = if parent.kind() == "redirected_statement" {
        fields(parent, "redirect")
    } else {
        Vec::new()
    };
    for redirect in fields(node, "redirect").into_iter().chain(outer) {
        parts.extend(fields(redirect, "destination").into_iter().skip(1));
        parts.extend(fields(redirect, "argument"));
    }
    parts.sort_by_key(Node::start_byte);
    let is_plain = node.child(0).is_none_or(|first| first.kind() != "variable_assignment");
    Command::of(parts.into_iter().map(|part| literal(part, script)).collect(), is_plain)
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

/// The grammar leaves backticks unparsed in a here-document and inside of `${…}`.
fn hides_a_substitution(node: Node, parent: Node, script: &str) -> bool {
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
