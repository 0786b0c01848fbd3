//! What stands between a run's work and its delivery, and the two ways to settle it: the agent chooses in
//! a conflict with no markers, or a person lets a finding pass.

use std::{collections::BTreeMap, path::Path};

use naqsha_protocol::{
    internal::code::{Commits, FileConflict},
    tool::{Output, Side},
};

use super::{Checkouts, Finding, Marks};
use crate::git::{Error, File};

impl Checkouts<'_> {
    /// The conflicts that merges have left, for the prompt.
    pub fn conflicts(&self) -> Option<String> {
        let lines = self.all.iter().flat_map(|checkout| {
            let name = &checkout.repo.name;
            checkout.edits.conflicts.iter().map(move |(path, conflict)| {
                format!("- In `{name}`: Merge conflict in {path}{}", describe(conflict))
            })
        });
        Some(Vec::from_iter(lines).join("\n")).filter(|text| !text.is_empty())
    }

    pub async fn findings(&self) -> Result<Vec<Finding>, Error> {
        let mut findings = Vec::new();
        for checkout in &self.all {
            findings.extend(checkout.findings(self.owner.max_file_mb).await?);
            findings.extend(checkout.guarded(self.owner.path_rules.as_ref())?);
        }
        Ok(findings)
    }

    /// Merges a delegate's commits into the files. Gives those that now hold a conflict.
    pub async fn absorb(&mut self, commits: &Commits) -> Result<Vec<String>, Error> {
        self.lend_for("").await?;
        let mut conflicted = Vec::new();
        for checkout in &mut self.all {
            let (mirror, Some(theirs)) =
                (checkout.mirror().clone(), commits.get(&checkout.repo.id))
            else {
                continue;
            };
            checkout.archive.obtain([theirs]).await?;
            let result = mirror.read_commit(theirs)?;
            let Some(start) = result.parents.first() else { continue };
            let merged = mirror.merge_changes(start, &checkout.edits.tip, theirs).await?;
            checkout.content.root_mut().switch_to(&merged.tree).await?;
            checkout.edits.passed.extend(Marks::of(&result).passed);
            checkout.has_new_conflicts |= !merged.conflicts.is_empty();
            conflicted.extend(
                merged
                    .conflicts
                    .iter()
                    .map(|(path, conflict)| format!("{path}{}", describe(conflict))),
            );
            checkout.edits.conflicts.extend(merged.conflicts);
        }
        Ok(conflicted)
    }

    /// Puts one side of a conflict in the files, or takes the file as it is.
    pub async fn choose(
        &mut self,
        position: usize,
        path: &Path,
        side: Side,
    ) -> Result<Output, Error> {
        self.lend_for("").await?;
        let (checkout, name) = (&mut self.all[position], path.to_string_lossy());
        let Some(conflict) = checkout.edits.conflicts.get_mut(&*name) else {
            return Ok(Err(format!("`{name}` has no merge conflict.")));
        };
        let tree = checkout.content.root_mut();
        let chosen = match side {
            Side::First | Side::Second => {
                let file = conflict.sides[usize::from(side == Side::Second)]
                    .as_ref()
                    .map(File::from_parts)
                    .transpose()?;
                tree.switch_to(&tree.mirror.with_files(&tree.tree, [(path, file)])?).await?;
                file
            }
            Side::Current => tree.mirror.file_at(&tree.tree, path)?,
        };
        conflict.needs_choice = false;
        let is_like = |side: &Option<(u32, String)>| *side == chosen.map(File::parts);
        let outcome = match (chosen, conflict.sides.iter().position(is_like)) {
            (None, _) => "it is deleted",
            (Some(_), Some(0)) => "the first side's file is kept, and not the second's",
            (Some(_), Some(_)) => "the second side's file is kept, and not the first's",
            (Some(_), None) => "a new version takes the place of both",
        };
        Ok(Ok(format!("The conflict in {name} is settled: {outcome}.")))
    }

    /// Lets those of a file's findings pass that the call has `listed`. Only a call that a person has
    /// approved gets here, so they have read that list.
    pub async fn pass(
        &mut self,
        position: usize,
        path: &Path,
        listed: &[String],
    ) -> Result<Output, Error> {
        let (checkout, name) = (&mut self.all[position], path.to_string_lossy());
        let mut findings = checkout.findings(self.owner.max_file_mb).await?;
        findings.retain(|finding| finding.path == name && finding.can_pass());
        let (passed, others): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.is_among(listed));
        checkout.edits.passed.extend(passed.iter().map(|finding| finding.id.clone()));
        Ok(match (&passed[..], &others[..]) {
            ([], []) => Err(format!("`{name}` has no finding that a person could let pass.")),
            (_, []) => Ok(format!("A person has let this pass:\n{}", Finding::listed(&passed))),
            _ => Err(format!(
                "These were not in `findings` word for word, so they have not passed:\n{}",
                Finding::listed(&others)
            )),
        })
    }
}

/// The files on both sides of some conflicts, which a bundle must hold for a later choice.
pub fn sides_of(conflicts: &BTreeMap<String, FileConflict>) -> Result<Vec<File>, Error> {
    conflicts
        .values()
        .flat_map(|conflict| conflict.sides.iter().flatten())
        .map(File::from_parts)
        .collect()
}

fn describe(conflict: &FileConflict) -> &'static str {
    match (conflict.needs_choice, &conflict.sides) {
        (false, _) => "",
        (true, [None, _]) => {
            " (no markers: only the second side has this file; use `resolve_conflict`)"
        }
        (true, [_, None]) => {
            " (no markers: only the first side has this file; use `resolve_conflict`)"
        }
        (true, _) => " (no markers: git cannot combine the two versions; use `resolve_conflict`)",
    }
}
