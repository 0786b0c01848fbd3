//! How a pull request's CI stands.

use naqsha_protocol::api::forges::ForgeKind;

use crate::{
    address::encoded,
    http::{Error, Session},
    pulls::Pull,
};

const PAGE: usize = 100;
const MAX_PAGES: u32 = 10;

/// Of several checks, the one that comes last in this order stands for all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ci {
    /// Nothing has reported on the commit.
    Absent,
    Passed,
    Running,
    Failed,
}

impl Session<'_> {
    /// `pull` must have been read by its number, since GitLab's lists leave the pipeline out.
    pub async fn ci(&self, pull: &Pull) -> Result<Ci, Error> {
        let commit = encoded(&pull.commit);
        if self.address.kind == ForgeKind::Gitlab {
            return Ok(pull.pipeline.as_deref().map_or(Ci::Absent, of_word));
        }
        // With no statuses at all, the combined one is `pending`.
        let combined = self.get(&format!("/commits/{commit}/status")).await?;
        let has_any = combined["total_count"].as_u64() > Some(0);
        let mut ci = combined["state"].as_str().filter(|_| has_any).map_or(Ci::Absent, of_word);
        for page in (1..=MAX_PAGES).filter(|_| self.address.kind == ForgeKind::Github) {
            let reply = self
                .get(&format!("/commits/{commit}/check-runs?per_page={PAGE}&page={page}"))
                .await?;
            let runs = reply["check_runs"].as_array().map_or(&[][..], Vec::as_slice);
            let each =
                runs.iter().map(|run| run["conclusion"].as_str().map_or(Ci::Running, of_word));
            ci = each.fold(ci, Ci::max);
            if runs.len() < PAGE {
                break;
            }
        }
        Ok(ci)
    }
}

fn of_word(word: &str) -> Ci {
    match word {
        "success" | "neutral" => Ci::Passed,
        // It proves nothing, and others may yet report.
        "skipped" => Ci::Absent,
        "failure" | "failed" | "error" | "warning" | "timed_out" | "cancelled" | "canceled" => {
            Ci::Failed
        }
        _ => Ci::Running,
    }
}
