//! Facts: what a workspace knows, and the three ways of searching it.

use chrono::{DateTime, Utc};

use super::sources::FactSource;
use crate::{
    id::{AgentId, FactId, RepoId, RunId, UserId},
    limit,
    macros::{replies, requests, words},
    page::Limit,
    text::{Name, RepoPath, Text},
};

pub type Content = Text<{ limit::FACT }>;
pub type Query = Text<{ limit::QUERY }>;

/// A number from 0 to 1.
#[derive(
    Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(try_from = "f64")]
#[schemars(inline, with = "f64", extend("minimum" = 0, "maximum" = 1))]
pub struct Confidence(f64);

impl Confidence {
    pub const DEFAULT: Self = Self(0.8);

    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Confidence {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0).contains(&value).then_some(Self(value)).ok_or("must be from 0 to 1")
    }
}

words! {
    #[derive(Default)]
    pub enum SearchMode {
        Keyword,
        Semantic,
        #[default]
        Hybrid,
    }
}

words! {
    #[derive(Default)]
    pub enum FactOrder {
        /// The last to be written comes first.
        #[default]
        Recency,
        Confidence,
    }
}

words! {
    pub enum ModelState {
        Off,
        Installing,
        Ready,
        Failed,
    }
}

requests! {
    /// Writes up to 500 facts in order, all or none. One that is already known keeps its id.
    pub struct ImportFacts {
        pub facts: Vec<NewFact>,
    }

    pub struct NewFact {
        pub domain: Name,
        pub topic: Name,
        pub content: Content,
        /// When the fact was observed. It is the present time if it is left out.
        pub observed_at: Option<DateTime<Utc>>,
        /// How sure the author is. It is 0.8 if it is left out.
        pub confidence: Option<Confidence>,
        /// The one repository that the fact is about. If it is left out, the fact applies to the
        /// whole workspace.
        pub repo_id: Option<RepoId>,
        /// Files and folders on that repository's base branch. The fact goes stale when they change.
        pub sources: Option<Vec<RepoPath>>,
    }

    /// Lists facts, with no ranking.
    #[derive(Default)]
    pub struct ListFacts {
        /// Plain text that the domain, the topic or the content must hold, in any case.
        pub contains: Option<String>,
        pub include_superseded: Option<bool>,
        /// Only these facts. One that has been deleted is left out.
        pub fact_ids: Option<Vec<FactId>>,
        /// Only the stale facts, or only the others.
        pub stale: Option<bool>,
        pub domain: Option<Name>,
        pub topic: Option<Name>,
        /// Only the facts of this repository.
        pub repo_id: Option<RepoId>,
        /// Only the facts of the whole workspace.
        pub workspace_only: Option<bool>,
        pub sort: Option<FactOrder>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Reads a fact, superseded or not.
    pub struct GetFact {
        pub fact_id: FactId,
    }

    /// Changes the fields that are given.
    pub struct UpdateFact {
        pub fact_id: FactId,
        /// The version that was edited. If the fact has changed since, the edit is refused.
        pub version: Option<i32>,
        pub domain: Option<Name>,
        pub topic: Option<Name>,
        pub content: Option<Content>,
        pub confidence: Option<Confidence>,
        /// Pins the fact to these paths as the base branch has them now, so that it is no longer stale.
        pub sources: Option<Vec<RepoPath>>,
    }

    /// Makes a superseded fact current again. The fact that replaced it is left as it is.
    pub struct RestoreFact {
        pub fact_id: FactId,
    }

    /// Deletes a fact for good, with its vector, and takes its text out of events and transcripts.
    pub struct DeleteFact {
        pub fact_id: FactId,
    }

    /// Searches by keyword alone, which needs no embedding model.
    pub struct SearchFacts {
        pub query: Query,
        /// The most hits to give, from 1 to 100. It is 10 if it is left out.
        pub limit: Option<u32>,
    }

    /// Searches as an agent's `search_memory` does, and shows how much each ranking signal (a
    /// voice) adds to every hit.
    pub struct Recall {
        pub query: Query,
        pub mode: Option<SearchMode>,
        /// The most hits to give, from 1 to 100. It is 10 if it is left out.
        pub limit: Option<u32>,
        /// Hides what this agent's role may not read.
        pub agent_id: Option<AgentId>,
        /// Hides the facts of other repositories, as for an agent in a space with these.
        pub repo_ids: Option<Vec<RepoId>>,
        /// Gives only the facts that a run with this request would start with. `mode` and `limit` then
        /// have no effect.
        pub unasked: Option<bool>,
    }

    /// Records a meeting's decisions as facts in the `decisions` domain. Recording it again adds
    /// no copies, and supersedes the decisions that were dropped.
    pub struct RecordMeeting {
        pub meeting_id: Name,
        pub title: Name,
        pub held_at: DateTime<Utc>,
        pub decisions: Vec<Content>,
    }

    /// Lists the domains that have facts or policies, by name.
    pub struct ListDomains {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Lists the topics of a domain's facts, by name.
    pub struct ListTopics {
        pub domain: Name,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<String>,
    }

    /// Reads the workspace's counts, and the state of search by meaning.
    pub struct GetMemoryStatus {}

    /// Tries now to install the embedding model that is configured, if its last install failed.
    /// `memory.status` shows how it goes.
    pub struct InstallModel {}
}

replies! {
    pub struct Fact {
        pub id: FactId,
        pub domain: String,
        pub topic: String,
        pub content: String,
        pub confidence: f64,
        /// The repository that the fact is about. It is null for a fact of the whole workspace.
        pub repo_id: Option<RepoId>,
        pub author: Author,
        pub observed_at: DateTime<Utc>,
        pub created_at: DateTime<Utc>,
        /// The version rises with every change.
        pub version: i32,
        /// How many times the same content was written again.
        pub reinforcements: i32,
        pub superseded_at: Option<DateTime<Utc>>,
        pub superseded_by: Option<FactId>,
        /// The code that it is about.
        pub sources: Vec<FactSource>,
        /// One of its sources is stale, so it may no longer be true. It ranks lower in every search.
        pub stale: bool,
        /// One of its sources is work that the base branch does not have yet.
        pub unmerged: bool,
    }

    /// Who wrote something: a person, or an agent in a run.
    #[derive(Copy, Default)]
    pub struct Author {
        pub user_id: Option<UserId>,
        pub agent_id: Option<AgentId>,
        pub run_id: Option<RunId>,
    }

    pub struct Imported {
        /// The id of each fact, in the order of the request.
        pub ids: Vec<FactId>,
    }

    pub struct MeetingRecorded {
        /// The id of each decision's fact, in the order of the request.
        pub fact_ids: Vec<FactId>,
    }

    pub struct Hits {
        /// The hits, with the best first.
        pub items: Vec<Hit>,
        /// If semantic search could not be used, or did not cover every fact, this says why.
        pub notice: Option<String>,
    }

    pub struct Hit {
        #[serde(flatten)]
        pub fact: Fact,
        /// The sum of the four parts in `voices`.
        pub score: f32,
        pub voices: Voices,
    }

    #[derive(Copy, Default)]
    pub struct Voices {
        pub lexical: f32,
        pub semantic: f32,
        pub temporal: f32,
        pub graph: f32,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Domain {
        pub name: String,
        /// How many of its facts are not superseded.
        pub facts: i64,
        /// How many of its policies are active.
        pub policies: i64,
    }

    #[cfg_attr(feature = "postgres", derive(sqlx::FromRow))]
    pub struct Topic {
        pub name: String,
        pub facts: i64,
    }

    pub struct Installing {
        pub model: String,
    }

    pub struct MemoryStatus {
        pub model: Option<String>,
        pub state: ModelState,
        /// How much of the model has been downloaded, from 0 to 1, while it is being installed.
        pub progress: Option<f32>,
        /// What is wrong with the model or with the index.
        pub error: Option<String>,
        /// How many facts cannot be found by meaning yet.
        pub pending: i64,
        /// How many facts are not superseded.
        pub facts: i64,
        pub active_policies: i64,
        /// How many requests about policies wait for a person.
        pub policy_requests: i64,
        /// It changes whenever the workspace's facts, policies or notes do.
        pub version: i64,
    }
}
