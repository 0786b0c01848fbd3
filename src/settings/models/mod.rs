//! Which models there are, and where they are served.

mod catalogue;
mod servers;

use std::{collections::BTreeMap, num::NonZeroU32, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use naqsha_model::{Client, Effort, Endpoint, Model, Protocol};
use url::Url;

use self::{
    catalogue::{Catalogue, Entry, SMALLEST_WINDOW},
    servers::{ANTHROPIC, OPENAI, Vendor},
};
use super::values::{given, listed, seconds, variable, web_url};

const KEY_VARIABLE: &str = "NAQSHA_MODEL_API_KEY";
/// The name of the scripted model.
pub const DEMO_MODEL: &str = "demo";
pub const HOW_TO_CONNECT: &str = "To connect one, set ANTHROPIC_API_KEY or OPENAI_API_KEY. For a \
    server of your own, set NAQSHA_MODEL_PROVIDER (openai or anthropic), NAQSHA_MODEL_URL and NAQSHA_MODEL. \
    For several, set NAQSHA_MODELS_FILE.";

#[derive(Args)]
#[command(
    next_help_heading = "Model (its key comes from NAQSHA_MODEL_API_KEY, ANTHROPIC_API_KEY or OPENAI_API_KEY)"
)]
pub struct Models {
    /// A YAML file of models, each with its own server, key, limits and price
    #[arg(long, env = "NAQSHA_MODELS_FILE", value_name = "FILE")]
    models_file: Option<String>,
    /// `anthropic`, `openai_responses`, or `openai` for any server that speaks Chat Completions
    #[arg(long, env = "NAQSHA_MODEL_PROVIDER", value_name = "NAME")]
    model_provider: Option<String>,
    /// The server. An `openai` URL ends in /v1 [default: the provider's own]
    #[arg(long, env = "NAQSHA_MODEL_URL", value_name = "URL", hide_env_values = true)]
    model_url: Option<String>,
    /// The default model [default: claude-sonnet-5, or gpt-6.1-sol for OpenAI]
    #[arg(long, env = "NAQSHA_MODEL", value_name = "NAME")]
    model: Option<String>,
    /// Other models on that server which agents may be given
    #[arg(long, env = "NAQSHA_MODELS", value_name = "NAME", value_delimiter = ',')]
    models: Vec<String>,
    /// A file that holds the key. It is read again at each use
    #[arg(long, env = "NAQSHA_MODEL_API_KEY_FILE", value_name = "FILE")]
    model_api_key_file: Option<String>,
    /// How hard the model thinks: none, minimal, low, medium, high, xhigh or max [default: its own]
    #[arg(long, env = "NAQSHA_MODEL_EFFORT", value_name = "LEVEL")]
    model_effort: Option<String>,
    /// The most tokens in one reply [default: 64000, or the server's own for `openai`]
    #[arg(long, env = "NAQSHA_MODEL_MAX_TOKENS", value_name = "N")]
    model_max_tokens: Option<NonZeroU32>,
    /// The tokens that the models' window holds. A run is compacted at three quarters of it
    #[arg(
        long,
        env = "NAQSHA_MODEL_CONTEXT_TOKENS",
        value_name = "N",
        default_value = "200000",
        value_parser = clap::value_parser!(u32).range(i64::from(SMALLEST_WINDOW)..)
    )]
    model_context_tokens: u32,
    /// How long the server may send nothing before it counts as away
    #[arg(long, env = "NAQSHA_MODEL_IDLE_SECONDS", value_name = "N", default_value = "180")]
    model_idle_seconds: NonZeroU32,
    /// Where `up` serves the scripted model.
    #[arg(long, env = "NAQSHA_DEMO_MODEL_URL", hide = true)]
    pub demo_model_url: Option<Url>,
}

impl Models {
    pub fn default_name(&self) -> Result<Option<String>> {
        Ok(self.catalogue()?.default)
    }

    /// Whether the operator has meant to configure a model.
    pub fn are_named(&self) -> bool {
        given(&self.model).is_some() || self.default_name().map_or(true, |name| name.is_some())
    }

    /// A planner may be given the names of the models without any setting for their server.
    pub fn for_planner(&self) -> Result<naqsha_planner::Models> {
        let Catalogue { default, models } = self.catalogue()?;
        let default = default.or(given(&self.model).map(str::to_owned));
        let others = models.keys().map(String::as_str).chain(listed(&self.models));
        let mut names = Vec::<String>::new();
        for name in default
            .as_deref()
            .into_iter()
            .chain(others)
            .chain(self.demo_model_url.as_ref().map(|_| DEMO_MODEL))
        {
            names.extend((!names.iter().any(|known| known == name)).then(|| name.to_owned()));
        }
        let prices = models.iter().filter_map(|(name, entry)| Some((name.clone(), entry.price?)));
        Ok(naqsha_planner::Models { default, names, prices: prices.collect() })
    }

    pub fn clients(&self) -> Result<BTreeMap<String, Arc<Client>>> {
        let mut entries = self.catalogue()?.models;
        if let Some(url) = &self.demo_model_url {
            let (protocol, url) = (Protocol::Anthropic.to_string(), Some(url.to_string()));
            entries.entry(DEMO_MODEL.to_owned()).or_insert(Entry {
                protocol,
                url,
                ..Entry::default()
            });
        }
        ensure!(!entries.is_empty(), "no model is configured. {HOW_TO_CONNECT}");
        let client = |(name, entry): (String, Entry)| {
            let model =
                self.model_of(&name, entry).with_context(|| format!("the model `{name}`"))?;
            Ok((name, Arc::new(Client::new(model)?)))
        };
        entries.into_iter().map(client).collect()
    }

    /// Returns these settings as environment variables, without the key.
    pub fn variables(&self) -> Result<[(&'static str, Option<String>); 6]> {
        let file = given(&self.models_file).map(std::path::absolute).transpose()?;
        let protocol = if file.is_none() { self.protocol()? } else { None };
        Ok([
            ("NAQSHA_MODELS_FILE", file.map(|file| file.display().to_string())),
            ("NAQSHA_MODEL_PROVIDER", protocol.map(|protocol| protocol.to_string())),
            ("NAQSHA_MODEL_URL", given(&self.model_url).map(str::to_owned)),
            ("NAQSHA_MODEL", self.default_name()?),
            ("NAQSHA_MODELS", (!self.models.is_empty()).then(|| self.models.join(","))),
            ("NAQSHA_DEMO_MODEL_URL", self.demo_model_url.as_ref().map(Url::to_string)),
        ])
    }

    fn catalogue(&self) -> Result<Catalogue> {
        let Some(file) = given(&self.models_file) else { return self.catalogue_of_variables() };
        let others = [
            ("NAQSHA_MODEL_URL", given(&self.model_url)),
            ("NAQSHA_MODELS", listed(&self.models).next()),
            ("NAQSHA_MODEL_API_KEY_FILE", given(&self.model_api_key_file)),
            ("NAQSHA_MODEL_EFFORT", given(&self.model_effort)),
        ];
        for (name, value) in others {
            ensure!(
                value.is_none(),
                "{name} has no effect beside NAQSHA_MODELS_FILE; put it in that file"
            );
        }
        Catalogue::read(file.as_ref(), given(&self.model)).context("NAQSHA_MODELS_FILE")
    }

    /// The variables describe one server, on which every name is a model.
    fn catalogue_of_variables(&self) -> Result<Catalogue> {
        let Some(protocol) = self.protocol()? else { return Ok(Catalogue::default()) };
        let url = given(&self.model_url).map(|url| web_url("NAQSHA_MODEL_URL", url)).transpose()?;
        let effort =
            given(&self.model_effort).map(|level| serde_json::from_value::<Effort>(level.into()));
        let entry = Entry {
            protocol: protocol.to_string(),
            url: url.map(String::from),
            key_variable: variable(KEY_VARIABLE).map(|_| KEY_VARIABLE.to_owned()),
            key_file: given(&self.model_api_key_file).map(PathBuf::from),
            effort: effort.transpose().context("NAQSHA_MODEL_EFFORT")?,
            ..Entry::default()
        };
        let default = given(&self.model).unwrap_or(Vendor::of(protocol).model);
        let names = listed(&self.models).chain([default]);
        let models = names.map(|name| (name.to_owned(), entry.clone())).collect();
        Ok(Catalogue { default: Some(default.to_owned()), models })
    }

    /// None if no variable describes a server.
    fn protocol(&self) -> Result<Option<Protocol>> {
        let named = given(&self.model_provider).map(str::parse).transpose();
        Ok(
            match (
                named.map_err(|why| anyhow!("NAQSHA_MODEL_PROVIDER {why}"))?,
                given(&self.model_url),
            ) {
                (Some(Protocol::Chat), None) => Some(OPENAI.protocol),
                (Some(protocol), _) => Some(protocol),
                (None, Some(url)) if url.trim_end_matches('/') == OPENAI.url => {
                    Some(OPENAI.protocol)
                }
                (None, Some(url)) if url.trim_end_matches('/').ends_with("/v1") => {
                    Some(Protocol::Chat)
                }
                (None, Some(_)) => Some(Protocol::Anthropic),
                (None, None) => {
                    let has_key = |vendor: &Vendor| variable(vendor.key_variable).is_some();
                    [ANTHROPIC, OPENAI].into_iter().find(has_key).map(|vendor| vendor.protocol)
                }
            },
        )
    }

    /// The variables for the limits are the defaults of every entry.
    fn model_of(&self, name: &str, entry: Entry) -> Result<Model> {
        let cloud = entry.cloud()?;
        let url = entry.url(cloud.as_ref())?;
        let endpoint = Endpoint {
            protocol: entry.protocol()?,
            credential: entry.credential(&url, cloud.as_ref())?,
            url,
            cloud,
            idle_timeout: seconds(entry.idle_seconds.unwrap_or(self.model_idle_seconds)),
        };
        Ok(Model {
            name: name.to_owned(),
            id: entry.model.unwrap_or(name.to_owned()),
            endpoint,
            window: entry.context_tokens.unwrap_or(self.model_context_tokens),
            max_tokens: entry.max_tokens.or(self.model_max_tokens).map(NonZeroU32::get),
            effort: entry.effort,
            price: entry.price,
            fallback: entry.fallback,
            takes_images: entry.images != Some(false),
        })
    }
}
