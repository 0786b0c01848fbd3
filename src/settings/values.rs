//! Reading the value of one setting.

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use anyhow::{Context, Result};
use url::Url;

pub fn seconds(count: NonZeroU32) -> Duration {
    Duration::from_secs(count.get().into())
}

pub fn web_url(setting: &str, text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.with_context(|| format!("{setting} must be a URL that starts with http:// or https://"))
}

/// Returns a setting's trimmed value. An empty value counts as not set.
pub fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// Returns the items of a list, without the spaces around its commas and without empty items.
pub fn listed(setting: &[String]) -> impl Iterator<Item = &str> {
    setting.iter().map(|item| item.trim()).filter(|item| !item.is_empty())
}

pub fn variable(name: &str) -> Option<String> {
    given(&std::env::var(name).ok()).map(str::to_owned)
}

/// Where the local stack keeps its data unless a setting names another folder.
pub fn default_data_dir() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("naqsha"))
}
