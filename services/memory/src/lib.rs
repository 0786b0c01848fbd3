//! Memory: what a workspace knows. Postgres holds all of it, and Qdrant is only an index.
//!
//! - [`facts`], [`policies`], [`notes`], [`meetings`]: what is stored
//! - [`grants`]: which agent roles may read and write which domains
//! - [`search`]: the four voices, and their fusion
//! - [`semantic`]: the embedding model, the index, and the backlog between them
//! - [`agents`]: the tools, the hot tier and the prompt
//! - [`archive`]: export and import

mod agents;
mod archive;
mod checks;
mod facts;
mod grants;
mod meetings;
mod notes;
mod policies;
mod search;
mod semantic;
mod words;

use std::{sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_db::{Database, Db, Routes, Schema, StartError, With};
use naqsha_protocol::problem::Code;
use tokio_util::sync::CancellationToken;

use self::semantic::Semantic;
pub use self::semantic::{QdrantAddress, check_index};

pub const SCHEMA: Schema = Schema {
    name: "memory",
    migrations: &[include_str!("../migrations/0001_memory.sql")],
    // An import holds its workspace for long, and must not starve the other workspaces.
    lock_timeout: Duration::from_secs(2),
    settings: &[],
};

const EXPIRY_SWEEP: Duration = Duration::from_secs(600);

pub struct Config {
    pub database: Database,
    /// Without both of these, search goes by the other voices.
    pub embeddings: Option<naqsha_embed::Source>,
    pub qdrant: Option<QdrantAddress>,
}

/// Connects and subscribes, without waiting for the model or the index. The future serves until
/// `shutdown`.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<impl Future<Output = ()>, StartError> {
    let db = Db::open(&config.database, &SCHEMA, &bus).await?;
    let semantic = Semantic::new(config.embeddings, config.qdrant);
    let semantic =
        Arc::new(semantic.map_err(|why| naqsha_db::Error::from(Code::InvalidField.because(why)))?);
    let requests = Routes::new(&db)
        .command(facts::import)
        .query(facts::list)
        .query(facts::get)
        .command(facts::update)
        .command(facts::delete)
        .query(facts::list_domains)
        .query(facts::list_topics)
        .command(meetings::record)
        .request(meetings::record_for_pipeline)
        .query(policies::list)
        .command(policies::update)
        .command(policies::delete)
        .command(grants::upsert)
        .query(grants::list)
        .command(grants::delete)
        .operation(notes::get)
        .command(notes::set)
        .operation(With(semantic.clone(), search::by_keyword))
        .operation(With(semantic.clone(), search::recall))
        .query(With(semantic.clone(), semantic::status))
        .operation(With(semantic.clone(), semantic::install))
        .request(With(semantic.clone(), semantic::wake))
        .operation(archive::export)
        .command(archive::stage)
        .command(archive::commit)
        .request(agents::brief)
        .request(With(semantic.clone(), agents::run_tool))
        .request(With(semantic.clone(), agents::run_tool_as))
        .listen(shutdown.clone())
        .await?;
    Ok(async move {
        let upkeep = async { tokio::join!(semantic.maintain(&db), sweep(&db)) };
        tokio::join!(requests, shutdown.run_until_cancelled(upkeep));
    })
}

async fn sweep(db: &Db) {
    loop {
        if let Err(error) = agents::expire_hot_items(db).await.and(archive::expire_staged(db).await)
        {
            tracing::warn!(%error, "what has expired could not be removed");
        }
        tokio::time::sleep(EXPIRY_SWEEP).await;
    }
}
