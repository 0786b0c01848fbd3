//! Pipelines: stored graphs of nodes that open spaces, prompt agents and record decisions.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde_json::{Map, Value};

use super::{
    nodes::{NodeAction, NodeType},
    plans::{NodeState, Progress, Warning},
    runs::RunStatus,
};
use crate::{
    access::Principal,
    id::{AgentId, PipelineId, PipelineRunId, RunId, SpaceId, UserId},
    macros::{replies, requests, words},
    page::Limit,
    text::Name,
};

words! {
    pub enum PipelineStatus {
        Running,
        Completed,
        /// Nothing more can run. A retry resumes it.
        Failed,
        Cancelled,
    }
}

requests! {
    /// Stores a template as the next version of the pipeline that has its name, or as a new one.
    /// A template with violations is refused with all of them. One that changes nothing keeps its
    /// version.
    pub struct SavePipeline {
        pub name: Name,
        // Loosely typed so that a fault in one node does not hide the faults in the others.
        #[serde(default)]
        #[schemars(with = "Vec<PipelineNode>", !default)]
        pub nodes: Value,
        /// Saves to this pipeline, and renames it if need be.
        pub pipeline_id: Option<PipelineId>,
        /// The version that was edited, or 0 for a pipeline that must be new. If another is the
        /// latest, nothing is saved.
        pub version: Option<i32>,
    }

    /// Changes one node's config, as the pipeline's next version.
    pub struct ConfigureNode {
        pub pipeline_id: PipelineId,
        pub key: Name,
        /// Each field replaces the one of its name, and null removes it. The others stay.
        pub config: Map<String, Value>,
        /// The version that was edited. If another is the latest, nothing is saved.
        pub version: Option<i32>,
    }

    /// Reads a pipeline's template.
    pub struct GetPipeline {
        pub pipeline_id: PipelineId,
        /// The version to read. It is the latest if it is left out.
        pub version: Option<i32>,
    }

    /// Lists the workspace's pipelines, oldest first.
    pub struct ListPipelines {
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<PipelineId>,
    }

    /// Deletes a pipeline. Its runs go on, and can still be read.
    pub struct DeletePipeline {
        pub pipeline_id: PipelineId,
    }

    /// Runs a pipeline's latest version. Later edits do not affect the run.
    pub struct StartPipeline {
        pub pipeline_id: PipelineId,
        /// The version that the caller has seen. If a later one has been saved, nothing is started.
        pub version: Option<i32>,
        /// The values of the template's `{{input.name}}` placeholders, by name.
        pub input: Option<Map<String, Value>>,
    }

    /// Reads a run of a pipeline.
    pub struct GetPipelineRun {
        pub pipeline_run_id: PipelineRunId,
        /// Gives the output of this node alone, for a run whose outputs do not all fit.
        pub key: Option<Name>,
    }

    /// Lists runs of pipelines, newest first.
    pub struct ListPipelineRuns {
        pub pipeline_id: Option<PipelineId>,
        #[serde(default)]
        pub limit: Limit,
        pub after: Option<PipelineRunId>,
    }

    /// Ends a run of a pipeline for good, and stops its agents. Its spaces and plans stay.
    pub struct CancelPipelineRun {
        pub pipeline_run_id: PipelineRunId,
    }

    /// Runs failed nodes again, in the spaces that they had.
    pub struct RetryPipelineRun {
        pub pipeline_run_id: PipelineRunId,
        /// The node to run again. If it is left out, every failed node runs again.
        pub key: Option<Name>,
    }
}

replies! {
    pub struct PipelineNode {
        /// Letters, digits, `_` and `-`. Placeholders name the node by it.
        pub key: String,
        /// The keys of the nodes that it waits for.
        #[serde(default, rename = "dependsOn")]
        pub depends_on: Vec<String>,
        #[serde(flatten)]
        pub action: NodeAction,
    }

    pub struct Pipeline {
        pub id: PipelineId,
        pub name: String,
        pub version: i32,
        pub nodes: Vec<PipelineNode>,
        /// The names that `pipeline.start` needs in its `input`.
        pub inputs: Vec<String>,
        pub warnings: Vec<Warning>,
        pub saved_at: DateTime<Utc>,
    }

    pub struct PipelineRunSummary {
        pub id: PipelineRunId,
        pub pipeline_id: PipelineId,
        /// The name that the pipeline had when the run started.
        pub name: String,
        pub version: i32,
        pub status: PipelineStatus,
        pub progress: Progress,
        /// For a run that a trigger has started, the person who saved the trigger.
        pub started_by: UserId,
        /// For such a run, who or what has set the trigger off.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub triggered_by: Option<Principal>,
        pub started_at: DateTime<Utc>,
        pub ended_at: Option<DateTime<Utc>>,
    }

    pub struct PipelineRun {
        #[serde(flatten)]
        pub summary: PipelineRunSummary,
        pub input: Map<String, Value>,
        pub nodes: Vec<RunningNode>,
        /// The output of each node that has one, by the node's key.
        pub outputs: BTreeMap<String, Value>,
        /// True if the texts in `outputs` were cut to fit.
        pub is_cut: bool,
    }

    pub struct RunningNode {
        pub key: String,
        #[serde(rename = "type")]
        pub kind: NodeType,
        #[serde(rename = "dependsOn")]
        pub depends_on: Vec<String>,
        pub state: NodeState,
        /// Why it failed.
        pub error: Option<String>,
        /// The latest run of each agent that it has prompted.
        pub runs: Vec<NodeRun>,
    }

    pub struct NodeRun {
        pub run_id: RunId,
        pub space_id: SpaceId,
        pub agent_id: AgentId,
        pub status: RunStatus,
    }
}
