//! Trace context as a W3C `traceparent`, the form in which it crosses HTTP, NATS and Postgres.

use std::collections::HashMap;

use opentelemetry::{propagation::TextMapPropagator, trace::TraceContextExt};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

pub const HEADER: &str = "traceparent";

/// The `traceparent` of the current span.
pub fn current() -> Option<String> {
    let mut fields = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut fields);
    fields.remove(HEADER)
}

/// The id of the trace that the current span is in.
pub fn current_id() -> Option<String> {
    let context = Span::current().context();
    let span = context.span();
    span.span_context().is_valid().then(|| span.span_context().trace_id().to_string())
}

/// Makes a new `span` the child of a span in another process. A malformed parent starts a new trace.
pub fn continued(span: Span, parent: Option<&str>) -> Span {
    if let Some(parent) = parent {
        let fields = HashMap::from([(HEADER.to_owned(), parent.to_owned())]);
        // This fails only where nothing records spans, and then there is no trace to continue.
        let _ = span.set_parent(TraceContextPropagator::new().extract(&fields));
    }
    span
}
