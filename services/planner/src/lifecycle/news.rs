//! What channels and tickets are told. It leaves Naqsha, so it holds no output and no call's arguments.

use naqsha_protocol::{
    api::{
        approvals::Matter,
        notifications::{ChannelTopic as Topic, NotificationData},
        plans::PlanStatus,
        runs::{Outcome, RunStatus},
    },
    id::{PipelineRunId, PlanId, RunId, SpaceId},
    internal::outside::News,
};

use super::{
    changes::Message,
    records::{Phase, Request, Run, title_of},
    state::{Decided, State},
};

impl State {
    /// `topic` comes with the notification's type. Without one, only a ticket's progress is brought up to date.
    pub fn tell(&mut self, topic: Option<(Topic, &str)>, data: NotificationData) {
        if self.facts.has_listeners {
            let (topic, workspace_id) =
                (topic.map(|(topic, kind)| (topic, kind.to_owned())), self.workspace_id);
            let news = News { id: self.new_id(), workspace_id, at: self.now(), topic, data };
            self.changes.messages.push(Message::News(news));
        }
    }

    /// The start of any news about a space.
    pub fn about(&self, space_id: SpaceId, text: String) -> NotificationData {
        NotificationData { text, space_id: Some(space_id), ..NotificationData::default() }
    }

    pub(super) fn tell_of_request(&mut self, request: &Request) -> Decided<()> {
        if !self.facts.has_listeners {
            return Ok(());
        }
        let title = title_of(&self.space(request.space_id)?.title);
        let (text, plan_id) = match &request.matter {
            Matter::Plan { plan_id, goal, is_amendment, .. } => {
                let what = if *is_amendment { "An amendment" } else { "A plan" };
                (format!("{what} waits for approval: {}", title_of(goal)), Some(*plan_id))
            }
            Matter::StepReview { plan_id, title, .. } => {
                (format!("A step waits for review: {}", title_of(title)), Some(*plan_id))
            }
            Matter::PlanExit { .. } => (format!("An agent asks to leave plan mode: {title}"), None),
            Matter::ToolCall { tool, .. } => {
                (format!("A call of {tool} waits for approval: {title}"), None)
            }
            Matter::Question { .. } | Matter::Policy { .. } | Matter::Unknown(_) => {
                (format!("An agent has a question: {title}"), None)
            }
        };
        let (approval_id, run_id) = (Some(request.id), request.asker.run_id());
        let data =
            NotificationData { plan_id, approval_id, run_id, ..self.about(request.space_id, text) };
        self.tell(Some((Topic::Waiting, "approval.waiting")), data);
        Ok(())
    }

    pub(super) fn tell_of_plan(&mut self, id: PlanId) -> Decided<()> {
        let plan = self.plan(id)?;
        let (topic, what) = match plan.status {
            PlanStatus::Completed => (Some((Topic::Completed, "plan.completed")), "has completed"),
            PlanStatus::Failed => (Some((Topic::Failed, "plan.failed")), "has failed"),
            PlanStatus::Paused => (Some((Topic::Waiting, "plan.paused")), "waits for a higher cap"),
            PlanStatus::Draft
            | PlanStatus::Proposed
            | PlanStatus::Rejected
            | PlanStatus::Running
            | PlanStatus::Cancelled => (None, ""),
        };
        let text = format!("A plan {what}: {}", title_of(&plan.goal));
        self.tell(topic, NotificationData { plan_id: Some(id), ..self.about(plan.space_id, text) });
        Ok(())
    }

    /// A turn that ends well is news only if nobody was there to see it.
    pub(super) fn tell_of_turn(&mut self, id: RunId) -> Decided<()> {
        let run = self.run(id)?;
        let (topic, what) = match run.end().map(|end| end.outcome) {
            Some(outcome) if outcome.status() == RunStatus::Failed => {
                (Some((Topic::Failed, "run.failed")), "has failed")
            }
            Some(Outcome::MissingDeliverable) if run.data.person_id.is_none() => {
                (Some((Topic::Waiting, "run.waiting")), "has ended without a plan")
            }
            Some(Outcome::Done) if self.space(run.space_id)?.unattended => {
                (Some((Topic::Completed, "run.completed")), "has completed")
            }
            _ => (None, ""),
        };
        self.tell_of_run(&run, topic, what)
    }

    pub(super) fn tell_of_run(
        &mut self,
        run: &Run,
        topic: Option<(Topic, &str)>,
        what: &str,
    ) -> Decided<()> {
        let text = format!("A run {what}: {}", title_of(&self.space(run.space_id)?.title));
        self.tell(
            topic,
            NotificationData { run_id: Some(run.id), ..self.about(run.space_id, text) },
        );
        Ok(())
    }

    pub(super) fn tell_of_pipeline(&mut self, id: PipelineRunId, phase: Phase) -> Decided<()> {
        let (topic, what) = match phase {
            Phase::Completed => (Some((Topic::Completed, "pipeline.completed")), "has completed"),
            Phase::Failed => (Some((Topic::Failed, "pipeline.failed")), "has failed"),
            Phase::Stepping | Phase::Merging | Phase::Cancelled => (None, ""),
        };
        let text = format!("A pipeline {what}: {}", title_of(&self.pipeline_run(id)?.name));
        self.tell(
            topic,
            NotificationData { text, pipeline_run_id: Some(id), ..NotificationData::default() },
        );
        Ok(())
    }
}
