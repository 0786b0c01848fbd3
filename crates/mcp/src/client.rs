//! Using the tools of another MCP server, over streamable HTTP in whichever revision it speaks.

use std::{collections::HashMap, time::Duration};

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::{
    RoleClient, ServiceError,
    model::{
        CallToolRequestParams, ClientConfig, ContentBlock, EmbeddedResource, Implementation,
        ProtocolVersion, ResourceContents,
    },
    service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService},
    transport::{
        StreamableHttpClientTransport,
        streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError},
    },
};
use serde_json::{Map, Value};

/// The largest message that is read from a server.
const MAX_MESSAGE: usize = 16 * 1024 * 1024;
const MAX_PAGES_OF_TOOLS: usize = 200;
/// Older servers may answer the newest revision's first request with nonsense, or never. After this long, or
/// after any error, their own handshake is tried too.
const DISCOVERY_PATIENCE: Duration = Duration::from_secs(1);

/// A connection to one server. Dropping it ends the server's session, if there is one.
pub struct Connection(RunningService<RoleClient, ClientConfig>);

pub struct Listed {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
}

/// What a server has answered to a call.
#[derive(Default)]
pub struct Called {
    pub text: String,
    /// In base64.
    pub images: Vec<String>,
    pub is_error: bool,
}

/// Each error is a clause that calls the server "it", for the caller to put after the server's name.
impl Connection {
    /// `header` goes with every request.
    pub async fn open(
        http: reqwest::Client,
        url: &str,
        header: Option<(HeaderName, HeaderValue)>,
    ) -> Result<Self, String> {
        let mut config = StreamableHttpClientTransportConfig::with_uri(url);
        config.custom_headers = HashMap::from_iter(header);
        (config.max_sse_event_size, config.max_json_response_size) = (MAX_MESSAGE, MAX_MESSAGE);
        // With this, a call would be sent a second time.
        config.reinit_on_expired_session = false;
        let mut client = ClientConfig::default();
        client.protocol_version = ProtocolVersion::V_2025_11_25;
        client.client_info = Implementation::new("naqsha", env!("CARGO_PKG_VERSION"));
        let open = |lifecycle| {
            let transport =
                StreamableHttpClientTransport::with_client(http.clone(), config.clone());
            client.clone().serve_with_lifecycle(transport, lifecycle)
        };
        let newest = open(ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            legacy_version: Some(ProtocolVersion::V_2025_11_25),
        });
        let older = async {
            tokio::time::sleep(DISCOVERY_PATIENCE).await;
            open(ClientLifecycleMode::Initialize).await
        };
        let opened = tokio::select! {
            opened = newest => match opened {
                Ok(opened) => Ok(opened),
                Err(error) => open(ClientLifecycleMode::Initialize).await.map_err(|_| error),
            },
            Ok(opened) = older => Ok(opened),
        };
        opened.map(Self).map_err(|error| match error {
            _ if error.is_authorization_required() => {
                "it has refused the secret, or wants one".to_owned()
            }
            ClientInitializeError::TransportError { error, .. } => failed(&*error.error),
            error => failed(&error),
        })
    }

    pub async fn tools(&self) -> Result<Vec<Listed>, String> {
        let tools = self.0.list_all_tools_with_max_pages(MAX_PAGES_OF_TOOLS).await;
        let listed = tools.map_err(of_request)?.items.into_iter().map(|tool| Listed {
            name: tool.name.into_owned(),
            description: tool.description.unwrap_or_default().into_owned(),
            input_schema: Map::clone(&tool.input_schema),
        });
        Ok(listed.collect())
    }

    /// After an error, the call may or may not have taken effect.
    pub async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<Called, String> {
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let result = match self.0.call_tool(request).await {
            Err(ServiceError::McpError(refusal)) => {
                let text = refusal.message.into_owned();
                return Ok(Called { text, is_error: true, ..Called::default() });
            }
            result => result.map_err(of_request)?,
        };
        let (mut texts, mut images) = (Vec::new(), Vec::new());
        for block in result.content {
            match block {
                ContentBlock::Text(block) => texts.push(block.text),
                ContentBlock::Image(block) => images.push(block.data),
                ContentBlock::ResourceLink(link) => {
                    texts.push(format!("[{}]({})", link.name, link.uri))
                }
                ContentBlock::Resource(EmbeddedResource {
                    resource: ResourceContents::TextResourceContents { text, .. },
                    ..
                }) => texts.push(text),
                _ => texts.push("[A part that is neither text nor an image is left out.]".into()),
            }
        }
        if texts.is_empty() {
            texts.extend(result.structured_content.map(|value| value.to_string()));
        }
        Ok(Called { text: texts.join("\n\n"), images, is_error: result.is_error == Some(true) })
    }
}

fn of_request(error: ServiceError) -> String {
    match error {
        ServiceError::TransportSend(error) => failed(&*error.error),
        ServiceError::TransportClosed => {
            format!("it has broken off, or sent a message of more than {MAX_MESSAGE} bytes")
        }
        error => failed(&error),
    }
}

/// The innermost cause says the most, such as "Connection refused".
fn failed(error: &(dyn std::error::Error + 'static)) -> String {
    let outermost = match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(request)) => request,
        _ => error,
    };
    let causes = std::iter::successors(Some(outermost), |error| error.source());
    format!("the request to it has failed: {}", causes.last().unwrap_or(error))
}
