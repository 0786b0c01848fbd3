//! Validation of input. Whatever passes can be stored, exported and imported again.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Utc};
use naqsha_protocol::{credentials, limit, problem::Problem, text};
use regex::Regex;

use crate::words::{pattern, tidy};

pub const EVERY_DOMAIN: &str = "*";

/// A password in a sentence. With a capital letter or a sign, it is not the name of a hash.
static STATED_PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?i:\bpass(?:word|phrase)(?: is:?|:)) +["'`]?([^\s"'`]*[A-Z!#%&?@^][^\s"'`]*)"#)
});

/// Normalises `text`, and checks the result against `max` bytes. Normalising makes some scripts
/// longer, so text that fitted the limit in a request may still be refused here.
pub fn storable(field: &str, text: &str, max: usize) -> Result<String, Problem> {
    let text = tidy(text);
    text::check(&text, max).map_err(|why| Problem::invalid(field, why))?;
    require_no_secret(field, &text).map(|()| text)
}

/// The text of a field after an edit. What stays as it was is not checked again, since the rules may be
/// newer than it is.
pub fn edited(
    old: String,
    new: Option<&str>,
    check: impl Fn(&str) -> Result<String, Problem>,
) -> Result<String, Problem> {
    new.filter(|new| **new != old).map_or(Ok(old), check)
}

/// Every member and most agents read memory, and it goes to models. The refusal does not repeat the secret.
pub fn require_no_secret(field: &str, text: &str) -> Result<(), Problem> {
    let stated =
        STATED_PASSWORD.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()));
    let what = match naqsha_leaks::find("memory", text.as_bytes()).first() {
        Some(secret) => format!("a secret ({})", secret.rule),
        None if credentials::found_in(text).chain(stated).any(is_no_word) => {
            "a password or another secret".to_owned()
        }
        None => return Ok(()),
    };
    let why = format!(
        "holds {what}, so nothing was stored. Say where the secret is kept, and leave out its value"
    );
    Err(Problem::invalid(field, why))
}

/// False for what people write in the place of a credential, such as `postgres`, `node-18` or `<your-token-2>`.
fn is_no_word(value: &str) -> bool {
    let mixes = |part: &str| {
        part.len() >= 7
            && part.contains(|c: char| c.is_ascii_digit())
            && part.contains(char::is_alphabetic)
    };
    !value.contains(['<', '{']) && value.split(['-', '_', '.']).any(mixes)
}

pub fn domain_name(name: &str) -> Result<String, Problem> {
    let name = Some(storable("domain", name, limit::NAME)?).filter(|name| name != EVERY_DOMAIN);
    name.ok_or_else(|| Problem::invalid("domain", "`*` stands for every domain, and is not one"))
}

/// Refuses a time whose year RFC 3339 cannot write in four digits.
pub fn time(field: &str, time: DateTime<Utc>) -> Result<DateTime<Utc>, Problem> {
    let time = Some(time).filter(|time| (1..=9999).contains(&time.year()));
    time.ok_or_else(|| Problem::invalid(field, "must be in a year from 1 to 9999"))
}

/// Refuses a request that holds more facts than may be written at once.
pub fn require_few(field: &str, count: usize) -> Result<(), Problem> {
    let why = format!("holds {count}, and the limit is {}", limit::FACTS_AT_ONCE);
    (count <= limit::FACTS_AT_ONCE).then_some(()).ok_or_else(|| Problem::invalid(field, why))
}

/// Reads the cursor of a list that is ordered by name. The first page starts after the empty name.
pub fn name_cursor(after: Option<String>) -> Result<String, Problem> {
    Some(after.unwrap_or_default()).filter(|name| !name.contains('\0')).ok_or_else(bad_cursor)
}

pub fn bad_cursor() -> Problem {
    Problem::invalid("after", "must be the `next` of an earlier page")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_refused_and_not_repeated() {
        let secret = "x7Kq2Lm9Zt4Vb8Nc1Rd5Wf3Yh6Pj0Sg2Ua9E";
        for text in [
            format!("Deploy with {}_{secret}", "ghp"),
            format!("Staging is postgres://app:{}@db.example.com/app", &secret[..9]),
            format!("Run it with --password {}", &secret[..9]),
            format!("The admin password is {}.", &secret[..9]),
        ] {
            let refusal = require_no_secret("content", &text).unwrap_err().detail;
            assert!(refusal.contains("secret") && !refusal.contains(&secret[..9]), "{refusal}");
        }
    }

    #[test]
    fn a_fact_may_speak_of_secrets() {
        for text in [
            "The token is in the vault, and CI gets it as GITHUB_TOKEN=$TOKEN",
            "Tests use postgres://postgres:postgres@localhost:5432/test",
            "The cache key=node-18-deps, and each password is argon2id-hashed",
            "Commit 4b825dc642cb6eb9a060e54bf8d69288fbee4904 broke the login",
        ] {
            assert!(require_no_secret("content", text).is_ok(), "{text}");
        }
    }
}
