//! `naqsha diff`: what a plan or a step has changed.

use std::{
    io::{IsTerminal, Write},
    process::ExitCode,
};

use anyhow::Result;
use naqsha_protocol::{
    api::{changes::GetPlanDiff, repos::ListRepos},
    text::to_json,
};

use crate::{
    cli,
    client::{all, in_workspace},
    terminal::printable,
};

/// Only the patches go to standard output, so that they can be piped to `git apply`.
pub async fn run(cli::Diff { plan: plan_id, step, target }: cli::Diff) -> Result<ExitCode> {
    in_workspace(&target, async |client| {
        let diffs =
            all(&client, |limit, after| GetPlanDiff { plan_id, key: step.clone(), limit, after })
                .await?;
        let repos = all(&client, |limit, after| ListRepos { limit, after }).await?;
        if diffs.is_empty() {
            eprintln!("There is no diff: it has changed nothing, or has not ended yet.");
        }
        for diff in diffs {
            let name =
                repos.iter().find(|repo| repo.id == diff.repo_id).map_or("", |repo| &repo.name);
            eprintln!("{name}: {}..{}", diff.base, diff.commit);
            let text = match (target.client.json, std::io::stdout().is_terminal()) {
                (true, _) => to_json(&diff) + "\n",
                (false, true) => printable(&diff.patch),
                (false, false) => diff.patch,
            };
            // It is not an error if the reader has closed the pipe, as `head` does.
            let _ = std::io::stdout().write_all(text.as_bytes());
            if diff.is_cut {
                eprintln!("This diff is cut short. `git diff` of those two commits has all of it.");
            }
        }
        Ok(())
    })
    .await
}
