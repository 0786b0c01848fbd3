//! The events of a commit: numbered and stored with it, and announced after it.

use std::collections::{BTreeMap, HashMap};

use chrono::{DateTime, Utc};
use naqsha_bus::Bus;
use naqsha_protocol::{event::Event, id::SpaceId, limit, message::log_subject, text::to_json};
use sqlx::PgConnection;

use crate::Result;

/// For each space, events as JSON that are waiting for their numbers.
#[derive(Default)]
pub struct Log(BTreeMap<SpaceId, Vec<String>>);

/// A log that is stored, with each space's length before it and the time.
pub struct Stored(Log, HashMap<SpaceId, (i64, DateTime<Utc>)>);

impl Log {
    pub fn push(&mut self, space: SpaceId, event: &Event) {
        self.0.entry(space).or_default().push(to_json(event));
    }

    /// Numbers the events under each log's row lock, which is held to the commit, so that numbers
    /// follow commit order. These are a transaction's last locks and are taken in the order of
    /// their ids, so they are brief and cannot deadlock.
    pub async fn store(self, connection: &mut PgConnection) -> Result<Stored> {
        if self.0.is_empty() {
            return Ok(Stored(self, HashMap::new()));
        }
        let (mut of_space, mut from_end, mut bodies) = (Vec::new(), Vec::new(), Vec::new());
        for (number, events) in (1_i32..).zip(self.0.values()) {
            of_space.extend(events.iter().map(|_| number));
            from_end.extend((0..events.len() as i64).rev());
            bodies.extend(events.iter().map(String::as_str));
        }
        let ends: Vec<(SpaceId, i64, DateTime<Utc>)> = sqlx::query_as(
            "WITH log AS (
                 INSERT INTO logs (space_id, length) SELECT * FROM unnest($1, $2)
                 ON CONFLICT (space_id) DO UPDATE SET length = logs.length + excluded.length
                 RETURNING space_id, length
             ), ends AS (
                 SELECT array_agg(length ORDER BY space_id) AS lengths, clock_timestamp() AS at FROM log
             ), appended AS (
                 INSERT INTO events (space_id, seq, at, body)
                 SELECT $1[space], lengths[space] - from_end, at, body
                 FROM ends, unnest($3, $4, $5) event (space, from_end, body)
             )
             SELECT space_id, length, at FROM log, ends",
        )
        .bind(Vec::from_iter(self.0.keys().copied()))
        .bind(Vec::from_iter(self.0.values().map(|events| events.len() as i64)))
        .bind(of_space)
        .bind(from_end)
        .bind(bodies)
        .fetch_all(connection)
        .await?;
        let start = |(space, length, at)| (space, (length - self.0[&space].len() as i64, at));
        let starts = ends.into_iter().map(start).collect();
        Ok(Stored(self, starts))
    }
}

impl Stored {
    /// Sends each space's events as lists of `Logged`, as few as will carry them.
    pub async fn announce(self, bus: &Bus) {
        for (space, events) in self.0.0 {
            let (before, at) = self.1[&space];
            let (at, mut list) = (to_json(&at), String::new());
            for (seq, event) in (before + 1..).zip(events) {
                if !list.is_empty() && list.len() + event.len() > limit::PAGE {
                    bus.broadcast_json(log_subject(space), std::mem::take(&mut list) + "]").await;
                }
                let opening = if list.is_empty() { '[' } else { ',' };
                list += &format!(r#"{opening}{{"seq":{seq},"at":{at},{}"#, &event[1..]);
            }
            bus.broadcast_json(log_subject(space), list + "]").await;
        }
    }
}
