//! Streaming clients for Anthropic Messages and for OpenAI-compatible servers. Both take a
//! transcript and give back one whole reply.

mod anthropic;
mod conversation;
mod error;
mod openai;
mod relay;
mod stream;
#[cfg(test)]
mod tests;

use std::{fmt, str::FromStr, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use naqsha_protocol::{
    id::SpaceId,
    transcript::{Context, Entry, Reply},
};
use naqsha_telemetry::{genai, metrics, trace};
use reqwest::Url;
use tracing::Instrument;

use self::conversation::Conversation;
pub use self::{
    conversation::{read_and_unread, rendered, tokens_in},
    error::Error,
    relay::Relayed,
};

const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_times(5)
    .with_jitter();
/// The longest `retry-after` that is waited out in one go.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(120);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
}

/// Where a model is served. It has no `Debug`, because it holds a key.
#[derive(Clone)]
pub struct Endpoint {
    pub provider: Provider,
    pub url: Url,
    pub api_key: Option<String>,
    /// How long the server may send nothing before the call is tried again.
    pub idle_timeout: Duration,
    /// The most tokens in one reply, if not the provider's default or ours.
    pub max_tokens: Option<u32>,
}

pub struct Client {
    endpoint: Endpoint,
    http: reqwest::Client,
}

/// What can be shown of a reply before it is whole.
pub enum Progress<'a> {
    Text(&'a str),
    /// The try has failed, so the text that was shown so far must be discarded.
    Restart,
}

impl Client {
    pub fn new(endpoint: Endpoint) -> Result<Self, Error> {
        let mut http = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(endpoint.idle_timeout)
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none());
        if matches!(endpoint.url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")) {
            http = http.no_proxy();
        }
        Ok(Self { http: http.build()?, endpoint })
    }

    pub fn provider(&self) -> Provider {
        self.endpoint.provider
    }

    /// The most tokens in one reply. For a server with a limit of its own, this is an assumption.
    pub fn most_output(&self) -> u64 {
        self.endpoint.max_tokens.unwrap_or(anthropic::MAX_TOKENS).into()
    }

    /// Asks `model` for the reply that follows `transcript`, whose latest context is `context`.
    /// Retryable errors are tried again a few times. A reply that broke off is never returned.
    pub async fn reply(
        &self,
        model: &str,
        space: Option<SpaceId>,
        context: &Context,
        transcript: &[Entry],
        show: &(dyn Fn(Progress) + Sync),
    ) -> Result<Reply, Error> {
        let span = genai::chat(self.provider(), model, space);
        let conversation = Conversation::new(context, transcript);
        let mut pauses = RETRIES.build();
        loop {
            let tried = self.try_once(model, &conversation, show).instrument(span.clone()).await;
            self.count(tried.as_ref().err());
            let error = match tried {
                Ok(reply) => {
                    genai::record_usage(&span, reply.usage.counts().map(|(_, tokens)| tokens));
                    return Ok(reply);
                }
                Err(error) => error.without(self.endpoint.api_key.as_deref()),
            };
            show(Progress::Restart);
            let Some(pause) = pauses.next().filter(|_| error.is_retryable) else {
                genai::record_error(&span, error.kind());
                return Err(error);
            };
            let pause = error.retry_after.map_or(pause, |asked| asked.min(MAX_RETRY_AFTER));
            span.in_scope(|| tracing::warn!(%error, ?pause, "a model call will be tried again"));
            tokio::time::sleep(pause).await;
        }
    }

    fn count(&self, error: Option<&Error>) {
        let outcome = error.map_or_else(|| "ok".to_owned(), Error::kind);
        metrics::MODEL_CALLS.of([&self.provider(), &outcome]).inc();
    }

    async fn try_once(
        &self,
        model: &str,
        conversation: &Conversation<'_>,
        show: &(dyn Fn(Progress) + Sync),
    ) -> Result<Reply, Error> {
        let Self { endpoint, http } = self;
        let mut request = match endpoint.provider {
            Provider::Anthropic => anthropic::post(
                http,
                endpoint,
                anthropic::body(model, endpoint.max_tokens, conversation),
            ),
            Provider::OpenAi => {
                openai::post(http, endpoint, openai::body(model, endpoint.max_tokens, conversation))
            }
        };
        if let Some(parent) = trace::current() {
            request = request.header(trace::HEADER, parent);
        }
        let response = request.send().await?;
        if !response.status().is_success() {
            return Err(Error::of_response(response).await);
        }
        match endpoint.provider {
            Provider::Anthropic => stream::read(response, anthropic::Reader::default(), show).await,
            Provider::OpenAi => {
                stream::read(response, openai::Reader::new(conversation.messages.len()), show).await
            }
        }
    }
}

impl FromStr for Provider {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "anthropic" => Ok(Self::Anthropic),
            "openai" => Ok(Self::OpenAi),
            _ => Err("must be `anthropic` or `openai`"),
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
        })
    }
}
