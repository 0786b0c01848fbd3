//! `naqsha approvals`: what waits for a person, and their decisions on it.

mod asking;
mod report;

use std::{io::Write, process::ExitCode};

use anyhow::{Context, Result, bail, ensure};
use naqsha_client::Client;
use naqsha_protocol::{
    api::approvals::{
        AnswerApproval, Approval, ApprovalStatus, DecideApproval, Decision, GetApproval,
        ListApprovals, Matter,
    },
    id::ApprovalId,
    text::to_json,
};

pub use self::asking::put_to_person;
use self::report::Names;
use crate::{
    cli::{self, ApprovalsCommand},
    plan,
};

pub async fn run(args: cli::Approvals) -> Result<ExitCode> {
    plan::in_workspace(&args.visit, async |client| {
        let names = Names::read(&client).await?;
        let requests =
            perform(&client, args.command).await.map_err(|error| names.explain(error))?;
        if requests.is_empty() && !args.visit.client.json {
            eprintln!("Nothing is waiting.");
        }
        let show = |it: &Approval| {
            if args.visit.client.json { to_json(it) } else { report::entry(it, &names) }
        };
        // A reader that has gone, such as `head`, is no failure.
        requests
            .iter()
            .try_for_each(|request| writeln!(std::io::stdout(), "{}", show(request)))
            .ok();
        Ok(())
    })
    .await
}

async fn perform(client: &Client, command: ApprovalsCommand) -> Result<Vec<Approval>> {
    let (approval_id, decision, reason) = match command {
        ApprovalsCommand::List { all, kind } => {
            let status = (!all).then_some(ApprovalStatus::Pending);
            return plan::all(client, |limit, after| ListApprovals {
                status,
                kind,
                space_id: None,
                limit,
                after,
            })
            .await;
        }
        ApprovalsCommand::Answer { id, answers } => {
            return Ok(vec![answer(client, id, &answers).await?]);
        }
        ApprovalsCommand::Approve { id } => (id, Decision::Approve, None),
        ApprovalsCommand::Reject { id, reason } => (id, Decision::Reject, reason),
    };
    Ok(vec![client.call(&DecideApproval { approval_id, decision, reason, kind: None }).await?])
}

async fn answer(client: &Client, approval_id: ApprovalId, typed: &[String]) -> Result<Approval> {
    let request = client.call(&GetApproval { approval_id }).await?;
    let Matter::Question { questions } = &request.matter else {
        bail!("{approval_id} is a `{}` request; approve or reject it", request.matter.kind());
    };
    let answers = if request.state.status() != ApprovalStatus::Pending {
        // The server says who got there first.
        Vec::new()
    } else if typed.is_empty() {
        asking::answers(questions)
            .await
            .context("the input ended before every question had its answer")?
    } else {
        ensure!(
            typed.len() == questions.len(),
            "give one answer for each question, which is {}",
            questions.len()
        );
        let read = questions.iter().zip(typed).map(|(question, text)| asking::read(question, text));
        read.collect::<Result<_>>()?
    };
    Ok(client.call(&AnswerApproval { approval_id, answers }).await?)
}
