//! Finding where the vector index differs from Postgres. A difference goes into the backlog, so the rest of
//! the index stays in use while it is put right.

use naqsha_db::Db;

use super::{
    fault::Fault,
    index::Index,
    model::{self, Model},
};
use crate::backlog;

/// Drops the collections of retired models, and makes the current one if it is missing. Its keys are compared
/// if its count is wrong, or if `compares_keys`.
pub async fn run(db: &Db, index: &Index, model: &Model, compares_keys: bool) -> Result<(), Fault> {
    if model::in_use(&mut *db.read().await?).await? != Some(model.id) {
        return Err(Fault::Other(
            "another replica has changed the embedding model; restart this one".into(),
        ));
    }
    let retired = model::retired(&mut *db.read().await?).await?;
    for old in retired {
        index.destroy(old).await?;
        model::forget(db, old).await?;
    }
    let before = backlog::expected_points(&mut *db.read().await?).await?;
    match index.count(model.id).await? {
        None => {
            // Nothing can be indexed while the collection is missing, so a crash in between loses nothing.
            backlog::add_everything(&mut *db.read().await?).await?;
            index.create(model.id, model.width).await?;
        }
        Some(points) => {
            // Facts may have changed while Qdrant was counting.
            let after = backlog::expected_points(&mut *db.read().await?).await?;
            let expected = *before.start().min(after.start())..=*before.end().max(after.end());
            if compares_keys || !expected.contains(&points.cast_signed()) {
                compare_keys(db, index, model).await?;
            }
        }
    }
    index.ensure_field_indexes(model.id).await
}

async fn compare_keys(db: &Db, index: &Index, model: &Model) -> Result<(), Fault> {
    let (mut from, mut differences) = (Some(0), 0);
    while let Some(first) = from {
        let (keys, next) = index.keys(model.id, first).await?;
        let range = first..=next.map_or(i64::MAX, |next| next - 1);
        differences += backlog::add_differences(&mut *db.read().await?, range, &keys).await?;
        from = next;
    }
    if differences > 0 {
        tracing::warn!(differences, "the vector index is out of step, and is being repaired");
    }
    Ok(())
}
