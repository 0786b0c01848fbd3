//! Putting a plan or an amendment to the person, and passing their answer on.

use anyhow::{Context, Result, ensure};
use naqsha_protocol::{
    api::{
        cost::EstimatePlan,
        plans::{ApprovePlan, Plan, RejectPlan},
        spaces::SetMode,
    },
    mode::Mode,
    problem::Code,
};

use super::state::{Conversation, Stage};
use crate::{
    plan::{amending, report},
    terminal,
};

const APPROVE: &str = "Approve and run? [y]es, [N]o, or say what to change: ";
const APPROVE_AS_VISITOR: &str =
    "Approve and run? [y]es, [n]o, say what to change, or Enter to leave it: ";
const APPROVE_AMENDMENT: &str =
    "Approve the amendment? [y]es, [n]o, say why not, or Enter to leave it: ";

impl Conversation {
    /// Shows the plan and passes the person's answer on. False if nobody answered.
    pub(super) async fn decide(&mut self, plan: &Plan) -> Result<bool> {
        let (plan_id, revision) = (plan.id, plan.revision);
        let estimate =
            self.client.call(&EstimatePlan { plan_id, revision: Some(revision) }).await?;
        self.screen.plan("plan", plan, &report::proposal(plan, &estimate));
        let answer = match self.is_visitor {
            // The plan may be someone else's, so a bare Enter must not reject it.
            true => self.ask(APPROVE_AS_VISITOR).await.filter(|answer| !answer.is_empty()),
            false => self.ask(APPROVE).await,
        };
        let Some(answer) = answer else { return Ok(false) };
        let decided = match answer.to_lowercase().as_str() {
            "y" | "yes" => {
                let max_cost_usd = self.options.max_cost;
                self.client.call(&ApprovePlan { plan_id, revision, max_cost_usd }).await
            }
            "" | "n" | "no" => {
                self.client.call(&RejectPlan { plan_id, revision, reason: None }).await
            }
            _ => {
                let reason = Some(answer.parse().context("your answer")?);
                self.client.call(&SetMode { space_id: plan.space_id, mode: Mode::Plan }).await?;
                let rejected = self.client.call(&RejectPlan { plan_id, revision, reason }).await;
                if let Ok(Plan { turn_id: Some(turn), .. }) = rejected {
                    self.stage = Stage::Planning(turn);
                }
                rejected
            }
        };
        match decided {
            Err(error) if error.is(Code::StaleRevision) || error.is(Code::WrongState) => {
                self.screen.aside("Someone else has changed or decided the plan.");
            }
            other => drop(other?),
        }
        Ok(true)
    }

    /// Shows an amendment and passes the person's answer on. False if it has not taken effect.
    pub(super) async fn decide_amendment(&mut self, plan: &Plan, revision: i32) -> Result<bool> {
        let Some(text) = amending::describe(&self.client, plan).await? else {
            return Ok(plan.revision == revision);
        };
        ensure!(
            plan.amendment.as_ref().is_some_and(|waiting| waiting.revision == revision),
            "someone else's amendment has taken the place of revision {revision}"
        );
        self.screen.plan("amendment", plan, &text);
        let (plan_id, Some(answer)) = (plan.id, self.ask(APPROVE_AMENDMENT).await) else {
            return Ok(false);
        };
        let reason = match answer.to_lowercase().as_str() {
            "y" | "yes" => {
                self.client.call(&ApprovePlan { plan_id, revision, max_cost_usd: None }).await?;
                return Ok(true);
            }
            "" => return Ok(false),
            "n" | "no" => None,
            _ => Some(answer.parse().context("your answer")?),
        };
        self.client.call(&RejectPlan { plan_id, revision, reason }).await?;
        Ok(false)
    }

    /// None at the end of the input.
    async fn ask(&self, prompt: &str) -> Option<String> {
        if self.options.yes { Some("yes".to_owned()) } else { terminal::ask(prompt).await }
    }
}
