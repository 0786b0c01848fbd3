//! `naqsha approvals`: what waits for a person, and their decisions on it.

mod asking;
mod report;

use std::process::ExitCode;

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
    client::{all, in_workspace},
    terminal,
};

pub async fn run(args: cli::Approvals) -> Result<ExitCode> {
    in_workspace(&args.target, async |client| {
        let names = Names::read(&client).await?;
        let requests =
            perform(&client, args.command).await.map_err(|error| names.explain(error))?;
        if requests.is_empty() && !args.target.client.json {
            eprintln!("Nothing is waiting.");
        }
        let show = |request: &Approval| {
            if args.target.client.json { to_json(request) } else { report::entry(request, &names) }
        };
        for request in &requests {
            terminal::print(&show(request));
        }
        Ok(())
    })
    .await
}

async fn perform(client: &Client, command: ApprovalsCommand) -> Result<Vec<Approval>> {
    let (approval_id, decision, reason) = match command {
        ApprovalsCommand::List { all: also_settled, kind } => {
            let status = (!also_settled).then_some(ApprovalStatus::Pending);
            return all(client, |limit, after| ListApprovals {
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
        let advice = match request.matter.kind() {
            Some(_) => "approve or reject it",
            None => "it comes from a later release of Naqsha, so upgrade this program",
        };
        bail!("{approval_id} is a `{}` request; {advice}", request.matter.kind_name());
    };
    let answers = if request.state.status() != ApprovalStatus::Pending {
        // No answers are needed, because the server refuses the call and says who settled the
        // request.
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
