//! The web app's files, which are part of the executable.

use axum::{
    http::{Method, Uri, header},
    response::{IntoResponse, Response},
};
use naqsha_protocol::problem::Code;
use rust_embed::Embed;

use super::refusal::Refusal;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
/// The name of each file in this folder holds a hash of its content, so browsers may cache it for
/// ever.
const ASSETS: &str = "assets/";
const NOT_PAGES: [&str; 3] = ["api/", ".well-known/", ASSETS];

#[derive(Embed)]
#[folder = "../../web/dist"]
struct Bundle;

/// Serves a file of the web app. Any other path outside the API gets `index.html`, and the app
/// routes it in the browser.
pub async fn serve(method: Method, uri: Uri) -> Result<Response, Refusal> {
    let path = uri.path().trim_start_matches('/');
    let is_page = !NOT_PAGES.iter().any(|prefix| path.starts_with(prefix));
    let name = Bundle::iter().find(|name| name == path).or(is_page.then_some("index.html".into()));
    let file = name
        .and_then(|name| Bundle::get(&name))
        .filter(|_| matches!(method, Method::GET | Method::HEAD));
    let file = file.ok_or_else(|| {
        Code::NotFound.because("there is no such route; /api/v1/openapi.json lists them all")
    })?;
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (
            header::CACHE_CONTROL,
            if path.starts_with(ASSETS) { "max-age=31536000, immutable" } else { "no-cache" },
        ),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok((headers, file.data.to_vec()).into_response())
}
