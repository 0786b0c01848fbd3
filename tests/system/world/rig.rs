//! What search by meaning needs: real models, and Qdrant behind a link that a test can cut.
//!
//! Qdrant is the local engine, or the server at `NAQSHA_QDRANT_URL` if that is set.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use axum::{Json, http::StatusCode, routing::post};
use naqsha_embed::{Embedder, Purpose, Source};
use nix::sys::signal::Signal;
use qdrant_client::Qdrant;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::{OnceCell, watch},
    task::JoinSet,
};

use super::*;

pub const ENGLISH: &str = "intfloat/e5-small-v2";
pub const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

pub struct Rig {
    pub world: World,
    pub qdrant: Qdrant,
    pub link_is_up: watch::Sender<bool>,
    tasks: JoinSet<()>,
    _folder: tempfile::TempDir,
}

/// The real English model behind an embeddings endpoint that a test can meddle with.
#[derive(Default)]
pub struct Endpoint {
    pub embedded: Vec<String>,
    pub fails_on: Option<&'static str>,
    pub change: Option<fn(&mut Vec<f32>)>,
}

impl Rig {
    /// With the memory service started, and no model.
    pub async fn new() -> Self {
        Self::over(empty_database().await, &[], obedient).await
    }

    pub async fn over(
        database_url: String,
        settings: &[(&str, &str)],
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let (folder, mut tasks) = (tempfile::tempdir().unwrap(), JoinSet::new());
        let key = std::env::var("NAQSHA_QDRANT_API_KEY").unwrap_or("dummy-qdrant-key".into());
        let url = match std::env::var("NAQSHA_QDRANT_URL") {
            Ok(url) => url,
            Err(_) => {
                let ((listener, url), path, key) =
                    (listen().await, folder.path().to_owned(), key.clone());
                tasks
                    .spawn(async move { naqsha_edge::serve(listener, &path, &key).await.unwrap() });
                url
            }
        };
        let ((link, link_url), (link_is_up, is_up)) = (listen().await, watch::channel(true));
        tasks.spawn(relay(link, url.trim_start_matches("http://").to_owned(), is_up));
        let own = [("NAQSHA_QDRANT_URL", &*link_url), ("NAQSHA_QDRANT_API_KEY", &key)];
        let world =
            World::over(database_url, &[&own, settings].concat(), Protocol::Anthropic, script)
                .await;
        let qdrant =
            Qdrant::from_url(&url).api_key(key).skip_compatibility_check().build().unwrap();
        Self { world, qdrant, link_is_up, tasks, _folder: folder }
    }

    pub async fn with_model(name: &str) -> Self {
        installed(name).await;
        let mut rig = Self::new().await;
        rig.restart(&[
            ("NAQSHA_EMBEDDING_MODEL", name),
            ("HF_HUB_CACHE", hub_cache().to_str().unwrap()),
        ])
        .await;
        rig.caught_up().await;
        rig
    }

    pub async fn with_endpoint() -> (Self, Arc<Mutex<Endpoint>>) {
        Self::new().await.and_endpoint().await
    }

    pub async fn and_endpoint(self) -> (Self, Arc<Mutex<Endpoint>>) {
        let (mut rig, endpoint) = (self, Arc::<Mutex<Endpoint>>::default());
        // Loaded as a folder under another name, so that the service adds the prefixes and this does not.
        let plain = rig.dir.path().join("model");
        std::os::unix::fs::symlink(installed(ENGLISH).await, &plain).unwrap();
        let model = Arc::new(Embedder::open(&Source::Folder(plain), &|_, _| {}).await.unwrap());
        let shared = endpoint.clone();
        let embed = move |Json(request): Json<Value>| async move {
            let texts: Vec<&str> = request["input"]
                .as_array()
                .unwrap()
                .iter()
                .map(|text| text.as_str().unwrap())
                .collect();
            if texts.iter().any(|text| text.len() > 2000) {
                return Err(StatusCode::PAYLOAD_TOO_LARGE);
            }
            let mut vectors = model.embed(Purpose::Passage, &texts).await.unwrap();
            let mut endpoint = shared.lock().unwrap();
            if texts.iter().any(|text| endpoint.fails_on.is_some_and(|word| text.contains(word))) {
                return Err(StatusCode::INTERNAL_SERVER_ERROR);
            }
            endpoint.embedded.extend(texts.iter().map(|text| text.to_string()));
            vectors.iter_mut().for_each(endpoint.change.unwrap_or(|_| {}));
            let data = vectors
                .iter()
                .enumerate()
                .rev()
                .map(|(index, vector)| json!({"index": index, "embedding": vector}));
            Ok(Json(json!({"data": Vec::from_iter(data)})))
        };
        let url = rig.serve_http(axum::Router::new().route("/v1/embeddings", post(embed))).await;
        rig.restart(&[
            ("NAQSHA_EMBEDDING_MODEL", ENGLISH),
            ("NAQSHA_EMBEDDING_URL", &format!("{url}/v1")),
        ])
        .await;
        rig.caught_up().await;
        (rig, endpoint)
    }

    pub async fn serve_http(&mut self, routes: axum::Router) -> String {
        let (listener, url) = listen().await;
        self.tasks.spawn(async move { axum::serve(listener, routes).await.unwrap() });
        url
    }

    /// Starts the memory service again, with these settings changed.
    pub async fn restart(&mut self, settings: &[(&str, &str)]) {
        self.world.memory.end_with(Signal::SIGTERM).await;
        self.world
            .env
            .extend(settings.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        self.world.memory = self.world.serve(Service::Memory).await;
    }

    pub async fn collection(&self) -> String {
        let sql =
            "SELECT 'naqsha_' || replace(id::text, '-', '') FROM memory.models WHERE NOT retired";
        sqlx::query_scalar(sql).fetch_one(&mut self.database().await).await.unwrap()
    }

    /// None if there is no such collection.
    pub async fn points(&self, collection: &str) -> Option<u64> {
        let count = qdrant_client::qdrant::CountPointsBuilder::new(collection).exact(true);
        Some(self.qdrant.count(count).await.ok()?.result?.count)
    }
}

impl std::ops::Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

/// A model's folder. The first run of the tests downloads it.
pub async fn installed(name: &str) -> PathBuf {
    static DOWNLOADS: [OnceCell<()>; 2] = [const { OnceCell::const_new() }; 2];
    let download = async || {
        if naqsha_embed::installed(name, &hub_cache()).is_none() {
            http();
            let hub = "https://huggingface.co".parse().unwrap();
            Embedder::open(
                &Source::Hub { name: name.into(), hub, cache: hub_cache(), token: None },
                &|_, _| {},
            )
            .await
            .unwrap();
        }
    };
    DOWNLOADS[usize::from(name == ENGLISH)].get_or_init(download).await;
    naqsha_embed::installed(name, &hub_cache()).unwrap()
}

fn hub_cache() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("models")
}

pub async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

pub async fn relay(listener: TcpListener, to: String, is_up: watch::Receiver<bool>) {
    let mut connections = JoinSet::new();
    while let Ok((mut near, _)) = listener.accept().await {
        let (mut far, mut is_up) = (TcpStream::connect(&to).await.unwrap(), is_up.clone());
        connections.spawn(async move {
            tokio::select! {
                biased;
                _ = is_up.wait_for(|is_up| !is_up) => {}
                _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
            }
        });
    }
}
