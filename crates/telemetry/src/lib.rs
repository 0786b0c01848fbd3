//! Logs, traces, metrics and probes: what every service shows an operator.

pub mod genai;
mod json;
pub mod metrics;
pub mod probes;
pub mod trace;

use std::io::{IsTerminal, stderr};

use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{ExporterBuildError, SpanExporter};
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use tracing::Level;
use tracing_subscriber::{EnvFilter, Layer, filter::Targets, fmt, prelude::*};

const ENDPOINTS: [&str; 2] = ["OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"];

pub struct Config<'a> {
    /// What traces call this process, unless `OTEL_SERVICE_NAME` is set.
    pub name: String,
    /// Which logs go to standard error.
    pub filter: &'a str,
    pub logs_are_json: bool,
}

/// Sends the spans that are still waiting when it is dropped.
pub struct Telemetry(SdkTracerProvider);

/// Our spans get a trace context whatever the filter is, and are exported if the `OTEL_` variables
/// name a collector. Call it once, and outside of a runtime.
pub fn init(config: Config) -> Result<Telemetry, ExporterBuildError> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let mut provider = SdkTracerProvider::builder();
    if ENDPOINTS.into_iter().any(is_set) {
        provider = provider.with_batch_exporter(SpanExporter::builder().with_http().build()?);
    }
    if !is_set("OTEL_SERVICE_NAME") {
        provider =
            provider.with_resource(Resource::builder().with_service_name(config.name).build());
    }
    let provider = provider.build();
    let traces = tracing_opentelemetry::layer()
        .with_tracer(provider.tracer("naqsha"))
        .with_location(false)
        .with_threads(false)
        .with_target(false)
        .with_tracked_inactivity(false)
        .with_filter(Targets::new().with_target("naqsha", Level::INFO));
    let logs = match config.logs_are_json {
        true => fmt::layer().json().event_format(json::Lines).with_writer(stderr).boxed(),
        false => fmt::layer().with_writer(stderr).with_ansi(stderr().is_terminal()).boxed(),
    };
    let logs = logs.with_filter(EnvFilter::new(config.filter));
    tracing_subscriber::registry().with(traces).with(logs).init();
    Ok(Telemetry(provider))
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Err(error) = self.0.shutdown() {
            tracing::warn!(%error, "the last spans were not exported");
        }
    }
}
