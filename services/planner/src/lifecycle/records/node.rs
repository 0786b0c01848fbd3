//! A run of a pipeline, and its nodes. A node's state is that of the ticket with the same key.

use chrono::{DateTime, Utc};
use naqsha_protocol::{
    api::pipelines::PipelineNode,
    id::{PipelineRunId, RunId, UserId},
};
use serde_json::{Map, Value};

/// What a run of a pipeline was started with.
#[derive(Debug, Clone)]
pub struct PipelineRun {
    pub id: PipelineRunId,
    pub name: String,
    pub input: Map<String, Value>,
    /// Who wrote its template or started it, and so has prompted its agents.
    pub authors: Vec<UserId>,
    pub started_by: UserId,
    pub started_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeKey {
    pub pipeline_run: PipelineRunId,
    pub position: i32,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub template: PipelineNode,
    pub tries: i32,
    /// One run for each agent that it has prompted.
    pub run_ids: Vec<RunId>,
    /// Null until it has one. A node that has failed may have one too.
    pub output: Value,
    pub error: Option<String>,
}

/// How far a node has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NodeStatus {
    Working,
    /// It waits for something other than a runner, so it needs no place under a cap.
    Waiting,
    Done,
    Failed,
}
