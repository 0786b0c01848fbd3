//! Passing on the Messages requests of a program that must not hold the key.

use futures::StreamExt;
use naqsha_protocol::{api::runs::Usage, id::SpaceId};
use naqsha_telemetry::genai;
use reqwest::header::HeaderMap;
use serde_json::Value;
use sse_stream::{Sse, SseStream};

use crate::{Client, Error, anthropic, stream::Reader};

/// A reply that is on its way back.
pub struct Relayed {
    events: futures::stream::BoxStream<'static, Result<Sse, sse_stream::Error>>,
    reader: anthropic::Reader,
    span: tracing::Span,
}

impl Client {
    /// Sends `body` to `model`, whichever model the body names. A request that would have the
    /// provider fetch or run something is refused, because that would be a way around the sandbox.
    pub async fn relay(
        &self,
        model: &str,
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
        body["model"] = model.into();
        let mut request = anthropic::post(&self.http, &self.endpoint, body.to_string());
        if let Some(features) = headers.get("anthropic-beta") {
            request = request.header("anthropic-beta", features);
        }
        let span = genai::chat(self.provider(), model, Some(space));
        let sent = async {
            match request.send().await? {
                response if response.status().is_success() => Ok(response),
                response => Err(Error::of_response(response).await),
            }
        };
        let sent = sent.await.inspect_err(|error| genai::record_error(&span, error.kind()));
        self.count(sent.as_ref().err());
        let response = sent.map_err(|error| error.without(self.endpoint.api_key.as_deref()))?;
        let events = SseStream::from_bytes_stream(response.bytes_stream()).boxed();
        Ok(Relayed { events, reader: anthropic::Reader::default(), span })
    }
}

impl Relayed {
    /// The next event, as it goes on the wire. None at the end, whether or not the reply is whole.
    pub async fn next(&mut self) -> Option<String> {
        let Sse { event, data, .. } = self.events.next().await?.ok()?;
        let (event, data) = (event.unwrap_or_default(), data.unwrap_or_default());
        // A bad event is passed on for the program to handle. It is read here only to count tokens.
        let _ = self.reader.take(&data, &|_| {});
        Some(format!("event: {event}\ndata: {}\n\n", data.replace('\n', "\ndata: ")))
    }

    pub fn usage(&self) -> Usage {
        self.reader.usage()
    }
}

impl Drop for Relayed {
    fn drop(&mut self) {
        genai::record_usage(&self.span, self.usage().counts().map(|(_, tokens)| tokens));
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
