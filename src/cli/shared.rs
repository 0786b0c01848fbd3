//! The flags that several commands share.

use std::{num::NonZeroU32, path::PathBuf};

use anyhow::{Context, Result};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use naqsha_protocol::api::forges::ForgeKind;
use naqsha_protocol::text::Name;
use serde::de::DeserializeOwned;
use url::Url;

use crate::settings::default_data_dir;

#[derive(Args)]
pub struct InWorkspace {
    /// The workspace's name or id [default: the token's own, or one named `default`]
    #[arg(long, env = "NAQSHA_WORKSPACE", global = true)]
    pub workspace: Option<Name>,
    #[command(flatten)]
    pub client: Client,
}

#[derive(Args)]
pub struct Client {
    /// Print JSON Lines in place of text
    #[arg(long, global = true)]
    pub json: bool,
    /// A gateway to use in place of the local one. Its token comes from NAQSHA_TOKEN
    #[arg(long, env = "NAQSHA_URL", global = true)]
    pub url: Option<Url>,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Narrowing {
    /// Only those that you have started
    #[arg(long)]
    pub mine: bool,
    /// Only those that this member has started, by name or id
    #[arg(long, value_name = "PERSON", conflicts_with = "mine")]
    pub by: Option<Name>,
    /// Only those that work on this repository, by name or id
    #[arg(long, value_name = "NAME")]
    pub repo: Option<Name>,
    /// Print at most this many [default: all]
    #[arg(long, value_name = "N")]
    pub limit: Option<NonZeroU32>,
}

#[derive(Args)]
pub struct Data {
    /// Where the local stack keeps its data [default: `naqsha` in your user data folder]
    #[arg(long, env = "NAQSHA_DATA_DIR", value_name = "DIR", global = true)]
    data_dir: Option<PathBuf>,
}

impl Data {
    pub fn path(&self) -> Result<PathBuf> {
        let path = self.data_dir.clone().or_else(default_data_dir);
        path.context("there is no home folder to keep data in; pass --data-dir")
    }

    /// Returns the flag that a suggested command needs to find the same data folder, or nothing for
    /// the default one.
    pub fn as_flag(&self) -> String {
        self.data_dir
            .as_ref()
            .map(|dir| format!(" --data-dir '{}'", dir.display()))
            .unwrap_or_default()
    }
}

/// Parses one of `words` into the protocol enum that has it as a variant.
pub(super) fn word<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(words.to_vec()).try_map(|word| serde_json::from_value(word.into()))
}

pub(super) fn forge_kind(text: &str) -> Result<ForgeKind, &'static str> {
    serde_json::from_value(text.to_lowercase().into())
        .map_err(|_| "it must be github, gitlab or gitea")
}

pub(super) fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it must be a name, `=` and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}
