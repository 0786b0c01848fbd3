//! Errors, as the problem documents of RFC 9457.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{id::UserId, limit, macros::words, text::clip, violation::Violation};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    pub status: u16,
    pub code: Code,
    pub title: String,
    /// What is wrong, and how to fix it.
    pub detail: String,
    /// The field of the request that is at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
    /// For `already_settled`, the person who settled the request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<UserId>,
}

words! {
    /// The stable name of a kind of problem.
    pub enum Code {
        MalformedRequest,
        Unauthenticated,
        Forbidden,
        NotFound,
        MethodNotAllowed,
        AlreadyExists,
        AlreadySettled,
        ReplyNotKept,
        WrongState,
        StaleRevision,
        PlanAlreadyRunning,
        LeaseLost,
        TooLarge,
        InvalidField,
        InvalidPlan,
        InvalidPipeline,
        IdempotencyKeyReused,
        TooManyQueued,
        RateLimited,
        Internal,
        Unavailable,
        /// Stands for any value that a later release has added.
        #[serde(other)]
        #[schemars(skip)]
        Unknown,
    }
}

impl Code {
    pub fn status(self) -> u16 {
        match self {
            Self::MalformedRequest => 400,
            Self::Unauthenticated => 401,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::MethodNotAllowed => 405,
            Self::AlreadyExists
            | Self::AlreadySettled
            | Self::ReplyNotKept
            | Self::WrongState
            | Self::StaleRevision
            | Self::PlanAlreadyRunning
            | Self::LeaseLost => 409,
            Self::TooLarge => 413,
            Self::InvalidField
            | Self::InvalidPlan
            | Self::InvalidPipeline
            | Self::IdempotencyKeyReused => 422,
            Self::TooManyQueued | Self::RateLimited => 429,
            Self::Internal | Self::Unknown => 500,
            Self::Unavailable => 503,
        }
    }

    pub fn because(self, detail: impl Display) -> Problem {
        Problem {
            status: self.status(),
            code: self,
            title: self.to_string().replace('_', " "),
            // A detail may quote the input, and the reply has to fit in a message.
            detail: clip(&detail.to_string(), limit::NOTE),
            field: None,
            violations: Vec::new(),
            decided_by: None,
        }
    }
}

impl Problem {
    /// Something that exists in another workspace gets this answer too, so that its existence is
    /// not revealed.
    pub fn not_found(id: impl Display) -> Self {
        Code::NotFound.because(format_args!("{id} was not found"))
    }

    pub fn invalid(field: &str, why: impl Display) -> Self {
        let field = clip(field, limit::NAME);
        let problem = Code::InvalidField.because(format_args!("{field}: {why}"));
        Self { field: Some(field), ..problem }
    }

    pub fn invalid_plan(violations: Vec<Violation>) -> Self {
        Self::violated(Code::InvalidPlan, "plan", violations)
    }

    pub fn invalid_pipeline(violations: Vec<Violation>) -> Self {
        Self::violated(Code::InvalidPipeline, "pipeline", violations)
    }

    fn violated(code: Code, what: &str, violations: Vec<Violation>) -> Self {
        let messages: Vec<&str> = violations.iter().map(|v| v.message.as_str()).collect();
        let detail = format!("the {what} is not valid: {}", messages.join("; "));
        Self { violations, ..code.because(detail) }
    }
}

/// Refuses an edit that was made to an older version than the stored one.
pub fn require_version(what: impl Display, seen: Option<i32>, now: i32) -> Result<(), Problem> {
    if seen.is_none_or(|seen| seen == now) {
        return Ok(());
    }
    let why = format!("{what} changed since it was read, and is at version {now}");
    Err(Code::StaleRevision.because(why))
}

/// Reads JSON, and names the field that is at fault if it cannot.
pub fn decode<T: DeserializeOwned>(json: &[u8]) -> Result<T, Problem> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let path = error.path().to_string();
        let error = error.inner();
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        if let Some(missing) = cause.strip_prefix("missing field `") {
            let field = format!("{path}.{}", missing.trim_end_matches('`'));
            Problem::invalid(field.trim_start_matches('.'), "is required")
        } else if error.is_data() && path == "." {
            Code::MalformedRequest.because(format_args!("expected a JSON object: {cause}"))
        } else if error.is_data() {
            Problem::invalid(&path, cause)
        } else if cause.contains("hex escape") {
            Problem::invalid(&path, "holds a lone surrogate, which is not text")
        } else {
            not_json(error)
        }
    })?;
    reader.end().map_err(|error| not_json(&error))?;
    Ok(value)
}

fn not_json(error: &serde_json::Error) -> Problem {
    Code::MalformedRequest.because(format_args!("not valid JSON: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::catalog::CreateAgent;

    #[track_caller]
    fn check(json: &str, detail: &str) {
        let problem = decode::<CreateAgent>(json.as_bytes()).unwrap_err();
        assert!(problem.detail.starts_with(detail), "{}", problem.detail);
    }

    #[test]
    fn a_bad_request_names_its_field_and_cause() {
        check("{}", "name: is required");
        check(r#"{"name": 1}"#, "name: invalid type: integer `1`");
        check(r#"{"name": "a", "modle": "b"}"#, "modle: unknown field `modle`");
        check(r#"{"name": "a\u0000"}"#, "name: holds a NUL character");
        check(r#"{"name": "a\ud800"}"#, "name: holds a lone surrogate");
        check(r#"{"name": "\udc00a"}"#, "name: holds a lone surrogate");
        check(r#"{"name": "a"} x"#, "not valid JSON: trailing characters");
        check("7", "expected a JSON object");
    }
}
