//! NATS: requests between services, the run queue and live streams. No other crate speaks it.
//!
//! Nothing that travels here is the only copy. Losing a message costs time and nothing else.

mod queue;
mod request;
mod server;

use std::time::Duration;

use async_nats::Event;
use bytes::Bytes;
use futures::{StreamExt, stream::BoxStream};
use naqsha_protocol::{
    message::{Service, inbox_of_pool},
    pool::Pool,
    text::to_json,
};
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
/// A server that has sent nothing for three of these is left for another.
const PING_INTERVAL: Duration = Duration::from_millis(1500);
/// A hung server still accepts connections, and costs this much each time that it is tried.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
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
    /// Connects to one of some URLs with commas between, each `nats://[user:password@]host:port` or
    /// `tls://…`. The first credentials among them serve for all, and a user alone is a token.
    pub async fn connect(urls: &str, service: Service) -> Result<Self, Error> {
        Self::connect_in(&Pool::default(), urls, service).await
    }

    /// The same, for a runner that may be of another pool than `default`.
    pub async fn connect_in(pool: &Pool, urls: &str, service: Service) -> Result<Self, Error> {
        let urls = parse_urls(urls)?;
        Self::connect_to(pool, urls.clone(), &urls, service).await
    }

    /// Tries each of the URLs by itself, and gives the error of each that fails.
    pub async fn unreachable(urls: &str, service: Service) -> Result<Vec<Error>, Error> {
        let (urls, pool) = (parse_urls(urls)?, Pool::default());
        let tries =
            urls.iter().map(|url| Self::connect_to(&pool, vec![url.clone()], &urls, service));
        Ok(futures::future::join_all(tries).await.into_iter().filter_map(Result::err).collect())
    }

    async fn connect_to(
        pool: &Pool,
        mut urls: Vec<Url>,
        logins: &[Url],
        service: Service,
    ) -> Result<Self, Error> {
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let inbox = if service == Service::Runner { inbox_of_pool(pool) } else { service.inbox() };
        let options = async_nats::ConnectOptions::new()
            .name(format!("naqsha-{service}"))
            .custom_inbox_prefix(inbox)
            .request_timeout(Some(REQUEST_TIMEOUT))
            .ping_interval(PING_INTERVAL)
            .connection_timeout(CONNECT_TIMEOUT)
            .subscription_capacity(SUBSCRIPTION_CAPACITY)
            .event_callback(move |event| async move {
                match event {
                    Event::Connected => tracing::info!(%service, "NATS is connected"),
                    Event::Closed | Event::Draining => {}
                    other => tracing::warn!(%service, "NATS: {other}"),
                }
            })
            .reconnect_delay_callback(|tries| {
                Duration::from_millis(50 * tries.saturating_sub(1) as u64).min(MAX_RECONNECT_DELAY)
            });
        let login = logins.iter().find(|url| !url.username().is_empty());
        let options = match login.map(|url| (url.username(), url.password())) {
            None => options,
            Some((token, None)) => options.token(decoded(token)),
            Some((user, Some(password))) => {
                options.user_and_password(decoded(user), decoded(password))
            }
        };
        // The addresses go into logs and errors, so their credentials are removed. That can fail only
        // for a URL with no host, which has none.
        urls.iter_mut().for_each(|url| _ = (url.set_password(None), url.set_username("")));
        let addresses = Vec::from_iter(urls.iter().map(Url::as_str));
        match options.connect(&addresses).await {
            Ok(client) => Ok(Self { client, service }),
            Err(cause) => Err(Error::Connect { address: addresses.join(", "), cause }),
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

/// The user that a list of URLs logs in as.
pub fn user_in(urls: &str) -> Option<String> {
    let mut users = parse_urls(urls).ok()?.into_iter().map(|url| url.username().to_owned());
    users.find(|user| !user.is_empty())
}

/// A password may hold a comma, so only one that a scheme follows ends a URL.
fn parse_urls(list: &str) -> Result<Vec<Url>, url::ParseError> {
    let mut urls = Vec::<String>::new();
    for part in list.trim().trim_end_matches(',').split(',') {
        match urls.last_mut() {
            Some(last) if !part.contains("://") => *last = format!("{last},{part}"),
            _ => urls.push(part.to_owned()),
        }
    }
    urls.iter().map(|url| Url::parse(url)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_between_urls_and_not_in_a_password() {
        let urls = parse_urls("nats://u:a,b@one:4222, tls://two:4222,").unwrap();
        assert_eq!(
            urls.iter().map(Url::as_str).collect::<Vec<_>>(),
            ["nats://u:a,b@one:4222", "tls://two:4222"]
        );
        assert!(parse_urls("nats://one:4222,two:4222").is_err());
    }
}
