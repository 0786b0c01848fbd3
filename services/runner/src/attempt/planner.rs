//! Asking the planner. Every request is safe to repeat, so an outage only delays a run.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use naqsha_bus::Bus;
use naqsha_protocol::{
    message::Message,
    problem::{Code, Problem},
};

/// After an outage this long, a runner lets go of its run, and its lease expires.
const PATIENCE: Duration = Duration::from_secs(15 * 60);

pub async fn ask<M: Message>(bus: &Bus, message: &M) -> Result<M::Reply, Problem> {
    let pauses = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(50))
        .with_max_delay(Duration::from_millis(500))
        .with_jitter()
        .without_max_times()
        .with_total_delay(Some(PATIENCE));
    (|| bus.call(message)).retry(pauses).when(|problem| problem.code == Code::Unavailable).await
}
