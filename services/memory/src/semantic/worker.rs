//! Carries the backlog to the index, and rebuilds an index that has been lost. Every replica runs it.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use naqsha_db::Db;
use naqsha_embed::Purpose;
use uuid::Uuid;

use super::{
    Fault, Semantic, State, backlog, cohesion,
    index::{Index, Point},
    model::{self, Model},
    vectors::{self, Standing},
};

const IDLE: Duration = Duration::from_secs(3);
const AUDIT: Duration = Duration::from_secs(30);
/// Facts in one round. The number follows how long a round takes.
const BATCH: (usize, usize) = (8, 512);
const ROUND: Duration = Duration::from_secs(2);
/// After this many facts have failed by themselves, the fault is the model's and not theirs.
const MAX_FAILURES: usize = 3;

/// How far a round got with its facts.
#[derive(Default)]
struct Outcome {
    done: Vec<i64>,
    failed: Vec<i64>,
    fault: Option<Fault>,
}

pub async fn run(semantic: &Semantic, db: &Db, index: &Index) {
    let (mut batch, mut audited) = (BATCH.0, Instant::now());
    loop {
        let started = Instant::now();
        let model = if let State::Ready(model) = semantic.state() { Some(model) } else { None };
        let mut audit_result = Ok(());
        if let Some(model) = model
            .as_ref()
            .filter(|_| semantic.fault.borrow().is_some() || audited.elapsed() > AUDIT)
        {
            (audit_result, audited) = (audit(db, index, model).await, started);
        }
        let worked = round(db, index, model.as_deref(), batch).await;
        let was_full = worked.as_ref().is_ok_and(|claimed| *claimed == batch);
        semantic.report(worked.and(audit_result).err().map(|fault| fault.to_string()));

        batch = if was_full && started.elapsed() < ROUND { 2 * batch } else { batch / 2 }
            .clamp(BATCH.0, BATCH.1);
        if !was_full {
            let _ = tokio::time::timeout(IDLE, semantic.woken.notified()).await;
        }
    }
}

/// Builds the index again from Postgres if it is missing, or has not the points that it should.
pub async fn audit(db: &Db, index: &Index, model: &Model) -> Result<(), Fault> {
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
    let before = backlog::settled_count(&mut *db.read().await?).await?;
    if let Some(points) = index.count(model.id).await? {
        let after = backlog::settled_count(&mut *db.read().await?).await?;
        if before.is_none() || before != after || after == Some(points) {
            return Ok(());
        }
        tracing::warn!(
            points,
            facts = after,
            "the vector index is out of step, and is being built again"
        );
        index.destroy(model.id).await?;
    }
    // Nothing can be indexed while the collection is missing, so a crash in between loses nothing.
    let mut commit = db.begin().await?;
    backlog::add_everything(&mut commit).await?;
    commit.finish().await?;
    index.create(model.id, model.width).await
}

/// Gives how many facts it claimed. With no model of its own, it only removes what is gone.
async fn round(
    db: &Db,
    index: &Index,
    model: Option<&Model>,
    batch: usize,
) -> Result<usize, Fault> {
    let in_use = model::in_use(&mut *db.read().await?).await?;
    let model = model.filter(|model| Some(model.id) == in_use);
    let claimed = backlog::claim(db, batch, model.is_none()).await?;
    if claimed.is_empty() {
        return Ok(0);
    }
    let keys: Vec<i64> = claimed.iter().map(|row| row.key).collect();
    let outcome = match in_use {
        Some(collection) => carry(db, index, (collection, model), &keys).await,
        None => Ok(Outcome { done: keys, ..Outcome::default() }),
    };
    let outcome =
        outcome.unwrap_or_else(|fault| Outcome { fault: Some(fault), ..Outcome::default() });
    backlog::release(db, &claimed, &outcome.done, &outcome.failed).await?;
    outcome.fault.map_or(Ok(claimed.len()), Err)
}

async fn carry(
    db: &Db,
    index: &Index,
    (id, model): (Uuid, Option<&Model>),
    keys: &[i64],
) -> Result<Outcome, Fault> {
    let facts = vectors::standing(&mut *db.read().await?, Some(id), keys).await?;
    let standing: BTreeSet<i64> = facts.iter().map(|fact| fact.key).collect();
    let gone: Vec<i64> = keys.iter().copied().filter(|key| !standing.contains(key)).collect();
    let (mut ready, mut bare, mut outcome) = (Vec::new(), Vec::new(), Outcome::default());
    for fact in &facts {
        match fact.vector() {
            Some(vector) => ready.push((fact, vector)),
            None => bare.push(fact),
        }
    }
    let new = match model {
        Some(model) => embed(model, &bare, &mut outcome).await,
        None => Vec::new(),
    };
    // Qdrant is an index that we can rebuild, so it is written second.
    vectors::save(db, id, &new, &gone).await?;
    for sitting in new.iter().map(|(fact, _)| fact.sitting).collect::<BTreeSet<_>>() {
        cohesion::measure(db, id, sitting).await?;
    }
    let points = ready.into_iter().chain(new).map(|(fact, vector)| Point {
        key: fact.key,
        workspace: fact.workspace_id,
        domain: fact.domain.clone(),
        repo: fact.repo_id,
        vector,
    });
    let points: Vec<Point> = points.collect();
    outcome.done = points.iter().map(|point| point.key).chain(gone.iter().copied()).collect();
    if !points.is_empty() {
        index.upsert(id, points).await?;
    }
    if !gone.is_empty() {
        index.delete(id, &gone).await?;
    }
    Ok(outcome)
}

/// One fact that the model cannot take must not hold up the others, so after a failure each is
/// tried by itself. It stops well before the claim runs out, and the rest wait for the next round.
async fn embed<'a>(
    model: &Model,
    facts: &[&'a Standing],
    outcome: &mut Outcome,
) -> Vec<(&'a Standing, Vec<f32>)> {
    let (started, mut embedded) = (Instant::now(), Vec::new());
    let mut groups: Vec<&[&Standing]> = facts.chunks(model.batch()).collect();
    while let Some(group) = groups.pop().filter(|_| started.elapsed() < backlog::CLAIM / 3) {
        let texts: Vec<String> = group.iter().map(|fact| fact.text()).collect();
        match model
            .embed(Purpose::Passage, &texts.iter().map(String::as_str).collect::<Vec<_>>())
            .await
        {
            Ok(vectors) => embedded.extend(group.iter().copied().zip(vectors)),
            Err(fault) if group.len() > 1 && started.elapsed() >= backlog::CLAIM / 3 => {
                outcome.fault = Some(fault);
                outcome.failed.extend(group.iter().map(|fact| fact.key));
            }
            Err(_) if group.len() > 1 => groups.extend(group.chunks(1)),
            Err(fault) => {
                outcome.fault = Some(fault);
                outcome.failed.push(group[0].key);
                if outcome.failed.len() == MAX_FAILURES {
                    break;
                }
            }
        }
    }
    embedded
}
