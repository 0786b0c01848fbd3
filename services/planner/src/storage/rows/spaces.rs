//! The rows of spaces, and of their requests to people.

use std::sync::Arc;

use naqsha_db::Json;
use naqsha_protocol::{
    api::{
        approvals::{ApprovalState, Matter},
        delivery::GitIdentity,
    },
    id::{AgentId, ApprovalId, PlanId, RepoId, RunId, SpaceId, UserId},
    internal::code::Heads,
    mode::Mode,
    pool::Pool,
    problem::Problem,
};

use super::row::{Loadable, rows};
use crate::lifecycle::{State, records::*};

rows! {
    SpaceRow {
        id: SpaceId,
        agent_id: AgentId,
        title: String,
        repo_ids: Vec<RepoId>,
        pool: Pool,
        unattended: bool,
        mode: Mode,
        exit_id: Option<ApprovalId>,
        authors: Vec<UserId>,
        goal_plan_id: Option<PlanId>,
        goal: Option<String>,
        heads: Json<Heads>,
        git_author: Json<Option<GitIdentity>>,
        has_attachments: bool,
        created_by: Option<UserId>,
        last_seq: Option<i64> = "(SELECT max(seq) FROM events WHERE space_id = spaces.id)",
    }

    RequestRow {
        id: ApprovalId,
        space_id: SpaceId,
        run_id: Option<RunId>,
        call: Option<i32>,
        matter: Json<Matter>,
        state: Json<ApprovalState>,
        authors: Vec<UserId>,
    }
}

impl Loadable for SpaceRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self {
            id, agent_id, title, repo_ids, pool, unattended, mode, exit_id, authors, ..
        } = self;
        let (goal, heads) = (self.goal_plan_id.zip(self.goal), self.heads.0);
        let space = Space {
            id,
            agent_id,
            title,
            repo_ids,
            pool,
            unattended,
            mode,
            exit_id,
            authors,
            goal,
            heads,
            created_by: self.created_by,
            has_attachments: self.has_attachments,
            git_author: self.git_author.0,
        };
        state.spaces.load(id, space);
        Arc::make_mut(&mut state.facts).space_logs.insert(id, self.last_seq.unwrap_or(0));
        Ok(())
    }
}

impl Loadable for RequestRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let asker = match (self.run_id, self.call) {
            (Some(run), Some(number)) => Asker::Call(run, number),
            (Some(run), None) if matches!(self.matter.0, Matter::StepReview { .. }) => {
                Asker::Review(run)
            }
            (Some(run), None) => Asker::Exit(run),
            (None, _) => Asker::Plan,
        };
        let Self { id, space_id, matter: Json(matter), authors, .. } = self;
        state
            .requests
            .load(id, Request { id, space_id, asker, matter, state: self.state.0, authors });
        Ok(())
    }
}
