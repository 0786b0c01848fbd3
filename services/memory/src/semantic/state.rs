//! The embedding model and the index, as far as they are ready, and the search that uses them.

use std::{sync::Arc, time::Duration};

use naqsha_db::Db;
use naqsha_embed::{Embedder, Purpose, Source};
use tokio::sync::{Notify, watch};

use super::{
    audit,
    fault::Fault,
    index::{Index, QdrantAddress},
    model::Model,
};
use crate::scope::SearchScope;

/// How long a search waits for the model and the index before it goes on without them.
const SEARCH_TIME: Duration = Duration::from_secs(4);
/// The pause before a failed install is tried again. It doubles each time, up to the maximum.
const FIRST_INSTALL_PAUSE: Duration = Duration::from_secs(1);
const MAX_INSTALL_PAUSE: Duration = Duration::from_secs(60);

pub struct Semantic {
    pub(super) source: Option<Source>,
    pub(super) index: Option<Index>,
    pub(super) state: watch::Sender<State>,
    /// Why the worker's last round failed, if it did.
    pub(super) fault: watch::Sender<Option<String>>,
    pub(super) woken: Notify,
    pub(super) install_now: Notify,
}

#[derive(Clone)]
pub(super) enum State {
    Off(&'static str),
    Installing { progress: f32 },
    Ready(Arc<Model>),
    Failed(String),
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

    /// Has the worker compare the index with Postgres now.
    pub fn report_gap(&self) {
        self.report(Some("the vector index lacks some facts".to_owned()));
    }

    /// Records the current fault, or that there is none. The first fault after a healthy spell is
    /// logged, and wakes the worker.
    pub(super) fn report(&self, fault: Option<String>) {
        if self.fault.send_replace(fault.clone()).is_none()
            && let Some(fault) = fault
        {
            tracing::warn!(fault, "search by meaning is falling behind");
            self.woken.notify_one();
        }
    }

    pub(super) fn state(&self) -> State {
        self.state.borrow().clone()
    }

    pub(super) async fn install(&self, db: &Db, index: &Index) {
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
        self.report(audit::run(db, index, &model, true).await.err().map(|fault| fault.to_string()));
        self.state.send_replace(State::Ready(Arc::new(model)));
        tracing::info!("search by meaning is ready, with {}", source.name());
        self.woken.notify_one();
    }
}
