//! The commits that no git host has: checkpoints, the results of steps, and what a space has delivered
//! in case its branch is deleted. To the planner a bundle is only bytes, which a runner stores and reads
//! under its lease.

mod quota;
mod removal;

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    id::BundleId,
    internal::code::{CHUNK_BYTES, Chunk, ReadChunk, StoreChunk},
};

pub use self::{
    quota::Quota,
    removal::{remove_checkpoints, remove_unneeded},
};

pub async fn store_chunk(
    quota: Arc<Quota>,
    db: Db,
    request: StoreChunk,
) -> Result<Result<(), String>> {
    let StoreChunk { lease, repo_id, commit, is_checkpoint, chunk } = request;
    let mut db = db.single_statement().await?;
    // The first chunk is refused if the rest would not fit.
    let to_come = (chunk.count - chunk.position - 1).max(0) as u64 * CHUNK_BYTES as u64;
    if let Err(why) =
        quota.take(&mut db, lease.workspace_id, chunk.bytes.len() as u64, to_come).await?
    {
        return Ok(Err(why));
    }
    let query = sqlx::query(
        "WITH holder AS (
             SELECT space_id, root_id, id FROM runs
             WHERE id = $1 AND claim_id = $2 AND workspace_id = $3 AND state = 'running'
         ), stored AS (
             INSERT INTO bundle_chunks (
                 bundle_id, position, count, workspace_id, space_id, repo_id, run_id, commit,
                 prerequisites, is_checkpoint, size, bytes
             )
             SELECT $4, $5, $6, $3, space_id, $7, coalesce(root_id, id), $8,
                 $9, $10 OR root_id IS NOT NULL, octet_length($11::bytea), $11
             FROM holder ON CONFLICT DO NOTHING
         )
         SELECT FROM holder",
    );
    let query = query.bind(lease.run_id).bind(lease.claim_id).bind(lease.workspace_id);
    let query = query.bind(chunk.bundle_id).bind(chunk.position).bind(chunk.count).bind(repo_id);
    let query = query.bind(commit).bind(chunk.prerequisites).bind(is_checkpoint).bind(chunk.bytes);
    query.fetch_optional(&mut *db).await?.ok_or_else(|| lease.lost())?;
    db.finish().await.map(Ok)
}

pub async fn read_chunk(db: Db, request: ReadChunk) -> Result<Option<Chunk>> {
    let ReadChunk { lease, repo_id, commit, bundle_id, position } = request;
    let query = sqlx::query_as(
        "SELECT bundle_id, count, prerequisites, bytes FROM runs LEFT JOIN LATERAL (
             SELECT bundle_id, count, prerequisites, bytes FROM bundle_chunks
             WHERE position = $7 AND bundle_id = (
                 SELECT bundle_id FROM bundle_chunks
                 WHERE space_id = runs.space_id AND commit = $5 AND position = count - 1
                     AND repo_id = $4 AND bundle_id = coalesce($6, bundle_id)
                 ORDER BY is_checkpoint, bundle_id LIMIT 1
             )
         ) chunk ON true
         WHERE id = $1 AND claim_id = $2 AND workspace_id = $3 AND state = 'running'",
    );
    let query = query.bind(lease.run_id).bind(lease.claim_id).bind(lease.workspace_id);
    let query = query.bind(repo_id).bind(commit).bind(bundle_id).bind(position);
    // A run that holds its lease gets a row, which is all null if there is no such chunk.
    type Row = (Option<BundleId>, Option<i32>, Option<Vec<String>>, Option<Vec<u8>>);
    let row: Option<Row> = query.fetch_optional(&mut *db.read().await?).await?;
    Ok(match row.ok_or_else(|| lease.lost())? {
        (Some(bundle_id), Some(count), Some(prerequisites), Some(bytes)) => {
            Some(Chunk { bundle_id, position, count, prerequisites, bytes })
        }
        _ => None,
    })
}
