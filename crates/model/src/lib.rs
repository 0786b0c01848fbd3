//! Streaming clients for the models of a catalogue. Each takes a transcript, and makes one try at the
//! whole reply that follows it. Trying again is the caller's business, since every try may cost money.
//!
//! - [`anthropic`], [`responses`], [`chat`]: the three protocols
//! - [`conversation`], [`wording`], [`stream`], [`size`]: what they share
//! - [`endpoint`], [`credential`]: where a model is served, and how a request proves who sent it
//! - [`health`], [`error`]: whether its server is away

mod anthropic;
mod chat;
mod conversation;
mod credential;
mod endpoint;
mod error;
mod health;
mod relay;
mod responses;
mod size;
mod stream;
#[cfg(test)]
mod tests;
mod wording;

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use naqsha_protocol::{
    api::cost::Price,
    id::SpaceId,
    transcript::{Context, Entry, Reply},
};
use naqsha_telemetry::{genai, metrics, trace};
use reqwest::{Response, header::HeaderMap};
use tracing::Instrument;

use self::conversation::Conversation;
pub use self::{
    conversation::{read_and_unread, rendered},
    credential::{Credential, Key},
    endpoint::{Cloud, Effort, Endpoint, Protocol},
    error::{Error, Fault},
    health::{Health, Probe},
    relay::Relayed,
    size::{most_tokens_in, tokens_in, was_truncated},
    wording::steer,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// The limit on a reply where the operator has set none. It covers the model's reasoning too.
const DEFAULT_MAX_TOKENS: u32 = 64_000;
/// The same for Chat Completions, whose servers often allow less.
const DEFAULT_CHAT_MAX_TOKENS: u32 = 32_000;

/// One entry of the catalogue.
pub struct Model {
    /// What agents, prices and reports call it.
    pub name: String,
    /// What its server calls it.
    pub id: String,
    pub endpoint: Endpoint,
    /// The tokens that its window holds.
    pub window: u32,
    pub max_tokens: Option<u32>,
    pub effort: Option<Effort>,
    pub price: Option<Price>,
    /// False if the operator has said that it takes none.
    pub takes_images: bool,
    /// The name of the model that stands in while this one's server is away.
    pub fallback: Option<String>,
}

pub struct Client {
    pub model: Model,
    pub health: Health,
    http: reqwest::Client,
    /// Its server has asked for [`chat::NEW_LIMIT`].
    wants_new_limit: AtomicBool,
}

/// One request to a model.
pub struct Question<'a> {
    /// The latest context of `transcript`.
    pub context: &'a Context,
    pub transcript: &'a [Entry],
    pub space: Option<SpaceId>,
    /// Is the same for the requests that share a prefix, so that they reach the same cache.
    pub cache_key: &'a str,
    /// The reply must stay within [`Client::most_output`], even where the server could choose its own limit.
    pub is_capped: bool,
}

/// What can be shown of a reply before it is whole.
pub enum Progress<'a> {
    Text(&'a str),
    /// The try has failed, so the text that was shown so far must be discarded.
    Restart,
    /// The request had images, and the model has answered it without them.
    WithoutImages,
}

impl Client {
    pub fn new(model: Model) -> Result<Self, Error> {
        let mut http = reqwest::Client::builder()
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(model.endpoint.idle_timeout)
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none());
        if matches!(model.endpoint.url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")) {
            http = http.no_proxy();
        }
        Ok(Self {
            http: http.build()?,
            model,
            health: Health::default(),
            wants_new_limit: false.into(),
        })
    }

    /// Tells this model apart from any that could not read its reasoning.
    pub fn label(&self) -> String {
        let Model { name, id, endpoint: Endpoint { protocol, .. }, .. } = &self.model;
        if name == id { format!("{protocol}/{name}") } else { format!("{protocol}/{name}/{id}") }
    }

    /// The most tokens in one reply. For a server that chooses its own limit, this is an assumption.
    pub fn most_output(&self) -> u32 {
        let default = match self.model.endpoint.protocol {
            Protocol::Anthropic | Protocol::Responses => DEFAULT_MAX_TOKENS,
            Protocol::Chat => DEFAULT_CHAT_MAX_TOKENS,
        };
        self.model.max_tokens.unwrap_or(default.min(self.model.window / 3))
    }

    /// How long ago its server refused the key that it still has. None if that has not happened.
    pub fn key_refused_for(&self) -> Option<Duration> {
        self.health.key_refused_for(|| self.key())
    }

    fn key(&self) -> Option<String> {
        self.model.endpoint.credential.key().ok().flatten()
    }

    /// A reply that broke off is never returned.
    pub async fn reply(
        &self,
        question: &Question<'_>,
        show: &(dyn Fn(Progress) + Sync),
    ) -> Result<Reply, Error> {
        let (span, key) = (self.span(question.space), self.key());
        let tried = self.ask(question, show).instrument(span.clone()).await;
        match &tried {
            Ok(reply) => genai::record_usage(&span, reply.usage.counts().map(|(_, tokens)| tokens)),
            Err(_) => show(Progress::Restart),
        }
        self.observe(tried, key, &span)
    }

    async fn ask(
        &self,
        question: &Question<'_>,
        show: &(dyn Fn(Progress) + Sync),
    ) -> Result<Reply, Error> {
        let mut conversation = Conversation::new(question.context, question.transcript);
        let mut lacks_images = !self.model.takes_images && conversation.drop_images();
        let mut response = self.send(question, &conversation).await;
        // An image stays in its conversation, so a server that refuses it would refuse every later request.
        if response.as_ref().is_err_and(Error::may_be_about_images) && conversation.drop_images() {
            (response, lacks_images) = (self.send(question, &conversation).await, true);
        }
        let response = response?;
        if lacks_images {
            show(Progress::WithoutImages);
        }
        read_reply(self.model.endpoint.protocol, response, conversation.messages.len(), show).await
    }

    async fn send(
        &self,
        question: &Question<'_>,
        conversation: &Conversation<'_>,
    ) -> Result<Response, Error> {
        let post = || self.post(self.body(question, conversation), HeaderMap::new());
        match post().await {
            Err(error)
                if error.fault == Fault::Permanent
                    && error.to_string().contains(chat::NEW_LIMIT) =>
            {
                self.wants_new_limit.store(true, Ordering::Relaxed);
                post().await
            }
            response => response,
        }
    }

    fn body(&self, question: &Question, conversation: &Conversation) -> String {
        let (model, most) = (&self.model, self.most_output());
        match model.endpoint.protocol {
            Protocol::Anthropic => anthropic::body(model, most, conversation),
            Protocol::Responses => responses::body(model, most, question.cache_key, conversation),
            Protocol::Chat => {
                let has_limit = question.is_capped || model.max_tokens.is_some();
                let is_new = self.wants_new_limit.load(Ordering::Relaxed);
                let field = if is_new { chat::NEW_LIMIT } else { chat::OLD_LIMIT };
                chat::body(model, has_limit.then_some((field, most)), conversation)
            }
        }
    }

    /// Gives a response whose status is a success.
    async fn post(&self, body: String, headers: HeaderMap) -> Result<Response, Error> {
        let Model { id, endpoint, .. } = &self.model;
        let mut request = self.http.post(endpoint.url_for(id)).headers(headers);
        if endpoint.protocol == Protocol::Anthropic {
            request = request.header("anthropic-version", anthropic::VERSION);
        }
        let request = request.header("content-type", "application/json").body(body).build()?;
        let mut request = endpoint.authorize(request).await?;
        // A proxy may change this header, so no signature covers it.
        if let Some(parent) = trace::current().and_then(|parent| parent.parse().ok()) {
            request.headers_mut().insert(trace::HEADER, parent);
        }
        match self.http.execute(request).await? {
            response if response.status().is_success() => Ok(response),
            response => Err(Error::of_response(response, &endpoint.credential.source()).await),
        }
    }

    fn span(&self, space: Option<SpaceId>) -> tracing::Span {
        genai::chat(self.model.endpoint.protocol.vendor(), &self.model.name, space)
    }

    /// Counts how a try has ended, and takes the key that it was made with out of its error.
    fn observe<T>(
        &self,
        tried: Result<T, Error>,
        key: Option<String>,
        span: &tracing::Span,
    ) -> Result<T, Error> {
        let outcome = tried.as_ref().map_or_else(Error::label, |_| "ok".to_owned());
        metrics::MODEL_CALLS
            .of([&self.model.endpoint.protocol.vendor(), &outcome, &self.model.name])
            .inc();
        let Err(error) = tried else {
            self.health.answered();
            return tried;
        };
        let error = self.health.failed(error.without(key.as_deref()), key);
        genai::record_error(span, outcome);
        span.in_scope(
            || tracing::warn!(model = self.model.name, %error, "a model call has failed"),
        );
        Err(error)
    }
}

/// `position` is the number of messages that come before the reply.
async fn read_reply(
    protocol: Protocol,
    response: Response,
    position: usize,
    show: &(dyn Fn(Progress) + Sync),
) -> Result<Reply, Error> {
    match protocol {
        Protocol::Anthropic => stream::read(response, anthropic::Reader::default(), show).await,
        Protocol::Responses => stream::read(response, responses::Reader::default(), show).await,
        Protocol::Chat => stream::read(response, chat::Reader::new(position), show).await,
    }
}
