//! The Claude Code adapter: the real `claude` program asks the model and runs its own tools.
//!
//! - [`program`]: how it is started, and what it prints
//! - [`port`]: the one loopback port on which it reaches our tools and the model
//! - [`native`]: its own tools, in our terms
//!
//! It cannot be paused. For a wait, or a change of its mode or its tools, it is ended, and later started again from
//! the checkpoint, with the transcript as its prompt.

mod native;
mod port;
mod program;

use std::{
    collections::{HashSet, VecDeque},
    ops::ControlFlow::{self, Break, Continue},
};

use naqsha_model::Progress;
use naqsha_protocol::{
    api::runs::Usage,
    limit,
    text::clip,
    tool::ToolSet,
    transcript::{Block, Entry, Reply, ReplyEnd},
};

use self::{
    native::{Folders, ToolUse},
    port::{Port, ProxyRequest, ToolRequest},
    program::{Line, Program},
};
use super::{AgentLoop, Failure, LoopExit, asking::Tried, calls::Cleared, tokens::Tokens};

/// `Break` ends the program. If it holds an exit, the agent loop ends too.
type Flow = ControlFlow<Option<LoopExit>>;

/// The state of one `claude` process, from its start to its end.
struct Session<'s, 'a, 'run> {
    agent: &'s mut AgentLoop<'a, 'run>,
    tokens: &'s Tokens,
    folders: Folders,
    /// The mode and tools that the program was started with. It is restarted if they change.
    tool_set: ToolSet,
    known_calls: HashSet<String>,
    model_calls_in_flight: u32,
    /// These wait until the last model call has ended, and has been counted.
    held: VecDeque<ProxyRequest>,
}

impl AgentLoop<'_, '_> {
    pub(super) async fn ask_through_claude(&mut self) -> Result<Option<LoopExit>, Failure> {
        let supervisor = self.supervisor;
        let tool_set = self.journal.tool_set;
        let client = self.models.client()?;
        let folders = Folders::of(self.checkouts).map_err(program::cannot_start)?;
        let secret = format!("{:032x}", rand::random::<u128>());
        let paths = self.checkouts.paths(None, false).map_err(program::cannot_start)?;
        let turn = match self.halt.unless_raised(self.checkouts.sandbox.turn(&paths, true)).await {
            Ok(turn) => turn.map_err(program::cannot_start)?,
            Err(reason) => return Ok(Some(LoopExit::Halted(reason))),
        };
        let (mut program, listener) = Program::start(self, &folders, &secret, turn).await?;
        let tools = self.offered().into();
        let mut port = Port::open(listener, secret, client.clone(), self.task.space_id, tools);
        let tokens = Tokens::default();

        let mut session = Session {
            agent: self,
            tokens: &tokens,
            folders,
            tool_set,
            known_calls: HashSet::new(),
            model_calls_in_flight: 0,
            held: VecDeque::new(),
        };
        let exit = tokens.relay(supervisor, session.follow(&mut program, &mut port)).await;
        program.end().await;
        port.close().await.into_iter().for_each(|spent| self.journal.push(spent));

        match exit {
            Ok(Some(LoopExit::Parked)) => return exit,
            Ok(Some(LoopExit::Halted(reason))) => self.keep_interrupted(tokens, reason),
            _ => {}
        }
        // A call that has not started stays open only for a wait, after which the loop runs it.
        for open in self.journal.open_calls() {
            let id = &open.call.id;
            if self.journal.state.find(id).is_some_and(|open| open.started) {
                let cut = "[interrupted: Claude Code was ended before this call finished]";
                self.checkouts.expect_changes_by(&open.call.arguments);
                self.conclude(id, Err(cut.to_owned())).await?.ok();
            } else if !matches!(exit, Ok(Some(LoopExit::Waiting(_)))) {
                self.journal.close_call(id);
            }
        }
        match exit {
            Err(Failure::Model(error)) => match self.after_failure(error).await? {
                Tried::TooLong(error) => self.shorten(error).await,
                _ => Ok(None),
            },
            exit => exit,
        }
    }
}

impl Session<'_, '_, '_> {
    async fn follow(
        &mut self,
        program: &mut Program,
        port: &mut Port,
    ) -> Result<Option<LoopExit>, Failure> {
        loop {
            let may_call = self.model_calls_in_flight == 0 && !self.held.is_empty();
            // Its output is read before its requests, which is the order in which it made them.
            let flow = tokio::select! {
                biased;
                reason = self.agent.halt.raised() => Break(Some(LoopExit::Halted(reason))),
                line = program.next() => self.hear(line?).await?,
                Some(request) = port.requests.recv() => match request {
                    ProxyRequest::Tool(_) | ProxyRequest::ModelCall { .. } => {
                        self.held.push_back(request);
                        Continue(())
                    }
                    ProxyRequest::Spent(_) | ProxyRequest::Refused(_) => self.receive(request).await?,
                },
                () = std::future::ready(()), if may_call => match self.held.pop_front() {
                    Some(request) => self.receive(request).await?,
                    None => Continue(()),
                },
            };
            if let Break(exit) = flow {
                return Ok(exit);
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
                self.agent.journal.flush().await?;
            }
            Line::Called(call) => self.learn_of(call),
            Line::Gave { call_id, output } => {
                if let Some(open) = self.agent.journal.state.find(&call_id) {
                    self.agent.checkouts.expect_changes_by(&open.call.call.arguments);
                    self.agent.conclude(&call_id, output).await?.ok();
                }
            }
            Line::Ended { is_cut_off } => {
                self.agent.journal.close_calls();
                self.add(
                    Vec::new(),
                    if is_cut_off { ReplyEnd::CutOff } else { ReplyEnd::Complete },
                );
                return Ok(Break(None));
            }
        }
        Ok(Continue(()))
    }

    async fn receive(&mut self, request: ProxyRequest) -> Result<Flow, Failure> {
        match request {
            ProxyRequest::Tool(request) => return self.call(request).await,
            ProxyRequest::ModelCall { input_tokens, output_tokens, go } => {
                self.agent.check_limits()?;
                self.agent.journal.flush().await?;
                // It hears of these only through the prompt that it is started with.
                if self.agent.journal.tool_set != self.tool_set
                    || self.agent.must_warn_of_repeats()
                    || self.agent.journal.has_unheard_steers().await?
                {
                    return Ok(Break(None));
                } else if let Some(exit) = self.agent.afford(input_tokens, output_tokens).await? {
                    return Ok(Break(Some(exit)));
                }
                self.model_calls_in_flight += u32::from(go.send(()).is_ok());
            }
            ProxyRequest::Spent(spent) => {
                self.model_calls_in_flight = self.model_calls_in_flight.saturating_sub(1);
                spent.into_iter().for_each(|entry| self.agent.journal.push(entry));
            }
            ProxyRequest::Refused(error) => return Err(error.into()),
        }
        Ok(Continue(()))
    }

    /// The gate sees the call that the transcript has, so a request must be for exactly that one.
    async fn call(
        &mut self,
        ToolRequest { call, asks_permission, reply }: ToolRequest,
    ) -> Result<Flow, Failure> {
        let (asked, is_native) = (self.folders.translate(&call), native::is_native(&call));
        self.learn_of(call);
        let open = self.agent.journal.state.find(&asked.id).filter(|open| !open.started);
        let before = self.agent.journal.entries().len();
        let output = match open.map(|open| open.call.clone()) {
            // Our own tools need no permission here, because they pass the gate when they are
            // called.
            _ if asks_permission && !is_native => Ok(String::new()),
            Some(open) if open.call == asked && asks_permission => {
                if native::is_untranslated(&asked) {
                    Err("This is refused: it is outside the checkout, or not offered here."
                        .to_owned())
                } else {
                    match self.agent.clear(&open).await? {
                        Cleared::ToRun(_) => Ok(String::new()),
                        Cleared::Answered(Ok(why) | Err(why)) => Err(why),
                        Cleared::Not(exit) => return Ok(Break(Some(exit))),
                    }
                }
            }
            Some(open) if open.call == asked => match self.agent.call(&open).await? {
                Ok(output) => output,
                Err(exit) => return Ok(Break(Some(exit))),
            },
            Some(_) | None => Err("This is not a call that the model has made.".to_owned()),
        };
        let journal = &self.agent.journal;
        let (mut images, mut has_new_tools) = (Vec::new(), false);
        for entry in &journal.entries()[before..] {
            match entry {
                Entry::Image(image) => images.push(image.clone()),
                Entry::ToolsFound { names } => has_new_tools = !names.is_empty(),
                _ => {}
            }
        }
        if has_new_tools
            || journal.state.submitted
            || journal.state.blocked.is_some()
            || journal.tool_set != self.tool_set
        {
            return Ok(Break(None));
        }
        // The program may have stopped waiting for this reply.
        let _ = reply.send(naqsha_mcp::Answer { output, images });
        Ok(Continue(()))
    }

    fn learn_of(&mut self, call: ToolUse) {
        if self.known_calls.insert(call.id.clone()) {
            self.add(vec![Block::Call(self.folders.translate(&call))], ReplyEnd::Continued);
        }
    }

    fn add(&mut self, blocks: Vec<Block>, end: ReplyEnd) {
        self.agent.journal.push(Entry::Reply(Reply { blocks, end, usage: Usage::default() }));
    }
}
