//! Where the memory service gets its vectors, and where it indexes them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use naqsha_embed::Source;
use naqsha_memory::QdrantAddress;

use super::values::{given, variable, web_url};

const DEFAULT_MODEL: &str = "intfloat/e5-small-v2";
const HUB: &str = "https://huggingface.co";

#[derive(Args)]
#[command(
    next_help_heading = "Memory (its keys come from NAQSHA_QDRANT_API_KEY and NAQSHA_EMBEDDING_API_KEY)"
)]
pub struct Embeddings {
    /// A model on the Hugging Face hub, a folder that holds one, or `off` [default: intfloat/e5-small-v2]
    #[arg(long, env = "NAQSHA_EMBEDDING_MODEL", value_name = "NAME")]
    embedding_model: Option<String>,
    /// An OpenAI-compatible server to get that model's vectors from, in place of the built-in embedder
    #[arg(long, env = "NAQSHA_EMBEDDING_URL", value_name = "URL", hide_env_values = true)]
    embedding_url: Option<String>,
    /// Qdrant's gRPC port, such as http://qdrant:6334
    #[arg(long, env = "NAQSHA_QDRANT_URL", value_name = "URL", hide_env_values = true)]
    pub qdrant_url: Option<String>,
    #[arg(skip = variable("NAQSHA_QDRANT_API_KEY"))]
    pub qdrant_api_key: Option<String>,
}

impl Embeddings {
    /// Turns embeddings off unless a model was chosen or the default one is installed, so that a
    /// short command starts no download.
    pub fn without_download(&mut self) {
        let is_chosen = given(&self.embedding_model).or(given(&self.embedding_url)).is_some();
        if !is_chosen && naqsha_embed::installed(DEFAULT_MODEL, &hub_cache()).is_none() {
            self.embedding_model = Some("off".to_owned());
        }
    }

    pub fn source(&self) -> Result<Option<Source>> {
        let name = given(&self.embedding_model).unwrap_or(DEFAULT_MODEL);
        Ok(Some(match given(&self.embedding_url) {
            _ if name == "off" => return Ok(None),
            Some(url) => Source::Endpoint {
                url: url.parse().context("NAQSHA_EMBEDDING_URL")?,
                model: name.to_owned(),
                api_key: variable("NAQSHA_EMBEDDING_API_KEY"),
            },
            None if Path::new(name).is_dir() || name.starts_with(['/', '.']) => {
                Source::Folder(name.into())
            }
            None => {
                let is_plain =
                    name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
                ensure!(
                    is_plain && !name.contains(".."),
                    "NAQSHA_EMBEDDING_MODEL is neither a folder nor a model's name"
                );
                let hub = variable("HF_ENDPOINT")
                    .as_deref()
                    .unwrap_or(HUB)
                    .parse()
                    .context("HF_ENDPOINT")?;
                Source::Hub {
                    name: name.to_owned(),
                    hub,
                    cache: hub_cache(),
                    token: variable("HF_TOKEN"),
                }
            }
        }))
    }

    pub fn qdrant(&self) -> Result<Option<QdrantAddress>> {
        let Some(url) = given(&self.qdrant_url) else { return Ok(None) };
        web_url("NAQSHA_QDRANT_URL", url)?;
        Ok(Some(QdrantAddress {
            url: url.to_owned(),
            api_key: given(&self.qdrant_api_key).map(str::to_owned),
        }))
    }

    /// Returns these settings as environment variables, without the endpoint's key.
    pub fn variables(&self) -> [(&'static str, Option<String>); 4] {
        [
            ("NAQSHA_EMBEDDING_MODEL", &self.embedding_model),
            ("NAQSHA_EMBEDDING_URL", &self.embedding_url),
            ("NAQSHA_QDRANT_URL", &self.qdrant_url),
            ("NAQSHA_QDRANT_API_KEY", &self.qdrant_api_key),
        ]
        .map(|(name, value)| (name, given(value).map(str::to_owned)))
    }
}

/// Returns the folder in which Hugging Face's own tools keep models, so that downloads are shared
/// with them.
fn hub_cache() -> PathBuf {
    if let Some(cache) = variable("HF_HUB_CACHE") {
        return cache.into();
    }
    if let Some(home) = variable("HF_HOME") {
        return Path::new(&home).join("hub");
    }
    let user_cache = match variable("XDG_CACHE_HOME") {
        Some(folder) => PathBuf::from(folder),
        None => dirs::home_dir().unwrap_or_else(std::env::temp_dir).join(".cache"),
    };
    user_cache.join("huggingface/hub")
}
