//! How a run uses the tools of outside MCP servers. The planner makes each call, so that a server's
//! address and secret never reach a runner.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::code::Lease;
use crate::{
    api::mcp_servers::Mark, message::messages, page::Page, tool::Output, transcript::NumberedCall,
};

messages! {
    FindOutsideTools => Page<OutsideTool, String>, on "run.outside_tools";
    CallOutsideTool => OutsideResult, on "run.outside_call";
}

/// Lists the outside tools that the run's agent may use, by name.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindOutsideTools {
    pub lease: Lease,
    pub after: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OutsideTool {
    /// As a model sees it.
    pub name: String,
    pub description: String,
    pub input_schema: String,
    pub mark: Mark,
    pub time_limit: Duration,
}

/// Makes a call that the gate has let through. Unlike every other request, it must not be sent twice.
#[derive(Debug, Serialize, Deserialize)]
pub struct CallOutsideTool {
    pub lease: Lease,
    pub call: NumberedCall,
    /// The bytes that the result's text may take.
    pub room: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OutsideResult {
    pub output: Output,
    /// In base64, and not checked yet.
    pub images: Vec<String>,
}

impl OutsideResult {
    pub fn error(why: String) -> Self {
        Self { output: Err(why), images: Vec::new() }
    }
}
