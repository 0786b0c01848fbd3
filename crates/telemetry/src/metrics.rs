//! The process's Prometheus metrics.

use std::{sync::LazyLock, time::Instant};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        family::Family,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Durations = Family<[(&'static str, String); 3], Histogram, fn() -> Histogram>;

static WORK: LazyLock<Durations> = LazyLock::new(|| {
    Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 11)))
});

/// Counts one finished piece of work: a `message` by its subject, or a `run` by its kind. No label
/// may come from a user's text, or the series would have no bound.
pub fn observe(work: &str, name: &str, outcome: &str, started: Instant) {
    let labels = [("work", work.into()), ("name", name.into()), ("outcome", outcome.into())];
    WORK.get_or_create(&labels).observe(started.elapsed().as_secs_f64());
}

pub(crate) fn render() -> String {
    let mut registry = Registry::with_prefix("naqsha");
    registry.register("work_duration_seconds", "Messages answered and runs held", WORK.clone());
    let mut text = String::new();
    encode(&mut text, &registry).expect("writing to a string succeeds");
    text
}
