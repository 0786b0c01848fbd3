//! What the planner has asked of people. Its own row says what a run or a space may rely on, and
//! the approvals service, which gets a copy, picks the winner.

pub mod store;

use naqsha_db::{Commit, Db, Json, Result};
use naqsha_protocol::{
    api::approvals::{ApprovalState, Matter},
    event::Event,
    id::{ApprovalId, RunId, SpaceId, UserId, WorkspaceId},
    internal::approval::{CatchUp, CaughtUp, Filing},
};

use crate::catalog;

#[derive(sqlx::FromRow)]
pub struct Request {
    pub id: ApprovalId,
    pub workspace_id: WorkspaceId,
    pub space_id: SpaceId,
    pub run_id: Option<RunId>,
    /// The number of the call that waits for it. A request without one holds up no run.
    pub call: Option<i32>,
    pub matter: Json<Matter>,
    pub state: Json<ApprovalState>,
    pub authors: Vec<UserId>,
}

impl Request {
    pub fn new(
        workspace: WorkspaceId,
        space: SpaceId,
        matter: Matter,
        authors: Vec<UserId>,
    ) -> Self {
        Self {
            id: ApprovalId::generate(),
            workspace_id: workspace,
            space_id: space,
            run_id: None,
            call: None,
            matter: Json(matter),
            state: Json(ApprovalState::Pending),
            authors,
        }
    }

    pub fn is_pending(&self) -> bool {
        self.state.0 == ApprovalState::Pending
    }

    pub async fn open(&self, commit: &mut Commit) -> Result<()> {
        store::insert(commit, self).await?;
        if let Some(run_id) = self.run_id {
            let matter = self.matter.0.clone();
            commit
                .log(self.space_id, Event::ApprovalOpened { approval_id: self.id, run_id, matter });
        }
        self.file(commit).await
    }

    /// Takes in what the approvals service has announced.
    pub async fn hear(&mut self, commit: &mut Commit, state: ApprovalState) -> Result<()> {
        self.state.0 = state.clone();
        if let Some((run_id, kind)) = self.run_id.zip(self.matter.0.kind()) {
            let approval_id = self.id;
            commit.log(self.space_id, Event::ApprovalSettled { approval_id, run_id, kind, state });
        }
        store::save(commit, self).await
    }

    /// Settles it from this side.
    pub async fn close(&mut self, commit: &mut Commit, state: ApprovalState) -> Result<()> {
        self.hear(commit, state).await?;
        self.file(commit).await
    }

    async fn file(&self, commit: &mut Commit) -> Result<()> {
        let settings = catalog::store::settings(commit, self.workspace_id).await?;
        commit.send(&Filing {
            id: self.id,
            workspace_id: self.workspace_id,
            space_id: self.space_id,
            run_id: self.run_id,
            matter: self.matter.0.clone(),
            state: self.state.0.clone(),
            authors: self.authors.clone(),
            needs_second_person: settings.require_second_person,
        });
        Ok(())
    }
}

/// Withdraws the questions and blocked calls of a locked run.
pub async fn withdraw_waits(commit: &mut Commit, run: RunId) -> Result<()> {
    let mut waits = store::open_waits(commit, run).await?;
    for wait in &mut waits {
        wait.close(commit, ApprovalState::Withdrawn).await?;
    }
    Ok(())
}

pub async fn catch_up(db: Db, CatchUp { workspace_id }: CatchUp) -> Result<CaughtUp> {
    db.hurry::<Filing>().await?;
    let settings = catalog::store::settings(&mut *db.read().await?, workspace_id).await?;
    Ok(CaughtUp { needs_second_person: settings.require_second_person })
}
