//! Works out which period, if any, a query is about. It understands ISO dates and English phrases.

use std::{ops::Range, sync::LazyLock};

use chrono::{DateTime, Datelike, Days, Month, Months, NaiveDate, NaiveTime, TimeDelta, Utc};
use regex::{Captures, Regex};

use crate::words::pattern;

const MONTH: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|\
    aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
/// How long before a period a fact still counts a little.
const SLACK_BEFORE: TimeDelta = TimeDelta::days(1);
/// The slack after a period is longer, because things are often written down some days late.
const SLACK_AFTER: TimeDelta = TimeDelta::days(7);

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let day = |name: &str| format!(r"(?<{name}>[0-9]{{1,2}})(?:st|nd|rd|th)?");
    let (before, after) = (day("day_before"), day("day_after"));
    let written =
        format!(r"(?:{before} (?:of )?)?(?<month>{MONTH})(?: {after})?,? ?(?<year>[0-9]{{4}})");
    pattern(&format!(r"\b(?:(?<iso>[0-9]{{4}}-[0-9]{{2}}(?:-[0-9]{{2}})?)|{written})\b"))
});
static YEAR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:in|during|since|year|before|after|until|prior to|than) ((?:19|20)[0-9]{2})\b")
});
static BARE_MONTH: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"\b(?:in|during|of|last) ({MONTH})\b")));
static RELATIVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:(?<word>today|yesterday)|(?:(?<which>this|last|past) )?",
        r"(?:(?<count>[0-9]+|an?) )?(?<unit>day|week|month|year)s?(?<ago> ago)?)\b"
    ))
});
/// Matches the words just before a date that ask for one side of it. "The week before" a date is no side, but
/// a time near it.
static SIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?<near>(?:day|night|week|weekend|month)s? )?\b",
        r"(?:(?<before>before|prior to|earlier than)|(?<until>until)|after|later than) (?:the )?$"
    ))
});
static LATEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:latest|newest|most recent(?:ly)?)\b"));

#[derive(Debug, PartialEq)]
pub enum When {
    Anytime,
    During(Range<DateTime<Utc>>),
    /// Any time earlier than this.
    Before(DateTime<Utc>),
    /// This time, or any later one.
    After(DateTime<Utc>),
    /// A month from 1 to 12, in any year.
    InMonth(u32),
    Latest,
}

impl When {
    /// Finds the period that `query` names. An impossible date, such as 31 February, names none.
    pub fn named_in(query: &str, now: DateTime<Utc>) -> Self {
        let (query, today) = (query.to_lowercase(), now.date_naive());
        let has_date = DATE.is_match(&query);
        let periods = periods_in(&query, today);
        let midnight = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc();
        let (mut start, mut end) = (None, None);
        for (position, days) in &periods {
            match SIDE.captures(&query[..*position]) {
                Some(side) if side.name("near").is_some() => {}
                Some(side) if side.name("before").is_some() => end = Some(midnight(days.start)),
                Some(side) if side.name("until").is_some() => end = Some(midnight(days.end)),
                Some(_) => start = Some(midnight(days.end)),
                None => {}
            }
        }
        match (start, end) {
            (Some(start), Some(end)) if start < end => return Self::During(start..end),
            (None, Some(end)) if periods.len() == 1 => return Self::Before(end),
            (Some(start), None) if periods.len() == 1 => return Self::After(start),
            _ => {}
        }
        let days = periods
            .into_iter()
            .map(|(_, days)| days)
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let month = BARE_MONTH.captures(&query).and_then(|found| found[1].parse::<Month>().ok());
        match (days, month) {
            (Some(days), _) if query.split(' ').any(|word| word == "since") => {
                Self::During(midnight(days.start)..now)
            }
            (Some(days), _) => Self::During(midnight(days.start)..midnight(days.end)),
            (None, Some(month)) if !has_date => Self::InMonth(month.number_from_month()),
            _ if LATEST.is_match(&query) => Self::Latest,
            _ => Self::Anytime,
        }
    }

    pub fn span(&self) -> Option<&Range<DateTime<Utc>>> {
        if let Self::During(span) = self { Some(span) } else { None }
    }

    /// Scores how well `time` fits: 1 within the period, and falling to 0 over the slack around it.
    pub fn fit(&self, time: DateTime<Utc>) -> f32 {
        let share =
            |gap: TimeDelta, slack: TimeDelta| 1.0 - gap.as_seconds_f32() / slack.as_seconds_f32();
        match self {
            Self::During(span) if span.contains(&time) => 1.0,
            Self::During(span) => {
                0.8 * share(span.start - time, SLACK_BEFORE)
                    .min(share(time - span.end, SLACK_AFTER))
                    .max(0.0)
            }
            Self::Before(end) => f32::from(time < *end),
            Self::After(start) => f32::from(time >= *start),
            Self::InMonth(month) => f32::from(time.month() == *month),
            Self::Anytime | Self::Latest => 0.0,
        }
    }
}

/// The days of each date in the query, or else of its years, or else of its first period that counts from
/// today. Each comes with its position.
fn periods_in(query: &str, today: NaiveDate) -> Vec<(usize, Range<NaiveDate>)> {
    if DATE.is_match(query) {
        return DATE
            .captures_iter(query)
            .filter_map(|found| Some((found.get(0)?.start(), date(&found)?)))
            .collect();
    }
    let years = Vec::from_iter(YEAR.captures_iter(query).filter_map(|found| {
        let start = NaiveDate::from_ymd_opt(found[1].parse().ok()?, 1, 1)?;
        Some((found.get(1)?.start(), start..start.checked_add_months(Months::new(12))?))
    }));
    let mut relatives = RELATIVE
        .captures_iter(query)
        .filter_map(|found| Some((found.get(0)?.start(), relative(&found, today)?)));
    if years.is_empty() { Vec::from_iter(relatives.next()) } else { years }
}

fn date(found: &Captures) -> Option<Range<NaiveDate>> {
    let part = |name: &str| found.name(name).map(|part| part.as_str());
    let (year, month, day) = match part("iso") {
        Some(iso) => (&iso[..4], iso[5..7].parse().ok()?, iso.get(8..)),
        None => (
            part("year")?,
            part("month")?.parse::<Month>().ok()?.number_from_month(),
            part("day_before").or(part("day_after")),
        ),
    };
    let year = year.parse().ok().filter(|year| (1900..2200).contains(year))?;
    let start = NaiveDate::from_ymd_opt(year, month, day.unwrap_or("1").parse().ok()?)?;
    let end =
        if day.is_some() { start.succ_opt()? } else { start.checked_add_months(Months::new(1))? };
    Some(start..end)
}

fn relative(found: &Captures, today: NaiveDate) -> Option<Range<NaiveDate>> {
    let part = |name: &str| found.name(name).map(|part| part.as_str());
    if let Some(word) = part("word") {
        let day = if word == "today" { today } else { today.pred_opt()? };
        return Some(day..day.succ_opt()?);
    }
    let (length, days_into_unit) = match part("unit")? {
        "day" => (1, 0),
        "week" => (7, today.weekday().num_days_from_monday()),
        "month" => (30, today.day0()),
        _ => (365, today.ordinal0()),
    };
    let count = part("count")
        .map(|count| if count.starts_with('a') { Ok(1) } else { count.parse::<u16>() })
        .transpose()
        .ok()?;
    let back =
        |days: u32| today.checked_sub_days(Days::new(days.into())).filter(|day| day.year() >= 1900);
    match (part("which"), count.map(u32::from), part("ago")) {
        (_, Some(count), Some(_)) => Some(
            back(count * length + length / 2)?
                ..back((count * length).saturating_sub(length / 2))?.succ_opt()?,
        ),
        (Some("this"), None, None) => Some(back(days_into_unit)?..today.succ_opt()?),
        // People mean the calendar's last week or the last seven days, so this covers both.
        (Some("last"), None, None) => Some(back(days_into_unit + length)?..today),
        (Some(_), count, None) => Some(back(count.unwrap_or(1) * length)?..today.succ_opt()?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    /// Today is Wednesday, 18 June 2025.
    fn when(query: &str) -> When {
        When::named_in(query, "2025-06-18T12:00:00Z".parse().unwrap())
    }

    #[track_caller]
    fn check(query: &str, days: &str) {
        let span = when(query)
            .span()
            .map(|span| format!("{} {}", span.start.date_naive(), span.end.date_naive()));
        assert_eq!(span.as_deref(), Some(days));
    }

    #[test]
    fn a_period_is_read_as_people_write_it() {
        check("what broke on 3rd of March, 2024?", "2024-03-03 2024-03-04");
        check("Mar 3 2024", "2024-03-03 2024-03-04");
        check("decisions of May 2024", "2024-05-01 2024-06-01");
        check("between 2024-12-30 and 2025-01", "2024-12-30 2025-02-01");
        check("outages in 2023", "2023-01-01 2024-01-01");
        check("since January 2025", "2025-01-01 2025-06-18");
        check("yesterday's deploy", "2025-06-17 2025-06-18");
        check("3 days ago", "2025-06-15 2025-06-16");
        check("this week", "2025-06-16 2025-06-19");
        check("last week", "2025-06-09 2025-06-18");
        check("in the last 10 days", "2025-06-08 2025-06-19");
        assert_eq!(when("what shipped in March"), When::InMonth(3));
        assert_eq!(when("the latest release"), When::Latest);
    }

    #[test]
    fn before_and_after_leave_the_date_itself_out() {
        let midnight = |day: &str| format!("{day}T00:00:00Z").parse().unwrap();
        assert_eq!(when("the port before June 2025"), When::Before(midnight("2025-06-01")));
        assert_eq!(when("After June 2025"), When::After(midnight("2025-07-01")));
        assert_eq!(when("prior to 2024"), When::Before(midnight("2024-01-01")));
        assert_eq!(when("until the 3rd of March 2024"), When::Before(midnight("2024-03-04")));
        assert_eq!(when("before yesterday"), When::Before(midnight("2025-06-17")));
        check("after 2025-01-31 and before March 2025", "2025-02-01 2025-03-01");
        check("the week before 9 June 2023", "2023-06-09 2023-06-10");
        check("run before deploys, as decided in May 2024", "2024-05-01 2024-06-01");
    }

    #[test]
    fn what_only_looks_like_a_period_is_none() {
        for query in [
            "what listens on port 2024",
            "May we deploy?",
            "999999999999 days ago",
            "65000 years ago",
            "31 February 2025",
            "on the 31st of February 2025",
            "CVE-2024-1234 or 2025-13-01",
            "backups are kept for 30 days",
        ] {
            assert_eq!(when(query), When::Anytime, "{query}");
        }
    }

    const TOKENS: &[&str] = &[
        "since ",
        "before ",
        "after ",
        "until ",
        "in ",
        "last ",
        "this ",
        "past ",
        "a ",
        "0 ",
        "31 ",
        "65535 ",
        "days ",
        "years ",
        "ago ",
        "today ",
        "feb ",
        "of ",
        "1900 ",
        "2024 ",
        "2099 ",
        "2024-02-29 ",
        "2199-12 ",
    ];

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_query_gives_each_time_a_score_from_0_to_1(query in text_from(TOKENS, 8), seconds: i32) {
            let time = DateTime::from_timestamp_secs(seconds.into()).unwrap();
            prop_assert!((0.0..=1.0).contains(&when(&query).fit(time)));
        }
    }
}
