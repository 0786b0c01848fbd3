//! Text to unit vectors, with a built-in model or with an OpenAI-compatible endpoint.

mod bert;
mod encoder;
mod endpoint;
mod hub;
mod linear;
mod vector;
mod weights;

use std::{path::PathBuf, sync::Arc};

use reqwest::Url;
use tokio::sync::Semaphore;

use self::{bert::Bert, endpoint::Endpoint};
pub use self::{
    hub::installed,
    vector::{direction_from, mean, similarity},
};

/// The variable that says over how many threads the built-in model spreads one text.
pub const THREADS_VARIABLE: &str = "RAYON_NUM_THREADS";

/// Where vectors come from. It has no `Debug`, because it may hold a key.
#[derive(Clone)]
pub enum Source {
    /// A model's name on a hub, which is downloaded into `cache` if it is not there.
    Hub {
        name: String,
        hub: Url,
        cache: PathBuf,
        token: Option<String>,
    },
    Folder(PathBuf),
    Endpoint {
        url: Url,
        model: String,
        api_key: Option<String>,
    },
}

/// What a text is embedded for. Some models expect queries and passages to be marked differently.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Query,
    Passage,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub struct Embedder {
    name: String,
    engine: Engine,
    /// What goes before a query, and before a passage.
    prefixes: (&'static str, &'static str),
}

enum Engine {
    BuiltIn(Arc<Bert>, Arc<Semaphore>),
    Endpoint(Endpoint),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::Hub { name, .. } | Self::Endpoint { model: name, .. } => name.clone(),
            Self::Folder(folder) => folder.display().to_string(),
        }
    }
}

impl Embedder {
    /// Installs the model if need be, and loads it. During a download, `progress` is called with
    /// the bytes so far and the total.
    pub async fn open(
        source: &Source,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Self, Error> {
        let engine = match source {
            Source::Endpoint { url, model, api_key } => {
                Engine::Endpoint(Endpoint::new(url, model, api_key.clone())?)
            }
            Source::Folder(folder) => load(folder.clone()).await?,
            Source::Hub { name, hub, cache, token } => {
                load(hub::install(name, hub, cache, token.as_deref(), progress).await?).await?
            }
        };
        // E5 models expect these prefixes. Only their model cards say so, so they are known by
        // name.
        let name = source.name().to_lowercase();
        let is_e5 = name.split(|c: char| !c.is_alphanumeric()).any(|word| word == "e5");
        let prefixes = if is_e5 { ("query: ", "passage: ") } else { ("", "") };
        Ok(Self { name: source.name(), engine, prefixes })
    }

    /// How many texts it is best to give [`Self::embed`] at once.
    pub fn batch(&self) -> usize {
        match self.engine {
            Engine::BuiltIn(..) => 1,
            Engine::Endpoint(_) => endpoint::BATCH,
        }
    }

    /// One vector for each text. A text that is too long for the model is cut.
    pub async fn embed(&self, purpose: Purpose, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let provider = match self.engine {
            Engine::BuiltIn(..) => "naqsha",
            Engine::Endpoint(_) => "openai",
        };
        let span = naqsha_telemetry::genai::embeddings(provider, &self.name);
        let vectors = self.vectors(purpose, texts).await;
        vectors.inspect_err(|_| naqsha_telemetry::genai::record_error(&span, "_OTHER"))
    }

    async fn vectors(&self, purpose: Purpose, texts: &[&str]) -> Result<Vec<Vec<f32>>, Error> {
        let prefix = match purpose {
            Purpose::Query => self.prefixes.0,
            Purpose::Passage => self.prefixes.1,
        };
        let texts: Vec<String> = texts.iter().map(|text| format!("{prefix}{text}")).collect();
        let vectors = match &self.engine {
            Engine::Endpoint(endpoint) => endpoint.embed(&texts).await?,
            Engine::BuiltIn(bert, cores) => {
                let mut vectors = Vec::new();
                for text in texts {
                    let (bert, core) = (bert.clone(), cores.clone().acquire_owned().await);
                    let embed = move || {
                        // The thread keeps the permit even if the caller stops waiting.
                        let _core = core;
                        bert.embed(&text)
                    };
                    vectors.push(blocking(embed).await?);
                }
                vectors
            }
        };
        let units: Option<Vec<_>> = vectors.into_iter().map(vector::unit).collect();
        units.ok_or_else(|| {
            Error("the embedding model gave a vector that is empty, zero or not finite".into())
        })
    }
}

async fn load(folder: PathBuf) -> Result<Engine, Error> {
    let bert = blocking(move || Bert::load(&folder)).await?;
    // At least two, so that a query never has to wait for the backlog.
    let texts_at_once = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
    Ok(Engine::BuiltIn(Arc::new(bert), Arc::new(Semaphore::new(texts_at_once))))
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    tokio::task::spawn_blocking(work).await.map_err(because("the embedding model failed"))?
}

/// Returns a function for `map_err` that puts `what` before an error's own text.
fn because<E: std::fmt::Display>(what: impl std::fmt::Display) -> impl FnOnce(E) -> Error {
    move |cause| Error(format!("{what}: {cause}"))
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes =
            std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
        Self(causes.last().map(ToString::to_string).unwrap_or_default())
    }
}
