//! Evidence about a step's work: what its diff shows, and the commit on which its check is run once more.

use std::time::Duration;

use naqsha_protocol::{
    api::{
        evidence::{Evidence, Proof},
        runs::Outcome,
    },
    internal::{
        attempt::{AwaitsEvidence, Ending},
        code::Edits,
    },
    paths::PathSet,
    problem::Problem,
};
use tokio::time::{Instant, sleep};

use super::Attempt;
use crate::{
    checkouts::{Archive, Checkouts, TestChanges},
    git::{Commit, Error, Mirror},
};

/// The longest that a delivery waits for evidence, so that its summary can have all of it.
const PATIENCE: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(25);

impl Attempt<'_> {
    /// All that can be told of a step without running anything. Its proof is None if that needs a run.
    pub(super) async fn evidence_of(&self, checkouts: &Checkouts<'_>) -> Result<Evidence, Error> {
        let (scope, has_several) = (&self.run.scope, checkouts.all().len() > 1);
        let mut evidence = Evidence::default();
        let mut has_new_tests = false;
        let mut has_other_changes = false;
        let mut new_script = None;
        for checkout in checkouts.all().iter().filter(|checkout| checkout.has_edits()) {
            let (base, tip) = (checkout.edits.base.clone(), checkout.work_tree().tree.clone());
            let changes = checkout
                .mirror()
                .aside(move |mirror| TestChanges::between(mirror, &base, &tip))
                .await?;
            has_new_tests |= changes.has_new_tests();
            has_other_changes |= changes.has_other_changes;
            let mut scripts = self.run.checks.iter().filter_map(|check| script_of(&check.command));
            new_script = new_script
                .or(scripts.find(|script| changes.other_new_files.iter().any(|new| new == script)));

            let (repo, approved) = (&checkout.repo.name, PathSet::of_step(&scope.paths));
            let shown =
                |path: &String| if has_several { format!("{repo}/{path}") } else { path.clone() };
            let is_in_its_repo = scope.repo.as_ref().is_none_or(|name| name == repo);
            let is_approved = |path: &String| {
                scope.paths.is_empty()
                    || (is_in_its_repo && approved.covers(path))
                    || approved.covers(&shown(path))
            };
            evidence
                .outside_paths
                .extend(changes.all.iter().filter(|path| !is_approved(path)).map(shown));
            evidence.new_tests.extend(changes.new.iter().map(shown));
            evidence.changed_tests.extend(changes.changed.iter().map(shown));
            evidence.deleted_tests.extend(changes.deleted.iter().map(shown));
        }
        evidence.proof = match (self.run.checks.is_empty(), has_new_tests, has_other_changes) {
            (true, ..) => Some(Proof::NoCheck),
            (false, false, _) => Some(Proof::NoNewTests),
            // The check has just passed on these very files.
            (false, true, false) => Some(Proof::PassesWithoutChange),
            (false, true, true) => None,
        };
        if let Some(script) = new_script.filter(|_| evidence.proof.is_none()) {
            evidence.problem = Some(format!("its check runs {script}, which the step has added"));
        }
        evidence.cut(Evidence::LIST_BYTES);
        Ok(evidence)
    }

    /// What a step started from, with the test changes of its `work` and no others.
    pub(super) async fn tests_alone(
        &self,
        archive: &Archive,
        work: &Edits,
    ) -> Result<Edits, Error> {
        archive.obtain([&work.tip]).await?;
        let (base, tip) = (work.base.clone(), work.tip.clone());
        let write = move |mirror: &Mirror| {
            let tree = TestChanges::between(mirror, &base, &tip)?.alone_on(mirror, &base)?;
            mirror.write_commit(&Commit::new(&tree, &[base], "The test changes alone"))
        };
        Ok(Edits::none(&archive.mirror.aside(write).await?))
    }

    pub(super) async fn wait_for_evidence(&self) -> Result<(), Problem> {
        let is_due = self.run.final_merge.as_ref().is_some_and(|merge| merge.awaits_evidence);
        let question = AwaitsEvidence { lease: self.run.lease };
        let deadline = Instant::now() + PATIENCE;
        while is_due
            && Instant::now() < deadline
            && self.halt.reason().is_none()
            && self.ask(&question).await?
        {
            sleep(POLL).await;
        }
        Ok(())
    }
}

/// The ending of a run that has gathered evidence. It has done its job whether or not the check passed.
pub(super) fn proof_ending(failing_output: Option<String>) -> Ending {
    let proof = if failing_output.is_some() {
        Proof::FailsWithoutChange
    } else {
        Proof::PassesWithoutChange
    };
    let evidence = Some(Evidence { proof: Some(proof), ..Evidence::default() });
    Ending { summary: failing_output, evidence, ..Ending::bare(Outcome::Done, None) }
}

/// The file that a command such as `sh run.sh` or `./run.sh` consists of. Without that file it would
/// fail whatever the tests say.
fn script_of(command: &str) -> Option<&str> {
    match Vec::from_iter(command.split_whitespace())[..] {
        ["sh" | "bash", script] | [script] => Some(script.trim_start_matches("./")),
        _ => None,
    }
}
