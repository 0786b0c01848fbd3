//! NATS: requests between services, the run queue and live streams. No other crate speaks it.
//!
//! Nothing that travels here is the only copy. Losing a message costs time and nothing else.

mod queue;
mod request;
mod server;

use std::time::Duration;

use bytes::Bytes;
use futures::{StreamExt, stream::BoxStream};
use naqsha_protocol::{message::Service, text::to_json};
use percent_encoding::percent_decode_str;
use serde::Serialize;
use url::Url;

pub use self::{
    queue::{Hint, Puller},
    server::Server,
};

/// How long a request waits for its reply.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest pause between attempts to reconnect. It has to be well under a lease.
const MAX_RECONNECT_DELAY: Duration = Duration::from_millis(500);
/// Messages that one subscription holds for a busy reader before it drops some.
const SUBSCRIPTION_CAPACITY: usize = 8192;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the NATS URL is not valid: {0}")]
    Url(#[from] url::ParseError),
    #[error("cannot connect to NATS at {address}: {cause}")]
    Connect { address: String, cause: async_nats::ConnectError },
    #[error("cannot subscribe on NATS: {0}")]
    Subscribe(#[from] async_nats::SubscribeError),
    #[error("the run queue is out of reach (is JetStream on?): {0}")]
    Queue(async_nats::Error),
}

/// One service's connection. It reconnects by itself, and clones share it.
#[derive(Clone)]
pub struct Bus {
    client: async_nats::Client,
    service: Service,
}

/// A message that was published for anyone who listens.
pub struct Broadcast {
    pub subject: String,
    pub body: Bytes,
}

impl Bus {
    /// Connects to `nats://[user:password@]host:port`, or `tls://…`. A user alone is a token.
    pub async fn connect(url: &str, service: Service) -> Result<Self, Error> {
        let mut url = Url::parse(url)?;
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let options = async_nats::ConnectOptions::new()
            .name(format!("naqsha-{service}"))
            .custom_inbox_prefix(service.inbox())
            .request_timeout(Some(REQUEST_TIMEOUT))
            .subscription_capacity(SUBSCRIPTION_CAPACITY)
            .reconnect_delay_callback(|tries| {
                Duration::from_millis(50 * tries.saturating_sub(1) as u64).min(MAX_RECONNECT_DELAY)
            });
        let options = match (url.username(), url.password()) {
            ("", _) => options,
            (token, None) => options.token(decoded(token)),
            (user, Some(password)) => options.user_and_password(decoded(user), decoded(password)),
        };
        // The address goes into logs and errors, so its credentials are removed. That can fail only
        // for a URL with no host, which has none.
        let _ = (url.set_password(None), url.set_username(""));
        match options.connect(url.as_str()).await {
            Ok(client) => Ok(Self { client, service }),
            Err(cause) => Err(Error::Connect { address: url.into(), cause }),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// The server's version, and the largest message that it carries.
    pub fn server(&self) -> (String, usize) {
        let info = self.client.server_info();
        (info.version, info.max_payload)
    }

    /// Publishes a message to whoever is listening now. Every listener has another way to learn the
    /// same thing, so while NATS is unreachable the message is dropped, and the sender does not
    /// wait.
    pub async fn broadcast(&self, subject: String, message: &impl Serialize) {
        self.broadcast_json(subject, to_json(message)).await;
    }

    pub async fn broadcast_json(&self, subject: String, json: String) {
        if self.is_connected()
            && let Err(error) = self.client.publish(subject, json.into()).await
        {
            tracing::warn!(%error, "a broadcast was dropped");
        }
    }

    pub async fn listen(&self, subject: String) -> Result<BoxStream<'static, Broadcast>, Error> {
        let messages = self.client.subscribe(subject).await?;
        Ok(messages.map(|m| Broadcast { subject: m.subject.to_string(), body: m.payload }).boxed())
    }
}
