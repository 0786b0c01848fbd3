//! The Claude Code adapter: the real `claude` program asks the model and runs its own tools.
//!
//! - [`program`]: how it is started, and what it prints
//! - [`port`]: the one loopback port on which it reaches our tools and the model
//! - [`native`]: its own tools, in our terms
//!
//! It cannot be paused. For a wait or a change of mode it is ended, and later started again from
//! the checkpoint, with the transcript as its prompt.

mod native;
mod port;
mod program;

use std::{
    collections::{HashSet, VecDeque},
    ops::ControlFlow::{self, Break, Continue},
};

use naqsha_model::{Progress, Provider};
use naqsha_protocol::{
    api::runs::Usage,
    limit,
    text::clip,
    tool::Surface,
    transcript::{Block, Entry, Reply, ReplyEnd},
};

use self::{
    native::Folders,
    port::{Port, ToolVisit, Visit},
    program::{Line, Program, ToolUse},
};
use super::{Harness, calls::Cleared, tokens::Tokens};
use crate::{attempt::Rest, failure::Failure};

/// Whether the program goes on. If not, whether the run must rest too.
type Flow = ControlFlow<Option<Rest>>;

/// One life of the program.
struct Sitting<'s, 'a, 'run> {
    harness: &'s mut Harness<'a, 'run>,
    tokens: &'s Tokens,
    folders: Folders,
    /// What the program was told that it is in.
    surface: Surface,
    known_calls: HashSet<String>,
    model_calls_in_flight: u32,
    /// These wait until the last model call has ended, and has been counted.
    held: VecDeque<Visit>,
}

impl Harness<'_, '_> {
    pub(super) async fn ask_through_claude(&mut self) -> Result<Option<Rest>, Failure> {
        let (attempt, surface, (model, client)) =
            (self.attempt, self.journal.surface, self.model()?);
        if client.provider() != Provider::Anthropic {
            let why = "needs a model server that speaks Anthropic Messages; set NAQSHA_MODEL_PROVIDER to `anthropic`";
            return Err(Failure::ClaudeCode(why.to_owned()));
        }
        let folders = Folders::of(self.desk)?;
        let mut port = Port::open(client.clone(), model, attempt.run.space_id, surface)
            .await
            .map_err(program::cannot_start)?;
        let mut program = Program::start(self, &folders, &port).await?;
        let tokens = Tokens::default();
        let (known_calls, held) = Default::default();
        let mut sitting = Sitting {
            harness: self,
            tokens: &tokens,
            folders,
            surface,
            known_calls,
            model_calls_in_flight: 0,
            held,
        };
        let rest = tokens.relay(attempt, sitting.follow(&mut program, &mut port)).await;
        program.end().await;
        for usage in port.close().await {
            self.journal.push(Entry::Spent { usage });
        }

        match rest {
            Ok(Some(Rest::Parked)) => return rest,
            Ok(Some(Rest::Halted(reason))) => self.keep_interrupted(tokens, reason),
            _ => {}
        }
        // A call that has not started stays open only for a wait, after which the harness runs it.
        for open in self.journal.open_calls() {
            let id = &open.call.id;
            if self.journal.standing.find(id).is_some_and(|open| open.started) {
                let cut = "[interrupted: Claude Code was ended before this call finished]";
                self.conclude(id, Err(cut.to_owned())).await?.ok();
            } else if !matches!(rest, Ok(Some(Rest::Waiting(_)))) {
                self.journal.close_call(id);
            }
        }
        rest
    }
}

impl Sitting<'_, '_, '_> {
    async fn follow(
        &mut self,
        program: &mut Program,
        port: &mut Port,
    ) -> Result<Option<Rest>, Failure> {
        loop {
            let may_call = self.model_calls_in_flight == 0 && !self.held.is_empty();
            // What it has printed comes before what it asks for, as it did on its side.
            let flow = tokio::select! {
                biased;
                reason = self.harness.attempt.halt.raised() => Break(Some(Rest::Halted(reason))),
                line = program.next() => self.hear(line?).await?,
                Some(visit) = port.visits.recv() => match visit {
                    Visit::Tool(_) | Visit::ModelCall { .. } => {
                        self.held.push_back(visit);
                        Continue(())
                    }
                    Visit::Spent(_) | Visit::Refused(_) => self.receive(visit).await?,
                },
                () = std::future::ready(()), if may_call => match self.held.pop_front() {
                    Some(visit) => self.receive(visit).await?,
                    None => Continue(()),
                },
            };
            if let Break(rest) = flow {
                return Ok(rest);
            }
        }
    }

    async fn hear(&mut self, line: Line) -> Result<Flow, Failure> {
        match line {
            Line::Restart => self.tokens.take(Progress::Restart),
            Line::Token(text) => self.tokens.take(Progress::Text(&text)),
            Line::Said(text) => {
                self.tokens.forget();
                self.add(
                    vec![Block::Text { text: clip(&text, limit::MESSAGE) }],
                    ReplyEnd::Continued,
                );
                self.harness.journal.flush().await?;
            }
            Line::Called(call) => self.learn_of(call),
            Line::Gave { call_id, output } => {
                if self.harness.journal.standing.find(&call_id).is_some() {
                    self.harness.conclude(&call_id, output).await?.ok();
                }
            }
            Line::Ended { is_cut_off } => {
                self.harness.journal.close_calls();
                self.add(
                    Vec::new(),
                    if is_cut_off { ReplyEnd::CutOff } else { ReplyEnd::Complete },
                );
                return Ok(Break(None));
            }
        }
        Ok(Continue(()))
    }

    async fn receive(&mut self, visit: Visit) -> Result<Flow, Failure> {
        match visit {
            Visit::Tool(visit) => return self.call(visit).await,
            Visit::ModelCall { input_tokens, output_tokens, go } => {
                self.harness.check_limits()?;
                self.harness.journal.flush().await?;
                if self.harness.journal.surface != self.surface {
                    return Ok(Break(None));
                } else if let Some(rest) = self.harness.afford(input_tokens, output_tokens).await? {
                    return Ok(Break(Some(rest)));
                }
                self.model_calls_in_flight += u32::from(go.send(()).is_ok());
            }
            Visit::Spent(usage) => {
                self.model_calls_in_flight = self.model_calls_in_flight.saturating_sub(1);
                self.harness.journal.push(Entry::Spent { usage });
            }
            Visit::Refused(error) => return Err(error.into()),
        }
        Ok(Continue(()))
    }

    /// The gate sees the call that the transcript has, so a visit must be for exactly that one.
    async fn call(
        &mut self,
        ToolVisit { call, asks_permission, reply }: ToolVisit,
    ) -> Result<Flow, Failure> {
        let (asked, is_native) = (self.folders.translate(&call), native::is_native(&call));
        self.learn_of(call);
        let open = self.harness.journal.standing.find(&asked.id).filter(|open| !open.started);
        let output = match open.map(|open| open.call.clone()) {
            // One of ours passes the gate when it is really called.
            _ if asks_permission && !is_native => Ok(String::new()),
            Some(open) if open.call == asked && asks_permission => {
                if native::is_untranslated(&asked) {
                    Err("This is refused: it is outside the checkout, or not offered here."
                        .to_owned())
                } else {
                    match self.harness.clear(&open).await? {
                        Cleared::ToRun => Ok(String::new()),
                        Cleared::Answered(Ok(why) | Err(why)) => Err(why),
                        Cleared::Not(rest) => return Ok(Break(Some(rest))),
                    }
                }
            }
            Some(open) if open.call == asked => match self.harness.call(&open).await? {
                Ok(output) => output,
                Err(rest) => return Ok(Break(Some(rest))),
            },
            Some(_) | None => Err("This is not a call that the model has made.".to_owned()),
        };
        let journal = &self.harness.journal;
        if journal.standing.submitted
            || journal.standing.blocked.is_some()
            || journal.surface != self.surface
        {
            return Ok(Break(None));
        }
        // It may have given up waiting.
        let _ = reply.send(output);
        Ok(Continue(()))
    }

    fn learn_of(&mut self, call: ToolUse) {
        if self.known_calls.insert(call.id.clone()) {
            self.add(vec![Block::Call(self.folders.translate(&call))], ReplyEnd::Continued);
        }
    }

    fn add(&mut self, blocks: Vec<Block>, end: ReplyEnd) {
        self.harness.journal.push(Entry::Reply(Reply { blocks, end, usage: Usage::default() }));
    }
}
