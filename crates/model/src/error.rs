//! Why a model call failed, and whether trying again can help.

use std::{error::Error as _, time::Duration};

use naqsha_protocol::text::clip;
use reqwest::{Response, StatusCode};
use serde_json::Value;

/// How much of a server's own words an error quotes.
const QUOTE: usize = 2048;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    /// None if the connection or the stream broke.
    status: Option<u16>,
    pub is_retryable: bool,
    pub retry_after: Option<Duration>,
}

impl Error {
    /// True if the server refused a request for being longer than the model's window. No status or
    /// code says so in every server, so this goes by their words.
    pub fn is_overflow(&self) -> bool {
        let signs = ["prompt is too long", "context length", "context window", "context size"];
        signs.iter().any(|sign| self.message.to_lowercase().contains(sign))
    }

    /// A short label for metrics and spans.
    pub(crate) fn kind(&self) -> String {
        self.status.map_or_else(|| "broken".to_owned(), |status| status.to_string())
    }

    pub(crate) fn retryable(message: impl Into<String>) -> Self {
        Self { message: message.into(), status: None, is_retryable: true, retry_after: None }
    }

    pub(crate) fn permanent(message: impl Into<String>) -> Self {
        Self { is_retryable: false, ..Self::retryable(message) }
    }

    pub(crate) async fn of_response(mut response: Response) -> Self {
        let body = response.chunk().await.ok().flatten().unwrap_or_default();
        let quote = match serde_json::from_slice::<Value>(&body) {
            Ok(json) => message_of(json.get("error").unwrap_or(&json)),
            Err(_) => clip(String::from_utf8_lossy(&body).trim(), QUOTE),
        };
        let status = response.status();
        let advice = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                " It refused the API key; check NAQSHA_MODEL_API_KEY."
            }
            StatusCode::NOT_FOUND => {
                " Check NAQSHA_MODEL and NAQSHA_MODEL_URL, which ends in /v1 for `openai`."
            }
            _ => "",
        };
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let seconds = |name: &str, per_second: f64| {
            Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
        };
        let by_status = status.is_server_error() || [408, 409, 429].contains(&status.as_u16());
        Self {
            message: format!("the model's server answered {} ({quote}).{advice}", status.as_u16()),
            status: Some(status.as_u16()),
            is_retryable: header("x-should-retry")
                .and_then(|v| v.parse().ok())
                .unwrap_or(by_status),
            retry_after: seconds("retry-after-ms", 1000.0).or_else(|| seconds("retry-after", 1.0)),
        }
    }

    /// An error that arrived after a status of 200.
    pub(crate) fn in_stream(error: &Value) -> Self {
        const PERMANENT: [&str; 3] =
            ["invalid_request_error", "authentication_error", "permission_error"];
        let message = format!("the model's server broke off with an error ({})", message_of(error));
        Self {
            is_retryable: !PERMANENT.iter().any(|kind| error["type"] == *kind),
            ..Self::retryable(message)
        }
    }

    /// Some servers quote the key that they refuse, and errors end up in the conversation. A short
    /// key is a placeholder, and hiding it would only garble the message.
    pub(crate) fn without(mut self, key: Option<&str>) -> Self {
        if let Some(key) = key.filter(|key| key.len() >= 8) {
            self.message = self.message.replace(key, "[the key]");
        }
        self
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let cause = cause.map_or_else(|| error.to_string(), ToString::to_string);
        if error.is_builder() {
            Self::permanent(format!("the model's URL or API key cannot be used: {cause}"))
        } else if error.is_connect() {
            Self::retryable(format!("the model's server is out of reach: {cause}"))
        } else if error.is_timeout() {
            Self::retryable("the model's server went silent")
        } else {
            Self::retryable(format!("the connection to the model's server broke: {cause}"))
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::retryable(format!("the model's server sent an event that cannot be read: {error}"))
    }
}

fn message_of(error: &Value) -> String {
    let words = error["message"].as_str().or(error.as_str());
    clip(&words.map_or_else(|| error.to_string(), str::to_owned), QUOTE)
}
