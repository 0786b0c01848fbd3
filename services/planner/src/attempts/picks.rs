//! Picking the run that a claim will ask for. A pick takes no lock, so the claim may still lose the run.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use naqsha_db::{Batches, Db, Result};
use naqsha_protocol::{
    id::{ClaimId, RunId, WorkspaceId},
    internal::attempt::Claim,
    pool::Pool,
};

/// Picks runs for the claims of each pool, and never the same run for two claims of this replica.
#[derive(Default)]
pub struct Pickers {
    lines: Batches<Line, ClaimId, Option<Picked>>,
    picks: Picks,
}

/// The claims that may have the same runs, and so are served together.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Line {
    pool: Pool,
    passed_over: Vec<WorkspaceId>,
    /// An empty name stands for the model of the agents that name none.
    shunned_models: Vec<String>,
}

/// The runs that claims have picked, and are still waiting for.
type Picks = Arc<Mutex<HashMap<ClaimId, (RunId, WorkspaceId)>>>;

/// Keeps a run for its claim until it is dropped.
pub struct Picked {
    picks: Picks,
    claim: ClaimId,
    pub run: RunId,
    pub workspace: WorkspaceId,
}

impl Pickers {
    /// None if nothing is due outside of the workspaces in `passed_over`.
    pub async fn pick(
        &self,
        db: &Db,
        claim: &Claim,
        passed_over: &[WorkspaceId],
    ) -> Result<Option<Picked>> {
        let mut shunned_models = claim.shunned_models.clone();
        if claim.default_model.as_ref().is_some_and(|model| shunned_models.contains(model)) {
            shunned_models.push(String::new());
        }
        let line =
            Line { pool: claim.pool.clone(), passed_over: passed_over.to_vec(), shunned_models };
        let (db, picks) = (db.clone(), self.picks.clone());
        let key = line.clone();
        let serve = move |claims| pick_together(db.clone(), picks.clone(), line.clone(), claims);
        Ok(self.lines.join(key, claim.claim_id, serve).await?)
    }
}

/// A claim that arrives again gets the run that it has taken or picked before.
async fn pick_together(
    db: Db,
    picks: Picks,
    Line { pool, passed_over, shunned_models }: Line,
    claims: Vec<Arc<ClaimId>>,
) -> Result<Vec<Option<Picked>>> {
    let claims = Vec::from_iter(claims.iter().map(|claim| **claim));
    let mut known = lock(&picks).clone();
    let query = sqlx::query_as(
        "SELECT claim_id, id, workspace_id FROM runs WHERE state = 'running' AND claim_id = ANY($1)
         UNION ALL (
             SELECT NULL, id, workspace_id FROM due_runs
             WHERE pool = $2 AND id <> ALL($3) AND workspace_id <> ALL($5) AND (
                 cardinality($6::text[]) = 0 OR (
                     SELECT kind = 'merge' OR coalesce(agents.model, '') <> ALL($6)
                     FROM runs JOIN agents ON agents.id = agent_id WHERE runs.id = due_runs.id
                 )
             )
             ORDER BY rank, id LIMIT $4
         )",
    );
    let picked_runs = Vec::from_iter(known.values().map(|(run, _)| *run));
    let query = query
        .bind(&claims)
        .bind(&pool)
        .bind(picked_runs)
        .bind(claims.len() as i64)
        .bind(passed_over)
        .bind(shunned_models);
    let rows: Vec<(Option<ClaimId>, RunId, WorkspaceId)> =
        query.fetch_all(&mut *db.read().await?).await?;

    known.extend(
        rows.iter().filter_map(|&(claim, run, workspace)| Some((claim?, (run, workspace)))),
    );
    let mut due = rows
        .iter()
        .filter(|(claim, ..)| claim.is_none())
        .map(|&(_, run, workspace)| (run, workspace));
    let pick = |claim| {
        let (run, workspace) = known.get(&claim).copied().or_else(|| due.next())?;
        known.insert(claim, (run, workspace));
        lock(&picks).insert(claim, (run, workspace));
        Some(Picked { picks: picks.clone(), claim, run, workspace })
    };
    Ok(claims.into_iter().map(pick).collect())
}

fn lock(picks: &Picks) -> MutexGuard<'_, HashMap<ClaimId, (RunId, WorkspaceId)>> {
    picks.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Picked {
    fn drop(&mut self) {
        let mut picks = lock(&self.picks);
        // A twin of this claim may have picked another run since.
        if picks.get(&self.claim).is_some_and(|(run, _)| *run == self.run) {
            picks.remove(&self.claim);
        }
    }
}
