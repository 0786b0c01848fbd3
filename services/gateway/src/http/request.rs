//! Reading the headers and the path of a request.

use axum::http::{HeaderMap, HeaderValue};
use naqsha_protocol::problem::{Code, Problem};

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, Problem> {
    let value = headers.get(name).map(HeaderValue::to_str).transpose();
    value.map_err(|_| Code::MalformedRequest.because(format_args!("{name} must be plain ASCII")))
}

/// Parses an id in a path. A malformed id is reported as not found, since nothing can have it.
pub fn path_id<Id: std::str::FromStr>(segment: &str) -> Result<Id, Problem> {
    segment.parse().map_err(|_| Problem::not_found(segment))
}
