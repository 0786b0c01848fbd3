//! Serves a set of tools over MCP's Streamable HTTP, in the revisions 2025-11-25 and 2026-07-28. It
//! keeps no sessions, so any replica answers any request. Who may call is for the route to decide.

use std::sync::Arc;

use axum::{body::Body, extract::Request, response::Response};
use naqsha_protocol::{
    limit,
    text::clip,
    tool::Output,
    transcript::{Image, ToolSpec},
};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
        Tool, ToolAnnotations,
    },
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde_json::Value;

pub trait Tools: Clone + Send + Sync + 'static {
    fn offers(&self) -> Vec<Offer>;

    /// Runs a tool. Returns None if there is no tool of that name.
    fn call(&self, call: Call) -> impl Future<Output = Option<Answer>> + Send;
}

pub struct Answer {
    pub output: Output,
    pub images: Vec<Image>,
}

impl From<Output> for Answer {
    fn from(output: Output) -> Self {
        Self { output, images: Vec::new() }
    }
}

pub struct Offer {
    pub spec: ToolSpec,
    pub is_read_only: bool,
}

pub struct Call {
    pub name: String,
    pub arguments: Value,
    /// The request's `_meta`.
    pub meta: Value,
}

pub async fn answer(tools: impl Tools, request: Request) -> Response {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(limit::REPLY)
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(Server(tools.clone())), sessions, config);
    service.handle(request).await.map(Body::new)
}

struct Server<T>(T);

impl<T: Tools> ServerHandler for Server<T> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("naqsha", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.0.offers().into_iter().map(|Offer { spec, is_read_only }| {
            let schema: serde_json::Map<_, _> =
                serde_json::from_str(spec.schema.get()).unwrap_or_default();
            let hints = ToolAnnotations::new().read_only(is_read_only);
            Tool::new(spec.name, spec.description, schema).with_annotations(hints)
        });
        // The list depends on the caller's credential, so clients must not cache or share it.
        let (ttl_ms, cache_scope) = (Some(0), Some(CacheScope::Private));
        Ok(ListToolsResult {
            ttl_ms,
            cache_scope,
            ..ListToolsResult::with_all_items(tools.collect())
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = Call {
            name: request.name.to_string(),
            arguments: request.arguments.unwrap_or_default().into(),
            meta: serde_json::json!(context.meta),
        };
        match self.0.call(call).await {
            Some(Answer { output: Ok(text), images }) => {
                let images = images
                    .into_iter()
                    .map(|image| ContentBlock::image(image.data, image.media_type));
                let content = [ContentBlock::text(text)].into_iter().chain(images);
                Ok(CallToolResult::success(content.collect()).into())
            }
            Some(Answer { output: Err(why), .. }) => {
                Ok(CallToolResult::error(vec![ContentBlock::text(why)]).into())
            }
            None => {
                let why = format!("there is no tool `{}`", clip(&request.name, limit::NAME));
                Err(ErrorData::invalid_params(why, None))
            }
        }
    }
}
