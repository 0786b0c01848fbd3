//! The process's Prometheus metrics. No label may come from a user's text, or the series would have
//! no bound.

use std::{
    fmt::Display,
    sync::{LazyLock, atomic::AtomicU64},
    time::Instant,
};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter,
        family::Family,
        gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

type Counter = counter::Counter<f64, AtomicU64>;
type Gauge = gauge::Gauge<f64, AtomicU64>;
type Series<Kind> = Family<Vec<(&'static str, String)>, Kind, fn() -> Kind>;

pub struct Metric<Kind, const LABELS: usize> {
    labels: [&'static str; LABELS],
    series: LazyLock<Series<Kind>>,
}

macro_rules! metrics {
    ($(#[doc = $help:literal] $name:ident: $kind:ident [$($label:literal),*] = $new:expr;)*) => {
        $(#[doc = $help]
        pub static $name: Metric<$kind, { <[&str]>::len(&[$($label),*]) }> = Metric {
            labels: [$($label),*],
            series: LazyLock::new(|| Family::new_with_constructor($new)),
        };)*

        pub(crate) fn render() -> String {
            let mut registry = Registry::with_prefix("naqsha");
            $(registry.register(
                stringify!($name).to_lowercase(),
                $help.trim().trim_end_matches('.'),
                $name.series.clone(),
            );)*
            let mut text = String::new();
            encode(&mut text, &registry).expect("writing to a string succeeds");
            text
        }
    };
}

metrics! {
    /// Messages answered, by subject, and runs held, by kind.
    WORK_DURATION_SECONDS: Histogram ["work", "name", "outcome"] = || seconds(4.0);
    /// The age of the oldest message that its receiver has not answered.
    OUTBOX_LAG_SECONDS: Gauge ["owner"] = Gauge::default;

    /// Answers of the API.
    HTTP_RESPONSES: Counter ["status"] = Counter::default;
    /// Server-sent event streams.
    OPEN_STREAMS: Gauge [] = Gauge::default;

    /// Runs that wait for a runner, apart from those of paused workspaces.
    RUNS_QUEUED: Gauge ["pool"] = Gauge::default;
    /// Runs that a runner holds.
    RUNS_RUNNING: Gauge ["pool"] = Gauge::default;
    /// How long the oldest queued run has waited.
    OLDEST_QUEUED_RUN_SECONDS: Gauge ["pool"] = Gauge::default;
    /// Runs that wait for a git host, a model or memory.
    RUNS_DELAYED: Gauge ["cause"] = Gauge::default;
    /// It is 1 while the whole server is paused.
    SERVER_PAUSED: Gauge [] = Gauge::default;
    /// Runs that were taken from a silent runner.
    LEASE_EXPIRIES: Counter [] = Counter::default;
    /// Runs that have ended.
    RUNS_ENDED: Counter ["kind", "outcome"] = Counter::default;
    /// Tokens as providers counted them. The input includes the cached.
    MODEL_TOKENS: Counter ["model", "type"] = Counter::default;
    /// What calls have cost, at their workspaces' prices.
    MODEL_COST_USD: Counter ["model"] = Counter::default;

    /// Runs that this runner can hold at once.
    RUNNER_SLOTS: Gauge ["pool"] = Gauge::default;
    /// Runs that this runner holds.
    RUNNER_SLOTS_BUSY: Gauge ["pool"] = Gauge::default;
    /// Tries at a model call.
    MODEL_CALLS: Counter ["provider", "outcome", "model"] = Counter::default;

    /// Searches of memory, by people and by agents.
    SEARCH_DURATION_SECONDS: Histogram ["mode"] = || seconds(2.0);
    /// Facts that the index has yet to take in or to forget.
    EMBEDDING_BACKLOG: Gauge [] = Gauge::default;
}

fn seconds(factor: f64) -> Histogram {
    Histogram::new(exponential_buckets(0.001, factor, 13))
}

impl<Kind: Clone, const LABELS: usize> Metric<Kind, LABELS> {
    /// Returns the series with these label values. It is exported from then on.
    pub fn of(&self, values: [&dyn Display; LABELS]) -> Kind {
        let labels = self.labels.into_iter().zip(values.map(ToString::to_string));
        self.series.get_or_create(&labels.collect()).clone()
    }
}

impl<const LABELS: usize> Metric<Histogram, LABELS> {
    pub fn since(&self, started: Instant, values: [&dyn Display; LABELS]) {
        self.of(values).observe(started.elapsed().as_secs_f64());
    }
}

impl<const LABELS: usize> Metric<Gauge, LABELS> {
    /// Adds one to the gauge until the returned guard is dropped.
    pub fn hold(&self, values: [&dyn Display; LABELS]) -> Held {
        let gauge = self.of(values);
        gauge.inc();
        Held(gauge)
    }
}

pub struct Held(Gauge);

impl Drop for Held {
    fn drop(&mut self) {
        self.0.dec();
    }
}
