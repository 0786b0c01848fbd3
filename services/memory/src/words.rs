//! Splits text into lexemes, the normalised words that keyword search matches. Postgres's own
//! parser treats a Chinese sentence as one word and reads `C++` as `c`, so Postgres is given
//! finished lexemes, and only indexes them.
//!
//! Each fact is stored with its lexemes, so a change here needs a migration that recomputes them.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// Marks a lexeme that is a whole identifier, path or flag.
pub const IDENTIFIER: char = '=';
const MAX_LEXEME: usize = 200;
/// Scripts that put no space between words, or whose words take many endings.
const UNSPACED: &str =
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}";

static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"([{UNSPACED}]+)|[\p{{L}}\p{{M}}\p{{N}}--[{UNSPACED}]]+")));
static CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[-.]{0,2}[A-Za-z0-9_]+(?:[-./:@\\]+[A-Za-z0-9_]+)*(?:\+\+|#)?"));
/// Matches the marks that tell code from an ordinary word, or from a hyphenated one.
static SIGN_OF_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^-|[_/:@\\+#]|\.[A-Za-z0-9]|[a-z][A-Z]|[A-Za-z]-?[0-9]|-[a-z]+-"));
/// Matches each part of a camel-case name.
static CAMEL_CASE_PART: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+"));
static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| stop_words::get("en").iter().copied().collect());

/// Whether a text is being indexed or searched for. See [`pairs`] for the one difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Fact,
    Query,
}

/// The lexemes of `text`, each as often as it occurs.
pub fn lexemes(text: &str, side: Side) -> Vec<String> {
    let text: String = text.nfkd().filter_map(fold).nfc().collect();
    let (stemmer, mut found) = (Stemmer::create(Algorithm::English), Vec::new());
    for word in WORD.find_iter(&text).map(|word| word.as_str()) {
        if !word.is_ascii() && WORD.captures(word).is_some_and(|parts| parts.get(1).is_some()) {
            found.extend(pairs(word, side));
            continue;
        }
        let is_camel = word.is_ascii()
            && word
                .as_bytes()
                .windows(2)
                .any(|two| two[0].is_ascii_lowercase() && two[1].is_ascii_uppercase());
        let camel_parts = is_camel
            .then(|| CAMEL_CASE_PART.find_iter(word))
            .into_iter()
            .flatten()
            .map(|part| part.as_str());
        let parts = std::iter::once(word).chain(camel_parts).map(str::to_lowercase);
        let parts = parts.filter(|part| !STOP_WORDS.contains(part.as_str()));
        found.extend(parts.map(|part| stemmer.stem(without_article(&part)).into_owned()));
    }
    for code in
        CODE.find_iter(&text).map(|code| code.as_str()).filter(|code| SIGN_OF_CODE.is_match(code))
    {
        // A path is also known by each of its endings, such as `pool.rs`.
        let endings = code.rmatch_indices(['/', '\\', ':']).map(|(at, _)| &code[at + 1..]).take(3);
        let names = endings.filter(|ending| SIGN_OF_CODE.is_match(ending)).chain([code]);
        found.extend(names.map(|name| format!("{IDENTIFIER}{}", name.to_lowercase())));
    }
    found.iter_mut().for_each(|lexeme| lexeme.truncate(lexeme.floor_char_boundary(MAX_LEXEME)));
    found
}

/// Normalises a name or a text to the form in which it is stored and compared.
pub fn tidy(text: &str) -> String {
    text.trim().replace("\r\n", "\n").nfc().collect()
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

/// Arabic writes "the", and some words before it, as part of the noun.
fn without_article(word: &str) -> &str {
    let bare =
        ["وال", "بال", "فال", "لل", "ال"].iter().find_map(|article| word.strip_prefix(article));
    bare.filter(|bare| bare.chars().count() >= 3).unwrap_or(word)
}

/// Splits text of an unspaced script into overlapping pairs of characters. A fact is also indexed
/// by each single character, so that a query of one character can find it.
fn pairs(run: &str, side: Side) -> Vec<String> {
    let characters: Vec<char> = run.chars().collect();
    let singles = characters.chunks(1).filter(|_| side == Side::Fact || characters.len() == 1);
    characters.windows(2).chain(singles).map(String::from_iter).collect()
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("our own patterns are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the fact has every lexeme of the query.
    fn finds(query: &str, fact: &str) -> bool {
        let (wanted, held) = (lexemes(query, Side::Query), lexemes(fact, Side::Fact));
        !wanted.is_empty() && wanted.iter().all(|lexeme| held.contains(lexeme))
    }

    #[test]
    fn a_word_is_found_however_it_was_typed() {
        assert!(finds("deploying", "We DEPLOYED it"));
        assert!(finds("cafe", "the café") && finds("ｆｕｌｌ", "full"));
        assert!(
            finds("数据库", "部署数据库需要审批")
                && finds("库", "数据库")
                && finds("redis", "使用Redis缓存")
        );
        assert!(finds("데이터", "데이터를") && finds("ログ", "エラーログ"));
        assert!(finds("بيك", "بیک اپ جمعہ کو") && finds("جمعه", "جُمعہ") && finds("42", "۴۲"));
        assert!(finds("خادم", "الخادم") && finds("احمد", "أحمد"));
    }

    #[test]
    fn code_is_found_whole_and_by_its_parts() {
        let fact =
            "Set MAX_RETRY_COUNT in src/db/pool.rs; never git push --force. See parseHeader.";
        for query in [
            "pool.rs",
            "db/pool.rs",
            "MAX_RETRY_COUNT",
            "retries",
            "--force",
            "header",
            "parseheader",
        ] {
            assert!(finds(query, fact), "{query}");
        }
    }

    #[test]
    fn code_that_differs_by_a_sign_is_told_apart() {
        assert!(finds("C++", "in C++,") && !finds("C++", "in C#") && !finds("C#", "in C"));
        assert!(finds("rm -rf", "never rm -rf /") && !finds("ci-07", "ci-08 and 07"));
    }
}
