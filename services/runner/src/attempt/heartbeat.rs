//! Keeping a lease. It has a task of its own, so that nothing a model or a tool does can delay it.

use std::{sync::Arc, time::Duration};

use futures::{StreamExt, stream};
use naqsha_bus::Bus;
use naqsha_protocol::{
    internal::attempt::{Assignment, Heartbeat, HeartbeatReply, Lease},
    message::stop_subject,
    problem::{Code, Problem},
};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::halt::{Halt, Reason};

const BEATS_PER_LEASE: u32 = 4;

/// Beats until it is dropped, and passes a stop or a pause on to `halt`. Returns if the lease is lost.
pub async fn keep(bus: &Bus, run: &Assignment, halt: &Arc<Halt>) -> Problem {
    let beats = beat(bus.clone(), run.lease, run.lease_length / BEATS_PER_LEASE, halt.clone());
    let lost = AbortOnDropHandle::new(tokio::spawn(beats)).await;
    lost.unwrap_or_else(|error| Code::LeaseLost.because(error))
}

async fn beat(bus: Bus, lease: Lease, period: Duration, halt: Arc<Halt>) -> Problem {
    // A nudge only brings the next beat forward. The planner's answer decides.
    let nudges = bus.listen(stop_subject(lease.run_id)).await.ok();
    let mut nudges = stream::iter(nudges).flatten().chain(stream::pending());
    let mut beats = interval_at(Instant::now() + period, period);
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = beats.tick() => {}
            _ = nudges.next() => {}
        }
        // A beat that gets no answer must not hold up the next one.
        match timeout(period, bus.call(&Heartbeat { lease })).await {
            Ok(Ok(HeartbeatReply::Stop)) => halt.raise(Reason::Stop),
            Ok(Ok(HeartbeatReply::Pause)) => halt.raise(Reason::Drain),
            Ok(Err(problem)) if problem.code == Code::LeaseLost => return problem,
            Ok(Ok(HeartbeatReply::Continue) | Err(_)) | Err(_) => {}
        }
    }
}
