//! Installing a model from a Hugging Face hub, into the cache that other tools share.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::{Response, StatusCode, Url};

use crate::{
    Error, because,
    bert::{CONFIG, POOLING, SENTENCES, TOKENIZER, WEIGHTS},
};

const IDLE_TIMEOUT: Duration = Duration::from_secs(120);

/// Downloads the model's files, and returns their folder. A model that is already complete in the
/// cache needs no network.
pub async fn install(
    name: &str,
    hub: &Url,
    cache: &Path,
    token: Option<&str>,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> Result<PathBuf, Error> {
    if let Some(folder) = installed(name, cache) {
        return Ok(folder);
    }
    let home = home(name, cache);
    let download = async {
        let http = reqwest::Client::builder()
            .read_timeout(IDLE_TIMEOUT)
            .connect_timeout(IDLE_TIMEOUT)
            .build()?;
        let get = async |revision: &str, file: &str| {
            let request = http.get(format!(
                "{}/{name}/resolve/{revision}/{file}",
                hub.as_str().trim_end_matches('/')
            ));
            match token {
                Some(token) => request.bearer_auth(token).send().await,
                None => request.send().await,
            }
        };
        let first = get("main", CONFIG).await?.error_for_status()?;
        let commit = first.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
        let commit = commit
            .filter(|id| id.chars().all(|c| c.is_ascii_hexdigit()))
            .unwrap_or("main")
            .to_owned();
        let folder = home.join("snapshots").join(&commit);
        // A folder counts as complete once it has the three required files, so one of those goes
        // last.
        for file in [POOLING, SENTENCES, TOKENIZER, WEIGHTS, CONFIG] {
            if folder.join(file).exists() {
                continue;
            }
            let response = get(&commit, file).await?;
            if response.status() != StatusCode::NOT_FOUND || ![POOLING, SENTENCES].contains(&file) {
                let progress = |done, total| {
                    if file == WEIGHTS {
                        progress(done, total)
                    }
                };
                save(response.error_for_status()?, &folder.join(file), progress).await?;
            }
        }
        std::fs::create_dir_all(home.join("refs"))?;
        std::fs::write(home.join("refs/main"), commit)?;
        Ok::<_, Error>(folder)
    };
    download
        .await
        .map_err(because(format!("{name} could not be installed into {}", cache.display())))
}

pub fn installed(name: &str, cache: &Path) -> Option<PathBuf> {
    let home = home(name, cache);
    let folder =
        home.join("snapshots").join(std::fs::read_to_string(home.join("refs/main")).ok()?.trim());
    [CONFIG, TOKENIZER, WEIGHTS].iter().all(|file| folder.join(file).exists()).then_some(folder)
}

fn home(name: &str, cache: &Path) -> PathBuf {
    cache.join(format!("models--{}", name.replace('/', "--")))
}

/// Downloads under a temporary name, so that a file appears at `path` only once it is complete.
async fn save(
    mut response: Response,
    path: &Path,
    progress: impl Fn(u64, u64),
) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let (mut file, total) = (tempfile::NamedTempFile::new_in(folder)?, response.content_length());
    let mut done = 0;
    while let Some(chunk) = response.chunk().await? {
        file.write_all(&chunk)?;
        done += chunk.len() as u64;
        progress(done, total.unwrap_or(done));
    }
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop).map_err(io::Error::from)?)
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.to_string())
    }
}
