//! One try at a model call: choosing a model whose server is up, reserving the call's cost, and what
//! follows from a failure.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use naqsha_model::{Client, Error, Fault, Probe, Progress, Protocol, Question};
use naqsha_protocol::{
    api::{catalog::Adapter, runs::Usage},
    internal::attempt::{CalledModel, Metering, Reserved},
    transcript::{Context, Entry, Reply},
};

use super::{AgentLoop, Failure, LoopExit, tokens::Tokens};
use crate::{config::Config, halt::Reason};

/// The tries at one model within an attempt, after which the run goes to a fallback, or waits without its slot.
const TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A run keeps its slot through no longer a pause than this.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Each call that breaks off or goes silent is paid for, so a run fails after this many in a row.
const MAX_BROKEN_CALLS: u32 = 40;
/// The pause before a call that does not fit under a cap yet is offered again.
const RESERVE_RETRY: Duration = Duration::from_millis(250);

/// An agent's model and its fallbacks, in their order.
#[derive(Default)]
pub struct Models<'run> {
    all: Vec<Candidate<'run>>,
    /// The position of the one in use. A run stays with a fallback, since each change loses the prompt's cache.
    chosen: usize,
    _probe: Probe,
}

struct Candidate<'run> {
    client: &'run Arc<Client>,
    failed_tries: u32,
    /// Why this attempt does not call it again.
    given_up: Option<String>,
}

pub enum Tried {
    Replied(Reply),
    /// The request is longer than the model's window.
    TooLong(Error),
    /// It has failed, and the next try may choose another model.
    Again,
    /// The call was cut short.
    Halted(Reason),
    /// No call was made.
    NotNow(LoopExit),
}

impl<'run> Models<'run> {
    pub fn of(
        config: &'run Config,
        named: Option<&String>,
        adapter: Adapter,
    ) -> Result<Self, Failure> {
        let name = named.or(config.default_model.as_ref()).ok_or(Failure::NoModel)?;
        let first = config.models.get(name).ok_or_else(|| Failure::UnknownModel(name.clone()))?;
        let fits = |client: &&Arc<Client>| {
            adapter == Adapter::Harness || client.model.endpoint.protocol == Protocol::Anthropic
        };
        if !fits(&first) {
            let why = format!(
                "needs a model server that speaks Anthropic Messages, and that of `{name}` does not"
            );
            return Err(Failure::ClaudeCode(why));
        }
        let chain = std::iter::successors(Some(first), |client| {
            config.models.get(client.model.fallback.as_ref()?)
        });
        let all =
            chain.filter(fits).map(|client| Candidate { client, failed_tries: 0, given_up: None });
        Ok(Self { all: all.collect(), ..Self::default() })
    }

    pub fn client(&self) -> Result<&'run Arc<Client>, Failure> {
        Ok(self.all.get(self.chosen).ok_or(Failure::NoModel)?.client)
    }

    /// Stops using the model in use if it is a fallback. Says whether it is.
    pub(super) fn give_up_fallback(&mut self, why: &Error) -> bool {
        if self.chosen > 0 {
            self.all[self.chosen].given_up = Some(why.to_string());
        }
        self.chosen > 0
    }

    /// Fails if the server of every one is away.
    pub fn choose(&mut self) -> Result<(), Failure> {
        self._probe = Probe::default();
        let mut reasons = Vec::new();
        for position in (self.chosen..self.all.len()).chain(0..self.chosen) {
            let Candidate { client, given_up, .. } = &self.all[position];
            match given_up.clone().map_or_else(|| client.health.admit(), Err) {
                Ok(probe) => {
                    (self.chosen, self._probe) = (position, probe);
                    return Ok(());
                }
                Err(why) => {
                    reasons.push(format!("the model `{}` is away: {why}", client.model.name))
                }
            }
        }
        Err(Failure::ModelAway(reasons.join("; ")))
    }
}

impl AgentLoop<'_, '_> {
    /// Must come before each try, and before its context is worked out.
    pub(super) async fn choose_model(&mut self) -> Result<(), Failure> {
        self.models.choose()?;
        let preferred = &self.models.all[0].client.model.name;
        let model = &self.models.client()?.model;
        self.journal
            .use_model(CalledModel { name: model.name.clone(), price: model.price })
            .await?;
        if model.name != *preferred {
            let text = format!(
                "The model `{preferred}` is away, so this goes on with its fallback, `{}`.",
                model.name
            );
            self.journal.notice_once(text);
        }
        Ok(())
    }

    /// Asks for the reply to `instead`, or else to the journal's transcript.
    pub(super) async fn try_model(
        &mut self,
        context: &Context,
        instead: Option<&[Entry]>,
        tokens: &Tokens,
    ) -> Result<Tried, Failure> {
        let (task, client) = (self.task, self.models.client()?);
        if self.must_reserve() {
            let input =
                naqsha_model::most_tokens_in(context, instead.unwrap_or(self.journal.entries()));
            if let Some(exit) = self.afford(input, client.most_output().into()).await? {
                return Ok(Tried::NotNow(exit));
            }
        }
        let question = Question {
            context,
            transcript: instead.unwrap_or(self.journal.entries()),
            space: Some(task.space_id),
            cache_key: &if task.is_conversation {
                task.space_id.to_string()
            } else {
                task.run_id.to_string()
            },
            is_capped: self.journal.metering == Metering::Capped,
        };
        let lacks_images = AtomicBool::new(false);
        let show = |progress: Progress| match progress {
            Progress::WithoutImages => lacks_images.store(true, Ordering::Relaxed),
            _ if instead.is_none() => tokens.take(progress),
            Progress::Text(_) | Progress::Restart => {}
        };
        let replied = self.halt.unless_raised(client.reply(&question, &show));
        match tokens.relay(self.supervisor, replied).await {
            Ok(Ok(reply)) => {
                if naqsha_model::was_truncated(
                    context,
                    question.transcript,
                    reply.usage.input_tokens,
                ) {
                    self.journal.notice_once(truncation_notice(&client.model.name));
                }
                if lacks_images.load(Ordering::Relaxed) {
                    let model = &client.model.name;
                    self.journal.notice_once(format!(
                        "The model `{model}` does not take this conversation's images, so it has answered without them."
                    ));
                }
                if reply.usage == Usage::default() {
                    self.journal.push(Entry::unknown_cost());
                }
                self.models.all[self.models.chosen].failed_tries = 0;
                Ok(Tried::Replied(reply))
            }
            Ok(Err(error)) => self.after_failure(error).await,
            Err(reason) => {
                self.journal.push(Entry::unknown_cost());
                Ok(Tried::Halted(reason))
            }
        }
    }

    pub(super) async fn after_failure(&mut self, error: Error) -> Result<Tried, Failure> {
        error.spent().into_iter().for_each(|entry| self.journal.push(entry));
        let is_fallback = self.models.chosen > 0;
        let model = &mut self.models.all[self.models.chosen];
        model.failed_tries += 1;
        let backoff =
            FIRST_PAUSE.mul_f64(f64::from(model.failed_tries) * rand::random_range(1.0..2.0));
        let pause = error.retry_after.unwrap_or(backoff);
        match error.fault {
            Fault::Overflow => return Ok(Tried::TooLong(error)),
            Fault::Refusal => self.journal.push(Entry::Refused { text: error.to_string() }),
            _ if self.journal.state.broken_calls >= MAX_BROKEN_CALLS => {
                return Err(Failure::KeepsBreaking(MAX_BROKEN_CALLS, error));
            }
            Fault::Passing if model.failed_tries < TRIES && pause <= LONGEST_PAUSE => {
                self.journal.flush().await?;
                // The loop finds any halt by itself.
                let _ = self.halt.unless_raised(tokio::time::sleep(pause)).await;
            }
            // The agent's own model may yet come back, so nothing that a fallback does fails the run.
            _ if error.is_passing() || is_fallback => model.given_up = Some(error.to_string()),
            Fault::KeyRefused => {
                return Err(Failure::KeyRefused(model.client.model.name.clone(), error));
            }
            _ => return Err(error.into()),
        }
        Ok(Tried::Again)
    }

    fn must_reserve(&self) -> bool {
        let has_price = self.models.client().is_ok_and(|client| client.model.price.is_some());
        has_price || self.journal.metering != Metering::Off
    }

    /// Reserves the cost of a model call, and waits if a cap needs that. Returns None if the call may be made.
    pub(super) async fn afford(
        &mut self,
        input_tokens: u64,
        output_tokens: u64,
    ) -> Result<Option<LoopExit>, Failure> {
        let model = &self.models.client()?.model;
        while self.must_reserve() {
            self.journal.flush().await?;
            let called = CalledModel { name: model.name.clone(), price: model.price };
            match self.supervisor.reserve(called, input_tokens, output_tokens).await? {
                Reserved::Granted => break,
                Reserved::Parked => return Ok(Some(LoopExit::Parked)),
                Reserved::Unpriced(why) if self.models.chosen > 0 => {
                    let preferred = &self.models.all[0].client.model.name;
                    return Err(Failure::ModelAway(format!(
                        "the model `{preferred}` is away, and {why}"
                    )));
                }
                Reserved::Unpriced(why) => return Err(Failure::Unpriced(why)),
                Reserved::Later => {}
            }
            if let Err(reason) = self.halt.unless_raised(tokio::time::sleep(RESERVE_RETRY)).await {
                return Ok(Some(LoopExit::Halted(reason)));
            }
        }
        Ok(None)
    }
}

fn truncation_notice(model: &str) -> String {
    format!(
        "The server of the model `{model}` counts far fewer tokens than it is sent, so it seems to drop a part of \
         each request, and the agent may have lost its instructions. Raise the server's window (for Ollama, \
         OLLAMA_CONTEXT_LENGTH), and give Naqsha the same figure."
    )
}
