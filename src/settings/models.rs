//! Which models there are, and where they are served.

use std::{collections::BTreeMap, num::NonZeroU32, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use naqsha_model::{Client, Endpoint, Provider};
use url::Url;

use super::values::{given, listed, seconds, variable, web_url};

/// The name of the scripted model.
pub const DEMO_MODEL: &str = "demo";
pub const HOW_TO_CONNECT: &str = "To connect one, set ANTHROPIC_API_KEY or OPENAI_API_KEY. For a \
    server of your own, set NAQSHA_MODEL_PROVIDER (openai or anthropic), NAQSHA_MODEL_URL and NAQSHA_MODEL.";

#[derive(Args)]
#[command(
    next_help_heading = "Model (its key comes from NAQSHA_MODEL_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY)"
)]
pub struct Models {
    /// `anthropic`, or `openai` for any server that speaks Chat Completions
    #[arg(long, env = "NAQSHA_MODEL_PROVIDER", value_name = "NAME")]
    model_provider: Option<String>,
    /// The server. An `openai` URL ends in /v1 [default: the provider's own]
    #[arg(long, env = "NAQSHA_MODEL_URL", value_name = "URL", hide_env_values = true)]
    model_url: Option<String>,
    /// The default model [default: claude-sonnet-5, or gpt-5 for `openai`]
    #[arg(long, env = "NAQSHA_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// Other models on that server which agents may be given
    #[arg(long, env = "NAQSHA_MODELS", value_name = "NAME", value_delimiter = ',')]
    models: Vec<String>,
    /// The most tokens in one reply [default: 32000, or the server's own for `openai`]
    #[arg(long, env = "NAQSHA_MODEL_MAX_TOKENS", value_name = "N")]
    model_max_tokens: Option<NonZeroU32>,
    /// The tokens that the models' window holds. A run is compacted at three quarters of it
    #[arg(
        long,
        env = "NAQSHA_MODEL_CONTEXT_TOKENS",
        value_name = "N",
        default_value = "200000",
        value_parser = clap::value_parser!(u32).range(8000..)
    )]
    pub model_context_tokens: u32,
    /// How long the server may send nothing before the call is tried again
    #[arg(long, env = "NAQSHA_MODEL_IDLE_SECONDS", value_name = "N", default_value = "180")]
    model_idle_seconds: NonZeroU32,
    /// Where `up` serves the scripted model.
    #[arg(long, env = "NAQSHA_DEMO_MODEL_URL", hide = true)]
    pub demo_model_url: Option<Url>,
}

struct Vendor {
    provider: Provider,
    url: &'static str,
    key_variable: &'static str,
    model: &'static str,
}

const ANTHROPIC: Vendor = Vendor {
    provider: Provider::Anthropic,
    url: "https://api.anthropic.com",
    key_variable: "ANTHROPIC_API_KEY",
    model: "claude-sonnet-5",
};
const OPENAI: Vendor = Vendor {
    provider: Provider::OpenAi,
    url: "https://api.openai.com/v1",
    key_variable: "OPENAI_API_KEY",
    model: "gpt-5",
};

impl Models {
    pub fn default_name(&self) -> Result<Option<String>> {
        Ok(self.vendor()?.map(|vendor| given(&self.model).unwrap_or(vendor.model).to_owned()))
    }

    /// Returns the default model's name. A planner may be given the name without any setting for
    /// the model's server.
    pub fn default_for_planner(&self) -> Option<String> {
        given(&self.model).map(str::to_owned).or_else(|| self.default_name().ok()?)
    }

    /// The names that agents may be given.
    pub fn names(&self) -> Vec<String> {
        let default = self.default_for_planner();
        let others = listed(&self.models).map(str::to_owned);
        let demo = self.demo_model_url.iter().map(|_| DEMO_MODEL.to_owned());
        default.into_iter().chain(others).chain(demo).collect()
    }

    pub fn clients(&self) -> Result<BTreeMap<String, Arc<Client>>> {
        let mut clients = BTreeMap::new();
        if let Some(vendor) = self.vendor()? {
            let client = Arc::new(Client::new(self.endpoint(&vendor)?)?);
            clients.extend(self.names().into_iter().map(|name| (name, client.clone())));
        }
        if let Some(url) = &self.demo_model_url {
            let endpoint = self.keyless(Provider::Anthropic, url.clone());
            clients.insert(DEMO_MODEL.to_owned(), Arc::new(Client::new(endpoint)?));
        }
        ensure!(!clients.is_empty(), "no model is configured. {HOW_TO_CONNECT}");
        Ok(clients)
    }

    /// Returns these settings as environment variables, without the key.
    pub fn variables(&self) -> Result<[(&'static str, Option<String>); 5]> {
        Ok([
            ("NAQSHA_MODEL_PROVIDER", self.vendor()?.map(|vendor| vendor.provider.to_string())),
            ("NAQSHA_MODEL_URL", given(&self.model_url).map(str::to_owned)),
            ("NAQSHA_MODEL", self.default_name()?),
            ("NAQSHA_MODELS", (!self.models.is_empty()).then(|| self.models.join(","))),
            ("NAQSHA_DEMO_MODEL_URL", self.demo_model_url.as_ref().map(Url::to_string)),
        ])
    }

    fn vendor(&self) -> Result<Option<Vendor>> {
        let provider = match (given(&self.model_provider), given(&self.model_url)) {
            (Some(name), _) => {
                Some(name.parse().map_err(|why| anyhow!("NAQSHA_MODEL_PROVIDER {why}"))?)
            }
            (None, Some(url)) if url.trim_end_matches('/').ends_with("/v1") => {
                Some(Provider::OpenAi)
            }
            (None, Some(_)) => Some(Provider::Anthropic),
            (None, None) => None,
        };
        Ok([ANTHROPIC, OPENAI].into_iter().find(|vendor| match provider {
            Some(provider) => vendor.provider == provider,
            None => variable(vendor.key_variable).is_some(),
        }))
    }

    /// Chooses the server and its key. A vendor's own key, such as `OPENAI_API_KEY`, is sent only
    /// to that vendor's URL.
    fn endpoint(&self, vendor: &Vendor) -> Result<Endpoint> {
        let url = given(&self.model_url).unwrap_or(vendor.url).trim_end_matches('/');
        let mut api_key = variable("NAQSHA_MODEL_API_KEY");
        if url == vendor.url && api_key.is_none() {
            let missing = || format!("the model has no key; set {}", vendor.key_variable);
            api_key = Some(variable(vendor.key_variable).with_context(missing)?);
        }
        Ok(Endpoint { api_key, ..self.keyless(vendor.provider, web_url("NAQSHA_MODEL_URL", url)?) })
    }

    fn keyless(&self, provider: Provider, url: Url) -> Endpoint {
        let idle_timeout = seconds(self.model_idle_seconds);
        let max_tokens = self.model_max_tokens.map(NonZeroU32::get);
        Endpoint { provider, url, api_key: None, idle_timeout, max_tokens }
    }
}
