//! Requests to a forge, within its limits. Each is one try: the caller decides when to try again.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use moka::sync::Cache;
use naqsha_protocol::{api::forges::ForgeKind, host::Host};
use reqwest::{
    Method, RequestBuilder, Response, StatusCode,
    header::{ACCEPT, AUTHORIZATION, ETAG, HeaderValue, IF_NONE_MATCH},
};
use serde_json::Value;
use tokio::{sync::Mutex, time::Instant};
use url::Url;

use crate::{
    address::{Address, PAGE},
    error::{Error, refusal, silence, unexpected},
    outbound::Outbound,
};

const MAX_REPLY: usize = 16 * 1024 * 1024;
const CACHED_BYTES: u64 = 64 * 1024 * 1024;
/// GitHub asks for this much between two writes.
const BETWEEN_WRITES: Duration = Duration::from_secs(1);
/// An installation's token is good for an hour, and whoever gets it must have time to use it.
const INSTALLATION_TOKENS_SERVE: Duration = Duration::from_mins(40);
const MAX_PAGES: u32 = 40;

/// What one process knows of all forges.
pub struct Connections {
    pub outbound: Outbound,
    /// By the root of an API and a token or an app's id, which is what forges count requests by.
    accounts: Cache<(String, String), Arc<Account>>,
    /// The ETag and the body of each reply, by its token and its URL. GitHub does not count a 304.
    replies: Cache<(String, String), (HeaderValue, Arc<str>)>,
    /// By the URL of a repository with its branch.
    pub(crate) templates: Cache<(String, String), Option<String>>,
    /// By the URL of a repository and a token.
    pub(crate) default_branches: Cache<(String, String), String>,
    /// By all that each was asked for with.
    pub(crate) installation_tokens: Cache<String, String>,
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
    /// What the forge counts its requests by.
    pub(crate) account: String,
    /// Where its token is among the installations' tokens, if it is one of those.
    pub(crate) cached_as: Option<String>,
    counted: AtomicU32,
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
            default_branches: Cache::builder()
                .max_capacity(10_000)
                .time_to_live(Duration::from_secs(600))
                .build(),
            installation_tokens: Cache::builder()
                .max_capacity(10_000)
                .time_to_live(INSTALLATION_TOKENS_SERVE)
                .build(),
        }
    }

    pub fn session(&self, address: Address, token: &str) -> Session<'_> {
        let token = token.trim().to_owned();
        let (account, counted) = (token.clone(), AtomicU32::new(0));
        Session { connections: self, address, token, account, cached_as: None, counted }
    }
}

impl Session<'_> {
    /// Reads something of the repository's.
    pub(crate) async fn get(&self, rest: &str) -> Result<Value, Error> {
        json_of(&self.send(Method::GET, &self.address.url(rest), None).await?)
    }

    /// Reads a list page by page, until it ends or `is_enough` says so of a page's last item.
    pub(crate) async fn pages(
        &self,
        rest: &str,
        is_enough: impl Fn(&Value) -> bool,
    ) -> Result<Vec<Value>, Error> {
        let mut all = Vec::<Value>::new();
        for page in 1..=MAX_PAGES {
            let items = match self.get(&self.address.page_of(rest, page)).await? {
                Value::Array(items) => items,
                Value::Null => Vec::new(),
                _ => return Err(unexpected("a list")),
            };
            // Some of Gitea's lists have no pages, and give everything each time.
            if items.is_empty() || items.first() == all.first() {
                break;
            }
            let is_last = is_last_page(self.address.kind, items.len())
                || items.last().is_some_and(&is_enough);
            all.extend(items);
            if is_last {
                break;
            }
        }
        Ok(all)
    }

    pub(crate) async fn all(&self, rest: &str) -> Result<Vec<Value>, Error> {
        self.pages(rest, |_| false).await
    }

    pub(crate) async fn post(&self, rest: &str, body: Value) -> Result<Value, Error> {
        self.write(Method::POST, &self.address.url(rest), body).await
    }

    /// Changes some fields of something of the repository's.
    pub(crate) async fn change(&self, rest: &str, fields: Value) -> Result<Value, Error> {
        let method =
            if self.address.kind == ForgeKind::Gitlab { Method::PUT } else { Method::PATCH };
        self.write(method, &self.address.url(rest), fields).await
    }

    /// How many of its requests so far GitHub has counted against its hourly limit.
    pub fn counted_requests(&self) -> u32 {
        if self.address.kind == ForgeKind::Github {
            self.counted.load(Ordering::Relaxed)
        } else {
            0
        }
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
            .get_with((self.address.root.clone(), self.account.clone()), Arc::default);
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
        if let (Err(Error::Refused(Some(StatusCode::UNAUTHORIZED), _)), Some(key)) =
            (&result, &self.cached_as)
        {
            self.connections.installation_tokens.invalidate(key);
        }
        result
    }

    /// A request to the forge's own API, with the token.
    pub(crate) async fn request(&self, method: Method, url: &str) -> Result<RequestBuilder, Error> {
        let parsed =
            Url::parse(url).map_err(|error| Error::Refused(None, format!("{url}: {error}")))?;
        let client = self.connections.outbound.client(&parsed, self.address.is_beside_repo).await?;
        let unusable =
            |_| Error::Refused(None, "the forge's token is not one line of plain text".to_owned());
        let mut bearer =
            HeaderValue::try_from(format!("Bearer {}", self.token)).map_err(unusable)?;
        bearer.set_sensitive(true);
        let mut request = client.request(method, parsed.clone()).header(AUTHORIZATION, bearer);
        if self.address.kind == ForgeKind::Github {
            let form = if parsed.path().contains("/contents/") { ".raw" } else { "" };
            request = request.header(ACCEPT, format!("application/vnd.github{form}+json"));
        }
        Ok(request)
    }

    async fn exchange(
        &self,
        method: Method,
        url: &str,
        body: Option<Value>,
    ) -> Result<Arc<str>, Error> {
        let mut request = self.request(method.clone(), url).await?;
        let key = (self.token.clone(), url.to_owned());
        let cached = self.connections.replies.get(&key).filter(|_| body.is_none());
        request = match (&body, &cached) {
            (Some(body), _) => request.json(body),
            (None, Some((tag, _))) => request.header(IF_NONE_MATCH, tag),
            (None, None) => request,
        };
        let response = request.send().await.map_err(silence)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let asked = format!("{method} {}", response.url().path());
        self.counted.fetch_add(u32::from(status != StatusCode::NOT_MODIFIED), Ordering::Relaxed);
        let text: Arc<str> = read(response).await?.into();
        match (cached, headers.get(ETAG)) {
            (Some((_, unchanged)), _) if status == StatusCode::NOT_MODIFIED => {
                return Ok(unchanged);
            }
            _ if !status.is_success() => {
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

/// Gitea and GitLab leave out what the reader may not see after they have cut a page, so there only
/// an empty page ends a list.
fn is_last_page(kind: ForgeKind, items: usize) -> bool {
    kind == ForgeKind::Github && items < PAGE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_page_ends_a_list_only_on_github() {
        assert!(is_last_page(ForgeKind::Github, 49) && !is_last_page(ForgeKind::Github, 50));
        assert!(!is_last_page(ForgeKind::Gitea, 49) && !is_last_page(ForgeKind::Gitlab, 1));
    }
}
