//! Stems in languages other than English, by Snowball's stemmers.
//!
//! A word in Cyrillic, Greek, Arabic or Tamil letters has one stemmer. Latin letters have many, so a fact is
//! stemmed in the languages whose stop words it has most of. A query is too short for that, and is stemmed
//! in all of them.

use std::{collections::HashSet, ops::RangeInclusive, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::forms::{Side, WORD, fold_case, plain_letters, shorten};

/// Marks a lexeme that is such a stem.
pub const STEM: char = '~';
/// A shorter stem would match words that have nothing in common.
const SHORTEST: usize = 3;
const LATIN: RangeInclusive<char> = 'a'..='\u{24f}';

struct Language {
    stemmer: Stemmer,
    stop_words: HashSet<&'static str>,
    letters: RangeInclusive<char>,
}

static ENGLISH: LazyLock<Language> =
    LazyLock::new(|| Language::new(Algorithm::English, "en", LATIN));
static OTHERS: LazyLock<[Language; 17]> = LazyLock::new(|| {
    [
        Language::new(Algorithm::Arabic, "ar", '\u{600}'..='\u{6ff}'),
        Language::new(Algorithm::Greek, "el", '\u{370}'..='\u{3ff}'),
        Language::new(Algorithm::Russian, "ru", '\u{400}'..='\u{4ff}'),
        Language::new(Algorithm::Tamil, "ta", '\u{b80}'..='\u{bff}'),
        Language::new(Algorithm::Danish, "da", LATIN),
        Language::new(Algorithm::Dutch, "nl", LATIN),
        Language::new(Algorithm::Finnish, "fi", LATIN),
        Language::new(Algorithm::French, "fr", LATIN),
        Language::new(Algorithm::German, "de", LATIN),
        Language::new(Algorithm::Hungarian, "hu", LATIN),
        Language::new(Algorithm::Italian, "it", LATIN),
        Language::new(Algorithm::Norwegian, "no", LATIN),
        Language::new(Algorithm::Portuguese, "pt", LATIN),
        Language::new(Algorithm::Romanian, "ro", LATIN),
        Language::new(Algorithm::Spanish, "es", LATIN),
        Language::new(Algorithm::Swedish, "sv", LATIN),
        Language::new(Algorithm::Turkish, "tr", LATIN),
    ]
});

impl Language {
    fn new(algorithm: Algorithm, code: &str, letters: RangeInclusive<char>) -> Self {
        let stop_words = stop_words::get(code).iter().copied().collect();
        Self { stemmer: Stemmer::create(algorithm), stop_words, letters }
    }

    fn stop_words_in(&self, words: &[&str]) -> usize {
        words.iter().filter(|word| self.stop_words.contains(**word)).count()
    }

    fn stem(&self, word: &str) -> Option<String> {
        if !word.chars().all(|letter| self.letters.contains(&letter))
            || self.stop_words.contains(word)
        {
            return None;
        }
        let stem = fold_case(&plain_letters(&self.stemmer.stem(word)));
        (stem.chars().count() >= SHORTEST).then(|| format!("{STEM}{stem}"))
    }
}

/// Each of a word's stems, as often as the word occurs.
pub fn other_stems(text: &str, side: Side) -> Vec<String> {
    // The stemmers need the accents, which lexemes leave out.
    let text: String = text.to_lowercase().nfkc().collect();
    let mut words = Vec::from_iter(WORD.find_iter(&text).map(|word| word.as_str()));
    let votes = OTHERS.each_ref().map(|language| language.stop_words_in(&words));
    let latin_votes = OTHERS.iter().zip(votes).filter(|(language, _)| language.letters == LATIN);
    let most = latin_votes.map(|(_, votes)| votes).fold(ENGLISH.stop_words_in(&words), usize::max);
    let languages = OTHERS.iter().zip(votes).filter(|(language, votes)| {
        side == Side::Query || language.letters != LATIN || *votes == most
    });
    let languages = Vec::from_iter(languages.map(|(language, _)| language));
    words.retain(|word| !ENGLISH.stop_words.contains(word));

    let mut found = Vec::new();
    for word in words {
        let mut stems = Vec::from_iter(languages.iter().filter_map(|language| language.stem(word)));
        stems.sort();
        stems.dedup();
        found.append(&mut stems);
    }
    found.iter_mut().for_each(shorten);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, fact: &str) -> bool {
        let held = other_stems(fact, Side::Fact);
        other_stems(query, Side::Query).iter().any(|stem| held.contains(stem))
    }

    #[test]
    fn a_word_is_found_with_another_ending() {
        for (query, fact) in [
            ("сервер", "Мы управляем серверами вручную"),
            ("Rechnung", "Die Rechnungen werden am Montag verschickt"),
            ("RECHNUNGEN", "Rechnung prüfen"),
            ("facturación", "Las facturaciones se envían el lunes"),
            ("déployer", "Nous déployions le service chaque nuit"),
            ("kitap", "Kitapları rafa koy ve kapıyı kapat"),
            ("tiedosto", "Virhe on tiedostossa ja lokeissa"),
            ("λογαριασμός", "οι λογαριασμοί"),
            ("معلم", "المعلمون"),
        ] {
            assert!(finds(query, fact), "{query}");
        }
    }

    #[test]
    fn an_english_sentence_has_no_other_stems() {
        assert_eq!(
            other_stems("The invoices are sent when they have been paid", Side::Fact),
            [""; 0]
        );
        assert!(!finds("Rechner", "Die Rechnungen werden am Montag verschickt"));
    }
}
