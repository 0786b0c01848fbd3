//! One simple command of a shell script.

use naqsha_protocol::text::clip;

/// How much of a command people are shown, in bytes.
const SHOWN: usize = 200;

/// None for a word that is known only when the command runs.
pub type Word = Option<String>;

#[derive(Debug, Clone, PartialEq)]
pub struct Command {
    pub words: Vec<Word>,
    /// False if something beside its words changes what it does, such as `PATH=. ls`.
    pub is_plain: bool,
    /// True for a tail of a wrapper's arguments.
    pub is_tail: bool,
}

impl Command {
    pub fn of(words: Vec<Word>, is_plain: bool) -> Self {
        Self { words, is_plain, is_tail: false }
    }

    /// Stands for any command at all.
    pub fn unreadable() -> Self {
        Self::of(vec![None], false)
    }

    /// A part of a script that starts no program and still has an effect, such as an assignment. No rule
    /// can allow it by name, and its text is kept only to be shown.
    pub fn construct(text: &str) -> Self {
        Self::of(vec![Some(text[..text.floor_char_boundary(SHOWN)].to_owned())], false)
    }

    /// The program, without its folder.
    pub fn program(&self) -> Option<&str> {
        self.words.first()?.as_deref()?.rsplit('/').next()
    }

    pub fn bytes(&self) -> usize {
        self.words.iter().flatten().map(String::len).sum()
    }

    pub fn shown(&self) -> String {
        let words = Vec::from_iter(self.words.iter().map(|word| word.as_deref().unwrap_or("…")));
        clip(&words.join(" "), SHOWN)
    }
}
