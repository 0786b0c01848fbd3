//! Why a request to a forge has failed, and whether it is worth another try.

use std::time::Duration;

use naqsha_protocol::text::clip;
use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;

use crate::outbound::Unreachable;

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

impl Error {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Refused(Some(StatusCode::NOT_FOUND | StatusCode::GONE), _))
    }
}

impl From<Unreachable> for Error {
    fn from(why: Unreachable) -> Self {
        match why {
            Unreachable::ForNow(why) => Self::Later(AFTER_SILENCE, why),
            Unreachable::NotAllowed(why) => Self::Refused(None, why),
        }
    }
}

pub(crate) fn unexpected(what: &str) -> Error {
    Error::Refused(
        None,
        format!("the forge's reply is not {what}; check its `kind` and its `api_url`"),
    )
}

pub(crate) fn silence(error: reqwest::Error) -> Error {
    Error::Later(AFTER_SILENCE, format!("the forge did not answer: {}", first_cause(&error)))
}

/// It does not hold the URL, which may be a secret.
pub(crate) fn first_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(std::error::Error::source(error), |error| error.source());
    causes.last().map_or("the request failed".to_owned(), ToString::to_string)
}

pub(crate) fn refusal(status: StatusCode, headers: &HeaderMap, body: &str, asked: &str) -> Error {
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
            let seconds = number("retry-after")
                .or(reset.map(|at| at.saturating_sub(chrono::Utc::now().timestamp())));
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
    use naqsha_generators::*;
    use serde_json::json;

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

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn any_refusal_is_short_and_is_waited_out_within_an_hour(
            status in select(&[301, 401, 403, 404, 422, 429, 500][..]),
            numbers in prop::array::uniform4(prop::option::of(select(&[0, -1, 7, i64::MAX, i64::MIN][..]))),
            body in damaged(json!({"message": "rate limit", "errors": ["é".repeat(900), {"a": 1}]})),
        ) {
            let names = ["retry-after", "x-ratelimit-remaining", "x-ratelimit-reset", "ratelimit-reset"];
            let header = |(name, number): (&str, Option<i64>)| Some((name.parse().ok()?, number?.into()));
            let headers = names.into_iter().zip(numbers).filter_map(header);
            let status = StatusCode::from_u16(status).unwrap();
            let error = refusal(status, &headers.collect(), &body.to_string(), "GET /");
            prop_assert!(naqsha_protocol::text::check(&error.to_string(), 1200).is_ok());
            prop_assert!(!matches!(error, Error::Later(wait, _) if wait > LONGEST_WAIT));
        }
    }
}
