//! Requests to a forge, within its limits. Each is one try: the caller decides when to try again.

use std::{sync::Arc, time::Duration};

use moka::sync::Cache;
use naqsha_protocol::{api::forges::ForgeKind, host::Host, text::clip};
use reqwest::{
    Method, Response, StatusCode,
    header::{ACCEPT, AUTHORIZATION, ETAG, HeaderMap, HeaderValue, IF_NONE_MATCH},
};
use serde_json::Value;
use tokio::{sync::Mutex, time::Instant};
use url::Url;

use crate::{
    address::Address,
    outbound::{Outbound, Unreachable},
};

const MAX_REPLY: usize = 16 * 1024 * 1024;
const CACHED_BYTES: u64 = 64 * 1024 * 1024;
/// GitHub asks for this much between two writes.
const BETWEEN_WRITES: Duration = Duration::from_secs(1);
/// How long a forge that has not answered is left alone, so that it cannot keep others waiting.
const AFTER_SILENCE: Duration = Duration::from_secs(5);
const AFTER_LIMIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// It is likely to pass by itself, though not before this long.
    #[error("{1}")]
    Later(Duration, String),
    /// Someone has to put it right. The status is None if the forge was not asked.
    #[error("{1}")]
    Refused(Option<StatusCode>, String),
}

/// What one process knows of all forges.
pub struct Connections {
    outbound: Outbound,
    /// By the root of an API and a token, which is what forges count requests by.
    accounts: Cache<(String, String), Arc<Account>>,
    /// The ETag and the body of each reply, by its token and its URL. GitHub does not count a 304.
    replies: Cache<(String, String), (HeaderValue, Arc<str>)>,
    /// By the URL of a repository with its branch.
    pub(crate) templates: Cache<(String, String), Option<String>>,
}

#[derive(Default)]
struct Account {
    /// Until when no request is sent, and why.
    pause: Mutex<Option<(Instant, String)>>,
    next_write: Mutex<Option<Instant>>,
}

/// One repository on its forge.
pub struct Session<'a> {
    pub(crate) connections: &'a Connections,
    pub(crate) address: Address,
    pub(crate) token: String,
}

impl Connections {
    /// `private_hosts` are those that the operator lets have private addresses.
    pub fn new(private_hosts: Vec<Host>) -> Self {
        let weigh = |_: &_, (_, body): &(HeaderValue, Arc<str>)| body.len() as u32 + 512;
        Self {
            outbound: Outbound::new(private_hosts),
            accounts: Cache::new(10_000),
            replies: Cache::builder().max_capacity(CACHED_BYTES).weigher(weigh).build(),
            templates: Cache::builder()
                .max_capacity(256)
                .time_to_live(Duration::from_secs(600))
                .build(),
        }
    }

    pub fn session(&self, address: Address, token: &str) -> Session<'_> {
        Session { connections: self, address, token: token.trim().to_owned() }
    }
}

impl Session<'_> {
    /// Reads something of the repository's.
    pub(crate) async fn get(&self, rest: &str) -> Result<Value, Error> {
        json_of(&self.send(Method::GET, &self.address.url(rest), None).await?)
    }

    pub(crate) async fn write(
        &self,
        method: Method,
        url: &str,
        body: Value,
    ) -> Result<Value, Error> {
        json_of(&self.send(method, url, Some(body)).await?)
    }

    pub(crate) async fn send(
        &self,
        method: Method,
        url: &str,
        body: Option<Value>,
    ) -> Result<Arc<str>, Error> {
        let account = self
            .connections
            .accounts
            .get_with((self.address.root.clone(), self.token.clone()), Arc::default);
        if body.is_some() && self.address.kind == ForgeKind::Github {
            let mut next_write = account.next_write.lock().await;
            tokio::time::sleep_until(next_write.unwrap_or_else(Instant::now)).await;
            *next_write = Some(Instant::now() + BETWEEN_WRITES);
        }
        if let Some((until, why)) =
            account.pause.lock().await.clone().filter(|(until, _)| *until > Instant::now())
        {
            return Err(Error::Later(until - Instant::now(), why));
        }
        let result = self.exchange(method, url, body).await;
        if let Err(Error::Later(wait, why)) = &result {
            *account.pause.lock().await = Some((Instant::now() + *wait, why.clone()));
        }
        result
    }

    async fn exchange(
        &self,
        method: Method,
        url: &str,
        body: Option<Value>,
    ) -> Result<Arc<str>, Error> {
        let parsed =
            Url::parse(url).map_err(|error| Error::Refused(None, format!("{url}: {error}")))?;
        let client = self.connections.outbound.client(&parsed, self.address.is_beside_repo).await;
        let client = client.map_err(|why| match why {
            Unreachable::ForNow(why) => Error::Later(AFTER_SILENCE, why),
            Unreachable::NotAllowed(why) => Error::Refused(None, why),
        })?;
        let unusable =
            |_| Error::Refused(None, "the forge's token is not one line of plain text".to_owned());
        let mut bearer =
            HeaderValue::try_from(format!("Bearer {}", self.token)).map_err(unusable)?;
        bearer.set_sensitive(true);
        let mut request =
            client.request(method.clone(), parsed.clone()).header(AUTHORIZATION, bearer);
        if self.address.kind == ForgeKind::Github {
            let form = if parsed.path().contains("/contents/") { ".raw" } else { "" };
            request = request.header(ACCEPT, format!("application/vnd.github{form}+json"));
        }
        let key = (self.token.clone(), url.to_owned());
        let cached = self.connections.replies.get(&key).filter(|_| body.is_none());
        request = match (&body, &cached) {
            (Some(body), _) => request.json(body),
            (None, Some((tag, _))) => request.header(IF_NONE_MATCH, tag),
            (None, None) => request,
        };
        let response = request.send().await.map_err(silence)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let text: Arc<str> = read(response).await?.into();
        match (cached, headers.get(ETAG)) {
            (Some((_, unchanged)), _) if status == StatusCode::NOT_MODIFIED => {
                return Ok(unchanged);
            }
            _ if !status.is_success() => {
                let asked = format!("{method} {}", parsed.path());
                return Err(refusal(status, &headers, &text.replace(&self.token, "***"), &asked));
            }
            (_, Some(tag)) if body.is_none() => {
                self.connections.replies.insert(key, (tag.clone(), text.clone()))
            }
            _ => {}
        }
        Ok(text)
    }
}

async fn read(mut response: Response) -> Result<String, Error> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(silence)? {
        bytes.extend(chunk);
        if bytes.len() > MAX_REPLY {
            return Err(Error::Refused(
                None,
                format!("the forge's reply is over {MAX_REPLY} bytes"),
            ));
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn json_of(text: &str) -> Result<Value, Error> {
    let why = "the forge's reply is not JSON; check its `kind` and its `api_url`";
    serde_json::from_str(text).map_err(|_| Error::Refused(None, why.to_owned()))
}

fn silence(error: reqwest::Error) -> Error {
    let causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    Error::Later(AFTER_SILENCE, format!("the forge did not answer: {cause}"))
}

fn refusal(status: StatusCode, headers: &HeaderMap, body: &str, asked: &str) -> Error {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let words = [&reply["message"], &reply["error"], &reply["errors"]].map(|part| match part {
        Value::Null => String::new(),
        Value::String(text) => format!(": {text}"),
        other => format!(": {other}"),
    });
    let said = format!("{asked} got {}{}", status.as_u16(), clip(&words.concat(), 1024));
    let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<i64>().ok();
    let is_used_up = number("x-ratelimit-remaining") == Some(0);
    let says_limit = number("retry-after").is_some() || is_used_up || body.contains("rate limit");
    let hint = match status.as_u16() {
        code if code == 429 || (code == 403 && says_limit) => {
            let reset =
                number("x-ratelimit-reset").filter(|_| is_used_up).or(number("ratelimit-reset"));
            let seconds =
                number("retry-after").or(reset.map(|at| at - chrono::Utc::now().timestamp()));
            let wait = seconds
                .map_or(AFTER_LIMIT, |seconds| Duration::from_secs(seconds.max(1).unsigned_abs()));
            return Error::Later(
                wait.min(LONGEST_WAIT),
                format!("the forge's rate limit is reached. {said}"),
            );
        }
        500.. => return Error::Later(Duration::ZERO, format!("the forge has failed. {said}")),
        401 => "the forge does not accept the token, which may have expired or been revoked",
        403 => "the token lacks a permission",
        404 => {
            "the forge has no such repository, branch or pull request, or the token cannot see it"
        }
        300..=399 => "the forge sends requests elsewhere, so the repository may have moved",
        _ => "the forge has refused",
    };
    Error::Refused(Some(status), format!("{hint}. {said}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait_after(status: u16, headers: &[(&'static str, &str)]) -> Option<u64> {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        match refusal(status.try_into().unwrap(), &headers.collect(), "{}", "GET /") {
            Error::Later(wait, _) => Some(wait.as_secs()),
            Error::Refused(..) => None,
        }
    }

    #[test]
    fn a_rate_limit_is_told_from_a_missing_permission_and_is_waited_out() {
        let in_a_day = (chrono::Utc::now().timestamp() + 86_400).to_string();
        assert_eq!(wait_after(403, &[("retry-after", "7")]), Some(7));
        assert_eq!(
            wait_after(403, &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", &in_a_day)]),
            Some(3600)
        );
        assert_eq!(
            wait_after(429, &[("x-ratelimit-remaining", "9"), ("x-ratelimit-reset", &in_a_day)]),
            Some(60)
        );
        assert_eq!(wait_after(403, &[("x-ratelimit-remaining", "9")]), None);
    }
}
