//! Changes to paths that a guardrail covers. They are found by comparing trees, so it does not matter
//! which tool or command has made them.

use naqsha_protocol::{
    limit,
    paths::{Guard, PathRules},
    text::{clip, cut_mark},
    transcript::GuardedChanges,
};

use super::{Checkout, Checkouts, Finding, Flaw, Marks};
use crate::{
    digest,
    git::{Error, Mirror},
};

/// The most files that a person is shown by name.
const MAX_NAMED: usize = 200;

/// A finding for each guarded path at which two trees differ. Its id holds for that content alone.
pub fn guarded(
    mirror: &Mirror,
    (from, to): (&str, &str),
    judge: impl Fn(&str) -> Option<Guard>,
) -> Result<Vec<Finding>, Error> {
    let findings = mirror.changes(from, to)?.into_iter().filter_map(|change| {
        let path = change.path.to_string_lossy().into_owned();
        let guard = judge(&path)?;
        let content = format!("{:?}", change.new.map(|file| file.parts()));
        Some(Finding { id: digest::of([&path, &content]), path, flaw: Flaw::Guarded(guard) })
    });
    Ok(findings.collect())
}

impl Checkouts<'_> {
    /// What a person must approve in the first repository that has any such changes, with their findings.
    pub async fn changes_to_approve(
        &self,
    ) -> Result<Option<(GuardedChanges, Vec<Finding>)>, Error> {
        for checkout in &self.all {
            let mut findings = checkout.guarded(self.owner.path_rules.as_ref())?;
            findings.retain(Finding::is_for_the_runner_to_ask);
            if findings.is_empty() {
                continue;
            }
            let named = &findings[..findings.len().min(MAX_NAMED)];
            let rest = (findings.len() > MAX_NAMED)
                .then(|| format!("and {} more", findings.len() - MAX_NAMED));
            let paths = Vec::from_iter(named.iter().map(|finding| &*finding.path));
            let diff = checkout
                .mirror()
                .patch_of(&checkout.origin, &checkout.work_tree().tree, &paths)
                .await?;
            let changes = GuardedChanges {
                repo: checkout.repo.name.clone(),
                files: named.iter().map(Finding::to_string).chain(rest).collect(),
                diff: clip_each_file(&self.mask.text(diff), limit::TOOL_OUTPUT),
                ids: digest::of(findings.iter().map(|finding| &finding.id)),
            };
            return Ok(Some((changes, findings)));
        }
        Ok(None)
    }

    /// Only for changes that a person has been shown, and has approved.
    pub fn pass_guarded(&mut self, changes: &GuardedChanges, findings: Vec<Finding>) {
        if let Some(checkout) =
            self.all.iter_mut().find(|checkout| checkout.repo.name == changes.repo)
        {
            checkout.edits.passed.extend(findings.into_iter().map(|finding| finding.id));
        }
    }
}

impl Checkout {
    /// The guarded changes in its work that no person has approved.
    pub(super) fn guarded(&self, rules: Option<&PathRules>) -> Result<Vec<Finding>, Error> {
        let Some(rules) = rules.filter(|_| self.has_work()) else { return Ok(Vec::new()) };
        let mirror = self.mirror();
        let tree = &self.work_tree().tree;
        let judge = rules.judge(&self.repo.name);
        let mut findings = guarded(mirror, (&self.origin, tree), &judge)?;
        if let Some(start) = self.plan_start.as_ref().filter(|_| !findings.is_empty()) {
            let in_whole_plan = guarded(mirror, (&Marks::ground(mirror, start)?.0, tree), &judge)?;
            findings.retain(|finding| in_whole_plan.iter().any(|other| other.id == finding.id));
        }
        findings.retain(|finding| !finding.can_pass() || !self.edits.passed.contains(&finding.id));
        Ok(findings)
    }
}

/// Cuts the longest files of a patch until it fits, so that a person sees some of each.
fn clip_each_file(patch: &str, mut room: usize) -> String {
    let starts = patch.match_indices("\ndiff --git ").map(|(newline, _)| newline + 1);
    let bounds = Vec::from_iter([0].into_iter().chain(starts).chain([patch.len()]));
    let mut files =
        Vec::from_iter(bounds.windows(2).map(|ends| patch[ends[0]..ends[1]].to_owned()));
    let mut shortest_first = Vec::from_iter(&mut files);
    shortest_first.sort_by_key(|file| file.len());
    for (left, file) in (1..=shortest_first.len()).rev().zip(shortest_first) {
        if file.len() > room / left {
            // It is cut at the end of a line, since a part of one could pass for any other kind of line.
            let fitting = (room / left).saturating_sub(cut_mark(file.len() as u64).len());
            let end = file[..file.floor_char_boundary(fitting)].rfind('\n').unwrap_or(0);
            file.replace_range(end.., &cut_mark((file.len() - end) as u64));
        }
        room = room.saturating_sub(file.len());
    }
    clip(&files.concat(), limit::TOOL_OUTPUT)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_file_between_two_large_ones_is_shown_whole() {
        let file =
            |name, lines| format!("diff --git a/{name} b/{name}\n{}", "+line\n".repeat(lines));
        let patch = [file("a", 1000), file("deploy", 2), file("z", 1000)].concat();
        let shown = super::clip_each_file(&patch, 1000);
        assert!(
            shown.len() <= 1000 && shown.contains(&(file("deploy", 2) + &file("z", 1))),
            "{shown}"
        );
    }
}
