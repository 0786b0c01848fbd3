//! The trait of a request between services, and the NATS subjects of broadcasts.

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    id::{PipelineRunId, RunId, SpaceId, WorkspaceId},
    macros::words,
    pool::Pool,
};

/// A request with one kind of reply. Any request may arrive twice.
pub trait Message: Serialize + DeserializeOwned + Send + Sync + 'static {
    const SUBJECT: &'static str;
    type Reply: Serialize + DeserializeOwned + Send + Sync + Unpin + 'static;

    /// What takes the place of the `*` in a subject that has one: a pool, or a runner's name with its pool.
    /// NATS keeps a runner to those of its own pool.
    fn address(&self) -> Option<String> {
        None
    }
}

/// Gives each request its subject and its reply, and perhaps a closure for its address.
macro_rules! messages {
    ($($request:ty => $reply:ty, on $subject:expr $(, to $address:expr)?;)*) => {$(
        impl $crate::message::Message for $request {
            const SUBJECT: &'static str = $subject;
            type Reply = $reply;

            $(fn address(&self) -> Option<String> {
                let address: fn(&Self) -> Option<String> = $address;
                address(self)
            })?
        }
    )*};
}
pub(crate) use messages;

words! {
    pub enum Service {
        Gateway,
        Planner,
        Approvals,
        Memory,
        Runner,
    }
}

impl Service {
    pub const ALL: [Self; 5] =
        [Self::Gateway, Self::Planner, Self::Approvals, Self::Memory, Self::Runner];

    /// The prefix of the subjects on which this service gets replies. Each service has its own, so
    /// that a runner cannot read the replies to any other.
    pub fn inbox(self) -> String {
        format!("inbox.{self}")
    }

    /// The subject on which any replica of this service answers, as long as it can reach its
    /// database.
    pub fn ping(self) -> String {
        format!("svc.{self}.ping")
    }
}

/// The prefix of the subjects on which the runners of a pool get replies.
pub fn inbox_of_pool(pool: &Pool) -> String {
    format!("{}.{pool}", Service::Runner.inbox())
}

/// The JetStream stream that tells runners when there is work. It has a consumer for each pool.
pub const QUEUE_STREAM: &str = "NAQSHA_RUNS";

/// Tells whoever holds a run that a person has stopped it, or paused its workspace. Every runner
/// hears it, and the id alone is no lease.
pub fn stop_subject(run: RunId) -> String {
    format!("stop.{run}")
}

/// Tells streams that one of a workspace's requests has changed.
pub fn approvals_subject(workspace: WorkspaceId) -> String {
    format!("approvals.{workspace}")
}

/// Tells streams that a commit has added events to a workspace. The message is empty and may be lost,
/// so a reader gets the events from `workspace.events`, and also polls.
pub fn events_subject(workspace: WorkspaceId) -> String {
    format!("events.{workspace}")
}

/// Tells a workspace's streams that someone may have lost the right to read it.
pub fn access_subject(workspace: WorkspaceId) -> String {
    format!("access.{workspace}")
}

/// Tells streams that a run of a pipeline has changed.
pub fn pipeline_subject(run: PipelineRunId) -> String {
    format!("pipeline.{run}")
}

/// Carries lists of a space's durable events, from the planner.
pub fn log_subject(space: SpaceId) -> String {
    format!("log.live.{space}")
}

/// Carries a space's tokens, from runners.
pub fn delta_subject(space: SpaceId) -> String {
    format!("run.live.{space}")
}

/// Matches both of a space's live subjects, so that one subscription sees them in order.
pub fn live_subject(space: SpaceId) -> String {
    format!("*.live.{space}")
}

/// Matches the [`stop_subject`] of every run.
pub const ALL_STOPS: &str = "stop.*";
