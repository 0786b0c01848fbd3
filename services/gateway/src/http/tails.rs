//! The ends of the workspaces' logs. However many streams follow a workspace, one task reads its new events
//! from the planner and writes their frames, and each stream only passes those on.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use axum::response::sse;
use futures::{FutureExt, StreamExt, stream::BoxStream};
use naqsha_bus::Bus;
use naqsha_protocol::{
    access::Caller, api::spaces::ListWorkspaceEvents, id::WorkspaceId, message::events_subject,
    page::Limit, problem::Problem,
};
use tokio::sync::broadcast;
use tokio_util::task::AbortOnDropHandle;

use super::frames::{POLL, frame};

/// All the nudges that come within this time share one read of the log.
const BETWEEN_READS: Duration = Duration::from_millis(25);
/// A stream that falls more reads behind than this catches up from the log by itself.
const KEPT_READS: usize = 16;

#[derive(Default)]
pub struct Tails(Mutex<HashMap<WorkspaceId, Weak<Tail>>>);

struct Tail {
    reads: broadcast::Sender<Arc<Read>>,
    _task: AbortOnDropHandle<()>,
}

/// The events that follow the one numbered `after`, each with its own number. There may be none.
pub struct Read {
    pub after: i64,
    pub frames: Vec<(i64, sse::Event)>,
}

impl Tails {
    /// The reads of the caller's workspace from now on, some of which may be missed. The task that makes them
    /// ends when the last of these streams is dropped.
    pub fn follow(&self, bus: &Bus, caller: &Caller) -> BoxStream<'static, Arc<Read>> {
        let mut tails = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (tail, reads) = match tails.get(&caller.workspace_id).and_then(Weak::upgrade) {
            Some(tail) => (tail.clone(), tail.reads.subscribe()),
            None => {
                let (sender, reads) = broadcast::channel(KEPT_READS);
                let task = tokio::spawn(read_on(bus.clone(), caller.clone(), sender.clone()));
                let tail = Arc::new(Tail { reads: sender, _task: AbortOnDropHandle::new(task) });
                tails.retain(|_, other| other.strong_count() > 0);
                tails.insert(caller.workspace_id, Arc::downgrade(&tail));
                (tail, reads)
            }
        };
        let next = async |(tail, mut reads): (Arc<Tail>, broadcast::Receiver<Arc<Read>>)| loop {
            if let Ok(read) = reads.recv().await {
                return Some((read, (tail, reads)));
            }
        };
        futures::stream::unfold((tail, reads), next).boxed()
    }
}

/// The number of the workspace's latest event.
pub async fn end_of_log(bus: &Bus, caller: &Caller) -> Result<i64, Problem> {
    let latest = ListWorkspaceEvents { last: Some(Limit::ONE), ..Default::default() };
    Ok(bus.call_as(caller, &latest).await?.items.last().map_or(0, |event| event.seq))
}

/// Reads new events whenever the planner announces some, and at each poll in case an announcement was lost.
/// `caller` is whoever opened the first stream. That is safe, since each stream checks its own client's access.
async fn read_on(bus: Bus, caller: Caller, reads: broadcast::Sender<Arc<Read>>) {
    let nudges = bus.listen(events_subject(caller.workspace_id)).await;
    let mut nudges =
        nudges.unwrap_or(futures::stream::empty().boxed()).chain(futures::stream::pending());
    let mut cursor = None;
    loop {
        while nudges.next().now_or_never().is_some() {}
        if cursor.is_none() {
            cursor = end_of_log(&bus, &caller).await.ok();
        }
        if let Some(after) = cursor
            && let Ok(page) = bus
                .call_as(&caller, &ListWorkspaceEvents { after: cursor, ..Default::default() })
                .await
        {
            cursor = page.items.last().map(|event| event.seq).or(cursor);
            let frames = page.items.iter().map(|event| (event.seq, frame(Some(event.seq), event)));
            // It fails only while the last stream is being dropped.
            let _ = reads.send(Arc::new(Read { after, frames: frames.collect() }));
            if page.next.is_some() {
                continue;
            }
        }
        let _ = tokio::join!(
            tokio::time::sleep(BETWEEN_READS),
            tokio::time::timeout(POLL, nudges.next())
        );
    }
}
