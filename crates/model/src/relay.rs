//! Passing on the Messages requests of a program that must not hold the key.

use std::sync::Arc;

use futures::{StreamExt, stream::BoxStream};
use naqsha_protocol::{
    api::runs::Usage,
    id::SpaceId,
    transcript::{Billing, Entry},
};
use naqsha_telemetry::genai;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use sse_stream::Sse;

use crate::{
    Client, Error, anthropic,
    stream::{self, Reader},
};

/// A reply that is on its way back.
pub struct Relayed {
    events: BoxStream<'static, Result<Sse, Error>>,
    reader: anthropic::Reader,
    span: tracing::Span,
    client: Arc<Client>,
    key: Option<String>,
}

impl Client {
    /// Sends `body` to this model, whichever the body names. A request that would have the
    /// provider fetch or run something is refused, because that would be a way around the sandbox.
    pub async fn relay(
        self: &Arc<Self>,
        space: SpaceId,
        headers: &HeaderMap,
        mut body: Value,
    ) -> Result<Relayed, Error> {
        let runs_locally = |tool: &Value| tool.get("type").is_none_or(|kind| kind == "custom");
        if body["stream"] != true {
            return Err(Error::permanent("only streaming requests are relayed"));
        } else if body.get("mcp_servers").is_some()
            || !body["tools"].as_array().into_iter().flatten().all(runs_locally)
        {
            return Err(Error::permanent("tools that run at the provider are not relayed"));
        } else if links_out(&body["messages"]) {
            return Err(Error::permanent(
                "content that the provider would have to fetch is not relayed",
            ));
        }
        body["model"] = json!(self.model.id);
        if self.model.endpoint.is_vertex() {
            body.as_object_mut().map(|fields| fields.shift_remove("model"));
            body["anthropic_version"] = anthropic::VERTEX_VERSION.into();
        }
        let features = headers.iter().filter(|(name, _)| *name == "anthropic-beta");
        let features = features.map(|(name, value)| (name.clone(), value.clone())).collect();
        let (span, key) = (self.span(Some(space)), self.key());
        let response = match self.post(body.to_string(), features).await {
            Ok(response) => response,
            Err(error) => return self.observe(Err(error), key, &span),
        };
        Ok(Relayed {
            events: stream::events_of(response),
            reader: anthropic::Reader::default(),
            span,
            client: self.clone(),
            key,
        })
    }
}

impl Relayed {
    /// The next event, as it goes on the wire. None at the end of a whole reply. After an error, that says
    /// what the call has cost.
    pub async fn next(&mut self) -> Option<Result<String, Error>> {
        if self.reader.stopped {
            return None;
        }
        let event = match self.events.next().await {
            Some(Ok(Sse { event, data, .. })) => {
                let (event, data) = (event.unwrap_or_default(), data.unwrap_or_default());
                let taken = if data.is_empty() {
                    Ok(())
                } else {
                    self.reader.take(&data, &|_| {}).map(drop)
                };
                taken.map(|()| {
                    format!("event: {event}\ndata: {}\n\n", data.replace('\n', "\ndata: "))
                })
            }
            Some(Err(_)) | None => Err(Error::passing("the model's stream ended early")),
        };
        let event = event.map_err(|error| stream::with_cost(error, &self.reader));
        let event =
            event.and_then(|event| match self.reader.refusal().filter(|_| self.reader.stopped) {
                Some(mut refusal) => {
                    refusal.spent = Some((self.reader.usage(), self.billing()));
                    Err(refusal)
                }
                None => Ok(event),
            });
        Some(if event.is_err() || self.reader.stopped {
            self.client.observe(event, self.key.clone(), &self.span)
        } else {
            event
        })
    }

    /// What a transcript must record of the call's cost.
    pub fn spent(&self) -> Entry {
        Entry::Spent { usage: self.reader.usage(), billing: self.billing() }
    }

    fn billing(&self) -> Billing {
        match self.reader.stopped {
            true if self.reader.usage() == Usage::default() => Billing::Unreported,
            true => Billing::Exact,
            false => Billing::Unknown,
        }
    }
}

impl Drop for Relayed {
    fn drop(&mut self) {
        genai::record_usage(&self.span, self.reader.usage().counts().map(|(_, tokens)| tokens));
    }
}

/// True if an image or a document is given by a reference, at any depth.
fn links_out(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(links_out),
        // The input of a call is the model's own text.
        Value::Object(block) => {
            matches!(value["source"]["type"].as_str(), Some("url" | "file"))
                || block.iter().any(|(name, inner)| name != "input" && links_out(inner))
        }
        _ => false,
    }
}
