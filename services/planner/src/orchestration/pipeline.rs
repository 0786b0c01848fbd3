//! A pipeline's orchestration. Its tickets follow its nodes, and it ends when they have settled.

use naqsha_db::{Commit, Result};
use naqsha_protocol::{id::PipelineRunId, message::pipeline_subject, problem::Code};

use super::{
    board::{Move, Phase},
    store,
    ticket::State,
    tickets,
};
use crate::{
    nodes::{self, Standing},
    runs, spaces,
};

/// Moves a node's ticket. A node that has once waited does not take its place back.
pub async fn follow(
    commit: &mut Commit,
    run: PipelineRunId,
    position: i32,
    standing: Standing,
) -> Result<()> {
    let state = match standing {
        Standing::Working => State::Released,
        Standing::Waiting => State::Parked,
        Standing::Done => State::Done,
        Standing::Failed => State::Failed,
    };
    make(commit, run, vec![Move::to(position, state)]).await
}

/// Runs one failed node again, or all of them.
pub async fn retry(commit: &mut Commit, run: PipelineRunId, key: Option<&str>) -> Result<()> {
    let board = store::of_pipeline(commit, run).await?;
    let positions = match key {
        Some(key) => vec![tickets::failed_one(commit, board.id, key).await?],
        None => tickets::failed(commit, board.id).await?.into_iter().map(|it| it.1).collect(),
    };
    if board.phase == Phase::Cancelled {
        return Err(Code::WrongState.because(format_args!("{run} is cancelled")).into());
    } else if positions.is_empty() {
        return Err(Code::WrongState.because(format_args!("no node of {run} has failed")).into());
    }
    make(commit, run, positions.into_iter().map(|at| Move::to(at, State::Ready)).collect()).await
}

pub async fn cancel(commit: &mut Commit, run: PipelineRunId) -> Result<()> {
    let mut board = store::of_pipeline(commit, run).await?;
    match board.phase {
        Phase::Cancelled => return Ok(()),
        Phase::Completed => {
            let detail = format!("{run} has completed, so it cannot be cancelled");
            return Err(Code::WrongState.because(detail).into());
        }
        Phase::Stepping | Phase::Merging | Phase::Failed => {}
    }
    let nodes = nodes::store::nodes(commit, run).await?;
    let ids = Vec::from_iter(nodes.into_iter().flat_map(|node| node.run_ids));
    for turn in runs::store::get_all(commit, &ids).await? {
        spaces::store::lock(commit, turn.owner.workspace_id, turn.owner.space_id).await?;
        let mut turn = runs::store::lock(commit, turn.id).await?;
        runs::stop(commit, &mut turn).await?;
    }
    commit.nudge(pipeline_subject(run));
    board.cancel(commit).await.map(drop)
}

async fn make(commit: &mut Commit, run: PipelineRunId, moves: Vec<Move>) -> Result<()> {
    commit.nudge(pipeline_subject(run));
    let mut board = store::of_pipeline(commit, run).await?;
    if board.phase == Phase::Cancelled {
        return Ok(());
    }
    board.make(commit, moves).await?;
    match (board.is_settled(), board.tally.failed) {
        (false, _) => Ok(()),
        (true, 0) => board.enter(commit, Phase::Completed).await,
        (true, _) => board.enter(commit, Phase::Failed).await,
    }
}
