//! Splits text into lexemes, the normalised words that keyword search matches. Postgres's own
//! parser treats a Chinese sentence as one word and reads `C++` as `c`, so Postgres is given
//! finished lexemes, and only indexes them.
//!
//! Each fact is stored with its lexemes, so a change here or in [`stems`] must raise [`VERSION`].

mod forms;
mod stems;

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use self::forms::{WORD, plain_letters, shorten};
pub use self::{
    forms::{Side, fold_case, letters_with_several_forms, pattern},
    stems::{STEM, other_stems},
};

/// Facts that were stored under a lower version are indexed again, in the background.
pub const VERSION: i32 = 1;
/// Marks a lexeme that is a whole identifier, path or flag.
pub const IDENTIFIER: char = '=';
static CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[-.]{0,2}[A-Za-z0-9_]+(?:[-./:@\\]+[A-Za-z0-9_]+)*(?:\+\+|#)?"));
/// Matches the marks that tell code from an ordinary word, or from a hyphenated one.
static SIGN_OF_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^-|[_/:@\\+#]|\.[A-Za-z0-9]|[a-z][A-Z]|[A-Za-z]-?[0-9]|-[a-z]+-"));
/// Matches each part of a camel-case name.
static CAMEL_CASE_PART: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]?[a-z]+|[A-Z]+"));
static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| stop_words::get("en").iter().copied().collect());

/// The lexemes of `text`, each as often as it occurs.
pub fn lexemes(text: &str, side: Side) -> Vec<String> {
    let text = plain_letters(text);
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
        let parts = std::iter::once(word).chain(camel_parts).map(fold_case);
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
    found.iter_mut().for_each(shorten);
    found
}

/// The lexemes of `text`, and its stems in languages other than English.
pub fn lexemes_and_stems(text: &str, side: Side) -> Vec<String> {
    [lexemes(text, side), other_stems(text, side)].concat()
}

/// Each lexeme and stem of a query, with the lexeme of the word that it comes from.
pub fn forms_of_query(query: &str) -> HashMap<String, String> {
    let mut forms = HashMap::new();
    for word in WORD.find_iter(query).map(|word| word.as_str()) {
        let Some(lexeme) = lexemes(word, Side::Query).into_iter().next() else { continue };
        forms.extend(other_stems(word, Side::Query).into_iter().map(|stem| (stem, lexeme.clone())));
    }
    forms.extend(lexemes(query, Side::Query).into_iter().map(|lexeme| (lexeme.clone(), lexeme)));
    forms
}

/// The form in which the name of a domain or of a role is compared.
pub fn name_key(name: &str) -> String {
    fold_case(&tidy(name))
}

/// Prefixes a lexeme with its workspace's tag, so that the shared text index keeps workspaces apart.
pub fn tagged(tag: i32, lexeme: &str) -> String {
    format!("{tag} {lexeme}")
}

pub fn untagged(lexeme: &str) -> &str {
    lexeme.split_once(' ').map_or(lexeme, |(_, bare)| bare)
}

/// Quotes a lexeme for a tsvector or a tsquery.
pub fn quoted(lexeme: &str) -> String {
    format!("'{}'", lexeme.replace('\\', "\\\\").replace('\'', "''"))
}

/// Normalises a name or a text to the form in which it is stored and compared.
pub fn tidy(text: &str) -> String {
    text.trim().replace("\r\n", "\n").nfc().collect()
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

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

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
    fn letter_case_is_folded_in_full() {
        assert!(finds("GRÖSSE", "die Größe") && finds("ΟΔΟΣ", "οδός") && finds("İZMİR", "izmir"));
        assert_eq!(name_key(" GRÖSSE"), name_key("Gro\u{308}ße"));
        assert_ne!(name_key("größe"), name_key("grosse"));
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

    const TOKENS: &[&str] = &[
        "a", "Bc", "İ", "ß", "数据", "ال", "خادم", "\u{301}", "ﷺ", "1", " ", "'", "\\", "/", ":",
        "-", ".", "_", "++",
    ];

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_fact_has_every_lexeme_of_its_own_text_in_a_form_that_postgres_takes(
            text in text_from(TOKENS, 12),
        ) {
            let held = lexemes_and_stems(&text, Side::Fact);
            prop_assert!(lexemes(&text, Side::Query).iter().all(|lexeme| held.contains(lexeme)));
            prop_assert!(held.iter().all(|lexeme| lexeme.len() < 2000 && !lexeme.contains('\0')));
        }
    }
}
