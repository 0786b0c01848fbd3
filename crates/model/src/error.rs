//! Why a model call failed, what can help, and what it may have cost.

use std::{error::Error as _, time::Duration};

use naqsha_protocol::{
    api::runs::Usage,
    text::clip,
    transcript::{Billing, Entry},
};
use reqwest::Response;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

/// How much of a server's own words an error quotes.
const QUOTE: usize = 2048;
/// How much of an error's body is read, and for how long.
const MAX_BODY: usize = 64 * 1024;
const BODY_TIME: Duration = Duration::from_secs(5);

/// No status or code says in every server that a request is too long, so their words count too.
const OVERFLOW: [&str; 14] = [
    "context_length_exceeded",
    "request_too_large",
    "prompt is too long",
    "input is too long",
    "context length",
    "context window",
    "context size",
    "context limit",
    "exceed the configured limit",
    "exceeds the maximum number of tokens",
    "maximum prompt length",
    "maximum model length",
    "reduce the length",
    "`inputs` tokens + `max_new_tokens`",
];
const REFUSAL: [&str; 6] = [
    "content_filter",
    "content_policy_violation",
    "invalid_prompt",
    "bio_policy",
    "cyber_policy",
    "misalignment_policy_violation",
];
/// Google's servers answer a wrong key with 400.
const BAD_KEY: [&str; 4] =
    ["authentication_error", "permission_error", "api key not valid", "pass a valid api key"];

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    /// None if the connection or the stream broke.
    status: Option<u16>,
    pub fault: Fault,
    pub retry_after: Option<Duration>,
    /// None if the server never took the request on.
    pub(crate) spent: Option<(Usage, Billing)>,
    /// The server has ended its stream with this error, and so has stopped working on the reply.
    pub(crate) is_last_word: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The same request may work later.
    Passing,
    /// The same, and each try takes minutes.
    Silence,
    KeyRefused,
    /// Only within this crate. Its caller gets `Passing` or `KeyRefused`.
    NoCredential,
    /// The request is longer than the model's window.
    Overflow,
    /// The provider will not answer what the request says.
    Refusal,
    Permanent,
}

impl Error {
    /// Servers word their refusal of an image in many ways, and llama.cpp's has the status 500.
    pub(crate) fn may_be_about_images(&self) -> bool {
        self.fault == Fault::Permanent || (self.is_passing() && self.to_string().contains("image"))
    }

    pub fn is_passing(&self) -> bool {
        matches!(self.fault, Fault::Passing | Fault::Silence)
    }

    /// What a transcript must record of the call's cost, if it may have had one.
    pub fn spent(&self) -> Option<Entry> {
        self.spent.map(|(usage, billing)| Entry::Spent { usage, billing })
    }

    /// Whether the server has declined the request, and so has done no work on it.
    pub(crate) fn is_turned_away(&self) -> bool {
        self.status.is_some_and(|status| status < 500)
    }

    /// A short label for metrics and spans.
    pub(crate) fn label(&self) -> String {
        self.status.map_or_else(|| "broken".to_owned(), |status| status.to_string())
    }

    pub(crate) fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            status: None,
            fault,
            retry_after: None,
            spent: None,
            is_last_word: false,
        }
    }

    pub(crate) fn passing(message: impl Into<String>) -> Self {
        Self::new(Fault::Passing, message)
    }

    pub(crate) fn permanent(message: impl Into<String>) -> Self {
        Self::new(Fault::Permanent, message)
    }

    pub(crate) fn refusal(explanation: &str) -> Self {
        let start = "the model's provider refused to answer this request";
        match explanation.trim() {
            "" => Self::new(Fault::Refusal, start),
            words => Self::new(Fault::Refusal, format!("{start}: {}", clip(words, QUOTE))),
        }
    }

    /// `credential` names the setting that the request's key came from.
    pub(crate) async fn of_response(mut response: Response, credential: &str) -> Self {
        let body = start_of_body(&mut response).await;
        let said = serde_json::from_slice::<Value>(&body)
            .unwrap_or_else(|_| String::from_utf8_lossy(&body).trim().into());
        // Google's servers put the error in a list.
        let said = said.get(0).unwrap_or(&said);
        let (error, status) = (said.get("error").unwrap_or(said), response.status().as_u16());
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let seconds = |name: &str, per_second: f64| {
            Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
        };
        let fault = fault_of(status, error, header("x-should-retry").and_then(|v| v.parse().ok()));
        let advice = match (fault, status) {
            (Fault::KeyRefused, _) => format!(" It refused the API key; check {credential}."),
            (_, 404) => {
                " Check the model's name, and its URL, which ends in /v1 for OpenAI's protocols."
                    .to_owned()
            }
            _ => String::new(),
        };
        let message =
            format!("the model's server answered {status} ({}).{advice}", message_of(error));
        Self {
            status: Some(status),
            retry_after: seconds("retry-after-ms", 1000.0).or_else(|| seconds("retry-after", 1.0)),
            ..Self::new(fault, message)
        }
    }

    /// An error that arrived after a status of 200.
    pub(crate) fn in_stream(error: &Value) -> Self {
        let named = format!("{} {}", error["type"], error["code"]);
        let is = |kinds: &[&str]| kinds.iter().any(|kind| named.contains(kind));
        let status = match error["code"].as_u64().and_then(|code| u16::try_from(code).ok()) {
            Some(status @ 400..) => status,
            _ if is(&["rate_limit", "quota"]) => 429,
            _ if is(&["invalid_", "data_residency"]) => 400,
            _ => 500,
        };
        let message = format!("the model's server broke off with an error ({})", message_of(error));
        Self {
            is_last_word: true,
            status: (status < 500).then_some(status),
            ..Self::new(fault_of(status, error, None), message)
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

/// Reads as much of an error's body as arrives within the limits on its size and time.
async fn start_of_body(response: &mut Response) -> Vec<u8> {
    let deadline = Instant::now() + BODY_TIME;
    let mut body = Vec::new();
    while body.len() < MAX_BODY
        && let Ok(Ok(Some(chunk))) = timeout_at(deadline, response.chunk()).await
    {
        body.extend(chunk);
    }
    body
}

fn fault_of(status: u16, error: &Value, should_retry: Option<bool>) -> Fault {
    let said = format!("{} {} {}", error["type"], error["code"], message_of(error)).to_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| said.contains(sign));
    let is_passing = should_retry.unwrap_or(status >= 500 || [408, 409, 429].contains(&status));
    match status {
        401 | 403 => Fault::KeyRefused,
        // A limit on tokens for each minute is worded much like one on the window.
        429 if is_passing => Fault::Passing,
        _ if status == 413 || says(&OVERFLOW) => Fault::Overflow,
        _ if REFUSAL.iter().any(|code| error["code"] == *code) => Fault::Refusal,
        _ if says(&BAD_KEY) => Fault::KeyRefused,
        _ if is_passing => Fault::Passing,
        _ => Fault::Permanent,
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let cause = cause.map_or_else(|| error.to_string(), ToString::to_string);
        let spent = Some((Usage::default(), Billing::Unknown));
        if error.is_builder() {
            Self::permanent(format!("the model's URL cannot be used: {cause}"))
        } else if error.is_connect() {
            Self::passing(format!("the model's server is out of reach: {cause}"))
        } else if error.is_timeout() {
            Self { spent, ..Self::new(Fault::Silence, "the model's server went silent") }
        } else {
            let message = format!("the connection to the model's server broke: {cause}");
            Self { spent, ..Self::passing(message) }
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::passing(format!("the model's server sent an event that cannot be read: {error}"))
    }
}

fn message_of(error: &Value) -> String {
    let words = error["message"].as_str().or(error.as_str());
    clip(&words.map_or_else(|| error.to_string(), str::to_owned), QUOTE)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_vendors_overflow_is_known() {
        for (status, message) in [
            (400, "prompt is too long: 210000 tokens > 200000 maximum"),
            (400, "Input tokens exceed the configured limit of 272000 tokens."),
            (400, "The input token count (9) exceeds the maximum number of tokens allowed (8)."),
            (400, "Input is too long for requested model."),
            (400, "This model's maximum context length is 8192 tokens."),
            (500, "the request exceeds the available context size"),
            (413, "<html>Request Entity Too Large</html>"),
        ] {
            assert_eq!(fault_of(status, &json!({"message": message}), None), Fault::Overflow);
        }
        let by_code = json!({"code": "context_length_exceeded", "message": "No"});
        assert_eq!(Error::in_stream(&by_code).fault, Fault::Overflow);
    }

    #[test]
    fn a_rate_limit_a_filter_and_a_wrong_key_are_told_apart() {
        for (status, error, fault) in [
            (429, json!("Too many tokens; reduce the length of your prompt"), Fault::Passing),
            (400, json!({"code": "content_filter"}), Fault::Refusal),
            (400, json!({"message": "API key not valid."}), Fault::KeyRefused),
            (400, json!({"message": "Unknown parameter"}), Fault::Permanent),
        ] {
            assert_eq!(fault_of(status, &error, None), fault, "{error}");
        }
    }
}
