//! Where a model is served, and in which protocol.

use std::{fmt, str::FromStr, time::Duration};

use reqwest::Url;
use serde::{Deserialize, Serialize};

use crate::Credential;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    Responses,
    Chat,
}

/// A host that has addresses or credentials of its own kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cloud {
    Bedrock { region: String },
    Vertex { project: String, region: String },
    Azure,
}

/// How hard a model should think. Not every model takes every level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

/// It has no `Debug`, because it may hold a key.
pub struct Endpoint {
    pub protocol: Protocol,
    pub url: Url,
    pub cloud: Option<Cloud>,
    pub credential: Credential,
    /// How long the server may send nothing before the call is given up.
    pub idle_timeout: Duration,
}

impl Endpoint {
    /// Where a request for the model `id` goes. A query in the base URL is kept.
    pub(crate) fn url_for(&self, id: &str) -> Url {
        let root = self.url.path().trim_end_matches('/');
        let path = match (&self.cloud, self.protocol) {
            (Some(Cloud::Vertex { project, region }), protocol) => {
                let place = format!("{root}/projects/{project}/locations/{region}");
                match protocol {
                    Protocol::Anthropic => {
                        format!("{place}/publishers/anthropic/models/{id}:streamRawPredict")
                    }
                    Protocol::Responses => format!("{place}/endpoints/openapi/responses"),
                    Protocol::Chat => format!("{place}/endpoints/openapi/chat/completions"),
                }
            }
            (_, Protocol::Anthropic) => format!("{}/v1/messages", root.trim_end_matches("/v1")),
            (_, Protocol::Responses) => format!("{root}/responses"),
            (_, Protocol::Chat) => format!("{root}/chat/completions"),
        };
        let mut url = self.url.clone();
        url.set_path(&path);
        url
    }

    pub(crate) fn is_vertex(&self) -> bool {
        matches!(self.cloud, Some(Cloud::Vertex { .. }))
    }
}

impl Cloud {
    /// None for Azure, where each resource has its own.
    pub fn url(&self, protocol: Protocol) -> Option<String> {
        Some(match self {
            Self::Bedrock { region } => {
                let path = if protocol == Protocol::Anthropic { "anthropic" } else { "openai/v1" };
                format!("https://bedrock-mantle.{region}.api.aws/{path}")
            }
            Self::Vertex { region, .. } => match region.as_str() {
                "global" => "https://aiplatform.googleapis.com/v1".to_owned(),
                "us" | "eu" => format!("https://aiplatform.{region}.rep.googleapis.com/v1"),
                _ => format!("https://{region}-aiplatform.googleapis.com/v1"),
            },
            Self::Azure => return None,
        })
    }
}

impl Protocol {
    /// Whose protocol it is, as OpenTelemetry's conventions name them.
    pub(crate) fn vendor(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::Responses | Self::Chat => "openai",
        }
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let all = [Self::Anthropic, Self::Responses, Self::Chat];
        all.into_iter().find(|protocol| protocol.to_string() == name).ok_or_else(|| {
            format!("must be `anthropic`, `openai_responses` or `openai`, and not `{name}`")
        })
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anthropic => "anthropic",
            Self::Responses => "openai_responses",
            Self::Chat => "openai",
        })
    }
}
