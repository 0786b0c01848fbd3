//! The two cookies that a browser is given. No script can read either.

use std::time::Duration;

use axum::{
    http::{
        HeaderMap, HeaderName,
        header::{COOKIE, SET_COOKIE},
    },
    response::AppendHeaders,
};

use super::site::Site;

pub const SESSION: Cookie =
    Cookie { name: "naqsha_session", attributes: "Path=/api; SameSite=Strict" };
/// Holds a sign-in that is under way. It is `SameSite=Lax`, because the browser must send it with
/// the redirect from the identity provider's site.
pub const SIGN_IN: Cookie =
    Cookie { name: "naqsha_sign_in", attributes: "Path=/api/v1/oidc; SameSite=Lax" };

pub struct Cookie {
    name: &'static str,
    attributes: &'static str,
}

pub type SetCookie = AppendHeaders<[(HeaderName, String); 1]>;

impl Cookie {
    pub fn set(&self, site: &Site, value: &str, life: Duration) -> SetCookie {
        let is_secure = site.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
        let Self { name, attributes } = self;
        let secure = if is_secure { "; Secure" } else { "" };
        let cookie =
            format!("{name}={value}; Max-Age={}; HttpOnly; {attributes}{secure}", life.as_secs());
        AppendHeaders([(SET_COOKIE, cookie)])
    }

    pub fn clear(&self, site: &Site) -> SetCookie {
        self.set(site, "", Duration::ZERO)
    }

    /// Finds this cookie's value. The header is split as bytes, because other sites on the same
    /// host may set cookies that are not UTF-8.
    pub fn read<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        let lines = headers.get_all(COOKIE).iter();
        lines
            .flat_map(|line| line.as_bytes().split(|byte| *byte == b';'))
            .filter_map(|pair| str::from_utf8(pair).ok())
            .find_map(|pair| pair.trim().strip_prefix(self.name)?.strip_prefix('='))
    }
}
