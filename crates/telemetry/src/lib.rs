//! Logs, trace context, metrics and probes: what every service shows an operator.

pub mod metrics;
pub mod probes;
pub mod trace;

use std::io::{IsTerminal, stderr};

use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::Level;
use tracing_subscriber::{EnvFilter, Layer, filter::Targets, fmt, prelude::*};

/// Sends the logs that `filter` selects to standard error, and gives our spans a trace context
/// whatever the filter is. Call it once.
pub fn init(filter: &str) {
    let tracer = SdkTracerProvider::builder().build().tracer("naqsha");
    let traces = tracing_opentelemetry::layer()
        .with_tracer(tracer)
        .with_filter(Targets::new().with_target("naqsha", Level::INFO));
    let logs = fmt::layer()
        .with_writer(stderr)
        .with_ansi(stderr().is_terminal())
        .with_filter(EnvFilter::new(filter));
    tracing_subscriber::registry().with(traces).with(logs).init();
}
