//! Giving a run to a runner that asks for one. A pool's queue holds the runs of all workspaces, so a
//! claim first picks the run that is due, with no lock, and then asks that run's workspace for it.

use std::sync::Arc;

use futures::{StreamExt, stream::FuturesUnordered};
use naqsha_db::{Db, Result};
use naqsha_protocol::{
    internal::{
        attempt::{Assignment, Claim, FindOtherRunner},
        probe::ServesModel,
    },
    problem::{Code, Problem},
};

use super::dispatcher::Dispatcher;
use crate::lifecycle::State;

/// How often a claim may lose its pick to another replica before its runner has to ask again.
const MAX_PICKS: usize = 16;
/// One runner among twenty is missed once in seven hundred times.
const RUNNERS_ASKED: usize = 128;

/// None if nothing is due, which means that the runner's hint was a spare one.
pub async fn claim(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    claim: Claim,
) -> Result<Option<Assignment>> {
    let (claim_id, length) = (claim.claim_id, dispatcher.lease);
    // The workspaces that could not be served, as when a frozen replica holds their lock.
    let mut passed_over = Vec::new();
    for _ in 0..MAX_PICKS {
        let picked = match dispatcher.pickers.pick(&db, &claim, &passed_over).await? {
            Some(picked) => picked,
            None if passed_over.is_empty() => return Ok(None),
            None => break,
        };
        let (run, workspace, claim) = (picked.run, picked.workspace, claim.clone());
        let start = move |state: &mut State| state.start_run(run, &claim, length);
        let brief = dispatcher.briefer.follow(&db, claim_id);
        let decided = dispatcher.lines.decide_and_follow(&db, workspace, start, brief).await;
        drop(picked);
        match decided.map_err(Problem::from) {
            Ok(((), Some(briefing))) => return briefing.complete(&db).await.map(Some),
            Ok(((), None)) => {}
            Err(problem) if problem.code == Code::Unavailable => passed_over.push(workspace),
            Err(problem) => return Err(problem.into()),
        }
    }
    Err(Code::Unavailable.because("the runs that are due could not be had; try again").into())
}

/// Each question reaches one runner at random, and there is no list of them, so several are asked.
pub async fn find_other_runner(
    db: Db,
    FindOtherRunner { pool, model }: FindOtherRunner,
) -> Result<bool> {
    let question = ServesModel { pool, model };
    let mut answers =
        FuturesUnordered::from_iter((0..RUNNERS_ASKED).map(|_| db.bus().call(&question)));
    while let Some(answer) = answers.next().await {
        if answer.unwrap_or(false) {
            return Ok(true);
        }
    }
    Ok(false)
}
