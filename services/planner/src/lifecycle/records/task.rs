//! What a run is asked to do.

use std::collections::BTreeMap;

use naqsha_protocol::{
    id::{AgentId, RepoId, RunId, UserId},
    internal::{
        attempt::{Check, FinalMerge, Recheck, Scope},
        code::{Checkpoint, Commits, Edits},
        round::Round,
    },
};
use serde::{Deserialize, Serialize};

use super::ticket::Inputs;

/// The length of a commit subject, in characters.
const TITLE_LENGTH: usize = 72;

/// A task never changes, and can be large, so it is loaded apart from the run.
#[derive(Debug, Clone)]
pub struct Task {
    pub title: String,
    pub prompt: String,
    pub work: Work,
    pub trace: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// What a delegate starts from.
    pub starts: Commits,
    pub inputs: Inputs,
    pub checks: Vec<Check>,
    /// For a repair: the run that met the conflict.
    pub repairs: Option<RunId>,
    /// It has had its one repair.
    pub is_repaired: bool,
    /// The only agents that it may delegate to, if it works for a team.
    pub team: Option<Vec<AgentId>>,
    pub step_key: Option<String>,
    pub scope: Scope,
    /// What a step had made before its dependencies were changed, or the work that evidence is about.
    pub earlier_edits: Checkpoint,
    /// What its delegates had made by the time that an amendment restarted a step.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub delegated_edits: BTreeMap<RepoId, Vec<Edits>>,
    pub recheck: Option<Recheck>,
    /// The person whose message a turn answers.
    pub requested_by: Option<UserId>,
    pub final_merge: FinalMerge,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<Round>,
}

/// The first line of `text`, as the subject of a run's commit. A long one ends with its first sentence, or
/// else with the last whole word that fits.
pub fn title_of(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default().trim_end();
    let Some((end, next)) = line.char_indices().nth(TITLE_LENGTH) else { return line.to_owned() };
    let start = &line[..end + next.len_utf8()];
    let cut = start.find(". ").or(start.rfind(char::is_whitespace)).unwrap_or(end);
    line[..cut].trim_end_matches([',', ';', ':', ' ']).to_owned()
}
