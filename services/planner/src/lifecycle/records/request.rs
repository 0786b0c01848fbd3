//! A request to people. This record says what a run or a space may rely on. The approvals service
//! gets a copy, and picks the winner among people's decisions.

use naqsha_protocol::{
    api::approvals::{ApprovalState, Matter},
    id::{ApprovalId, RunId, SpaceId, UserId},
};

/// Below the number of every call. A runner's calls for setups have negative ones.
pub const FIRST_CALL: i32 = i32::MIN;

#[derive(Debug, Clone)]
pub struct Request {
    pub id: ApprovalId,
    pub space_id: SpaceId,
    pub asker: Asker,
    pub matter: Matter,
    pub state: ApprovalState,
    pub authors: Vec<UserId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    /// A proposed plan, which holds up no run.
    Plan,
    /// A turn that asked to leave plan mode, and then ended.
    Exit(RunId),
    /// A run that waits, at the call with this number.
    Call(RunId, i32),
    /// A step's run that has finished, and whose work waits for a review.
    Review(RunId),
}

impl Asker {
    pub fn run_id(self) -> Option<RunId> {
        match self {
            Self::Plan => None,
            Self::Exit(run) | Self::Call(run, _) | Self::Review(run) => Some(run),
        }
    }

    pub fn call(self) -> Option<i32> {
        match self {
            Self::Plan | Self::Exit(_) | Self::Review(_) => None,
            Self::Call(_, number) => Some(number),
        }
    }
}

impl Request {
    pub fn is_pending(&self) -> bool {
        self.state == ApprovalState::Pending
    }
}
