//! Finding the words of a text, and giving one form to those that people type in several ways.

use std::sync::LazyLock;

use caseless::Caseless;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

const MAX_LEXEME: usize = 200;
/// Scripts that put no space between words, or whose words take many endings.
const UNSPACED: &str =
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}";

/// Its one group is a run of such a script.
pub static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"([{UNSPACED}]+)|[\p{{L}}\p{{M}}\p{{N}}--[{UNSPACED}]]+")));

/// Whether a text is being indexed or searched for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Fact,
    Query,
}

pub fn shorten(lexeme: &mut String) {
    lexeme.truncate(lexeme.floor_char_boundary(MAX_LEXEME));
}

/// Gives one form to texts that differ only in letter case, such as `GRÖSSE` and `Größe`.
pub fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd().default_case_fold().nfc().collect()
}

/// Leaves out accents, and gives one form to letters that have several.
pub fn plain_letters(text: &str) -> String {
    text.nfkd().filter_map(fold).nfc().collect()
}

/// For SQL's `translate`: the characters of the Arabic script that [`fold`] changes or drops, and what it makes
/// of the first of them. Both are empty if `text` has none of that script.
pub fn letters_with_several_forms(text: &str) -> (String, String) {
    let script = '\u{600}'..='\u{6ff}';
    let is_needed = text.contains(|c| script.contains(&c));
    let changed = script.filter(|c| is_needed && fold(*c) != Some(*c));
    let (replaced, dropped): (String, String) = changed.partition(|c| fold(*c).is_some());
    (format!("{replaced}{dropped}"), replaced.chars().filter_map(fold).collect())
}

/// Maps characters that people type in several ways to one form. Returns None for a mark that is
/// usually left out, such as an accent.
fn fold(c: char) -> Option<char> {
    match c {
        '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{65f}' | '\u{670}' | '\u{640}' => None,
        '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{feff}' => None,
        'ي' | 'ى' | 'ې' => Some('ی'),
        'ك' => Some('ک'),
        'ه' | 'ة' | 'ۃ' | 'ھ' | 'ە' => Some('ہ'),
        'ٱ' => Some('ا'),
        '٠'..='٩' => char::from_digit(c as u32 - '٠' as u32, 10),
        '۰'..='۹' => char::from_digit(c as u32 - '۰' as u32, 10),
        other => Some(other),
    }
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("our own patterns are valid")
}
