//! Formats a step's evidence for a person to read.

use console::style;
use naqsha_protocol::api::evidence::{Evidence, Proof};

use crate::terminal::{one_line, printable};

/// The proof comes first, and then each thing that deserves a look.
pub fn lines(evidence: &Evidence) -> Vec<String> {
    let proof = match (evidence.proof, &evidence.problem) {
        (None, Some(problem)) => {
            style(format!("? No proof: {}", one_line(problem, 200))).dim().to_string()
        }
        (proof, _) => proof_line(proof),
    };
    let remarks = [
        ("Existing tests changed", &evidence.changed_tests),
        ("Tests deleted", &evidence.deleted_tests),
        ("Outside its approved paths", &evidence.outside_paths),
    ];
    let remarks =
        remarks.into_iter().filter(|(_, paths)| !paths.is_empty()).map(|(what, paths)| {
            style(format!("! {what}: {}", printable(&paths.join(", ")))).yellow().to_string()
        });
    let cut = evidence.is_cut.then(|| "  A list is cut short. Its diff has every file.".to_owned());
    [proof].into_iter().chain(remarks).chain(cut).collect()
}

pub fn proof_line(proof: Option<Proof>) -> String {
    match proof {
        Some(Proof::FailsWithoutChange) => style("✓ Its tests fail without its change").green(),
        Some(Proof::PassesWithoutChange) => {
            style("○ Its tests also pass without its change, as for a refactoring").yellow()
        }
        Some(Proof::NoNewTests) => style("– It has no new tests").dim(),
        Some(Proof::NoCheck) => style("– It has no check of its own").dim(),
        None => style("… Its tests have yet to be run without its change").dim(),
    }
    .to_string()
}
