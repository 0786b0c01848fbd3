//! Where the gateway is, as browsers see it, and which pages may call it.

use axum::http::HeaderMap;
use naqsha_protocol::problem::{Code, Problem};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};
use url::{Host, Url};

use super::request::header;

#[derive(Debug, Clone, Default)]
pub struct Site {
    /// The URL at which people reach the gateway. Without it, only a loopback origin counts as the
    /// gateway's own.
    pub public_url: Option<Url>,
    /// The origins of other front ends.
    pub allowed_origins: Vec<Url>,
}

impl Site {
    /// Lets the allowed origins call the API with a bearer token. It does not allow them to send
    /// cookies.
    pub(super) fn cors(&self) -> CorsLayer {
        let origins = self
            .allowed_origins
            .iter()
            .filter_map(|url| url.origin().ascii_serialization().parse().ok());
        let layer = CorsLayer::new().allow_origin(Vec::from_iter(origins)).allow_methods(Any);
        layer.allow_headers(AllowHeaders::mirror_request()).expose_headers(Any)
    }

    /// Returns the gateway's URL without a final slash. That is the public URL, or else the one
    /// that the request was sent to.
    pub(super) fn base(&self, headers: &HeaderMap) -> String {
        let url = self.public_url.clone().or_else(|| requested_url(headers));
        url.map(|url| url.as_str().trim_end_matches('/').to_owned()).unwrap_or_default()
    }

    /// Refuses a request from a page whose origin is not configured. It is not enough that the
    /// origin equals `Host`, because an attacker's DNS can point any name at the gateway.
    pub(super) fn require_known_origin(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let Some(origin) = header(headers, "Origin")? else { return Ok(()) };
        let local = requested_url(headers).filter(is_loopback);
        let mut known = self.public_url.iter().chain(&self.allowed_origins).chain(&local);
        let why =
            format!("the origin {origin} is not in NAQSHA_PUBLIC_URL or NAQSHA_ALLOWED_ORIGINS");
        let is_known = known.any(|url| url.origin().ascii_serialization() == origin);
        is_known.then_some(()).ok_or_else(|| Code::Forbidden.because(why))
    }
}

fn requested_url(headers: &HeaderMap) -> Option<Url> {
    format!("http://{}", header(headers, "Host").ok()??).parse().ok()
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    }
}
