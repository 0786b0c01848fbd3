//! Reviewing facts and policies: what has gone stale, what was superseded wrongly, and which checks run.

use anyhow::{Context, Result};
use console::style;
use naqsha_client::Client;
use naqsha_protocol::{
    api::{
        facts::{Fact, ListFacts, RestoreFact},
        policies::{ListPolicies, Policy, UpdatePolicy},
        sources::FactSource,
    },
    id::FactId,
    text::to_json,
};

use crate::{
    cli,
    client::all,
    terminal::{self, printable},
};

pub async fn stale(client: &Client, json: bool) -> Result<()> {
    let facts = all(client, |limit, after| ListFacts {
        stale: Some(true),
        limit,
        after,
        ..ListFacts::default()
    })
    .await?;
    if facts.is_empty() && !json {
        eprintln!("No fact is stale.");
    }
    facts.iter().for_each(|fact| print_fact(fact, json));
    Ok(())
}

pub async fn restore(client: &Client, fact_id: FactId, json: bool) -> Result<()> {
    print_fact(&client.call(&RestoreFact { fact_id }).await?, json);
    Ok(())
}

pub async fn policies(client: &Client, json: bool) -> Result<()> {
    all_policies(client).await?.iter().for_each(|policy| print_policy(policy, json));
    Ok(())
}

/// A check is turned on only by giving its command, so that nobody activates one unseen.
pub async fn check(client: &Client, flags: &cli::Check, json: bool) -> Result<()> {
    let policy = all_policies(client).await?.into_iter().find(|policy| policy.id == flags.policy);
    let mut policy = policy.with_context(|| format!("there is no policy {}", flags.policy))?;
    if flags.off || flags.run.is_some() {
        let update = UpdatePolicy {
            policy_id: policy.id,
            version: Some(policy.version),
            domain: None,
            rule: None,
            active: None,
            paths: Some(flags.paths.clone()).filter(|paths| !paths.is_empty()),
            check: flags.run.as_deref().map(str::to_owned),
            check_active: Some(!flags.off),
        };
        policy = client.call(&update).await?;
    }
    print_policy(&policy, json);
    Ok(())
}

/// `details` ends its last line.
pub fn describe_fact(fact: &Fact, details: &str) -> String {
    let heading = style(printable(&format!("{} / {}", fact.domain, fact.topic))).bold();
    let mark = match (fact.stale, fact.unmerged) {
        (true, _) => style("  stale").yellow(),
        (false, true) => style("  unmerged").cyan(),
        (false, false) => style(""),
    };
    let mut lines = vec![format!("{heading}{mark}"), printable(&fact.content)];
    lines.extend(fact.sources.iter().map(|FactSource { path, stale, .. }| {
        printable(&format!(
            "from {path}{}",
            stale.map(|why| format!(" ({why})")).unwrap_or_default()
        ))
    }));
    let last = format!("{}  {}  {details}", fact.id, fact.observed_at.date_naive());
    lines.push(style(last.trim_end()).dim().to_string());
    lines.join("\n").replace('\n', "\n      ")
}

async fn all_policies(client: &Client) -> Result<Vec<Policy>> {
    all(client, |limit, after| ListPolicies { domain: None, active: None, limit, after }).await
}

fn print_fact(fact: &Fact, json: bool) {
    terminal::print(&if json { to_json(fact) } else { describe_fact(fact, "") });
}

fn print_policy(policy: &Policy, json: bool) {
    if json {
        terminal::print(&to_json(policy));
        return;
    }
    let state = match (policy.active, policy.superseded_at) {
        (true, _) => "active",
        (false, None) => "inactive",
        (false, Some(_)) => "superseded",
    };
    let mut lines = vec![format!("{}  {}  {state}", policy.id, policy.domain), policy.rule.clone()];
    lines.extend((!policy.paths.is_empty()).then(|| format!("paths: {}", policy.paths.join(", "))));
    let runs = if policy.active && policy.check_active { "runs" } else { "does not run" };
    lines.extend(policy.check.iter().map(|command| format!("check, which {runs}: {command}")));
    lines.extend(policy.source_url.iter().map(|url| format!("from {url}")));
    let waits = policy.requests.iter().map(|request| {
        format!("waits for a person to {} it: {}", request.change, request.approval_id)
    });
    lines.extend(waits);
    terminal::print(&printable(&lines.join("\n")).replace('\n', "\n  "));
}
