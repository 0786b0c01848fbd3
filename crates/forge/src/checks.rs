//! How a pull request's CI stands.

use naqsha_protocol::api::forges::ForgeKind;
use serde_json::Value;

use crate::{
    address::{PAGE, encoded},
    error::Error,
    fields::{link_in, text_of},
    http::Session,
    pulls::Pull,
};

const MAX_PAGES: u32 = 20;

/// Of several checks, the one that comes last in this order stands for all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ci {
    /// Nothing has reported on the commit.
    Absent,
    Passed,
    /// It has ended with no verdict on the code, as when a person has cancelled it.
    Undecided,
    Running,
    Failed,
}

/// A status, a check run, or on GitLab the whole pipeline or one of its jobs.
#[derive(Debug, Clone)]
pub struct Check {
    pub name: String,
    pub state: Ci,
    /// What it says of itself.
    pub report: String,
    pub url: Option<String>,
    /// Where in the repository's API its log is.
    pub(crate) log: Option<String>,
}

impl Session<'_> {
    /// `pull` must have been read by its number, since GitLab's lists leave the pipeline out.
    pub async fn checks(&self, pull: &Pull) -> Result<Vec<Check>, Error> {
        let commit = encoded(&pull.commit);
        let (statuses, runs) =
            (format!("/commits/{commit}/status"), format!("/commits/{commit}/check-runs"));
        Ok(match self.address.kind {
            ForgeKind::Gitlab => Vec::from_iter(self.pipeline_of(pull).await?),
            ForgeKind::Gitea => {
                self.listed(&statuses, "statuses", |item| status(item, "status")).await?
            }
            ForgeKind::Github => {
                let statuses =
                    self.listed(&statuses, "statuses", |item| status(item, "state")).await?;
                [statuses, self.listed(&runs, "check_runs", check_run).await?].concat()
            }
        })
    }

    /// Reads a list whose pages have their items in a field.
    pub(crate) async fn listed<Item>(
        &self,
        rest: &str,
        field: &str,
        read: fn(&Value) -> Item,
    ) -> Result<Vec<Item>, Error> {
        let mut all = Vec::new();
        for page in 1..=MAX_PAGES {
            let reply = self.get(&self.address.page_of(rest, page)).await?;
            let items = reply[field].as_array().map_or(&[][..], Vec::as_slice);
            all.extend(items.iter().map(read));
            if items.len() < PAGE {
                break;
            }
        }
        Ok(all)
    }

    /// For a while after a push, GitLab still shows the pipeline of the commit before. One that runs
    /// on the result of a merge has a commit of its own, whose parent is the commit that it tests.
    async fn pipeline_of(&self, pull: &Pull) -> Result<Option<Check>, Error> {
        let Pull { pipeline, commit, .. } = pull;
        let mut tested = vec![pipeline["sha"].clone()];
        if ["/merge", "/train"].iter().any(|end| text_of(&pipeline["ref"]).ends_with(end)) {
            let merge = format!("/repository/commits/{}", encoded(&text_of(&pipeline["sha"])));
            tested.extend(
                self.get(&merge).await?["parent_ids"].as_array().into_iter().flatten().cloned(),
            );
        }
        Ok(tested.iter().any(|id| *id == **commit).then(|| Check {
            name: "The pipeline".to_owned(),
            state: of_word(&pipeline["status"]),
            report: text_of(&pipeline["yaml_errors"]),
            url: link_in(&pipeline["web_url"]),
            log: None,
        }))
    }
}

fn status(status: &Value, field: &str) -> Check {
    let (name, report) = (text_of(&status["context"]), text_of(&status["description"]));
    Check {
        name,
        state: of_word(&status[field]),
        report,
        url: link_in(&status["target_url"]),
        log: None,
    }
}

fn check_run(run: &Value) -> Check {
    let output = ["title", "summary", "text"].map(|field| text_of(&run["output"][field]));
    Check {
        name: text_of(&run["name"]),
        state: of_word(&run["conclusion"]),
        report: output.join("\n").trim().to_owned(),
        url: link_in(&run["html_url"]),
        // A job of Actions has the id of its check run.
        log: (run["app"]["slug"] == "github-actions")
            .then(|| format!("/actions/jobs/{}/logs", text_of(&run["id"]))),
    }
}

pub(crate) fn of_word(word: &Value) -> Ci {
    match word.as_str().unwrap_or_default() {
        "success" | "neutral" => Ci::Passed,
        // It proves nothing, and others may yet report.
        "skipped" => Ci::Absent,
        "failure" | "failed" | "error" | "timed_out" => Ci::Failed,
        "warning" | "cancelled" | "canceled" | "action_required" | "stale" | "manual" => {
            Ci::Undecided
        }
        _ => Ci::Running,
    }
}
