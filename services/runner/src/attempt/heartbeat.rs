//! Keeping a lease. It has a task of its own, so that nothing a model or a tool does can delay it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, atomic::Ordering},
    time::Duration,
};

use futures::{StreamExt, stream::BoxStream};
use naqsha_bus::{Broadcast, Bus};
use naqsha_protocol::{
    internal::{
        attempt::{Assignment, Heartbeat, HeartbeatReply},
        code::Lease,
    },
    message::stop_subject,
    problem::{Code, Problem},
};
use tokio::{
    sync::Notify,
    time::{Instant, MissedTickBehavior, interval_at, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use crate::halt::{Halt, Reason};

const BEATS_PER_LEASE: u32 = 4;

/// The planner nudges a run when a person stops or steers it, or pauses its workspace. A nudge only brings the next
/// beat forward, and the planner's answer to that decides. One subscription serves all of a runner's runs.
#[derive(Default)]
pub struct Nudges(Mutex<HashMap<String, Weak<Notify>>>);

impl Nudges {
    /// Wakes the run that each of `stops` is for, if this runner holds it.
    pub async fn pass_on<Never>(&self, mut stops: BoxStream<'static, Broadcast>) -> Never {
        while let Some(nudge) = stops.next().await {
            if let Some(run) = self.waiting().get(&nudge.subject).and_then(Weak::upgrade) {
                run.notify_one();
            }
        }
        std::future::pending().await
    }

    fn watch(&self, lease: Lease) -> Arc<Notify> {
        let (nudged, mut waiting) = (Arc::new(Notify::new()), self.waiting());
        // The runs that have ended are cleared out only when the table would have to grow.
        if waiting.len() == waiting.capacity() {
            waiting.retain(|_, run| run.strong_count() > 0);
        }
        waiting.insert(stop_subject(lease.run_id), Arc::downgrade(&nudged));
        nudged
    }

    fn waiting(&self) -> MutexGuard<'_, HashMap<String, Weak<Notify>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Beats until it is dropped, and passes a stop or a pause on to `halt`. Returns if the lease is lost.
pub async fn keep(bus: &Bus, nudges: &Nudges, run: &Assignment, halt: &Arc<Halt>) -> Problem {
    let period = run.lease_length / BEATS_PER_LEASE;
    let beats = beat(bus.clone(), run.lease, period, nudges.watch(run.lease), halt.clone());
    let lost = AbortOnDropHandle::new(tokio::spawn(beats)).await;
    lost.unwrap_or_else(|error| Code::LeaseLost.because(error))
}

async fn beat(
    bus: Bus,
    lease: Lease,
    period: Duration,
    nudged: Arc<Notify>,
    halt: Arc<Halt>,
) -> Problem {
    let mut beats = interval_at(Instant::now() + period, period);
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = beats.tick() => {}
            () = nudged.notified() => {}
        }
        // A beat that gets no answer must not hold up the next one.
        match timeout(period, bus.call(&Heartbeat { lease })).await {
            Ok(Ok(HeartbeatReply::Stop)) => halt.raise(Reason::Stop),
            Ok(Ok(HeartbeatReply::Pause)) => halt.raise(Reason::Drain),
            Ok(Ok(HeartbeatReply::Steered)) => halt.is_steered.store(true, Ordering::Relaxed),
            Ok(Err(problem)) if problem.code == Code::LeaseLost => return problem,
            Ok(Ok(HeartbeatReply::Continue) | Err(_)) | Err(_) => {}
        }
    }
}
