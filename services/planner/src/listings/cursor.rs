//! Where a list goes on. In the order of creation that is just an id. In the order of activity it also says
//! at which moment the order was taken, since things move up while they are being listed.

use chrono::{DateTime, TimeDelta, Utc};
use naqsha_protocol::problem::Problem;
use uuid::Uuid;

const LIFETIME: TimeDelta = TimeDelta::hours(1);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cursor {
    /// The length of the workspace's log when the first page was read, and the time of that.
    pub as_of: i64,
    pub since: DateTime<Utc>,
    /// The place of the last item that has been given.
    pub activity: i64,
    pub id: Uuid,
}

impl Cursor {
    /// `list` is a digest of the workspace, the list and its filters.
    pub fn to_text(self, list: &str) -> String {
        let Self { as_of, since, activity, id } = self;
        format!("{list}.{as_of}.{}.{activity}.{}", since.timestamp(), id.simple())
    }

    pub fn read(text: &str, list: &str, now: DateTime<Utc>) -> Result<Self, Problem> {
        let parse = || {
            let [made_for, as_of, since, activity, id] = Vec::from_iter(text.split('.'))[..] else {
                return None;
            };
            (made_for == list).then_some(Self {
                as_of: as_of.parse().ok()?,
                since: DateTime::from_timestamp_secs(since.parse().ok()?)?,
                activity: activity.parse().ok()?,
                id: id.parse().ok()?,
            })
        };
        match parse() {
            None => Err(from_elsewhere()),
            Some(cursor) if now - cursor.since > LIFETIME => Err(expired("it is over an hour old")),
            Some(cursor) => Ok(cursor),
        }
    }
}

pub fn from_elsewhere() -> Problem {
    let why = "is not a cursor of this list; pass the `next` of the page before, with the same filters and \
        `sort`, or leave it out to start again";
    Problem::invalid("after", why)
}

pub fn expired(because: &str) -> Problem {
    Problem::invalid(
        "after",
        format_args!("has expired, because {because}; leave it out to start again"),
    )
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    #[test]
    fn a_cursor_is_good_for_an_hour_and_for_its_made_for() {
        let since = DateTime::UNIX_EPOCH;
        let cursor = Cursor { as_of: 9, since, activity: 4, id: Uuid::max() };
        let read = |text: &str, list, minutes| {
            Cursor::read(text, list, since + TimeDelta::minutes(minutes))
        };
        assert_eq!(read(&cursor.to_text("a"), "a", 60).unwrap(), cursor);
        assert!(read(&cursor.to_text("a"), "a", 61).unwrap_err().detail.contains("has expired"));
        for text in [&*cursor.to_text("b"), "", "a.1.2.3", "a.1.99999999999999999.3.4"] {
            assert!(read(text, "a", 0).unwrap_err().detail.contains("not a cursor of this list"));
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_cursor_is_read_as_it_was_written(as_of: i64, activity: i64, seconds: u32, id: u128) {
            let since = DateTime::from_timestamp_secs(seconds.into()).unwrap();
            let cursor = Cursor { as_of, since, activity, id: Uuid::from_u128(id) };
            prop_assert_eq!(Cursor::read(&cursor.to_text("a"), "a", since).unwrap(), cursor);
        }

        #[test]
        fn a_forged_cursor_is_refused_by_its_field_or_is_a_cursor_like_any_other(
            text in r"[ab](\.[-+]?[0-9]{0,20}){2,3}\.([0-9a-f]{32}|.{0,3})",
        ) {
            let read = |text: &str| Cursor::read(text, "a", DateTime::UNIX_EPOCH);
            match read(&text) {
                Ok(cursor) => prop_assert_eq!(read(&cursor.to_text("a")).unwrap(), cursor),
                Err(problem) => prop_assert_eq!(problem.field.unwrap(), "after"),
            }
        }
    }
}
