//! Memory: what a workspace knows. Postgres holds all of it, and Qdrant is only an index.
//!
//! Each module may use only those above it in this list:
//!
//! 1. [`words`], [`backlog`]: splitting and folding text; the facts that the vector index has yet to get
//! 2. [`checks`], [`pinning`]: refusing bad input and secrets; what the base branch has at a path
//! 3. [`grants`]: which agent roles may read and write which domains
//! 4. [`scope`], [`facts`]: which facts a reader may find; how facts are stored
//! 5. [`policies`], [`notes`], [`meetings`]: what else is stored
//! 6. [`semantic`], [`staleness`], [`reindexing`]: keeping up with the model, the code and our own rules for words
//! 7. [`search`]: four ways of scoring facts, and how their scores are combined
//! 8. [`agents`], [`archive`]: the tools, the hot tier and the prompt; export and import
//!
//! These terms are used throughout:
//!
//! - A fact is *live* until it is superseded. Only live facts are searched.
//! - A fact's *key* is its number in the order of writing. It is also its id in Qdrant.
//! - A *sitting* is a batch of facts that one writer observed close together in time, such as those
//!   of one run. A fact's *place* is its position in that batch.
//! - A *voice* is one of the four parts of a hit's score: lexical, semantic, temporal and graph.

mod agents;
mod archive;
mod backlog;
mod checks;
mod facts;
mod grants;
mod meetings;
mod notes;
mod pinning;
mod policies;
mod reindexing;
mod removal;
mod scope;
mod search;
mod semantic;
mod staleness;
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
    migrations: &[
        include_str!("../migrations/0001_memory.sql"),
        include_str!("../migrations/0002_sources.sql"),
    ],
    // An import holds its workspace for long, and must not starve the other workspaces.
    lock_timeout: Duration::from_secs(2),
    settings: &[],
};

const EXPIRY_SWEEP: Duration = Duration::from_secs(600);

pub struct Config {
    pub database: Database,
    /// Search by meaning needs both this and `qdrant`. Without either, the other voices still work.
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
    reindexing::fold_names(&db).await?;
    let watcher = Arc::new(staleness::Watcher::default());
    let semantic = Semantic::new(config.embeddings, config.qdrant);
    let semantic =
        Arc::new(semantic.map_err(|why| naqsha_db::Error::from(Code::InvalidField.because(why)))?);
    let requests = Routes::new(&db)
        .command(facts::import)
        .query(facts::list)
        .query(facts::get)
        .command(facts::update)
        .command(facts::restore)
        .operation(facts::delete)
        .query(facts::list_domains)
        .query(facts::list_topics)
        .command(meetings::record)
        .request(meetings::record_for_pipeline)
        .query(policies::list)
        .operation(policies::update)
        .operation(policies::delete)
        .request(policies::requests::settled)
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
        .request(removal::delete)
        .request(agents::brief)
        .request(With((semantic.clone(), watcher), agents::find_facts))
        .request(With(semantic.clone(), agents::run_tool))
        .request(With(semantic.clone(), agents::run_tool_as))
        .listen(shutdown.clone())
        .await?;
    Ok(async move {
        let upkeep = async {
            tokio::join!(
                semantic::maintain(&semantic, &db),
                sweep(&db),
                staleness::watch(&db),
                reindexing::run(&db)
            )
        };
        tokio::join!(requests, shutdown.run_until_cancelled(Box::pin(upkeep)));
    })
}

/// Removes expired hot items and abandoned imports and exports, until the future is dropped.
async fn sweep(db: &Db) {
    loop {
        let hot_items = agents::expire_hot_items(db).await;
        let imports = archive::expire_staged(db).await;
        if let Err(error) = hot_items.and(imports).and(archive::expire_exports(db).await) {
            tracing::warn!(%error, "what has expired could not be removed");
        }
        tokio::time::sleep(EXPIRY_SWEEP).await;
    }
}
