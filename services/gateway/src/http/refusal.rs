//! Turning an error into an HTTP response that holds a problem document.

use axum::{
    extract::rejection::PathRejection,
    http::{
        StatusCode,
        header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE},
    },
    response::{IntoResponse, Response},
};
use naqsha_protocol::{
    problem::{Code, Problem},
    text::to_json,
};

/// The error type of every HTTP handler.
pub struct Refusal(pub Problem);

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self(problem)
    }
}

impl From<naqsha_db::Error> for Refusal {
    fn from(error: naqsha_db::Error) -> Self {
        Self(error.into())
    }
}

impl From<PathRejection> for Refusal {
    fn from(rejection: PathRejection) -> Self {
        Self(Code::MalformedRequest.because(rejection))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status =
            StatusCode::from_u16(self.0.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(RETRY_AFTER, "1")])
            }
            _ => None,
        };
        (status, advice, [(CONTENT_TYPE, "application/problem+json")], to_json(&self.0))
            .into_response()
    }
}
