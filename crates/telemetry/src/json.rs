//! Logs as JSON Lines, each with the ids of the trace that it belongs to.

use std::fmt;

use opentelemetry::{Context, trace::TraceContextExt};
use tracing::{Event, Subscriber};
use tracing_subscriber::{
    fmt::{
        FmtContext, FormatEvent, FormatFields,
        format::{self, Writer},
    },
    registry::LookupSpan,
};

pub struct Lines;

impl<S, N> FormatEvent<S, N> for Lines
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        spans: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let json = format::format().json().flatten_event(true).with_span_list(false);
        let context = Context::current();
        let ids = context.span().span_context().clone();
        if !ids.is_valid() {
            return json.format_event(spans, writer, event);
        }
        // The formatter takes no extra fields, and parsing each line again would slow logging down. So
        // the ids, which are plain hex, replace the opening brace of its output.
        let mut line = String::new();
        json.format_event(spans, Writer::new(&mut line), event)?;
        let (trace, span, fields) = (ids.trace_id(), ids.span_id(), &line[1..]);
        write!(writer, r#"{{"trace_id":"{trace}","span_id":"{span}",{fields}"#)
    }
}
