//! What every stream has in common: how a frame is written, and how often it looks for what it has missed.

use std::time::Duration;

use axum::response::sse;
use naqsha_protocol::text::to_json;
use serde::Serialize;

/// How often a stream checks its token again, and polls for changes whose broadcast was lost.
pub const POLL: Duration = Duration::from_secs(5);

pub fn frame(id: Option<i64>, data: &impl Serialize) -> sse::Event {
    let event = id.map_or_else(sse::Event::default, |id| sse::Event::default().id(id.to_string()));
    event.data(to_json(data))
}
