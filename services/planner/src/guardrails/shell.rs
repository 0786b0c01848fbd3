//! The commands that a shell script runs: those that are written in it, and those that they run in turn,
//! as `sudo`, `eval` and `sh -c` do.

use super::{
    command::{Command, Word},
    syntax::{MAX_COMMANDS, written},
};

/// Programs whose arguments name another program.
const WRAPPERS: [&str; 19] = [
    "builtin", "busybox", "command", "coproc", "doas", "env", "exec", "find", "flock", "ionice",
    "nice", "nohup", "setsid", "stdbuf", "sudo", "time", "timeout", "watch", "xargs",
];
const SHELLS: [&str; 6] = ["ash", "bash", "dash", "ksh", "sh", "zsh"];
/// How deep scripts inside of arguments are followed.
const MAX_NESTING: u32 = 3;
/// Past this many words, a wrapper counts as unreadable.
const MAX_WRAPPED_WORDS: usize = 256;
/// The bytes that may be copied and parsed again for wrappers and for scripts inside of arguments.
const MAX_REREAD: usize = 4 * 1024 * 1024;

/// Never empty, so that a rule about every command meets every script.
pub fn commands(script: &str) -> Vec<Command> {
    let mut reader = Reader { found: Vec::new(), bytes_left: MAX_REREAD };
    reader.read(script, MAX_NESTING);
    if reader.found.is_empty() {
        reader.found.push(Command::of(Vec::new(), true));
    }
    reader.found
}

/// The words of a script that is one plain command.
pub fn plain_words(script: &str) -> Option<Vec<String>> {
    match &written(script)[..] {
        [Command { words, is_plain: true, .. }] => words.iter().cloned().collect(),
        _ => None,
    }
}

struct Reader {
    found: Vec<Command>,
    bytes_left: usize,
}

impl Reader {
    fn read(&mut self, script: &str, nesting: u32) {
        for command in written(script) {
            if self.found.len() > MAX_COMMANDS {
                return self.found.push(Command::unreadable());
            }
            for command in self.unwrapped(command) {
                match inner_script(&command) {
                    Some(Some(inner)) if nesting > 0 && self.spend(inner.len()) => {
                        self.read(&inner, nesting - 1)
                    }
                    Some(_) => self.found.push(Command::unreadable()),
                    None => {}
                }
                self.found.push(command);
            }
        }
    }

    /// A command, and for a wrapper each tail of its arguments, since any may be what it runs.
    fn unwrapped(&mut self, command: Command) -> Vec<Command> {
        let words = &command.words;
        if !command.program().is_some_and(|program| WRAPPERS.contains(&program)) {
            return vec![command];
        } else if words.len() > MAX_WRAPPED_WORDS || !self.spend(words.len() * command.bytes()) {
            return vec![command, Command::unreadable()];
        }
        let from_input = words.iter().any(|word| word.as_deref() == Some("xargs"));
        let tails = (1..words.len()).map(|start| {
            let tail = words[start..].iter().cloned().chain(from_input.then_some(None));
            Command { is_tail: true, ..Command::of(tail.collect(), false) }
        });
        std::iter::once(command.clone()).chain(tails).collect()
    }

    /// Returns false, and spends nothing, if fewer bytes are left.
    fn spend(&mut self, bytes: usize) -> bool {
        self.bytes_left.checked_sub(bytes).map(|left| self.bytes_left = left).is_some()
    }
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
        } else if ["--rcfile", "--init-file"].contains(&word.as_str()) {
            words.next();
        } else if !word.starts_with("--") {
            letters += word;
            words.by_ref().take(word.matches(['o', 'O']).count()).for_each(drop);
        }
    }
    Some(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commands_of_a_script_take_a_bounded_amount_of_memory() {
        let long_word = "x".repeat(50_000);
        for script in [
            format!("echo {}1{}", "$((".repeat(5000), "))".repeat(5000)),
            format!("env {}{long_word}", "eval ".repeat(250)),
            "a;".repeat(10_000),
        ] {
            let found = commands(&script);
            assert!(found.iter().map(Command::bytes).sum::<usize>() <= MAX_REREAD);
            assert!(found.len() <= 2 * MAX_COMMANDS && found.contains(&Command::unreadable()));
        }
    }
}
