//! Asking another service. The body is plain JSON, and who asks travels in the headers.

use std::time::Duration;

use async_nats::{HeaderMap, Request, RequestErrorKind};
use bytes::Bytes;
use naqsha_protocol::{
    access::Caller,
    limit,
    message::{Message, Service},
    problem::{Code, Problem},
    text::to_json,
};
use naqsha_telemetry::trace;
use serde::de::DeserializeOwned;

use crate::Bus;

pub(crate) const CALLER_HEADER: &str = "Naqsha-Caller";
/// Marks a reply whose body is a [`Problem`].
pub(crate) const PROBLEM_HEADER: &str = "Naqsha-Problem";
const PING_TIMEOUT: Duration = Duration::from_secs(2);

impl Bus {
    /// Sends a request in the service's own name. If it fails as `unavailable`, it may or may not
    /// have taken effect.
    pub async fn call<M: Message>(&self, message: &M) -> Result<M::Reply, Problem> {
        read(&self.request(&subject_of(message), None, to_json(message).into()).await?)
    }

    /// The same, for a request that may take longer than others do.
    pub async fn call_within<M: Message>(
        &self,
        patience: Duration,
        message: &M,
    ) -> Result<M::Reply, Problem> {
        read(&self.send(&subject_of(message), None, to_json(message).into(), patience).await?)
    }

    /// True only if NATS says that nobody at all is subscribed to the request's subject.
    pub async fn is_unheard<M: Message>(&self, message: &M) -> bool {
        let request = self.client.request(subject_of(message), to_json(message).into());
        matches!(request.await, Err(error) if error.kind() == RequestErrorKind::NoResponders)
    }

    /// Sends a request for a person.
    pub async fn call_as<M: Message>(
        &self,
        caller: &Caller,
        message: &M,
    ) -> Result<M::Reply, Problem> {
        read(&self.request(M::SUBJECT, Some(caller), to_json(message).into()).await?)
    }

    /// Succeeds if a replica of `service` answers, which also shows that our connection to NATS
    /// works.
    pub async fn ping(&self, service: Service) -> Result<(), Problem> {
        let subject = service.ping();
        match tokio::time::timeout(PING_TIMEOUT, self.request(&subject, None, Bytes::new())).await {
            Ok(reply) => reply.map(drop),
            Err(_) => Err(Code::Unavailable.because(format_args!("the {service} did not answer"))),
        }
    }

    /// Sends a body without parsing it, and returns the reply's body.
    pub async fn request(
        &self,
        subject: &str,
        caller: Option<&Caller>,
        body: Bytes,
    ) -> Result<Bytes, Problem> {
        self.send(subject, caller, body, crate::REQUEST_TIMEOUT).await
    }

    async fn send(
        &self,
        subject: &str,
        caller: Option<&Caller>,
        body: Bytes,
        patience: Duration,
    ) -> Result<Bytes, Problem> {
        require_within_limit(&body)?;
        if !self.is_connected() {
            return Err(Code::Unavailable.because("NATS is out of reach; try again"));
        }
        let mut headers = HeaderMap::new();
        if let Some(caller) = caller {
            headers.insert(CALLER_HEADER, to_json(caller));
        }
        if let Some(parent) = trace::current() {
            headers.insert(trace::HEADER, parent);
        }
        let request = Request::new().headers(headers).payload(body).timeout(Some(patience));
        let reply = self.client.send_request(subject.to_owned(), request).await;
        let reply = reply.map_err(|error| match error.kind() {
            RequestErrorKind::MaxPayloadExceeded => Code::TooLarge.because(error),
            RequestErrorKind::NoResponders => {
                Code::Unavailable.because(format_args!("no service answers {subject}; try again"))
            }
            _ => Code::Unavailable.because(format_args!("{subject}: {error}; try again")),
        })?;
        match reply.headers.as_ref().and_then(|headers| headers.get(PROBLEM_HEADER)) {
            Some(_) => Err(read(&reply.payload)?),
            None => Ok(reply.payload),
        }
    }
}

pub(crate) fn subject_of<M: Message>(message: &M) -> String {
    let addressed = message.address().map(|address| M::SUBJECT.replacen('*', &address, 1));
    addressed.unwrap_or_else(|| M::SUBJECT.to_owned())
}

pub(crate) fn require_within_limit(body: &[u8]) -> Result<(), Problem> {
    if body.len() > limit::BODY {
        let detail =
            format!("a message of {} bytes is over the limit of {}", body.len(), limit::BODY);
        return Err(Code::TooLarge.because(detail));
    }
    Ok(())
}

fn read<T: DeserializeOwned>(reply: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(reply)
        .map_err(|error| Code::Internal.because(format_args!("a reply is unreadable: {error}")))
}
