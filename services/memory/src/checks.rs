//! Validation of input. Whatever passes can be stored, exported and imported again.

use chrono::{DateTime, Datelike, Utc};
use naqsha_protocol::{limit, problem::Problem, text};

use crate::{grants::EVERY_DOMAIN, words::tidy};

/// Normalises `text`, and checks the result against `max` bytes. Normalising makes some scripts
/// longer, so text that fitted the limit in a request may still be refused here.
pub fn storable(field: &str, text: &str, max: usize) -> Result<String, Problem> {
    let text = tidy(text);
    text::check(&text, max).map(|()| text).map_err(|why| Problem::invalid(field, why))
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
