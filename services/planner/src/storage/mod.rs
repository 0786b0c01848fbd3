//! Joins the lifecycle to Postgres: load, decide, write.
//!
//! A workspace has a version, which every change replaces. The [`loader`] reads it with the records that
//! a decision needs, and the [`writer`] stores all of the decision in one statement, which does nothing
//! unless the version is still the same. So a decision needs no lock, and a replica that freezes in the
//! middle of one holds nobody up. A decision that has lost that race, or that shares its commit with other
//! SQL, takes the workspace's lock first, and then cannot lose.
//!
//! Any other SQL that changes what the loader reads must call `catalog::store::lock_workspace` first.
//!
//! - [`apply`] decides inside a commit, for people's commands
//! - [`Lines`] decides the inputs that arrive together in one batch, for runners
//! - [`read`] only looks

mod compose;
mod effects;
mod lines;
mod loader;
mod locked;
mod needs;
mod rows;
mod writer;

use naqsha_db::Result;
use naqsha_protocol::id::WorkspaceId;
use sqlx::PgConnection;

use self::loader::Loader;
pub use self::{
    lines::Lines,
    locked::{apply, apply_and_keep},
};
use crate::lifecycle::{Decided, State};

/// Answers a question about a workspace. It takes no lock, so if the question needs several loads
/// that must fit together, `db` must be a snapshot.
pub async fn read<Answer>(
    db: &mut PgConnection,
    workspace: WorkspaceId,
    question: impl Fn(&State) -> Decided<Answer>,
) -> Result<Answer> {
    Loader::new(workspace).load_for(db, question).await
}

/// The loader's and the writer's statements with every part that they can have, for a test to prepare.
pub fn composed_statements() -> [String; 2] {
    [needs::whole_statement(), writer::whole_statement()]
}
