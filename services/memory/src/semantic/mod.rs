//! Search by meaning. The model installs in the background, and a worker indexes each write after
//! its commit, so neither starting the service nor writing a fact waits for the model or for
//! Qdrant.

mod backlog;
mod cohesion;
mod index;
mod model;
mod vectors;
mod worker;

use std::{sync::Arc, time::Duration};

use naqsha_db::{Db, Result};
use naqsha_embed::{Embedder, Purpose, Source};
use naqsha_protocol::{
    access::Caller,
    api::facts::{GetMemoryStatus, InstallModel, Installing, MemoryStatus, ModelState},
    message::Message,
    problem::Code,
};
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use tokio::sync::{Notify, watch};

use self::{index::Index, model::Model};
pub use self::{index::QdrantAddress, vectors::text_of};
use crate::search::SearchScope;

/// How long a search waits for the model and the index before it goes on without them.
const SEARCH_TIME: Duration = Duration::from_secs(4);
/// The pause before a failed install is tried again. It doubles each time, up to the maximum.
const FIRST_INSTALL_PAUSE: Duration = Duration::from_secs(1);
const MAX_INSTALL_PAUSE: Duration = Duration::from_secs(60);

pub struct Semantic {
    source: Option<Source>,
    index: Option<Index>,
    state: watch::Sender<State>,
    /// Why the worker's last round failed, if it did.
    fault: watch::Sender<Option<String>>,
    woken: Notify,
    install_now: Notify,
}

#[derive(Clone)]
enum State {
    Off(&'static str),
    Installing { progress: f32 },
    Ready(Arc<Model>),
    Failed(String),
}

/// Why search by meaning is not available just now.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Database(#[from] naqsha_db::Error),
    #[error(transparent)]
    Model(#[from] naqsha_embed::Error),
    #[error("the vector index failed: {0}")]
    Index(String),
    #[error("{0}")]
    Other(String),
}

/// Tells any replica that the backlog has grown.
#[derive(Serialize, Deserialize)]
pub struct Wake {}

impl Message for Wake {
    const SUBJECT: &'static str = "svc.memory.wake";
    type Reply = ();
}

pub async fn wake(semantic: Arc<Semantic>, _: Db, _: Wake) -> Result<()> {
    semantic.woken.notify_one();
    Ok(())
}

/// Retries a failed install at once. The request reaches only one replica, and the others retry by
/// themselves within a minute.
pub async fn install(
    semantic: Arc<Semantic>,
    _: Db,
    _: Caller,
    _: InstallModel,
) -> Result<Installing> {
    match semantic.state() {
        State::Off(why) => {
            let detail = format!(
                "{why}; set NAQSHA_EMBEDDING_MODEL and NAQSHA_QDRANT_URL for the memory service"
            );
            return Err(Code::WrongState.because(detail).into());
        }
        State::Failed(_) => {
            semantic.state.send_replace(State::Installing { progress: 0.0 });
            semantic.install_now.notify_one();
        }
        State::Installing { .. } | State::Ready(_) => {}
    }
    Ok(Installing { model: semantic.source.as_ref().map(Source::name).unwrap_or_default() })
}

pub async fn status(
    semantic: Arc<Semantic>,
    db: &mut PgConnection,
    caller: &Caller,
    _: GetMemoryStatus,
) -> Result<MemoryStatus> {
    // The state is read before the counts. If it says ready, a new model has already filled the
    // backlog, so the counts include that work.
    let (state, progress, error) = match semantic.state() {
        State::Off(_) => (ModelState::Off, None, None),
        State::Installing { progress } => (ModelState::Installing, Some(progress), None),
        State::Ready(_) => (ModelState::Ready, None, semantic.fault.borrow().clone()),
        State::Failed(why) => (ModelState::Failed, None, Some(why)),
    };
    let (facts, waiting, active_policies): (i64, i64, i64) = sqlx::query_as(
        "SELECT coalesce((SELECT facts FROM workspaces WHERE id = $1), 0),
             (SELECT count(*) FROM backlog b JOIN facts USING (key) WHERE b.workspace_id = $1 AND superseded_at IS NULL),
             (SELECT count(*) FROM policies WHERE workspace_id = $1 AND active)",
    )
    .bind(caller.workspace_id)
    .fetch_one(db)
    .await?;
    let pending = if state == ModelState::Ready { waiting } else { facts };
    let model = semantic.source.as_ref().map(Source::name);
    Ok(MemoryStatus { model, state, progress, error, pending, facts, active_policies })
}

/// Succeeds if Qdrant answers, and accepts the key.
pub async fn check_index(address: QdrantAddress) -> Result<(), String> {
    let asked = async { Index::connect(address)?.count(uuid::Uuid::nil()).await };
    asked.await.map(drop).map_err(|fault| fault.to_string())
}

impl Semantic {
    pub fn new(source: Option<Source>, qdrant: Option<QdrantAddress>) -> Result<Self, Fault> {
        let state = match (&source, &qdrant) {
            (None, _) => State::Off("no embedding model is configured"),
            (_, None) => State::Off("no vector index is configured"),
            (Some(_), Some(_)) => State::Installing { progress: 0.0 },
        };
        let index = qdrant.map(Index::connect).transpose()?;
        Ok(Self {
            source,
            index,
            state: watch::Sender::new(state),
            fault: watch::Sender::new(None),
            woken: Notify::new(),
            install_now: Notify::new(),
        })
    }

    /// Installs the model and keeps the index up to date, until it is dropped.
    pub async fn maintain(&self, db: &Db) {
        let Some(index) = &self.index else { return };
        tokio::join!(self.install(db, index), worker::run(self, db, index), backlog::watch(db));
    }

    /// The facts nearest to `text`, each with how related it is: 0 for a text that has nothing to
    /// do with it, and 1 for the same.
    pub async fn nearest(
        &self,
        scope: &SearchScope,
        purpose: Purpose,
        text: &str,
        most: usize,
    ) -> Result<Vec<(i64, f32)>, Fault> {
        let (model, index) = match (self.state(), &self.index) {
            (State::Ready(model), Some(index)) => (model, index),
            (State::Off(why), _) => return Err(Fault::Other(why.into())),
            (State::Failed(_), _) => {
                return Err(Fault::Other("the embedding model could not be loaded".into()));
            }
            (State::Installing { .. } | State::Ready(_), _) => {
                return Err(Fault::Other("the embedding model is being installed".into()));
            }
        };
        let search = async {
            let vector = model.embed(purpose, &[text]).await?.remove(0);
            // A search is the first to notice a lost index. Reporting it wakes the worker to
            // rebuild.
            index
                .nearest(model.id, scope, vector, most)
                .await
                .inspect_err(|fault| self.report(Some(fault.to_string())))
        };
        let too_slow =
            |_| Fault::Other("the embedding model or the index did not answer in time".into());
        let found = tokio::time::timeout(SEARCH_TIME, search).await.map_err(too_slow)??;
        Ok(found.into_iter().map(|(key, cosine)| (key, model.relatedness(cosine))).collect())
    }

    /// Records the current fault, or that there is none. The first fault after a healthy spell is
    /// logged, and wakes the worker.
    fn report(&self, fault: Option<String>) {
        if self.fault.send_replace(fault.clone()).is_none()
            && let Some(fault) = fault
        {
            tracing::warn!(fault, "search by meaning is falling behind");
            self.woken.notify_one();
        }
    }

    fn state(&self) -> State {
        self.state.borrow().clone()
    }

    async fn install(&self, db: &Db, index: &Index) {
        let Some(source) = &self.source else { return };
        let progress = |done: u64, total: u64| {
            let progress = done as f32 / total.max(1) as f32;
            let before = self.state.send_replace(State::Installing { progress });
            // Log once for each quarter of the download.
            let quarter = |share: f32| (4.0 * share).ceil();
            if !matches!(before, State::Installing { progress: last } if quarter(last) == quarter(progress))
            {
                let name = source.name();
                let (percent, megabytes) = ((100.0 * progress) as u32, total / 1_000_000);
                tracing::info!(
                    "installing the embedding model {name}: {percent}% of {megabytes} MB"
                );
            }
        };
        let mut pause = FIRST_INSTALL_PAUSE;
        let model = loop {
            let load = async {
                let embedder = Embedder::open(source, &progress).await?;
                Model::adopt(db, source.name(), embedder).await
            };
            match load.await {
                Ok(model) => break model,
                Err(fault) => {
                    tracing::warn!(%fault, ?pause, "the embedding model is not available, and will be tried again");
                    self.state.send_replace(State::Failed(fault.to_string()));
                }
            }
            let _ = tokio::time::timeout(pause, self.install_now.notified()).await;
            pause = MAX_INSTALL_PAUSE.min(2 * pause);
        };
        // Check the index first, so that "ready" with nothing pending means that it is complete. If
        // the check fails, the worker repeats it.
        self.report(worker::audit(db, index, &model).await.err().map(|fault| fault.to_string()));
        self.state.send_replace(State::Ready(Arc::new(model)));
        tracing::info!("search by meaning is ready, with {}", source.name());
        self.woken.notify_one();
    }
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error.into())
    }
}
