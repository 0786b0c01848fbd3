//! A workspace's whole memory as records, one for each line of a JSON Lines file.
//!
//! Records name repositories and agents by name, so that they can go to another workspace.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    facts::{Author, Confidence, Content},
    policies::{Command, Rule, UpsertGrant},
    sources::FactSource,
};
use crate::{
    id::{AgentId, FactId, ImportId, PolicyId},
    macros::{replies, requests},
    page::Limit,
    problem::{Code, Problem, decode},
    text::{Name, Note, RepoPath, to_json},
};

#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    Fact(FactRecord),
    Policy(PolicyRecord),
    Grant(UpsertGrant),
    Notes(NotesRecord),
    Decision(DecisionRecord),
}

requests! {
    pub struct FactRecord {
        pub id: Option<FactId>,
        pub domain: Name,
        pub topic: Name,
        pub content: Content,
        pub confidence: Option<Confidence>,
        /// A repository's name or id.
        #[serde(alias = "repo_id")]
        pub repo: Option<Name>,
        pub author: Option<Author>,
        pub observed_at: Option<DateTime<Utc>>,
        pub created_at: Option<DateTime<Utc>>,
        pub reinforcements: Option<i32>,
        pub superseded_at: Option<DateTime<Utc>>,
        pub superseded_by: Option<FactId>,
        /// As an export has written them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub sources: Vec<FactSource>,
    }

    pub struct PolicyRecord {
        pub id: Option<PolicyId>,
        pub domain: Name,
        pub rule: Rule,
        /// Whether the policy is active. It is true if it is left out.
        pub active: Option<bool>,
        pub author: Option<Author>,
        pub created_at: Option<DateTime<Utc>>,
        pub superseded_at: Option<DateTime<Utc>>,
        pub superseded_by: Option<PolicyId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub retired_by: Option<Author>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub paths: Vec<RepoPath>,
        /// A repository's name or id.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repo: Option<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub check: Option<Command>,
        /// Whether the check runs. Turning it on needs the scope `approve`.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub check_active: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub source_url: Option<Note>,
    }

    pub struct NotesRecord {
        /// The agent's name. It is used to find the agent if this workspace has none with
        /// `agent_id`.
        pub agent: Name,
        pub agent_id: Option<AgentId>,
        pub content: String,
    }

    /// Ties a fact to the meeting that decided it.
    pub struct DecisionRecord {
        pub meeting_id: Name,
        pub fact_id: FactId,
        /// A hash of the decision as it was recorded.
        pub digest: Name,
    }

    /// Reads the workspace's whole memory as it was at the first page: facts in the order of their
    /// writing, then the rest. A cursor works for an hour.
    pub struct ExportMemory {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Checks some lines of an import and stores them for a day. Memory does not change until
    /// `memory_import.commit`.
    pub struct StageImport {
        /// The import that these lines continue. Null starts a new import.
        pub import_id: Option<ImportId>,
        pub lines: Vec<Line>,
    }

    pub struct Line {
        /// The line's number in the file. Errors name the line by it, and records are applied in
        /// its order.
        pub number: u32,
        #[schemars(with = "Record")]
        pub record: Value,
    }

    /// Writes all the lines of an import, or none. What is already there is left as it is.
    pub struct CommitImport {
        pub import_id: ImportId,
    }
}

replies! {
    pub struct Staged {
        pub import_id: ImportId,
    }

    pub struct ImportDone {
        pub records: u32,
    }
}

impl Record {
    /// Parses a record in such a way that an error names the field at fault. A record with no
    /// `type` is a fact.
    pub fn read(mut value: Value) -> Result<Self, Problem> {
        let kind = value.as_object_mut().and_then(|fields| fields.shift_remove("type"));
        let json = to_json(&value);
        let json = json.as_bytes();
        match kind.as_ref().map_or(Some("fact"), Value::as_str) {
            _ if !value.is_object() => {
                Err(Code::MalformedRequest.because("expected a JSON object"))
            }
            Some("fact") => decode(json).map(Self::Fact),
            Some("policy") => decode(json).map(Self::Policy),
            Some("grant") => decode(json).map(Self::Grant),
            Some("notes") => decode(json).map(Self::Notes),
            Some("decision") => decode(json).map(Self::Decision),
            _ => Err(Problem::invalid("type", "must be fact, policy, grant, notes or decision")),
        }
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;
    use serde_json::json;

    use super::*;

    fn samples() -> [Value; 5] {
        let (fact, policy) = (format!("fact_{:032}", 1), format!("pol_{:032}", 1));
        let time = "2027-01-01T00:00:00.5+05:00";
        [
            json!({
                "id": fact, "domain": "d", "topic": "t", "content": "c", "confidence": 0.5, "repo_id": "r",
                "observed_at": time, "reinforcements": 1, "superseded_by": fact,
                "sources": [{"path": "a.rs", "object": "1", "stale": "changed"}],
            }),
            json!({
                "type": "policy", "id": policy, "domain": "d", "rule": "r", "active": true, "paths": ["src"],
                "check": "make", "check_active": true, "created_at": time, "source_url": "https://a.example",
            }),
            json!({"type": "grant", "role": "r", "domain": "*", "permission": "read"}),
            json!({"type": "notes", "agent": "a", "content": "c"}),
            json!({"type": "decision", "meeting_id": "m", "fact_id": fact, "digest": "1"}),
        ]
    }

    proptest! {
        #![proptest_config(seeded(500))]

        /// An import stores each record when it is staged, and reads it again when it is committed.
        #[test]
        fn a_line_is_refused_as_the_callers_fault_or_reads_back_unchanged(
            line in select(samples().to_vec()).prop_flat_map(damaged),
        ) {
            match Record::read(line.clone()) {
                Ok(record) => {
                    let staged = to_json(&record);
                    prop_assert_eq!(to_json(&serde_json::from_str::<Record>(&staged)?), &*staged);
                    prop_assert_eq!(to_json(&Record::read(json!(record))?), staged);
                }
                Err(problem) => prop_assert!(problem.status < 500 && !samples().contains(&line)),
            }
        }
    }
}
