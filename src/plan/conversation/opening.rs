//! The ways into a conversation: a new request, or a plan that exists.

use std::collections::VecDeque;

use anyhow::{Context, Result, ensure};
use futures::StreamExt;
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        approvals::{ApprovalStatus, ListApprovals},
        cost::SetPlanCap,
        overview::GetSpaceState,
        plans::{GetPlan, Plan, PlanStatus, RetryTicket, SkipTicket},
        repos::{ListRepos, Repo},
        spaces::{CreateSpace, GetSpace, ListEvents, SendMessage, SetMode},
    },
    id::{AgentId, PlanId, SpaceId},
    mode::Mode,
};

use super::state::{Conversation, Options, Stage};
use crate::{
    cli,
    client::all,
    plan::{amending, attachments::Request, report, repository, screen::Screen},
    terminal,
};

const TITLE_LENGTH: usize = 60;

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
            repository::git_identity(&Vec::from_iter(repos.iter().map(|repo| &*repo.url)));
        let space = CreateSpace { agent_id, title, mode: Some(Mode::Plan), repo_ids, git_author };
        let space = client.call(&space).await?;
        let sent = client.call(&request.to(space.id)).await?;
        let stage = Stage::Planning(sent.run_id.context("the request says nothing after `/plan`")?);
        Ok(Self::new(client, options, repos, (space.id, 0), stage))
    }

    pub async fn resume(
        client: Client,
        options: Options,
        plan_id: PlanId,
        cli::Plan { retry, retry_all, note, skip, skip_checks, pass_findings, .. }: &cli::Plan,
    ) -> Result<Self> {
        let (joined, plan) = Self::join(client, options, plan_id).await?;
        let (client, max_cost_usd) = (&joined.client, joined.options.max_cost);
        if max_cost_usd.is_some() && plan.status != PlanStatus::Proposed {
            client.call(&SetPlanCap { plan_id, max_cost_usd }).await?;
        }
        let skipping =
            |key, pass_findings| SkipTicket { plan_id, key, pass_findings, run_id: None };
        let retrying = |key| RetryTicket { plan_id, key, note: note.clone() };
        for key in skip {
            client.call(&skipping(Some(key.clone()), false)).await?;
        }
        for key in retry {
            client.call(&retrying(Some(key.clone()))).await?;
        }
        if *skip_checks || *pass_findings {
            client.call(&skipping(None, *pass_findings)).await?;
        } else if *retry_all || (report::failed_in_merge(&plan) && plan.amendment.is_none()) {
            client.call(&retrying(None)).await?;
        }
        // An amendment is no part of what those flags ask for, so `--yes` beside them must not approve it.
        let has_acted = retry.len() + skip.len() > 0
            || *retry_all
            || *skip_checks
            || *pass_findings
            || max_cost_usd.is_some();
        Ok(if has_acted { joined } else { Self { stage: Stage::of(&plan), ..joined } })
    }

    /// Proposes an amendment, or has the plan's agent do that.
    pub async fn amend(client: Client, options: Options, args: &cli::Amend) -> Result<Self> {
        let (joined, plan) = Self::join(client, options, args.plan).await?;
        let (client, space_id) = (&joined.client, plan.space_id);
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
        Ok(Self { stage, is_visitor: true, ..joined })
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
        let repos = all(&client, |limit, after| ListRepos { limit, after }).await?;
        let pending = all(&client, |limit, after| ListApprovals {
            status: Some(ApprovalStatus::Pending),
            kind: None,
            space_id: Some(space_id),
            limit,
            after,
        });
        let waits = pending.await?.into_iter().rev().filter(|request| request.run_id.is_some());
        let seq = past.last().map_or(0, |last| last.seq);
        let mut joined =
            Self::new(client, options, repos, (space_id, seq), Stage::Planned(plan_id));
        joined.unasked.extend(waits.map(|request| request.id));
        past.iter().for_each(|logged| joined.screen.remember(&logged.event));
        Ok((joined, plan))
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
        let repos = all(&client, |limit, after| ListRepos { limit, after }).await?;
        Ok(Self::new(client, options, repos, (space_id, seq), Stage::FollowingUp(turn)))
    }

    /// Follows a space's log after the event `seq`.
    fn new(
        client: Client,
        options: Options,
        repos: Vec<Repo>,
        (space, seq): (SpaceId, i64),
        stage: Stage,
    ) -> Self {
        let screen = match stage {
            Stage::FollowingUp(_) => Screen::for_follow_up(options.json),
            Stage::Planning(_) | Stage::Amending(..) | Stage::Planned(_) => {
                Screen::new(options.json)
            }
        };
        let (frames, unasked) = (client.stream(space, seq).boxed(), VecDeque::new());
        Self { client, options, repos, frames, screen, stage, unasked, is_visitor: false }
    }
}
