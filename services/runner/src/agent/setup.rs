//! Opening the checkouts, and telling the model and the people how that went. A setup passes the gate
//! as a command does, and only when it really has to run.

use naqsha_protocol::{
    host::Host,
    internal::attempt::GateDecision,
    limit,
    text::clip,
    transcript::{Call, Entry, NumberedCall, SETUP},
};
use serde_json::json;

use super::{AgentLoop, Failure, LoopExit, prompt};
use crate::{
    checkouts::{Opened, Readiness, SetupFailure, SetupReport},
    halt::Reason,
    tools::skills::Skills,
};

/// The bytes of the system prompt that the skills of all repositories share.
const SKILLS: usize = 32 * 1024;
const MADE_AGAIN: &str = include_str!("../../prompts/made_again.md");
const LOST_EDITS: &str = "# Lost edits\n\nYour checkout has been made again. The edits that could \
    not be saved are gone, from the first call that said so on. Make them again.";

/// What the gate has said of some setups.
enum Permission {
    /// They may run, and reach these hosts, which people have approved for this work.
    Given(Vec<Host>),
    Denied(SetupFailure),
    NotYet(LoopExit),
}

impl AgentLoop<'_, '_> {
    /// Opens the checkouts, and runs their setups if need be. A problem fails the run, unless the
    /// agent may have caused it or a person is present. In those cases the agent is told, and goes
    /// on.
    pub(super) async fn open_checkouts(
        &mut self,
        needed: Readiness,
    ) -> Result<Option<LoopExit>, Failure> {
        let is_first = self.checkouts.readiness() == Readiness::Closed;
        let no_secrets =
            self.checkouts.all().iter().find_map(|checkout| checkout.secrets_problem());
        if let Some(why) = no_secrets.filter(|_| needed == Readiness::ForWork) {
            return Err(Failure::Setup(why.to_owned()));
        }
        let mut problems = Vec::new();
        for checkout in
            self.checkouts.all().iter().filter(|checkout| !checkout.missing_content().is_empty())
        {
            let text = clip(&checkout.missing_content().join("\n"), limit::NOTE);
            if self.task.needs_sound_checkout && !checkout.has_edits() {
                return Err(Failure::MissingContent(text));
            }
            problems.push(text);
        }
        let opened = match self.halt.unless_raised(self.checkouts.open(needed)).await {
            Ok(opened) => opened?,
            Err(reason) => return Ok(Some(LoopExit::Halted(reason))),
        };
        if let Opened::NeedsSetup = opened {
            let failures = match self.set_up().await? {
                Ok(failures) => failures,
                Err(exit) => return Ok(Some(exit)),
            };
            for SetupFailure { repo_id, text, lacked_credentials } in failures {
                let has_edits = self
                    .checkouts
                    .all()
                    .iter()
                    .any(|checkout| checkout.repo.id == repo_id && checkout.has_edits());
                if self.task.needs_sound_checkout && !has_edits && !lacked_credentials {
                    return Err(Failure::Setup(text));
                }
                problems.push(text);
            }
        }

        let mut sections = prompt::setting(self.task.agent, self.checkouts);
        for text in problems {
            sections.push(format!("# A problem with your checkout\n\n{text}"));
            self.journal.push(Entry::Notice { text });
        }
        for checkout in self.checkouts.all().iter().filter(|_| self.task.has_model) {
            let (skills, room) = (Skills::of(checkout), SKILLS / self.checkouts.all().len());
            sections.extend(skills.section(&checkout.repo.name, room));
            // People hear of these once in a conversation, and not from each of a plan's steps.
            let text = clip(&skills.problems.join("\n"), limit::PREVIEW);
            if self.task.is_conversation && !text.is_empty() && !self.journal.has_noticed(&text) {
                self.journal.push(Entry::Notice { text });
            }
        }
        let tally = self.journal.state.tally;
        if is_first && !matches!(opened, Opened::AsLeft) {
            sections.extend(tally.has_unsaved_edits.then(|| LOST_EDITS.to_owned()));
            let note = Entry::Note { text: MADE_AGAIN.trim_end().to_owned() };
            let is_told = self.journal.since_reply().any(|entry| *entry == note);
            if tally.has_run_commands && !is_told {
                self.journal.push(note);
            }
        }
        self.setting = self.checkouts.mask().text(sections.join("\n\n"));
        Ok(None)
    }

    async fn set_up(&mut self) -> Result<Result<Vec<SetupFailure>, LoopExit>, Failure> {
        let positions = Vec::from_iter(0..self.checkouts.all().len());
        match self.ask_permission(&positions).await? {
            Permission::NotYet(exit) => Ok(Err(exit)),
            Permission::Denied(failure) => {
                self.checkouts.open_without_setup(Readiness::ForWork).await?;
                Ok(Ok(vec![failure]))
            }
            Permission::Given(hosts) => {
                match self.halt.unless_raised(self.checkouts.set_up(&hosts)).await {
                    Ok(report) if self.halt.reason().is_none() => {
                        Ok(Ok(self.report(report?).await?))
                    }
                    _ => Ok(Err(LoopExit::Halted(self.halt.raised().await))),
                }
            }
        }
    }

    /// Runs again each setup whose inputs the agent has changed, and gives those that have failed.
    pub(super) async fn update_setups(
        &mut self,
    ) -> Result<Result<Vec<SetupFailure>, LoopExit>, Failure> {
        let outdated = self.checkouts.outdated_setups().await?;
        if outdated.is_empty() {
            return Ok(Ok(Vec::new()));
        }
        match self.ask_permission(&outdated).await? {
            Permission::NotYet(exit) => Ok(Err(exit)),
            Permission::Denied(failure) => Ok(Ok(vec![failure])),
            Permission::Given(hosts) => {
                match self.halt.unless_raised(self.checkouts.update_setups(&hosts)).await {
                    Ok(report) if self.halt.reason().is_none() => {
                        Ok(Ok(self.save_updated(report?).await?))
                    }
                    _ => Ok(Err(LoopExit::Halted(self.halt.raised().await))),
                }
            }
        }
    }

    /// Saves what the setups have made of the agent's edits, so that a check sees what is delivered.
    async fn save_updated(&mut self, report: SetupReport) -> Result<Vec<SetupFailure>, Failure> {
        if !report.updated.is_empty() && self.task.has_model {
            let names = Vec::from_iter(report.updated.iter().map(|path| path.to_string_lossy()));
            let names = clip(&self.checkouts.mask().text(names.join(", ")), limit::NOTE / 2);
            let saved = self.checkouts.save().await?;
            self.journal.set_checkpoint(self.checkouts.checkpoint());
            if saved.is_err() {
                let why = self.checkouts.unsaved().unwrap_or_default().to_owned();
                let why = self.checkouts.mask().text(why);
                return Err(Failure::Setup(format!("The setup has changed {names}, but {why}")));
            }
            let text = format!("The setup has updated {names}, which is part of the work now.");
            self.journal.push(Entry::Notice { text });
            self.journal.flush().await?;
        }
        Ok(report.failures)
    }

    async fn ask_permission(&mut self, positions: &[usize]) -> Result<Permission, Failure> {
        // An approval of a setup holds only until the agent may have changed what it runs.
        let calls = if !self.checkouts.all().iter().any(|checkout| checkout.has_edits()) {
            0
        } else {
            self.journal.state.tally.tool_calls
        };
        let (mut approved, mut notices) = (Vec::new(), Vec::new());
        for position in positions {
            let repo = &self.checkouts.all()[*position].repo;
            let (name, Some(command)) = (&repo.name, &repo.setup) else { continue };
            let arguments = json!({"command": command, "repo": name, "network": true}).to_string();
            let call = Call { id: SETUP.to_owned(), name: SETUP.to_owned(), arguments };
            let number = -(1 + calls * limit::SPACE_REPOS as i32 + *position as i32);
            let call = NumberedCall { number, call, by_runner: true };
            match self.journal.gate(&call, self.checkouts.bases()).await? {
                GateDecision::Wait => return Ok(Permission::NotYet(LoopExit::Waiting(vec![call]))),
                GateDecision::Stopping => {
                    return Ok(Permission::NotYet(LoopExit::Halted(Reason::Stop)));
                }
                GateDecision::Pausing => {
                    return Ok(Permission::NotYet(LoopExit::Halted(Reason::Drain)));
                }
                GateDecision::Answer(Err(why)) => {
                    let text = format!("The setup of `{name}`, `{command}`, did not run: {why}");
                    return Ok(Permission::Denied(SetupFailure {
                        repo_id: repo.id,
                        text,
                        lacked_credentials: false,
                    }));
                }
                GateDecision::Run { hosts, .. } => approved = hosts,
                GateDecision::Answer(Ok(_)) | GateDecision::Delegated { .. } => {}
            }
            notices
                .push(self.checkouts.mask().text(format!("Setting up `{name}` with `{command}`.")));
        }
        // A setup can take minutes, in which people should see why nothing else happens.
        notices.into_iter().for_each(|text| self.journal.push(Entry::Notice { text }));
        self.journal.flush().await?;
        Ok(Permission::Given(approved))
    }

    async fn report(&mut self, report: SetupReport) -> Result<Vec<SetupFailure>, Failure> {
        report.notices.into_iter().for_each(|text| self.journal.push(Entry::Notice { text }));
        for (repo_id, hosts) in report.reached.into_iter().filter(|(_, hosts)| !hosts.is_empty()) {
            self.supervisor.report_setup_hosts(repo_id, hosts).await?;
        }
        Ok(report.failures)
    }
}
