//! An OpenAI-compatible embeddings endpoint.

use std::time::Duration;

use reqwest::Url;
use serde::Deserialize;
use serde_json::json;

use crate::{Error, because};

/// Texts in one request. Common servers take no more by default.
pub const BATCH: usize = 32;
const TIMEOUT: Duration = Duration::from_secs(30);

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

    pub async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let mut request =
            self.http.post(&self.url).json(&json!({"model": self.model, "input": texts}));
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        // An error's body is left out, because servers quote their input in it.
        let reply =
            async { Ok::<Reply, Error>(request.send().await?.error_for_status()?.json().await?) };
        let Reply { mut data } = reply.await.map_err(because("the embeddings endpoint failed"))?;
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
}
