//! One plan's way through a space: the agent's turn, the person's decision, and the steps.

use std::{collections::VecDeque, process::ExitCode, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use futures::{StreamExt, stream::BoxStream};
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        approvals::{ApprovalKind, ApprovalStatus, DecideApproval, Decision, ListApprovals},
        cost::{EstimatePlan, SetPlanCap},
        overview::GetSpaceState,
        plans::{
            ApprovePlan, CancelPlan, GetPlan, Plan, PlanStatus, RejectPlan, RetryTicket, SkipTicket,
        },
        repos::{ListRepos, Repo},
        runs::{GetRun, RunStatus, StopRun},
        spaces::{CreateSpace, GetSpace, ListEvents, SendMessage, SetMode},
    },
    event::{Event, Frame},
    id::{AgentId, ApprovalId, PlanId, RunId},
    mode::Mode,
    problem::Code,
};
use tokio_util::sync::CancellationToken;

use super::{amending, attachments::Request, pull_requests, report, repository, screen::Screen};
use crate::{
    approvals, cli,
    client::all,
    signals::{self, INTERRUPTED},
    terminal,
};

const NOT_APPROVED: u8 = 3;
const APPROVE: &str = "Approve and run? [y]es, [N]o, or say what to change: ";
/// An agent that asks to leave plan mode is told to plan, and gets this many turns to do it.
const MAX_TURNS: u32 = 3;
const TITLE_LENGTH: usize = 60;
/// How long a Ctrl-C waits for the gateway.
const CANCEL_TIME: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Options {
    pub yes: bool,
    /// Blocked calls are approved without asking. Only the demo, whose commands are known, does so.
    pub allows_calls: bool,
    pub json: bool,
    /// The command ends once the plan is approved.
    pub detaches: bool,
    /// The services run in this process, so the work would stop with it.
    pub owns_stack: bool,
    pub max_cost: Option<f64>,
    /// What a later command needs in order to find this plan.
    pub flags: String,
}

pub struct Conversation {
    client: Client,
    options: Options,
    repos: Vec<Repo>,
    frames: BoxStream<'static, Result<Frame, naqsha_client::Error>>,
    screen: Screen,
    stage: Stage,
    /// Requests of its runs that have not been put to the person yet.
    unasked: VecDeque<ApprovalId>,
    /// The person has come to follow or amend a plan that may be someone else's, so Ctrl-C does not cancel it.
    is_visitor: bool,
}

#[derive(Clone, Copy)]
enum Stage {
    Planning(RunId),
    /// The plan has an amendment, with this revision, that the person has come to decide.
    Amending(PlanId, i32),
    Planned(PlanId),
    FollowingUp(RunId),
}

impl Stage {
    fn of(plan: &Plan) -> Self {
        match &plan.amendment {
            Some(amendment) => Self::Amending(plan.id, amendment.revision),
            None => Self::Planned(plan.id),
        }
    }
}

impl Conversation {
    pub async fn open(
        client: Client,
        options: Options,
        agent_id: AgentId,
        repos: Vec<Repo>,
        request: Request,
    ) -> Result<Self> {
        let title = terminal::one_line(&request.text, TITLE_LENGTH).parse().ok();
        let request = request.upload(&client).await?;
        let client = client.patient(terminal::tell_of_outage);
        let repo_ids = Some(repos.iter().map(|repo| repo.id).collect());
        let git_author =
            repository::own_identity(&Vec::from_iter(repos.iter().map(|repo| &*repo.url)));
        let space = CreateSpace { agent_id, title, mode: Some(Mode::Plan), repo_ids, git_author };
        let space = client.call(&space).await?;
        let sent = client.call(&request.to(space.id)).await?;
        let stage = Stage::Planning(sent.run_id.context("the request says nothing after `/plan`")?);
        let (frames, screen) = (client.stream(space.id, 0).boxed(), Screen::new(options.json));
        Ok(Self {
            client,
            options,
            repos,
            frames,
            screen,
            stage,
            unasked: VecDeque::new(),
            is_visitor: false,
        })
    }

    pub async fn resume(
        client: Client,
        options: Options,
        plan_id: PlanId,
        cli::Plan { retry, retry_all, note, skip, skip_checks, pass_findings, .. }: &cli::Plan,
    ) -> Result<Self> {
        let (this, plan) = Self::join(client, options, plan_id).await?;
        let (client, max_cost_usd) = (&this.client, this.options.max_cost);
        if max_cost_usd.is_some() && plan.status != PlanStatus::Proposed {
            client.call(&SetPlanCap { plan_id, max_cost_usd }).await?;
        }
        for key in skip {
            client
                .call(&SkipTicket {
                    plan_id,
                    key: Some(key.clone()),
                    pass_findings: false,
                    run_id: None,
                })
                .await?;
        }
        for key in retry {
            client
                .call(&RetryTicket { plan_id, key: Some(key.clone()), note: note.clone() })
                .await?;
        }
        if *skip_checks || *pass_findings {
            client
                .call(&SkipTicket {
                    plan_id,
                    key: None,
                    pass_findings: *pass_findings,
                    run_id: None,
                })
                .await?;
        } else if *retry_all || (report::failed_in_merge(&plan) && plan.amendment.is_none()) {
            client.call(&RetryTicket { plan_id, key: None, note: note.clone() }).await?;
        }
        // An amendment is no part of what those flags ask for, so `--yes` beside them must not approve it.
        let has_acted = retry.len() + skip.len() > 0
            || *retry_all
            || *skip_checks
            || *pass_findings
            || max_cost_usd.is_some();
        Ok(if has_acted { this } else { Self { stage: Stage::of(&plan), ..this } })
    }

    /// Proposes an amendment, or has the plan's agent do that.
    pub async fn amend(client: Client, options: Options, args: &cli::Amend) -> Result<Self> {
        let (this, plan) = Self::join(client, options, args.plan).await?;
        let (client, space_id) = (&this.client, plan.space_id);
        let stage = match args.ask.clone() {
            None => {
                Stage::of(&client.call(&amending::from_flags(client, &plan, args).await?).await?)
            }
            Some(text) => {
                let latest = client.call(&GetSpace { space_id }).await?.goal_plan_id;
                ensure!(
                    latest == Some(plan.id)
                        && !matches!(plan.status, PlanStatus::Completed | PlanStatus::Cancelled),
                    "the agent can amend only the latest approved plan of its conversation, until that has ended"
                );
                // In agent mode it could make and push edits of its own, with no approval.
                client.call(&SetMode { space_id, mode: Mode::Plan }).await?;
                let sent = client
                    .call(&SendMessage { space_id, text, attachment_ids: Vec::new() })
                    .await?;
                Stage::Planning(sent.run_id.context("the message is empty")?)
            }
        };
        Ok(Self { stage, is_visitor: true, ..this })
    }

    /// Follows a plan that may be someone else's.
    pub async fn visit(client: Client, options: Options, plan_id: PlanId) -> Result<Self> {
        Ok(Self { is_visitor: true, ..Self::join(client, options, plan_id).await?.0 })
    }

    /// Starts to follow a plan that exists, from now on.
    async fn join(client: Client, options: Options, plan_id: PlanId) -> Result<(Self, Plan)> {
        let plan = client.call(&GetPlan { plan_id, revision: None }).await?;
        let (client, space_id) = (client.patient(terminal::tell_of_outage), plan.space_id);
        let past =
            all(&client, |limit, after| ListEvents::forwards(space_id, limit, after)).await?;
        let mut screen = Screen::new(options.json);
        past.iter().for_each(|logged| screen.remember(&logged.event));
        let frames = client.stream(space_id, past.last().map_or(0, |last| last.seq)).boxed();
        let repos = all(&client, |limit, after| ListRepos { limit, after }).await?;
        let (status, space_id) = (Some(ApprovalStatus::Pending), Some(space_id));
        let pending = all(&client, |limit, after| ListApprovals {
            status,
            kind: None,
            space_id,
            limit,
            after,
        });
        let waits = pending.await?.into_iter().rev().filter(|request| request.run_id.is_some());
        let (unasked, stage) = (waits.map(|request| request.id).collect(), Stage::Planned(plan_id));
        Ok((
            Self { client, options, repos, frames, screen, stage, unasked, is_visitor: false },
            plan,
        ))
    }

    /// Sends a message to the conversation of a plan that has been delivered.
    pub async fn follow_up(
        client: Client,
        options: Options,
        plan_id: PlanId,
        request: Request,
    ) -> Result<Self> {
        let Plan { space_id, status, .. } =
            client.call(&GetPlan { plan_id, revision: None }).await?;
        ensure!(
            status == PlanStatus::Completed,
            "{plan_id} is {status}, and only a completed plan has a branch to add to"
        );
        let space = client.call(&GetSpace { space_id }).await?;
        let latest = space.goal_plan_id.unwrap_or(plan_id);
        ensure!(
            latest == plan_id,
            "its conversation has gone on to {latest}; follow up on that one"
        );
        ensure!(
            !request.text.trim_start().starts_with("/plan"),
            "a follow-up is not planned; leave out `/plan`"
        );
        let client = client.patient(terminal::tell_of_outage);
        let seq = client.call(&GetSpaceState { space_id }).await?.seq;
        let request = request.upload(&client).await?;
        if space.mode != Mode::Agent {
            client.call(&SetMode { space_id, mode: Mode::Agent }).await?;
        }
        let turn =
            client.call(&request.to(space_id)).await?.run_id.context("the message is empty")?;
        let frames = client.stream(space_id, seq).boxed();
        let (repos, screen) = (
            all(&client, |limit, after| ListRepos { limit, after }).await?,
            Screen::for_follow_up(options.json),
        );
        Ok(Self {
            client,
            options,
            repos,
            frames,
            screen,
            stage: Stage::FollowingUp(turn),
            unasked: VecDeque::new(),
            is_visitor: false,
        })
    }

    pub async fn see_through(mut self, interrupted: &CancellationToken) -> Result<ExitCode> {
        if let Some(result) = interrupted.run_until_cancelled(self.follow()).await {
            return result;
        }
        if !signals::had_ctrl_c() {
            self.screen.aside("Ended. The work is not cancelled; `naqsha plans` lists it.");
            return Ok(ExitCode::from(INTERRUPTED));
        }
        let called_off = tokio::time::timeout(CANCEL_TIME, self.call_off()).await;
        let done = called_off
            .context("the gateway did not answer, so the work may still be running")??;
        self.screen.aside(&format!("\nInterrupted. {done}"));
        Ok(ExitCode::from(INTERRUPTED))
    }

    async fn follow(&mut self) -> Result<ExitCode> {
        loop {
            let plan_id = match self.stage {
                Stage::Planning(turn) => self.plan_of(turn).await?,
                Stage::Amending(plan_id, _) | Stage::Planned(plan_id) => plan_id,
                Stage::FollowingUp(turn) => return self.result_of(turn).await,
            };
            let plan = self.client.call(&GetPlan { plan_id, revision: None }).await?;
            if let Stage::Planning(_) = self.stage {
                self.stage = Stage::of(&plan);
            }
            if let Stage::Amending(_, revision) = self.stage {
                if self.decide_amendment(&plan, revision).await? {
                    self.stage = Stage::Planned(plan_id);
                    continue;
                }
                let plan = self.client.call(&GetPlan { plan_id, revision: None }).await?;
                self.show_result(&plan);
                return Ok(ExitCode::from(NOT_APPROVED));
            }
            let code = match plan.status {
                PlanStatus::Proposed if self.decide(&plan).await? => continue,
                PlanStatus::Running | PlanStatus::Completed if self.options.detaches => {
                    ExitCode::SUCCESS
                }
                PlanStatus::Running => {
                    let has_ended = |event: &Event| {
                        matches!(event, Event::PlanChanged { plan_id: id, status, .. }
                            if *id == plan_id && *status != PlanStatus::Running)
                    };
                    self.watch(|event| has_ended(event).then_some(())).await?;
                    continue;
                }
                PlanStatus::Completed if pull_requests::are_due(&plan.branches) => {
                    self.watch(is_from_forge).await?;
                    continue;
                }
                PlanStatus::Completed if pull_requests::have_failed(&plan.branches) => {
                    ExitCode::FAILURE
                }
                PlanStatus::Completed => ExitCode::SUCCESS,
                PlanStatus::Paused | PlanStatus::Failed | PlanStatus::Cancelled => {
                    ExitCode::FAILURE
                }
                PlanStatus::Draft | PlanStatus::Proposed | PlanStatus::Rejected => {
                    ExitCode::from(NOT_APPROVED)
                }
            };
            self.show_result(&plan);
            return Ok(code);
        }
    }

    fn show_result(&mut self, plan: &Plan) {
        self.screen.plan("result", plan, &report::result(plan, &self.repos, &self.options.flags));
    }

    async fn result_of(&mut self, turn: RunId) -> Result<ExitCode> {
        self.watch(|event| (event.finished_run() == Some(turn)).then_some(())).await?;
        let mut run = self.client.call(&GetRun { run_id: turn }).await?;
        while pull_requests::are_due(&run.branches) {
            self.watch(is_from_forge).await?;
            run = self.client.call(&GetRun { run_id: turn }).await?;
        }
        self.screen.result_of_turn(&run, &report::follow_up(&run, &self.repos));
        Ok(if run.status == RunStatus::Completed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    async fn plan_of(&mut self, mut turn: RunId) -> Result<PlanId> {
        for _ in 0..MAX_TURNS {
            self.stage = Stage::Planning(turn);
            let has_ended = |event: &Event| event.finished_run() == Some(turn);
            self.watch(|event| has_ended(event).then_some(())).await?;
            let run = self.client.call(&GetRun { run_id: turn }).await?;
            match (run.plan_id, run.error) {
                (Some(plan), _) => return Ok(plan),
                (None, Some(error)) => bail!("there is no plan: {error}"),
                (None, None) => {}
            }
            // The turn may have asked to leave plan mode, and the decision on that starts another.
            let space_id = run.space_id;
            let log =
                all(&self.client, |limit, after| ListEvents::forwards(space_id, limit, after))
                    .await?;
            let next = log.iter().find_map(|logged| match logged.event {
                Event::ApprovalSettled { run_id, turn_id, .. } if run_id == turn => turn_id,
                _ => None,
            });
            let Some(next) = next else { break };
            turn = next;
        }
        bail!("the agent ended without {}", if self.is_visitor { "an amendment" } else { "a plan" })
    }

    /// Shows the plan and passes the person's answer on. False if nobody answered.
    async fn decide(&mut self, plan: &Plan) -> Result<bool> {
        let (plan_id, revision) = (plan.id, plan.revision);
        let estimate =
            self.client.call(&EstimatePlan { plan_id, revision: Some(revision) }).await?;
        self.screen.plan("plan", plan, &report::proposal(plan, &estimate));
        let Some(answer) =
            (if self.options.yes { Some("yes".to_owned()) } else { terminal::ask(APPROVE).await })
        else {
            return Ok(false);
        };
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
    async fn decide_amendment(&mut self, plan: &Plan, revision: i32) -> Result<bool> {
        let Some(text) = amending::describe(&self.client, plan).await? else {
            return Ok(plan.revision == revision);
        };
        ensure!(
            plan.amendment.as_ref().is_some_and(|waiting| waiting.revision == revision),
            "someone else's amendment has taken the place of revision {revision}"
        );
        self.screen.plan("amendment", plan, &text);
        let answer = match self.options.yes {
            true => Some("yes".to_owned()),
            false => {
                terminal::ask(
                    "Approve the amendment? [y]es, [n]o, say why not, or Enter to leave it: ",
                )
                .await
            }
        };
        let (plan_id, Some(answer)) = (plan.id, answer) else { return Ok(false) };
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

    /// Shows the stream until `wanted` finds something in it.
    async fn watch<T>(&mut self, wanted: impl Fn(&Event) -> Option<T>) -> Result<T> {
        loop {
            while let Some(request) = self.unasked.pop_front() {
                if self.options.allows_calls {
                    let (decision, kind) = (Decision::Approve, Some(ApprovalKind::ToolCall));
                    self.client
                        .call(&DecideApproval {
                            approval_id: request,
                            decision,
                            reason: None,
                            kind,
                        })
                        .await?;
                    continue;
                }
                self.screen.make_room();
                approvals::put_to_person(&self.client, request, &self.options.flags).await?;
            }
            // A plan that is to be approved unasked is first seen that far.
            let is_owed = self.options.yes && matches!(self.stage, Stage::Planning(_));
            if self.screen.is_closed() && !is_owed && !self.options.owns_stack {
                bail!(terminal::ClosedPipe);
            }
            let frame = self.frames.next().await.context("the stream has ended")??;
            self.screen.show(&frame);
            let Frame::Logged(logged) = &frame else { continue };
            if let Event::ApprovalOpened { approval_id, .. } = logged.event {
                self.unasked.push_back(approval_id);
            } else if let Some(found) = wanted(&logged.event) {
                return Ok(found);
            }
        }
    }

    async fn call_off(&self) -> Result<String> {
        let plan_id = match self.stage {
            Stage::Planning(run_id) | Stage::FollowingUp(run_id) => {
                self.client.call(&StopRun { run_id }).await?;
                return Ok("The agent is stopped.".to_owned());
            }
            Stage::Amending(plan_id, _) | Stage::Planned(plan_id) => plan_id,
        };
        let mut plan = self.client.call(&GetPlan { plan_id, revision: None }).await?;
        if plan.status == PlanStatus::Running
            && !self.is_visitor
            && matches!(self.stage, Stage::Planned(_))
        {
            plan = self.client.call(&CancelPlan { plan_id }).await?;
        }
        Ok(report::result(&plan, &self.repos, &self.options.flags))
    }
}

fn is_from_forge(event: &Event) -> Option<()> {
    matches!(event, Event::PullRequestChanged { .. }).then_some(())
}
