//! Applies the backlog to the vector index, and has that audited. Every replica
//! runs this worker.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use naqsha_db::Db;
use naqsha_embed::Purpose;
use uuid::Uuid;

use super::{
    audit, cohesion,
    fault::Fault,
    index::{Index, Point},
    model::{self, Model},
    state::{Semantic, State},
    vectors::{self, LiveFact},
};
use crate::backlog;

const IDLE_WAIT: Duration = Duration::from_secs(3);
const AUDIT_INTERVAL: Duration = Duration::from_secs(30);
/// Equal counts can hide different keys, so the keys themselves are compared this often.
const COMPARISON_INTERVAL: Duration = Duration::from_secs(600);
/// The bounds on the facts in one round. The number doubles after a full round that was quick, and
/// halves after any other.
const MIN_BATCH: usize = 8;
const MAX_BATCH: usize = 512;
const TARGET_ROUND_TIME: Duration = Duration::from_secs(2);
/// Once this many facts have failed, the model is taken to be at fault, and the round stops.
const MAX_FAILURES: usize = 3;

/// How far a round got with its facts.
#[derive(Default)]
struct Outcome {
    done: Vec<i64>,
    failed: Vec<i64>,
    fault: Option<Fault>,
}

pub async fn run(semantic: &Semantic, db: &Db, index: &Index) {
    let (mut batch, mut audited, mut compared) = (MIN_BATCH, Instant::now(), Instant::now());
    loop {
        let started = Instant::now();
        let model = if let State::Ready(model) = semantic.state() { Some(model) } else { None };
        let mut audit_result = Ok(());
        let is_audit_due = semantic.fault.borrow().is_some() || audited.elapsed() > AUDIT_INTERVAL;
        if let Some(model) = &model
            && is_audit_due
        {
            let compares_keys = compared.elapsed() > COMPARISON_INTERVAL;
            audit_result = audit::run(db, index, model, compares_keys).await;
            (audited, compared) = (started, if compares_keys { started } else { compared });
        }
        let worked = round(db, index, model.as_deref(), batch).await;
        let was_full = worked.as_ref().is_ok_and(|claimed| *claimed == batch);
        semantic.report(worked.and(audit_result).err().map(|fault| fault.to_string()));

        let can_grow = was_full && started.elapsed() < TARGET_ROUND_TIME;
        batch = if can_grow { 2 * batch } else { batch / 2 };
        batch = batch.clamp(MIN_BATCH, MAX_BATCH);
        if !was_full {
            let _ = tokio::time::timeout(IDLE_WAIT, semantic.woken.notified()).await;
        }
    }
}

/// Works through one batch of the backlog, and returns how many facts it claimed. If this replica
/// does not have the model in use, it claims only facts that must be removed from the index.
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
        Some(collection) => sync_index(db, index, collection, model, &keys).await,
        None => Ok(Outcome { done: keys, ..Outcome::default() }),
    };
    let outcome =
        outcome.unwrap_or_else(|fault| Outcome { fault: Some(fault), ..Outcome::default() });
    backlog::release(db, &claimed, &outcome.done, &outcome.failed).await?;
    outcome.fault.map_or(Ok(claimed.len()), Err)
}

/// Makes the index match Postgres for `keys`. Live facts are embedded if need be and upserted, and
/// the others are removed.
async fn sync_index(
    db: &Db,
    index: &Index,
    model_id: Uuid,
    model: Option<&Model>,
    keys: &[i64],
) -> Result<Outcome, Fault> {
    let facts = vectors::live_facts(&mut *db.read().await?, Some(model_id), keys).await?;
    let live_keys: BTreeSet<i64> = facts.iter().map(|fact| fact.key).collect();
    let gone: Vec<i64> = keys.iter().copied().filter(|key| !live_keys.contains(key)).collect();
    let (mut ready, mut unembedded, mut outcome) = (Vec::new(), Vec::new(), Outcome::default());
    for fact in &facts {
        match fact.vector() {
            Some(vector) => ready.push((fact, vector)),
            None => unembedded.push(fact),
        }
    }
    let new = match model {
        Some(model) => embed(model, &unembedded, &mut outcome).await,
        None => Vec::new(),
    };
    // Qdrant is an index that we can rebuild, so it is written second.
    vectors::save(db, model_id, &new, &gone).await?;
    for sitting in new.iter().map(|(fact, _)| fact.sitting).collect::<BTreeSet<_>>() {
        cohesion::measure(db, model_id, sitting).await?;
    }
    let points = ready.into_iter().chain(new).map(|(fact, vector)| Point {
        key: fact.key,
        workspace: fact.workspace_id,
        domain_key: fact.domain_key.clone(),
        repo: fact.repo_id,
        vector,
    });
    let points: Vec<Point> = points.collect();
    outcome.done = points.iter().map(|point| point.key).chain(gone.iter().copied()).collect();
    if !points.is_empty() {
        index.upsert(model_id, points).await?;
    }
    if !gone.is_empty() {
        index.delete(model_id, &gone).await?;
    }
    Ok(outcome)
}

/// Embeds `facts` in groups. One fact that the model refuses must not hold up the others, so a
/// group that fails is retried one fact at a time. It stops well before the claim runs out, and
/// leaves the remaining facts for the next round.
async fn embed<'a>(
    model: &Model,
    facts: &[&'a LiveFact],
    outcome: &mut Outcome,
) -> Vec<(&'a LiveFact, Vec<f32>)> {
    let (started, mut embedded) = (Instant::now(), Vec::new());
    let mut groups: Vec<&[&LiveFact]> = facts.chunks(model.batch()).collect();
    while let Some(group) = groups.pop().filter(|_| started.elapsed() < backlog::CLAIM_TIME / 3) {
        let texts: Vec<String> = group.iter().map(|fact| fact.text()).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        match model.embed(Purpose::Passage, &texts).await {
            Ok(vectors) => embedded.extend(group.iter().copied().zip(vectors)),
            Err(fault) if group.len() > 1 && started.elapsed() >= backlog::CLAIM_TIME / 3 => {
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
