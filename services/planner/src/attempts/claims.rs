//! Giving a run to a runner that asks for one. A pool's queue holds the runs of all workspaces, so a
//! claim first picks the run that is due, with no lock, and then asks that run's workspace for it.

use std::sync::Arc;

use naqsha_db::{Db, Result};
use naqsha_protocol::{
    internal::attempt::{Assignment, Claim},
    problem::Code,
};

use super::dispatcher::Dispatcher;

/// How often a claim may lose its pick to another replica before its runner has to ask again.
const MAX_PICKS: usize = 16;

/// None if nothing is due, which means that the runner's hint was a spare one.
pub async fn claim(
    dispatcher: Arc<Dispatcher>,
    db: Db,
    claim: Claim,
) -> Result<Option<Assignment>> {
    let (claim_id, length) = (claim.claim_id, dispatcher.lease);
    for _ in 0..MAX_PICKS {
        let Some(picked) = dispatcher.pickers.pick(&db, &claim).await? else { return Ok(None) };
        let (run, claim) = (picked.run, claim.clone());
        let brief = dispatcher.briefer.follow(&db, claim_id);
        let lines = &dispatcher.lines;
        let decided = lines.decide_and_follow(
            &db,
            picked.workspace,
            move |state| state.start_run(run, &claim, length),
            brief,
        );
        let ((), briefing) = decided.await?;
        drop(picked);
        if let Some(briefing) = briefing {
            return briefing.complete(&db).await.map(Some);
        }
    }
    Err(Code::Unavailable.because("other claims took each run that was due; try again").into())
}
