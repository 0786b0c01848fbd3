//! Reading the headers and the path of a request.

use axum::http::{HeaderMap, HeaderValue};
use naqsha_protocol::problem::{Code, Problem};

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, Problem> {
    let value = headers.get(name).map(HeaderValue::to_str).transpose();
    value.map_err(|_| Code::MalformedRequest.because(format_args!("{name} must be plain ASCII")))
}

/// What cannot be an id names nothing.
pub fn path_id<Id: std::str::FromStr>(segment: &str) -> Result<Id, Problem> {
    segment.parse().map_err(|_| Problem::not_found(segment))
}
