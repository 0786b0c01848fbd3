//! MCP, for a person's own agent: the workspace's memory, and requests to leave plan mode.

use axum::{
    Json,
    extract::{Path, Request, State, rejection::PathRejection},
    http::{HeaderMap, HeaderValue, StatusCode, header::WWW_AUTHENTICATE},
    response::{IntoResponse, Response},
};
use naqsha_bus::Bus;
use naqsha_mcp::{Call, Offer, Tools};
use naqsha_protocol::{
    access::{Access, Caller},
    api::{
        DECIDE, READ, WRITE,
        approvals::{ApprovalKind, ApprovalStatus, DecideApproval, Decision, ListApprovals},
    },
    id::{ApprovalId, WorkspaceId},
    internal::memory::RunToolAs,
    problem::{Problem, decode},
    text::{Note, to_json},
    tool::{Effect, Tool, spec_of},
    transcript::{self, ToolSpec},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{refusal::Refusal, request::path_id, state::AppState};

pub const ROUTE: &str = "/api/v1/workspaces/{workspace_id}/mcp";
/// RFC 9728 puts a resource's metadata here, followed by the resource's own path.
pub const METADATA: &str = "/.well-known/oauth-protected-resource";
const LIST_APPROVALS: &str = "list_approvals";
const DECIDE_APPROVAL: &str = "decide_approval";

/// Lists what waits for a person in the workspace: plans, requests to leave plan mode, blocked tool
/// calls and questions. The newest come first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListArguments {
    /// `pending` if it is left out.
    status: Option<ApprovalStatus>,
    kind: Option<ApprovalKind>,
    /// The `next` of the page before.
    after: Option<ApprovalId>,
}

/// Decides an agent's request to leave plan mode, which lets it edit files and run commands. Call it
/// only to pass on what the person you work for has decided. It decides no other kind of request.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DecideArguments {
    approval_id: ApprovalId,
    decision: Decision,
    /// The agent is told the reason for a rejection.
    reason: Option<Note>,
}

#[derive(Clone)]
struct CallerTools {
    bus: Bus,
    caller: Caller,
}

pub async fn serve(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    request: Request,
) -> Result<Response, Refusal> {
    let workspace = path_id(&path?.0)?;
    let headers = request.headers();
    state.site.require_known_origin(headers)?;
    match state.identify_and_count(headers, Some(workspace)).await {
        Ok(caller) => {
            let tools = CallerTools { bus: state.db.bus().clone(), caller };
            Ok(naqsha_mcp::answer(tools, request).await)
        }
        Err(problem) => {
            let mut refusal = Refusal(problem).into_response();
            let url = format!("{}{METADATA}{}", state.site.base(headers), path_of(workspace));
            if let (StatusCode::UNAUTHORIZED, Ok(challenge)) = (
                refusal.status(),
                HeaderValue::try_from(format!("Bearer resource_metadata=\"{url}\"")),
            ) {
                refusal.headers_mut().insert(WWW_AUTHENTICATE, challenge);
            }
            Ok(refusal)
        }
    }
}

/// Serves the endpoint's OAuth metadata. It names no authorisation server, because tokens come from
/// `token.create`.
pub async fn metadata(
    State(state): State<AppState>,
    path: Result<Path<String>, PathRejection>,
    headers: HeaderMap,
) -> Result<Json<Value>, Refusal> {
    Ok(Json(json!({
        "resource": format!("{}{}", state.site.base(&headers), path_of(path_id(&path?.0)?)),
        "resource_name": "Naqsha",
        "bearer_methods_supported": ["header"],
        "scopes_supported": ["read", "write", "approve"],
    })))
}

fn path_of(workspace: WorkspaceId) -> String {
    ROUTE.replace("{workspace_id}", &workspace.to_string())
}

/// Lists every tool, with the access that it needs.
fn catalogue() -> impl Iterator<Item = (ToolSpec, Access)> {
    let memory = Tool::OVER_MCP.iter().map(|tool| {
        (tool.spec().as_ref().clone(), if tool.effect() == Effect::Read { READ } else { WRITE })
    });
    memory.chain([
        (spec_of::<ListArguments>(LIST_APPROVALS), READ),
        (spec_of::<DecideArguments>(DECIDE_APPROVAL), DECIDE),
    ])
}

impl Tools for CallerTools {
    fn offers(&self) -> Vec<Offer> {
        let usable = catalogue().filter(|(_, access)| self.caller.require(*access).is_ok());
        usable.map(|(spec, access)| Offer { spec, is_read_only: access == READ }).collect()
    }

    async fn call(&self, call: Call) -> Option<naqsha_mcp::Answer> {
        let (_, access) = catalogue().find(|(spec, _)| spec.name == call.name)?;
        Some(self.forward(call, access).await.map_err(|problem| problem.detail).into())
    }
}

impl CallerTools {
    async fn forward(&self, call: Call, access: Access) -> Result<String, Problem> {
        let Self { bus, caller } = self;
        let arguments = to_json(&call.arguments);
        caller.require(access)?;
        match call.name.as_str() {
            LIST_APPROVALS => {
                let ListArguments { status, kind, after } = decode(arguments.as_bytes())?;
                let status = status.or(Some(ApprovalStatus::Pending));
                let list = ListApprovals { status, kind, after, ..ListApprovals::default() };
                Ok(to_json(&bus.call_as(caller, &list).await?))
            }
            DECIDE_APPROVAL => {
                let DecideArguments { approval_id, decision, reason } =
                    decode(arguments.as_bytes())?;
                let kind = Some(ApprovalKind::PlanExit);
                let decision = DecideApproval { approval_id, decision, reason, kind };
                Ok(to_json(&bus.call_as(caller, &decision).await?))
            }
            _ => {
                let call = transcript::Call { id: String::new(), name: call.name, arguments };
                bus.call(&RunToolAs { caller: caller.clone(), call }).await
            }
        }
    }
}
