//! Why CI has failed: each failed job, with the part of its log that tells.

use std::sync::LazyLock;

use naqsha_protocol::api::forges::ForgeKind;
use regex::Regex;
use reqwest::{Method, header::LOCATION};
use serde_json::Value;

use crate::{
    address::encoded,
    checks::{Check, Ci, of_word},
    error::{Error, silence},
    fields::{link_in, text_of},
    http::Session,
    pulls::Pull,
};

const MAX_FAILURES: usize = 5;
/// How much of the end of a log is kept while it is read, and how much is passed on.
const WINDOW: usize = 1024 * 1024;
const EXCERPT: usize = 12 * 1024;

impl Session<'_> {
    /// The first few failures among a pull request's checks, each with the end of its log in its report.
    pub async fn failures(&self, pull: &Pull, checks: &[Check]) -> Result<Vec<Check>, Error> {
        // The jobs' names and logs are a help, and a token may not be allowed to read them.
        let jobs = match self.jobs(pull).await {
            Err(Error::Refused(..)) => Vec::new(),
            jobs => jobs?,
        };
        let mut failed = Vec::from_iter(
            jobs.into_iter().chain(checks.to_vec()).filter(|check| check.state == Ci::Failed),
        );
        failed.truncate(MAX_FAILURES);
        let logs = failed.iter().map(async |check| match &check.log {
            Some(path) => self.download(path).await.map_or_else(
                |why| format!("Its log could not be read: {why}"),
                |log| excerpt(&log),
            ),
            None => String::new(),
        });
        let logs = futures::future::join_all(logs).await;
        for (check, log) in failed.iter_mut().zip(logs) {
            check.report = format!("{}\n{log}", excerpt(&check.report)).trim().to_owned();
        }
        Ok(failed)
    }

    /// Those that the checks do not show by themselves.
    async fn jobs(&self, pull: &Pull) -> Result<Vec<Check>, Error> {
        let mut jobs = Vec::new();
        match self.address.kind {
            ForgeKind::Github => {}
            ForgeKind::Gitlab => {
                let pipeline = format!("/pipelines/{}", text_of(&pull.pipeline["id"]));
                for list in ["jobs", "bridges"] {
                    let all = self.all(&format!("{pipeline}/{list}?scope=failed")).await?;
                    let counted = all.iter().filter(|job| job["allow_failure"] != true);
                    jobs.extend(counted.map(|job| gitlab_job(job, list == "jobs")));
                }
            }
            ForgeKind::Gitea => {
                let runs = format!("/actions/runs?head_sha={}", encoded(&pull.commit));
                for run in self.listed(&runs, "workflow_runs", |run| text_of(&run["id"])).await? {
                    jobs.extend(
                        self.listed(&format!("/actions/runs/{run}/jobs"), "jobs", gitea_job)
                            .await?,
                    );
                }
            }
        }
        Ok(jobs)
    }

    /// The end of a log. A forge may send us on to where it is stored, and the token does not go there.
    async fn download(&self, rest: &str) -> Result<String, Error> {
        let mut response = self
            .request(Method::GET, &self.address.url(rest))
            .await?
            .send()
            .await
            .map_err(silence)?;
        let place = response
            .headers()
            .get(LOCATION)
            .and_then(|to| response.url().join(to.to_str().ok()?).ok());
        if let Some(place) = place.filter(|_| response.status().is_redirection()) {
            let may_be_private =
                self.address.is_beside_repo && place.origin() == response.url().origin();
            let client = self.connections.outbound.client(&place, may_be_private).await?;
            response = client.get(place).send().await.map_err(silence)?;
        }
        if !response.status().is_success() {
            return Err(Error::Refused(None, format!("the reply was {}", response.status())));
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(silence)? {
            bytes.extend(chunk);
            if bytes.len() > 2 * WINDOW {
                bytes.drain(..bytes.len() - WINDOW);
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

fn gitlab_job(job: &Value, has_log: bool) -> Check {
    Check {
        name: text_of(&job["name"]),
        state: of_word(&job["status"]),
        report: text_of(&job["failure_reason"]),
        url: link_in(&job["web_url"]),
        log: has_log.then(|| format!("/jobs/{}/trace", text_of(&job["id"]))),
    }
}

fn gitea_job(job: &Value) -> Check {
    Check {
        name: text_of(&job["name"]),
        state: of_word(&job["conclusion"]),
        report: String::new(),
        url: link_in(&job["html_url"]),
        log: Some(format!("/actions/jobs/{}/logs", text_of(&job["id"]))),
    }
}

/// The end of a log, without colours and times. After its last error, Actions only cleans up.
fn excerpt(log: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        let noise = r"(?m)\x1b\[[0-9;?]*[A-Za-z]|section_(?:start|end):\S+|[\r\x00]|^\d{4}-\d\d-\d\dT[\d:.]+Z ";
        Regex::new(noise).expect("the pattern is valid")
    });
    let log = NOISE.replace_all(log, "");
    let after_error = log.rfind("##[error]").and_then(|at| Some(at + log[at..].find('\n')?));
    let log = log[..after_error.unwrap_or(log.len())].trim();
    match log.len().checked_sub(EXCERPT) {
        Some(over @ 1..) => format!("[…]{}", &log[log.ceil_char_boundary(over)..]),
        _ => log.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    #[test]
    fn an_excerpt_ends_with_the_error_and_has_no_noise() {
        let log = format!(
            "{}2027-01-02T03:04:05.6789Z \x1b[31mtest_sum failed\x1b[0m\r\n##[error]Exit code 1.\nPost job cleanup.\n",
            "é\n".repeat(EXCERPT)
        );
        let excerpt = excerpt(&log);
        assert!(excerpt.ends_with("é\ntest_sum failed\n##[error]Exit code 1."), "{excerpt}");
        assert!(excerpt.starts_with("[…]") && excerpt.len() < EXCERPT + 9);
    }

    const TOKENS: &[&str] = &[
        "\x1b[",
        "31m",
        "\r",
        "\n",
        "\0",
        " ",
        "é",
        "##[error]",
        "section_end:",
        "2027-01-02T03:04:05Z ",
    ];

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn an_excerpt_of_any_log_is_short_and_can_be_stored(
            log in text_from(TOKENS, 20),
            is_long in prop::bool::weighted(0.2),
        ) {
            let middle = if is_long { "🗺".repeat(EXCERPT / 4) } else { String::new() };
            let excerpt = excerpt(&format!("{log}{middle}{log}"));
            prop_assert!(excerpt.len() <= EXCERPT + "[…]".len() && !excerpt.contains(['\0', '\r']));
        }
    }
}
