//! `naqsha spending`: what a workspace's model calls have cost in a month.

use std::process::ExitCode;

use anyhow::Result;
use naqsha_protocol::{
    api::cost::{GetSpending, Spending, SpendingLine},
    text::to_json,
};

use crate::{
    cli,
    client::in_workspace,
    terminal::{self, one_line},
};

const NAME_WIDTH: usize = 60;

pub async fn run(cli::Spending { month, by, target }: cli::Spending) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let spending = client.call(&GetSpending { month, by: Some(by) }).await?;
        terminal::print(&if target.client.json { to_json(&spending) } else { describe(&spending) });
        Ok(())
    })
    .await
}

fn describe(spending: &Spending) -> String {
    let Spending { cost_usd, assumed_usd, reserved_usd, unpriced_calls, .. } = *spending;
    let cap = spending.max_monthly_cost_usd.map(|cap| format!(" of ${cap:.2}")).unwrap_or_default();
    let mut lines = Vec::from_iter(spending.lines.iter().map(line));
    lines.push(format!(
        "${cost_usd:.2}{cap} is spent, and ${reserved_usd:.2} is reserved for calls under way."
    ));
    if assumed_usd > 0.0 {
        lines.push(format!(
            "${assumed_usd:.2} of that is for calls whose usage never came, at the most that they can \
             have cost."
        ));
    }
    if unpriced_calls > 0 {
        lines.push(format!("Calls whose model had no price: {unpriced_calls}."));
    }
    lines.join("\n")
}

fn line(SpendingLine { id, name, cost_usd, calls, unpriced_calls, .. }: &SpendingLine) -> String {
    let name = one_line(name.as_deref().or(id.as_deref()).unwrap_or("(not recorded)"), NAME_WIDTH);
    let cost = if *cost_usd == 0.0 && *unpriced_calls > 0 {
        "unknown".to_owned()
    } else {
        format!("${cost_usd:.2}")
    };
    format!("{cost:>11}  {calls:>7} calls  {name}")
}
