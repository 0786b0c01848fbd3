//! Runs that something outside holds up, such as a git host or a model that is away. Such a run waits with no
//! runner, and tries again after a pause that grows with the time for which it has been held up.

use chrono::TimeDelta;
use naqsha_protocol::{
    api::runs::{Delay, DelayCause, Outcome},
    event::Event,
    id::RunId,
    internal::attempt::{Defer, Ending},
    limit,
    text::clip,
};

use super::{
    records::{RunState, Wait},
    state::{Decided, Need, State},
};

const SHORTEST_PAUSE: TimeDelta = TimeDelta::seconds(1);
const LONGEST_PAUSE: TimeDelta = TimeDelta::seconds(60);
const PATIENCE: TimeDelta = TimeDelta::hours(24);

impl State {
    pub fn defer(&mut self, Defer { lease, cause, reason }: &Defer) -> Decided<()> {
        let (id, now, reason) = (lease.run_id, self.now(), clip(reason, limit::NOTE));
        self.require([Need::Run(id), Need::Successors(id)])?;
        let run = self.leased(*lease)?;
        let earlier = run.data.delay.as_ref().filter(|delay| delay.cause == *cause);
        let since = earlier.map_or(now, |delay| delay.since);
        if now - since >= PATIENCE {
            let error = format!("it has waited for {} hours: {reason}", PATIENCE.num_hours());
            let outcome = match cause {
                DelayCause::GitHost => Outcome::GitError,
                DelayCause::Model => Outcome::ModelError,
                DelayCause::Memory => Outcome::InternalError,
            };
            return self.end_run(id, Ending::bare(outcome, Some(error)), Vec::new(), None);
        } else if earlier.is_none() {
            let text = format!("This waits, and will go on by itself: {reason}");
            self.log_progress(&run, Event::Notice { run_id: id, text });
        }
        self.runs.edit(id)?.data.delay = Some(Delay { cause: *cause, reason, since });
        let pause = ((now - since) / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        self.suspend(id, Wait::Delay { until: now + pause })
    }

    /// Queues a run again, if its pause is over.
    pub fn end_pause(&mut self, id: RunId) -> Decided<()> {
        if self.run(id)?.retry_at().is_none_or(|until| until > self.now()) {
            return Ok(());
        }
        self.runs.edit(id)?.enter(RunState::Waiting(Wait::Answers))?;
        self.wake(id)
    }
}
