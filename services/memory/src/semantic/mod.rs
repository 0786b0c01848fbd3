//! Search by meaning. The model installs in the background, and a worker indexes each write after
//! its commit, so neither starting the service nor writing a fact waits for the model or for
//! Qdrant.

mod audit;
mod cohesion;
mod fault;
mod index;
mod model;
mod state;
mod vectors;
mod worker;

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_embed::Source;
use naqsha_protocol::{
    access::Caller,
    api::facts::{GetMemoryStatus, InstallModel, Installing, MemoryStatus, ModelState},
    problem::Code,
};
use sqlx::PgConnection;

use self::{index::Index, state::State};
pub use self::{index::QdrantAddress, state::Semantic, vectors::text_of};
use crate::backlog::{self, Wake};

/// Installs the model and keeps the index up to date, until it is dropped.
pub async fn maintain(semantic: &Semantic, db: &Db) {
    let Some(index) = &semantic.index else { return };
    tokio::join!(semantic.install(db, index), worker::run(semantic, db, index), backlog::watch(db));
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
    let (facts, waiting, active_policies, policy_requests, version): (i64, i64, _, _, _) = sqlx::query_as(
        "SELECT coalesce((SELECT facts FROM workspaces WHERE id = $1), 0),
             (SELECT count(*) FROM backlog b JOIN facts USING (key) WHERE b.workspace_id = $1 AND superseded_at IS NULL),
             (SELECT count(*) FROM policies WHERE workspace_id = $1 AND active),
             (SELECT count(*) FROM policy_requests WHERE workspace_id = $1),
             coalesce((SELECT version FROM workspaces WHERE id = $1), 0)",
    )
    .bind(caller.workspace_id)
    .fetch_one(db)
    .await?;
    let pending = if state == ModelState::Ready { waiting } else { facts };
    let model = semantic.source.as_ref().map(Source::name);
    Ok(MemoryStatus {
        model,
        state,
        progress,
        error,
        pending,
        facts,
        active_policies,
        policy_requests,
        version,
    })
}

/// Succeeds if Qdrant answers, and accepts the key.
pub async fn check_index(address: QdrantAddress) -> Result<(), String> {
    let asked = async { Index::connect(address)?.count(uuid::Uuid::nil()).await };
    asked.await.map(drop).map_err(|fault| fault.to_string())
}
