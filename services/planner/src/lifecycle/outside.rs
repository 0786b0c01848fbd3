//! The turns that no user has asked for: a trigger's, and the rounds on a pull request.

use naqsha_protocol::{
    access::Principal,
    api::forges::Cause,
    event::Event,
    id::{PlanId, RunId, SpaceId, UserId},
    internal::round::Round,
    limit,
    text::clip,
};

use super::{
    queue::{NewRun, Urgency},
    records::{Kind, Task, Work, title_of},
    state::{Decided, Need, State},
};

/// Something that has happened outside, as people and the agent are told of it.
#[derive(Debug, Clone)]
pub struct OutsideMessage {
    pub cause: Cause,
    pub from: Vec<Principal>,
    pub url: Option<String>,
    /// The subject of the turn's commit, unless its agent writes one.
    pub title: String,
    pub text: String,
    pub prompt: String,
}

impl State {
    /// `author` is the person whose instructions the prompt holds, if it holds any.
    pub fn post_from_outside(
        &mut self,
        space_id: SpaceId,
        message: &OutsideMessage,
        author: Option<UserId>,
    ) -> Decided<RunId> {
        self.require([Need::Space(space_id), Need::ActiveTurns(space_id)])?;
        self.require_usable(space_id, self.space(space_id)?.agent_id)?;
        self.require_room(space_id)?;
        author.map_or(Ok(()), |author| self.add_author(space_id, author))?;
        let (agent_id, task) = (self.space(space_id)?.agent_id, message.task(Work::default()));
        let turn =
            NewRun { space_id, agent_id, kind: Kind::Turn(None), task, urgency: Urgency::NewWork };
        self.add_outside_turn(turn, message)
    }

    /// Starts a round on the branch that a run has delivered. It has that run's agent, and its plan's checks and cap.
    pub fn start_round(
        &mut self,
        deliverer: RunId,
        plan: Option<PlanId>,
        round: &Round,
        message: &OutsideMessage,
    ) -> Decided<RunId> {
        let deliverer = self.run(deliverer)?;
        let (space_id, agent_id) = (deliverer.space_id, deliverer.agent_id);
        let checks = match deliverer.kind {
            Kind::Merge(_) => self.task(deliverer.id)?.work.checks.clone(),
            _ => self.checks_of_follow_up(&*self.space(space_id)?)?,
        };
        let kind = Kind::Round(plan.map(|plan| self.orchestration_of(plan)).transpose()?.flatten());
        let task = message.task(Work { checks, round: Some(round.clone()), ..Work::default() });
        self.add_outside_turn(
            NewRun { space_id, agent_id, kind, task, urgency: Urgency::NewWork },
            message,
        )
    }

    /// What a step of the run's plan was asked to do, for an agent that answers a comment on its work.
    pub fn step_for_round(&self, run: RunId, key: &str) -> Decided<Option<String>> {
        let Some(plan) = self.run(run)?.kind.orchestration() else { return Ok(None) };
        let tickets = self.all_tickets(plan)?;
        let Some((_, ticket)) = tickets.iter().find(|(_, ticket)| ticket.key == key) else {
            return Ok(None);
        };
        let spec = &ticket.step()?.spec;
        let checks = String::from_iter(
            spec.checks.iter().map(|check| format!("\n\nIts check: {}", check.command)),
        );
        Ok(Some(format!("{}\n\n{}{checks}", spec.title, clip(&spec.brief, limit::NOTE))))
    }

    fn add_outside_turn(&mut self, mut turn: NewRun, message: &OutsideMessage) -> Decided<RunId> {
        if let Some(plan) = turn.kind.orchestration() {
            turn.task.prompt +=
                &format!("\n\n# The plan's goal\n\n{}", self.orchestration(plan)?.terms()?.goal);
        }
        let (space, OutsideMessage { cause, from, url, text, .. }) =
            (turn.space_id, message.clone());
        let run_id = self.add_turn(turn)?;
        self.log(
            space,
            Event::OutsideMessage {
                run_id,
                cause,
                from,
                text: clip(&text, limit::DESCRIPTION),
                url,
            },
        );
        Ok(run_id)
    }
}

impl OutsideMessage {
    fn task(&self, work: Work) -> Task {
        Task { title: title_of(&self.title), prompt: self.prompt.clone(), work, trace: None }
    }
}
