//! Where runners take runs and hand finished steps in. Those who come at the same time share one
//! commit, so a wide plan costs little more than a narrow one.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::{FutureExt, future::join_all};
use naqsha_db::{Batches, Commit, Db, Result};
use naqsha_protocol::{
    api::runs::{Outcome, RunKind},
    id::{AgentId, ClaimId, RepoId, RunId, WorkspaceId},
    internal::{
        attempt::{Assignment, Claim, FinishStep},
        memory::{Brief, MemoryPrincipal},
    },
    limit,
    pool::Pool,
    problem::Code,
};

use super::{
    claims::{self, Taken},
    ending,
};
use crate::{
    budget,
    catalog::{self, Offer},
    orchestration, plans,
    runs::{self, lease, store::Step, transcript::TranscriptWriter},
};

/// How long an assignment waits for the memory service. After that the runner asks for itself.
const BRIEFING: Duration = Duration::from_millis(500);
/// Half a second in all. After that the runner brings its claim again.
const CLAIM_PAUSES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(2)).with_max_times(8);

pub struct Dispatcher {
    lease: Duration,
    offer: Arc<Offer>,
    claims: Batches<Pool, Claim, Claimed>,
    steps: Batches<WorkspaceId, FinishStep, StepEnd>,
    briefs: Batches<(AgentId, Vec<RepoId>), MemoryPrincipal, Option<String>>,
}

enum Claimed {
    Run(Box<Assignment>),
    /// Nothing is due, so its hint was a spare one.
    Nothing,
    /// Another commit holds what is due. If that one hands those runs over, it queues others with no
    /// hints of their own, so this claim must not give up its hint.
    NotYet,
}

enum StepEnd {
    Accepted {
        next: Option<Box<Assignment>>,
    },
    /// It has been stopped, has ended before, or has lost its lease.
    Irregular(Arc<FinishStep>),
}

pub async fn claim(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    claim: Claim,
) -> Result<Option<Assignment>> {
    for pause in CLAIM_PAUSES.build() {
        let (own, db) = (dispatcher.clone(), db.clone());
        let serve = move |claims| claim_together(own.clone(), db.clone(), claims);
        match dispatcher.claims.join(claim.pool.clone(), claim.clone(), serve).await? {
            Claimed::Run(run) => return Ok(Some(*run)),
            Claimed::Nothing => return Ok(None),
            Claimed::NotYet => tokio::time::sleep(pause).await,
        }
    }
    Err(Code::Unavailable.because("the runs that are due are locked; try again").into())
}

pub async fn finish_step(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    step: FinishStep,
) -> Result<Option<Assignment>> {
    let (workspace, own, its_db) = (step.workspace_id, dispatcher.clone(), db.clone());
    let serve = move |steps| finish_together(own.clone(), its_db.clone(), workspace, steps);
    let step = match dispatcher.steps.join(workspace, step, serve).await? {
        StepEnd::Accepted { next } => return Ok(next.map(|it| *it)),
        StepEnd::Irregular(step) => Arc::unwrap_or_clone(step),
    };
    let mut commit = db.begin().await?;
    ending::finish(&mut commit, step.finish).await?;
    commit.finish().await?;
    // If only the reply was lost, this claim holds a run.
    let Some(next) = step.next else { return Ok(None) };
    claim(dispatcher, db, next).await
}

async fn claim_together(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    claims: Vec<Arc<Claim>>,
) -> Result<Vec<Claimed>> {
    let claims = Vec::from_iter(claims.iter().map(Arc::as_ref));
    let mut commit = db.begin().await?;
    let pool = &claims[0].pool;
    let taken = claims::take(&mut commit, pool, &claims, dispatcher.lease).await?;
    let is_contended =
        taken.len() < claims.len() && runs::queue::has_due(&mut commit, pool).await?;
    let (taken, committed) = tokio::join!(dispatcher.brief_all(&db, taken), commit.finish());
    committed?;
    let claimed = |claim: &&Claim| match taken.get(&claim.claim_id) {
        Some(run) => Claimed::Run(Box::new(run.clone())),
        None if is_contended => Claimed::NotYet,
        None => Claimed::Nothing,
    };
    Ok(claims.iter().map(claimed).collect())
}

async fn finish_together(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    workspace: WorkspaceId,
    steps: Vec<Arc<FinishStep>>,
) -> Result<Vec<StepEnd>> {
    let mut commit = db.begin().await?;
    let mut writer =
        TranscriptWriter::new(catalog::store::lock_workspace(&mut commit, workspace).await?.prices);
    let ids = Vec::from_iter(steps.iter().map(|step| step.finish.lease.run_id));
    let locked = runs::store::lock_steps(&mut commit, workspace, ids).await?;
    let mut locked: BTreeMap<RunId, Step> = locked.into_iter().map(|it| (it.run.id, it)).collect();

    let (mut done, mut accepted) = (Vec::new(), Vec::new());
    for FinishStep { finish, .. } in steps.iter().map(Arc::as_ref) {
        let regular = locked.remove(&finish.lease.run_id).filter(|Step { run, .. }| {
            let is_done = finish.ending.outcome == Outcome::Done && !run.stop_requested;
            is_done && lease::check(run, finish.lease).is_ok()
        });
        accepted.push(regular.is_some());
        let Some(Step { mut run, entries }) = regular else { continue };
        writer.add(&mut commit, &mut run, entries, &finish.batch)?;
        runs::close(&mut commit, &mut run, &finish.ending);
        done.push(run);
    }
    let charge = writer.store(&mut commit).await?;
    runs::store::save_all(&mut commit, &done).await?;
    for (ended, verdict) in orchestration::steps_done(&mut commit, &done).await? {
        plans::conclude(&mut commit, &ended, verdict).await?;
    }
    orchestration::release(&mut commit, workspace).await?;

    let offers =
        steps.iter().zip(&accepted).filter_map(|(step, it)| step.next.as_ref().filter(|_| *it));
    let offers = Vec::from_iter(offers);
    let next = hand_over(&mut commit, offers, dispatcher.lease).await?;
    let (mut next, committed) = tokio::join!(dispatcher.brief_all(&db, next), async {
        budget::store::charge(&mut commit, workspace, charge).await?;
        commit.finish().await
    });
    committed?;

    let end = |(step, is_accepted): (Arc<FinishStep>, bool)| match is_accepted {
        true => {
            let next = step.next.as_ref().and_then(|claim| next.remove(&claim.claim_id));
            StepEnd::Accepted { next: next.map(Box::new) }
        }
        false => StepEnd::Irregular(step),
    };
    Ok(steps.into_iter().zip(accepted).map(end).collect())
}

/// A runner gets a next run only in the place of a hint that this commit would have published, so
/// that the queue's depth stays true.
async fn hand_over(
    commit: &mut Commit,
    offers: Vec<&Claim>,
    lease: Duration,
) -> Result<BTreeMap<ClaimId, Taken>> {
    let (mut by_pool, mut taken) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for claim in offers {
        if commit.keep_hint(&claim.pool) {
            by_pool.entry(&claim.pool).or_default().push(claim);
        }
    }
    for (pool, claims) in by_pool {
        taken.append(&mut claims::take(commit, pool, &claims, lease).await?);
    }
    Ok(taken)
}

impl Dispatcher {
    pub fn new(lease: Duration, offer: Arc<Offer>) -> Self {
        let (claims, steps, briefs) = Default::default();
        Self { lease, offer, claims, steps, briefs }
    }

    /// Adds what Postgres does not hold: the operator's allowed URLs, and what memory has for each agent.
    async fn brief_all(
        &self,
        db: &Db,
        taken: BTreeMap<ClaimId, Taken>,
    ) -> BTreeMap<ClaimId, Assignment> {
        let brief = |(claim, taken)| self.brief(db.clone(), taken).map(move |run| (claim, run));
        join_all(taken.into_iter().map(brief)).await.into_iter().collect()
    }

    /// Runs that start together share one answer.
    async fn brief(&self, db: Db, Taken { mut assignment, agency }: Taken) -> Assignment {
        if !assignment.sources.is_empty() {
            assignment.allowed_urls = self.offer.allowed_urls(assignment.workspace_id);
        }
        let Some(agency) = agency.filter(|_| assignment.kind != RunKind::Merge) else {
            return assignment;
        };
        let ask = move |agencies: Vec<Arc<MemoryPrincipal>>| {
            let bus = db.bus().clone();
            async move {
                let request = Brief { agency: MemoryPrincipal::clone(&agencies[0]) };
                let briefed = tokio::time::timeout(BRIEFING, bus.call(&request)).await;
                // A warning has to be posted for each run, which the runner's own request does.
                let briefed = briefed.ok().and_then(Result::ok).filter(|it| it.warning.is_none());
                Ok(vec![briefed.map(|it| it.text); agencies.len()])
            }
        };
        let key = (assignment.agent.id, Vec::from_iter(agency.repos.keys().copied()));
        let memory = self.briefs.join(key, agency, ask).await.ok().flatten();
        let others = assignment.prompt.len() + assignment.briefing.as_ref().map_or(0, String::len);
        assignment.memory = memory.filter(|text| text.len() + others <= limit::MESSAGE);
        assignment
    }
}
