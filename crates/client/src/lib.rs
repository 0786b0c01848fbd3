//! A typed client for the gateway. It keeps working through a restart of any service: a call that
//! fails is retried with the same idempotency key, and a stream resumes after its last event.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use bytes::Bytes;
use futures::{Stream, StreamExt};
use naqsha_protocol::{
    access::Access,
    api::{Operation, attachments::Attachment},
    event::{Frame, StreamStart, WorkspaceEvent},
    id::{SpaceId, WorkspaceId},
    problem::{Code, Problem},
};
use reqwest::{RequestBuilder, Response, Url};
use serde::{Serialize, de::DeserializeOwned};
use sse_stream::SseStream;

const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(Duration::from_secs(2))
    .with_max_times(12);
/// How long a patient client waits for a gateway that is away.
const PATIENCE: Duration = Duration::from_hours(1);
/// After this many failures in a row, a patient client reports an outage.
const FAILURES_BEFORE_OUTAGE: u32 = 5;
/// A connection that is silent for this long is taken to be dead. It is three times the interval of
/// a stream's keep-alive comments.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(45);
/// This is enough for the largest attachment at 150 kbit/s.
const UPLOAD_TIMEOUT: Duration = Duration::from_mins(30);
const RECONNECT_DELAY: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Problem),
    #[error("the gateway is out of reach, or is not Naqsha's")]
    Http(#[from] reqwest::Error),
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    gateway: Url,
    api: String,
    token: String,
    workspace: WorkspaceId,
    on_outage: Option<fn()>,
}

impl Client {
    /// Creates a client for operations on the whole server.
    pub fn new(gateway: &Url, token: &str) -> Result<Self, Error> {
        let api = format!("{}/api/v1", gateway.as_str().trim_end_matches('/'));
        Ok(Self {
            http: http_for(gateway).read_timeout(SILENCE_TIMEOUT).build()?,
            gateway: gateway.clone(),
            api,
            token: token.trim().into(),
            workspace: WorkspaceId::SERVER,
            on_outage: None,
        })
    }

    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// Returns a client that can also call the operations of `workspace`.
    pub fn within(&self, workspace: WorkspaceId) -> Self {
        Self { workspace, ..self.clone() }
    }

    /// Returns a client that waits up to an hour for a gateway that is away. `on_outage` is called once
    /// for each outage that lasts more than a moment.
    pub fn patient(&self, on_outage: fn()) -> Self {
        Self { on_outage: Some(on_outage), ..self.clone() }
    }

    pub async fn call<O: Operation>(&self, operation: &O) -> Result<O::Reply, Error> {
        self.call_by_name(O::NAME, O::ACCESS, operation, None).await
    }

    /// Without an idempotency `key` of the caller's, the call gets a new one.
    pub async fn call_by_name<Reply: DeserializeOwned>(
        &self,
        name: &str,
        access: Access,
        body: &(impl Serialize + Sync),
        key: Option<&str>,
    ) -> Result<Reply, Error> {
        let url = match access {
            Access::Workspace(..) => format!("{}/workspaces/{}/{name}", self.api, self.workspace),
            Access::Server(_) | Access::ServerAdmin => format!("{}/{name}", self.api),
        };
        let key = key.map_or_else(|| uuid::Uuid::now_v7().to_string(), str::to_owned);
        let request = || self.http.post(&url).header("Idempotency-Key", &key).json(body);
        Ok(self.send(request).await?.json().await?)
    }

    /// Uploads a file, for a message to take by its id.
    pub async fn upload(&self, name: &str, bytes: Bytes) -> Result<Attachment, Error> {
        let name = String::from_iter(url::form_urlencoded::byte_serialize(name.as_bytes()));
        let url = format!("{}/workspaces/{}/attachments?name={name}", self.api, self.workspace);
        // The usual client counts the time that a body takes to send as the gateway's silence.
        let http = http_for(&self.gateway).timeout(UPLOAD_TIMEOUT).build()?;
        Ok(self.send(|| http.post(&url).body(bytes.clone())).await?.json().await?)
    }

    /// Creates a link with which a browser can sign in as this client's token, once and within an
    /// hour.
    pub async fn sign_in_link(&self) -> Result<String, Error> {
        let response = self.send(|| self.http.post(format!("{}/session/code", self.api))).await?;
        let mut reply: std::collections::HashMap<String, String> = response.json().await?;
        Ok(reply.remove("url").unwrap_or_default())
    }

    /// Follows a space: its events after the one numbered `after`, and its deltas. The stream
    /// reconnects by itself, and ends only with an error.
    pub fn stream(
        &self,
        space: SpaceId,
        after: i64,
    ) -> impl Stream<Item = Result<Frame, Error>> + use<> {
        self.follow(format!("spaces/{space}/events"), StreamStart::After(after))
    }

    /// Follows the events of all of the workspace's spaces, in the same way as [`Self::stream`].
    pub fn workspace_stream(
        &self,
        start: StreamStart,
    ) -> impl Stream<Item = Result<WorkspaceEvent, Error>> + use<> {
        self.follow("events".to_owned(), start)
    }

    fn follow<Item: DeserializeOwned>(
        &self,
        path: String,
        mut start: StreamStart,
    ) -> impl Stream<Item = Result<Item, Error>> + use<Item> {
        let client = self.clone();
        let url = format!("{}/workspaces/{}/{path}", self.api, self.workspace);
        async_stream::try_stream! {
            loop {
                let response = client.send(|| client.http.get(format!("{url}?after={start}"))).await?;
                let mut events = std::pin::pin!(SseStream::from_bytes_stream(response.bytes_stream()));
                while let Some(Ok(event)) = events.next().await {
                    start = event.id.and_then(|id| id.parse().ok()).unwrap_or(start);
                    // An unknown event is yielded. Only a new kind of frame without a `seq` is skipped.
                    if let Some(item) = event.data.and_then(|data| serde_json::from_str(&data).ok()) {
                        yield item;
                    }
                }
                tokio::time::sleep(RECONNECT_DELAY).await;
            }
        }
    }

    async fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<Response, Error> {
        let once = || async {
            let response = request().bearer_auth(&self.token).send().await?;
            match response.error_for_status_ref().map(drop) {
                Ok(()) => Ok(response),
                Err(status) => {
                    Err(response.json().await.map_or(Error::Http(status), Error::Refused))
                }
            }
        };
        let retries = match self.on_outage {
            Some(_) => RETRIES.without_max_times().with_total_delay(Some(PATIENCE)),
            None => RETRIES,
        };
        let mut failures = 0;
        let count = |_: &Error, _| {
            failures += 1;
            self.on_outage.filter(|_| failures == FAILURES_BEFORE_OUTAGE).inspect(|tell| tell());
        };
        let may_pass = |error: &Error| error.is_transient() || error.is(Code::RateLimited);
        once.retry(retries).when(may_pass).notify(count).await
    }
}

fn http_for(gateway: &Url) -> reqwest::ClientBuilder {
    let http = reqwest::Client::builder().connect_timeout(SILENCE_TIMEOUT);
    let is_local = matches!(gateway.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
    if is_local { http.no_proxy() } else { http }
}

impl Error {
    pub fn is(&self, code: Code) -> bool {
        matches!(self, Self::Refused(problem) if problem.code == code)
    }

    /// Returns true if a retry may succeed. The failed request may or may not have taken effect.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Refused(_) => self.is(Code::Unavailable),
            Self::Http(error) => {
                !error.is_builder() && error.status().is_none_or(|s| s.is_server_error())
            }
        }
    }
}
