//! Whether a command starts with a rule's words. A rule that allows is read narrowly, and one that
//! restricts is read widely.

use super::command::{Command, Word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    No,
    Maybe,
    Yes,
}

pub fn exactly(prefix: &[String], command: &Command) -> Match {
    if command.is_plain && starts_with(&command.words, prefix) { Match::Yes } else { Match::No }
}

pub fn in_effect(prefix: &[String], command: &Command) -> Match {
    let ([program, wanted @ ..], [first, given @ ..]) = (prefix, &command.words[..]) else {
        return Match::No;
    };
    if first.is_none() {
        return Match::Maybe;
    } else if command.program() != program.rsplit('/').next() {
        return Match::No;
    } else if starts_with(given, wanted) {
        return Match::Yes;
    }
    let is_option = |word: &str| word.starts_with('-');
    let is_other_subcommand = match (given.first(), wanted.first()) {
        (Some(Some(given)), Some(wanted)) => {
            given != wanted && !is_option(given) && !is_option(wanted)
        }
        _ => false,
    };
    let is_somewhere =
        |word: &String| given.iter().any(|given| given.as_ref().is_none_or(|given| given == word));
    if !is_other_subcommand && wanted.iter().all(is_somewhere) { Match::Maybe } else { Match::No }
}

fn starts_with(words: &[Word], prefix: &[String]) -> bool {
    words.len() >= prefix.len() && words.iter().zip(prefix).all(|(a, b)| a.as_ref() == Some(b))
}
