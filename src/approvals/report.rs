//! Formats requests for a person to read.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use console::style;
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        approvals::{Approval, Matter},
        people::ListMembers,
    },
    id::UserId,
    question::Question,
    text::to_json,
};
use serde_json::Value;

use crate::{client::all, terminal::printable};

pub struct Names(HashMap<UserId, String>);

impl Names {
    pub async fn read(client: &Client) -> Result<Self> {
        let members = all(client, |limit, after| ListMembers { limit, after }).await?;
        Ok(Self(members.into_iter().map(|member| (member.user_id, member.name)).collect()))
    }

    /// In an error that says who settled a request, replaces that person's id with their name.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref() {
            Some(naqsha_client::Error::Refused(problem)) if let Some(user) = problem.decided_by => {
                anyhow!(problem.detail.replace(&user.to_string(), &self.of(user)))
            }
            _ => error,
        }
    }

    fn of(&self, user: UserId) -> String {
        self.0.get(&user).map_or_else(|| user.to_string(), |name| printable(name))
    }
}

pub fn entry(request: &Approval, names: &Names) -> String {
    let by = request.state.decided_by().map(|user| format!(" by {}", names.of(user)));
    let kind = printable(&request.matter.kind_name());
    let status = request.state.status();
    let heading =
        format!("{}  {kind}  {status}{}", style(request.id).cyan(), by.unwrap_or_default());
    matter(&request.matter).lines().fold(heading, |text, line| format!("{text}\n  {line}"))
}

/// Describes what is asked for in full, so that a person can decide on it.
pub fn matter(matter: &Matter) -> String {
    match matter {
        Matter::Plan { plan_id, revision, goal, steps, is_amendment } => printable(&format!(
            "{goal}\nRevision {revision}{}, with {steps} steps. To read it: naqsha plan --resume {plan_id}",
            if *is_amendment { ", an amendment" } else { "" }
        )),
        Matter::StepReview { plan_id, key, title } => printable(&format!(
            "Review the step `{key}`: {title}\nTo read its diff and its evidence: naqsha plan --resume {plan_id}"
        )),
        Matter::PlanExit { summary } => printable(&format!(
            "Leave plan mode: {}",
            summary.as_deref().unwrap_or("no summary was given")
        )),
        Matter::ToolCall { tool, arguments, why } => {
            let fields =
                arguments.as_object().into_iter().flatten().map(|(name, value)| match value {
                    Value::String(text) => format!("\n  {name}: {}", text.replace('\n', "\n    ")),
                    other => format!("\n  {name}: {other}"),
                });
            printable(&format!("`{tool}` is held, because {why}.{}", String::from_iter(fields)))
        }
        Matter::Policy { policy_id, change, domain, rule, paths, check, source_url, successor } => {
            let mut lines =
                vec![format!("An agent asks to {change} {policy_id}, in {domain}: {rule}")];
            lines.extend((!paths.is_empty()).then(|| format!("Its paths: {}", paths.join(", "))));
            lines.extend(
                check.iter().map(|command| format!("Its check, for all work on those: {command}")),
            );
            lines.extend(source_url.iter().map(|url| format!("From: {url}")));
            lines.extend(successor.iter().map(|rule| format!("In its place: {rule}")));
            printable(&lines.join("\n"))
        }
        Matter::Question { questions } => Vec::from_iter(questions.iter().map(question)).join("\n"),
        Matter::Unknown(fields) => printable(&format!(
            "This request comes from a later release of Naqsha: {}",
            to_json(fields)
        )),
    }
}

pub fn question(question: &Question) -> String {
    let mut lines = vec![question.question.to_string()];
    lines.extend((1..).zip(question.options()).map(|(n, option)| format!("  {n}. {option}")));
    if !question.options().is_empty() {
        lines.extend(question.takes_several().then(|| "  Choose several with commas.".to_owned()));
        lines.extend(question.takes_text().then(|| "  Or answer in your own words.".to_owned()));
    }
    printable(&lines.join("\n"))
}
