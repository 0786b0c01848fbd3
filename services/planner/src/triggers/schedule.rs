//! When a schedule is due.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use croner::parser::{CronParser, Seconds, Year};
use naqsha_protocol::problem::Problem;

/// The first time after `now`, so a schedule that has missed several is due once.
pub fn next(
    cron: &str,
    time_zone: Option<&str>,
    now: DateTime<Utc>,
) -> Result<DateTime<Utc>, Problem> {
    let zone = time_zone.map_or(Ok(Tz::UTC), |zone| zone.trim().parse());
    let zone =
        zone.map_err(|_| Problem::invalid("on.time_zone", "must be a name such as Europe/Berlin"))?;
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).build();
    let cron = parser.parse(cron).map_err(|why| {
        Problem::invalid("on.cron", format_args!("must be like `0 9 * * 1-5`: {why}"))
    })?;
    let next = cron.find_next_occurrence(&now.with_timezone(&zone), false);
    Ok(next.map_err(|_| Problem::invalid("on.cron", "names no time that will come"))?.to_utc())
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    fn next(cron: &str, zone: Option<&str>, now: &str) -> Result<String, Option<String>> {
        super::next(cron, zone, now.parse().unwrap())
            .map(|at| at.to_rfc3339())
            .map_err(|problem| problem.field)
    }

    #[test]
    fn a_schedule_keeps_its_hour_through_a_change_of_the_clocks() {
        let after = |now| next("0 9 * * 1-5", Some("Europe/Berlin"), now).unwrap();
        assert_eq!(after("2027-03-26T07:59:59.5Z"), "2027-03-26T08:00:00+00:00");
        assert_eq!(after("2027-03-26T08:00:00.5Z"), "2027-03-29T07:00:00+00:00");
    }

    #[test]
    fn a_schedule_that_could_not_work_is_refused_by_its_field() {
        let now = "2027-01-01T00:00:00Z";
        for cron in ["* * * * * *", "61 * * * *", "0 0 30 2 *", "daily"] {
            assert_eq!(next(cron, None, now), Err(Some("on.cron".into())), "{cron}");
        }
        assert_eq!(next("@daily", Some("Berlin"), now), Err(Some("on.time_zone".into())));
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_schedule_is_refused_or_is_due_later(
            fields in prop::array::uniform5(prop_oneof![
                4 => Just("*".to_owned()),
                3 => "[0-9]{1,2}",
                2 => text_from(&["*", "/", "-", ",", "0", "1", "7", "31", "L", "W", "#", "?", "+", "MON"], 4),
            ]),
            zone in select(&["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"][..]),
            now in 1_790_000_000..1_830_000_000_i64,
        ) {
            let now = chrono::DateTime::from_timestamp_secs(now).unwrap();
            match super::next(&fields.join(" "), Some(zone), now) {
                Ok(due) => prop_assert!(due > now),
                Err(problem) => prop_assert_eq!(problem.field.unwrap(), "on.cron"),
            }
        }

        #[test]
        fn a_schedule_moves_on_through_the_hour_that_comes_twice(
            cron in r"(\*|\*/7|0|30) (\*|1|2|3) \* \* \*",
            minutes in -120..120_i64,
        ) {
            let change: chrono::DateTime<chrono::Utc> = "2027-10-31T01:00:00Z".parse().unwrap();
            let now = change + chrono::TimeDelta::minutes(minutes);
            prop_assert!(super::next(&cron, Some("Europe/Berlin"), now).unwrap() > now);
        }
    }
}
