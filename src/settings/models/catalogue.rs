//! The operator's file of models.

use std::{collections::BTreeMap, num::NonZeroU32, path::PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use naqsha_model::{Effort, Protocol};
use naqsha_protocol::{api::cost::Price, text::Name};
use serde::Deserialize;

use crate::text_file;

pub const SMALLEST_WINDOW: u32 = 8000;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    /// The model of an agent that names none.
    pub default: Option<String>,
    pub models: BTreeMap<String, Entry>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub protocol: String,
    /// What the server calls it, if not its name here.
    pub model: Option<String>,
    pub url: Option<String>,
    pub cloud: Option<CloudName>,
    pub region: Option<String>,
    pub project: Option<String>,
    pub key_variable: Option<String>,
    pub key_file: Option<PathBuf>,
    pub context_tokens: Option<u32>,
    pub max_tokens: Option<NonZeroU32>,
    pub idle_seconds: Option<NonZeroU32>,
    pub effort: Option<Effort>,
    pub price: Option<Price>,
    pub fallback: Option<String>,
    pub images: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CloudName {
    Bedrock,
    Vertex,
    Azure,
}

impl Catalogue {
    /// `default` takes the place of the file's own. A key's file may be named relative to this one.
    pub fn read(file: &std::path::Path, default: Option<&str>) -> Result<Self> {
        let mut catalogue: Self = text_file::read_yaml(file)?;
        for key_file in catalogue.models.values_mut().filter_map(|entry| entry.key_file.as_mut()) {
            *key_file = std::path::absolute(file.with_file_name("").join(&*key_file))?;
        }
        let only = catalogue.models.keys().next().filter(|_| catalogue.models.len() == 1).cloned();
        catalogue.default = default.map(str::to_owned).or(catalogue.default).or(only);
        catalogue.check().with_context(|| file.display().to_string())?;
        Ok(catalogue)
    }

    fn check(&self) -> Result<()> {
        let known = || Vec::from_iter(self.models.keys().map(String::as_str)).join(", ");
        ensure!(!self.models.is_empty(), "it names no model");
        let default =
            self.default.as_ref().context("it has several models, so it needs a `default`")?;
        ensure!(
            self.models.contains_key(default),
            "the default model `{default}` is not among: {}",
            known()
        );
        for (name, entry) in &self.models {
            name.parse::<Name>().map_err(|why| anyhow!("the name `{name}` {why}"))?;
            entry.check().with_context(|| format!("the model `{name}`"))?;
            let (mut chain, mut last) = (vec![name.as_str()], entry);
            while let Some(next) = &last.fallback {
                let from = chain.last().copied().unwrap_or_default();
                let missing =
                    || format!("the fallback of `{from}`, `{next}`, is not among: {}", known());
                last = self.models.get(next).with_context(missing)?;
                if chain.contains(&next.as_str()) {
                    bail!("the fallbacks go round in a loop: {} → {next}", chain.join(" → "));
                }
                chain.push(next);
            }
        }
        Ok(())
    }
}

impl Entry {
    pub fn protocol(&self) -> Result<Protocol> {
        self.protocol.parse().map_err(|why| anyhow!("its protocol {why}"))
    }

    fn check(&self) -> Result<()> {
        let protocol = self.protocol()?;
        // Without it, a cloud's key would go to the model's vendor.
        ensure!(
            self.cloud.is_some() || (self.region.is_none() && self.project.is_none()),
            "it has a `region` or a `project`, but no `cloud`"
        );
        ensure!(
            self.key_file.is_none() || self.key_variable.is_none(),
            "it has both `key_file` and `key_variable`"
        );
        ensure!(
            self.context_tokens.is_none_or(|tokens| tokens >= SMALLEST_WINDOW),
            "its `context_tokens` must be at least {SMALLEST_WINDOW}"
        );
        ensure!(
            protocol != Protocol::Anthropic || self.effort != Some(Effort::Minimal),
            "Anthropic's protocol has no effort `minimal`"
        );
        ensure!(
            self.cloud != Some(CloudName::Vertex) || protocol != Protocol::Responses,
            "on Vertex its protocol must be `anthropic` or `openai`"
        );
        self.price.map_or(Ok(()), Price::check).map_err(|why| anyhow!("its price {why}"))
    }
}
