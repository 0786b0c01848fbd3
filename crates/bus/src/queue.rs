//! The run queue: a JetStream work queue with one hint for each run that is due or live, and one
//! consumer for each pool.
//!
//! A hint is an empty message. It only wakes one runner, which then asks the planner for a run. So
//! the planner can replace lost hints by comparing their number with that of its queued runs, and a
//! spare hint costs only a claim that finds nothing.

use std::time::Duration;

use async_nats::jetstream::{
    self, AckKind, ErrorCode,
    consumer::{PullConsumer, pull},
    context::{CreateStreamError, CreateStreamErrorKind},
    stream::{self, RetentionPolicy},
};
use bytes::Bytes;
use futures::{Stream, StreamExt};
use naqsha_protocol::{message::QUEUE_STREAM, pool::Pool};
use tokio::time::{Instant, timeout_at};

use crate::{Bus, Error};

/// The fewest copies with which the queue outlasts the loss of a server.
const CLUSTER_REPLICAS: usize = 3;
/// How long a hint stays with a runner that has stopped reporting progress.
const ACK_WAIT: Duration = Duration::from_secs(30);
/// How long one pull waits for hints. NATS forgets open pulls when it restarts, so this is also the
/// longest that a runner waits on a forgotten one.
const PULL_WAIT: Duration = Duration::from_secs(2);
/// NATS 2.9 often fails to say that a pull has expired if hints were arriving at the time. So once
/// a pull's time is up, this much silence ends it. A hint that arrives later counts as lost.
const PULL_SILENCE: Duration = Duration::from_millis(100);

/// A runner's end of the queue.
pub struct Puller(PullConsumer);

/// A message that a runner has taken from the queue. It stays unacknowledged while its run is live,
/// so that the queue's depth counts running work.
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

    /// Counts the hints that no runner has taken. It creates the queue if that is missing, so that
    /// an autoscaler can find it while no runner is up.
    pub async fn untaken_hints(&self, pool: &Pool, replicas: Option<usize>) -> Result<u64, Error> {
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
        replicas: Option<usize>,
    ) -> Result<PullConsumer, async_nats::Error> {
        let stream = stream::Config {
            name: QUEUE_STREAM.to_owned(),
            subjects: vec!["queue.*".to_owned()],
            retention: RetentionPolicy::WorkQueue,
            num_replicas: replicas.unwrap_or(CLUSTER_REPLICAS),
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
        let jetstream = jetstream::new(self.client.clone());
        let has_no_cluster = |error: &CreateStreamError| {
            matches!(error.kind(), CreateStreamErrorKind::JetStream(refusal)
                if refusal.error_code() == ErrorCode::STREAM_REPLICAS_NOT_SUPPORTED)
        };
        let stream = match jetstream.get_or_create_stream(stream.clone()).await {
            // Any other refusal stays an error, since a cluster that is still forming soon has room.
            Err(error) if replicas.is_none() && has_no_cluster(&error) => {
                jetstream.get_or_create_stream(stream::Config { num_replicas: 1, ..stream }).await?
            }
            made => made?,
        };
        Ok(stream.get_or_create_consumer(&pool.to_string(), consumer).await?)
    }
}

impl Puller {
    /// Returns the numbers of waiting hints, of hints that runners hold, and of runners' open
    /// pulls. They are as of the time when this `Puller` was made.
    pub fn depth(&self) -> (u64, usize, usize) {
        let info = self.0.cached_info();
        (info.num_pending, info.num_ack_pending, info.num_waiting)
    }

    /// True if one server of a cluster holds the only copy of the queue.
    pub fn lacks_copies(&self) -> bool {
        let cluster = self.0.cached_info().cluster.as_ref();
        cluster.is_some_and(|cluster| cluster.name.is_some() && cluster.replicas.is_empty())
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

// Errors are ignored here. If an acknowledgement is lost, the hint is delivered again as a spare
// one.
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
