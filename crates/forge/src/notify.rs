//! One try at sending a notification, as a Standard Webhook or to an incoming webhook of Slack.

use std::time::Duration;

use naqsha_protocol::{
    api::notifications::{Destination, Notification, NotificationData},
    text::clip,
};
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use serde_json::json;
use url::Url;

use crate::{
    error::first_cause, http::Connections, outbound::Unreachable, signatures::SigningKeys,
};

const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, PartialEq, Eq)]
pub enum Unsent {
    /// Another try may work, though not before this long.
    ForNow(Duration, String),
    ForGood(String),
    /// The endpoint wants no more notifications at all.
    Gone(String),
}

/// A destination with the value of its secret.
pub struct Endpoint {
    url: Url,
    /// None for Slack.
    keys: Option<SigningKeys>,
}

impl Endpoint {
    /// The error names the field that is at fault, and says why.
    pub fn new(to: &Destination, secret: &str) -> Result<Self, (&'static str, &'static str)> {
        let parse = |text: &str| {
            let url = Url::parse(text.trim_start_matches('\u{feff}').trim()).ok();
            url.filter(|url| {
                ["http", "https"].contains(&url.scheme()) && !url.authority().contains('@')
            })
        };
        Ok(match to {
            Destination::Webhook { url, .. } => Self {
                url: parse(url)
                    .ok_or(("to.url", "must start with https:// or http://, and have no user"))?,
                keys: Some(SigningKeys::new(secret).map_err(|why| ("to.secret", why))?),
            },
            Destination::Slack { .. } => Self {
                url: parse(secret)
                    .ok_or(("to.secret", "must hold the URL of an incoming webhook"))?,
                keys: None,
            },
        })
    }
}

impl Connections {
    pub async fn notify(
        &self,
        Endpoint { url, keys }: &Endpoint,
        notification: &Notification,
    ) -> Result<(), Unsent> {
        let client = self.outbound.client(url, false).await.map_err(|why| match why {
            Unreachable::ForNow(why) => Unsent::ForNow(Duration::ZERO, why),
            Unreachable::NotAllowed(why) => Unsent::ForGood(why),
        })?;
        let request =
            client.post(url.clone()).timeout(TIMEOUT).header(CONTENT_TYPE, "application/json");
        let Notification { id, kind, timestamp, data, .. } = notification;
        let request = match keys {
            Some(keys) => {
                let body = json!({"type": kind, "timestamp": timestamp, "data": data}).to_string();
                let (id, now) = (id.to_string(), chrono::Utc::now().timestamp());
                let signature = keys.sign(&id, now, body.as_bytes());
                request
                    .header("webhook-id", id)
                    .header("webhook-timestamp", now)
                    .header("webhook-signature", signature)
                    .body(body)
            }
            None => request.body(
                json!({"text": for_slack(data), "unfurl_links": false, "unfurl_media": false})
                    .to_string(),
            ),
        };
        let silence = |error| {
            Unsent::ForNow(Duration::ZERO, format!("it did not answer: {}", first_cause(&error)))
        };
        let mut response = request.send().await.map_err(silence)?;
        let status = response.status();
        let wait = response
            .headers()
            .get(RETRY_AFTER)
            .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        if status.is_success() {
            return Ok(());
        }
        let start = response.chunk().await.ok().flatten().unwrap_or_default();
        let said =
            clip(format!("it answered {status}. {}", String::from_utf8_lossy(&start)).trim(), 512);
        Err(match status.as_u16() {
            410 => Unsent::Gone(said),
            400 | 403 | 404 if keys.is_none() => Unsent::ForGood(said),
            _ => Unsent::ForNow(Duration::from_secs(wait.unwrap_or(0)), said),
        })
    }
}

/// Unescaped, a title could hold `<!channel>`. Slack may also make a mention of a plain `@channel`.
fn for_slack(data: &NotificationData) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let links = [(&data.url, "Open in Naqsha"), (&data.pull_request_url, "Pull request")];
    let links = links.into_iter().filter_map(|(url, label)| {
        Some(format!(" <{}|{label}>", escaped(url.as_ref()?).replace('|', "%7C")))
    });
    escaped(&data.text).replace('@', "@\u{200b}") + &String::from_iter(links)
}
