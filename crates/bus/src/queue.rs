//! The run queue: a JetStream work queue with one hint for each run that is due or live, and one
//! consumer for each pool.
//!
//! A hint names no run. It only lets a runner make one claim, and Postgres decides which run that
//! gets. So a lost hint is replaced by counting, and a spare one costs one empty claim.

use std::time::Duration;

use async_nats::jetstream::{
    self, AckKind,
    consumer::{PullConsumer, pull},
    stream::{self, RetentionPolicy},
};
use bytes::Bytes;
use futures::{Stream, StreamExt};
use naqsha_protocol::{message::QUEUE_STREAM, pool::Pool};
use tokio::time::{Instant, timeout_at};

use crate::{Bus, Error};

/// How long a hint stays with a runner that has stopped reporting progress.
const ACK_WAIT: Duration = Duration::from_secs(30);
/// How long one pull waits. A pull that NATS has forgotten in a restart is replaced after it.
const PULL_WAIT: Duration = Duration::from_secs(2);
/// NATS 2.9 often says nothing when a pull expires while hints are arriving, so after its time this
/// much silence ends one. A hint that is slower than that counts as lost.
const PULL_SILENCE: Duration = Duration::from_millis(100);

/// A runner's end of the queue.
pub struct Puller(PullConsumer);

/// Stays unacknowledged while its run is live, so that the queue's depth counts running work.
pub struct Hint(jetstream::Message);

impl Bus {
    /// Tells runners that `runs` more runs are due.
    pub async fn hint(&self, pool: &Pool, runs: usize) {
        for _ in 0..runs {
            if !self.is_connected()
                || self.client.publish(subject(pool), Bytes::new()).await.is_err()
            {
                return; // The planner's sweep counts what is missing.
            }
        }
    }

    /// The hints that no runner has taken. Makes the queue if it is not there, so that an autoscaler
    /// finds it with no runner up.
    pub async fn untaken_hints(&self, pool: &Pool, replicas: usize) -> Result<u64, Error> {
        let consumer = match self.puller(pool).await {
            Ok(Puller(consumer)) => consumer,
            Err(_) => self.create_queue(pool, replicas).await.map_err(Error::Queue)?,
        };
        Ok(consumer.cached_info().num_pending)
    }

    pub async fn puller(&self, pool: &Pool) -> Result<Puller, Error> {
        let jetstream = jetstream::new(self.client.clone());
        let consumer = jetstream.get_consumer_from_stream(pool.to_string(), QUEUE_STREAM).await;
        consumer.map(Puller).map_err(|error| Error::Queue(error.into()))
    }

    async fn create_queue(
        &self,
        pool: &Pool,
        replicas: usize,
    ) -> Result<PullConsumer, async_nats::Error> {
        let stream = stream::Config {
            name: QUEUE_STREAM.to_owned(),
            subjects: vec!["queue.*".to_owned()],
            retention: RetentionPolicy::WorkQueue,
            num_replicas: replicas,
            ..Default::default()
        };
        let consumer = pull::Config {
            durable_name: Some(pool.to_string()),
            filter_subject: subject(pool),
            ack_wait: ACK_WAIT,
            // The defaults would cap live runs at 1,000 and idle runners at 512.
            max_ack_pending: -1,
            max_waiting: 100_000,
            ..Default::default()
        };
        let stream = jetstream::new(self.client.clone()).get_or_create_stream(stream).await?;
        Ok(stream.get_or_create_consumer(&pool.to_string(), consumer).await?)
    }
}

impl Puller {
    /// As of when this was made: the hints that wait, those that runners hold, and runners' open pulls.
    pub fn depth(&self) -> (u64, usize, usize) {
        let info = self.0.cached_info();
        (info.num_pending, info.num_ack_pending, info.num_waiting)
    }

    /// Yields hints as they come, never more than `slots`, and ends after a short wait.
    pub async fn pull(
        &self,
        slots: usize,
    ) -> Result<impl Stream<Item = Result<Hint, Error>> + use<>, Error> {
        let batch = self.0.batch().max_messages(slots).expires(PULL_WAIT).messages().await;
        let batch = batch.map_err(|error| Error::Queue(error.into()))?;
        let hints = until_silent(batch, Instant::now() + PULL_WAIT);
        Ok(hints.map(|hint| hint.map(Hint).map_err(Error::Queue)))
    }
}

// A failed acknowledgement brings the hint back later, where it is a spare one.
impl Hint {
    pub async fn still_working(&self) {
        let _ = self.0.ack_with(AckKind::Progress).await;
    }

    pub async fn done(self) {
        let _ = self.0.ack().await;
    }
}

fn until_silent<S: Stream + Unpin>(pull: S, expiry: Instant) -> impl Stream<Item = S::Item> {
    futures::stream::unfold(pull, move |mut pull| async move {
        let deadline = expiry.max(Instant::now()) + PULL_SILENCE;
        Some((timeout_at(deadline, pull.next()).await.ok()??, pull))
    })
}

fn subject(pool: &Pool) -> String {
    format!("queue.{pool}")
}

#[cfg(test)]
mod tests {
    use futures::stream::{iter, pending};

    use super::*;

    #[tokio::test]
    async fn a_pull_that_expires_in_silence_gives_what_has_arrived_and_ends() {
        let pull = until_silent(iter(1..=3).chain(pending()), Instant::now() - PULL_WAIT);
        assert_eq!(pull.collect::<Vec<_>>().await, [1, 2, 3]);
    }
}
