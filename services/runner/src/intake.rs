//! Taking work: never more hints than there are free slots, and none while the disk is full,
//! while the operator has stopped it, or once a shutdown has begun.

use std::{convert::Infallible, sync::Arc, time::Duration};

use futures::{FutureExt, StreamExt};
use naqsha_bus::Hint;
use naqsha_protocol::internal::presence::Orders;
use naqsha_telemetry::metrics;
use tokio::{sync::Semaphore, task::JoinSet, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{Runner, attempt};

/// The pause before the queue is tried again.
const QUEUE_RETRY: Duration = Duration::from_millis(250);
/// How often a runner whose disk is full looks at it again.
const FULL_DISK_RETRY: Duration = Duration::from_secs(1);
/// How often NATS is told that a hint's run is still live. It is well under the time after which
/// NATS would deliver the hint again.
const PROGRESS: Duration = Duration::from_secs(5);
/// How long runs get to store what they have, once they are asked to hand themselves back.
const HAND_BACK: Duration = Duration::from_secs(5);

struct Intake {
    runner: Arc<Runner>,
    slots: Arc<Semaphore>,
    runs: JoinSet<()>,
    hand_back: CancellationToken,
    has_warned: bool,
}

pub async fn serve(runner: Arc<Runner>) {
    let (pool, shutdown) = (&runner.config.pool, runner.shutdown.clone());
    metrics::RUNNER_SLOTS.of([pool]).set(runner.config.slots.get() as f64);
    metrics::RUNNER_SLOTS_BUSY.of([pool]).set(0.0);
    let (drain, slots) = (runner.config.drain, Arc::new(Semaphore::new(runner.config.slots.get())));
    let (runs, hand_back) = (JoinSet::new(), CancellationToken::new());
    let mut intake = Intake { runner, slots, runs, hand_back, has_warned: false };
    shutdown.run_until_cancelled(intake.take_runs()).await;

    tracing::info!("draining");
    if timeout(drain, intake.all_ended()).await.is_err() {
        intake.hand_back.cancel();
        // Whatever is left after this goes to another runner when its lease expires.
        let _ = timeout(HAND_BACK, intake.all_ended()).await;
    }
    intake.runs.shutdown().await;
}

impl Intake {
    async fn take_runs(&mut self) {
        loop {
            let Err(error) = self.pull().await;
            if !std::mem::replace(&mut self.has_warned, true) {
                tracing::warn!(%error, "waiting for the run queue");
            }
            tokio::time::sleep(QUEUE_RETRY).await;
        }
    }

    async fn pull(&mut self) -> Result<Infallible, naqsha_bus::Error> {
        let mut puller = self.runner.bus.puller(&self.runner.config.pool).await?;
        self.has_warned = false;
        loop {
            while self.runs.try_join_next().is_some() {}
            drop(self.slots.acquire().await);
            self.wait_for_room().await;
            drop(
                self.runner
                    .orders
                    .subscribe()
                    .wait_for(|orders| orders.is_some_and(Orders::takes_runs))
                    .await,
            );
            let mut hints = std::pin::pin!(puller.pull(self.slots.available_permits()).await?);
            let mut was_idle = true;
            while let Some(hint) = hints.next().await.transpose()? {
                was_idle = false;
                let slot = self.slots.clone().acquire_owned().await;
                let run = follow(hint, self.runner.clone(), self.hand_back.clone());
                self.runs.spawn(run.map(|()| drop(slot)));
            }
            // A queue that has been deleted looks idle, so make sure that it is still there.
            if was_idle {
                puller = self.runner.bus.puller(&self.runner.config.pool).await?;
            }
        }
    }

    async fn wait_for_room(&self) {
        let (store, mut has_warned) = (&self.runner.store, false);
        while !store.has_room() {
            store.make_room().await;
            if !store.has_room() {
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!("{}", crate::DISK_IS_FULL);
                }
                tokio::time::sleep(FULL_DISK_RETRY).await;
            }
        }
    }

    async fn all_ended(&mut self) {
        while self.runs.join_next().await.is_some() {}
    }
}

/// Asks the planner for one run. The hint stays unacknowledged until that run has ended, along with
/// any that the planner hands over after it.
async fn follow(hint: Hint, runner: Arc<Runner>, hand_back: CancellationToken) {
    let _busy = metrics::RUNNER_SLOTS_BUSY.hold([&runner.config.pool]);
    let run = attempt::claim_and_carry_out(&runner, &hand_back);
    let progress = async {
        loop {
            tokio::time::sleep(PROGRESS).await;
            hint.still_working().await;
        }
    };
    tokio::select! {
        () = run => hint.done().await,
        never = progress => never,
    }
}
