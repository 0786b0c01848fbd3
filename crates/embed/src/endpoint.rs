//! An OpenAI-compatible embeddings endpoint.

use std::time::Duration;

use reqwest::Url;
use serde::Deserialize;
use serde_json::json;

use crate::{Error, because};

/// The most texts in one request. Common servers accept no more by default.
pub const BATCH: usize = 32;
const TIMEOUT: Duration = Duration::from_secs(12);
/// A text of this many bytes fits any model, so a refusal of it is not about its length.
const SURELY_FITS: usize = 256;
const FAILED: &str = "the embeddings endpoint failed";

pub struct Endpoint {
    http: reqwest::Client,
    url: String,
    model: String,
    api_key: Option<String>,
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Endpoint {
    pub fn new(url: &Url, model: &str, api_key: Option<String>) -> Result<Self, Error> {
        let http =
            reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
        let root = url.as_str().trim_end_matches('/').trim_end_matches("/embeddings");
        Ok(Self {
            http: http.build()?,
            url: format!("{root}/embeddings"),
            model: model.to_owned(),
            api_key,
        })
    }

    /// Most servers refuse a text that is too long for their model, and none says how long it may
    /// be. So a single text that is refused is sent again at half its length.
    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let mut texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let response = loop {
            let response = self.send(&texts).await.map_err(because(FAILED))?;
            match &mut texts[..] {
                [text]
                    if text.len() > SURELY_FITS
                        && [400, 413, 422].contains(&response.status().as_u16()) =>
                {
                    *text = &text[..text.floor_char_boundary(text.len() / 2)];
                }
                _ => break response,
            }
        };
        // An error's body is left out, because servers quote their input in it.
        let reply = async { Ok::<Reply, Error>(response.error_for_status()?.json().await?) };
        let Reply { mut data } = reply.await.map_err(because(FAILED))?;
        if data.len() != texts.len() {
            return Err(Error(format!(
                "the embeddings endpoint gave {} vectors for {} texts",
                data.len(),
                texts.len()
            )));
        }
        data.sort_by_key(|item| item.index);
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }

    async fn send(&self, texts: &[&str]) -> Result<reqwest::Response, Error> {
        let request = self.http.post(&self.url).json(&json!({"model": self.model, "input": texts}));
        let request = match &self.api_key {
            Some(key) => request.bearer_auth(key),
            None => request,
        };
        Ok(request.send().await?)
    }
}
