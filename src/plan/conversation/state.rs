//! What a command knows of the conversation that it follows.

use std::collections::VecDeque;

use futures::stream::BoxStream;
use naqsha_client::Client;
use naqsha_protocol::{
    api::{plans::Plan, repos::Repo},
    event::Frame,
    id::{ApprovalId, PlanId, RunId},
};

use crate::plan::screen::Screen;

#[derive(Default)]
pub struct Options {
    pub yes: bool,
    /// Blocked calls are approved without asking. Only the demo, whose commands are known, does so.
    pub allows_calls: bool,
    pub json: bool,
    /// The command ends once the plan is approved.
    pub detaches: bool,
    /// The services run in this process, so the work would stop with it.
    pub owns_stack: bool,
    pub max_cost: Option<f64>,
    /// What a later command needs in order to find this plan.
    pub flags: String,
}

pub struct Conversation {
    pub(super) client: Client,
    pub(super) options: Options,
    pub(super) repos: Vec<Repo>,
    pub(super) frames: BoxStream<'static, Result<Frame, naqsha_client::Error>>,
    pub(super) screen: Screen,
    pub(super) stage: Stage,
    /// Requests of its runs that have not been put to the person yet.
    pub(super) unasked: VecDeque<ApprovalId>,
    /// The person has come to follow or amend a plan that may be someone else's, so Ctrl-C does not cancel it.
    pub(super) is_visitor: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Planning(RunId),
    /// The plan has an amendment, with this revision, that the person has come to decide.
    Amending(PlanId, i32),
    Planned(PlanId),
    FollowingUp(RunId),
}

impl Stage {
    pub(super) fn of(plan: &Plan) -> Self {
        match &plan.amendment {
            Some(amendment) => Self::Amending(plan.id, amendment.revision),
            None => Self::Planned(plan.id),
        }
    }
}
