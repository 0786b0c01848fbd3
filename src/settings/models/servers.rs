//! Working out a model's server and credential from its entry. Only runners do this, so only they need keys.

use anyhow::{Context, Result, bail, ensure};
use naqsha_model::{Cloud, Credential, Key, Protocol};
use url::Url;

use super::catalogue::{CloudName, Entry};
use crate::settings::values::{given, variable, web_url};

pub struct Vendor {
    pub protocol: Protocol,
    pub url: &'static str,
    pub key_variable: &'static str,
    pub model: &'static str,
}

pub const ANTHROPIC: Vendor = Vendor {
    protocol: Protocol::Anthropic,
    url: "https://api.anthropic.com",
    key_variable: "ANTHROPIC_API_KEY",
    model: "claude-sonnet-5",
};
/// Its current models take tools only over Responses.
pub const OPENAI: Vendor = Vendor {
    protocol: Protocol::Responses,
    url: "https://api.openai.com/v1",
    key_variable: "OPENAI_API_KEY",
    model: "gpt-6.1-sol",
};
const BEDROCK_KEY: &str = "AWS_BEARER_TOKEN_BEDROCK";

impl Vendor {
    pub fn of(protocol: Protocol) -> Self {
        if protocol == Protocol::Anthropic { ANTHROPIC } else { OPENAI }
    }

    /// OpenAI has regional hosts too, such as `eu.api.openai.com`.
    fn serves(&self, url: &Url) -> bool {
        let vendor_host = self.url.split('/').nth(2).unwrap_or_default();
        let host = url.host_str().unwrap_or_default();
        url.scheme() == "https"
            && (host == vendor_host || host.ends_with(&format!(".{vendor_host}")))
    }
}

impl Entry {
    pub fn cloud(&self) -> Result<Option<Cloud>> {
        let setting = |field: &str, in_file: &Option<String>, variables: &[&str]| {
            let value = given(in_file)
                .map(str::to_owned)
                .or_else(|| variables.iter().find_map(|name| variable(name)));
            let value = value.with_context(|| format!("it needs a `{field}`"))?;
            let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
            ensure!(is_plain, "its {field} `{value}` may hold only letters, digits and hyphens");
            Ok(value)
        };
        Ok(match self.cloud {
            None => None,
            Some(CloudName::Azure) => Some(Cloud::Azure),
            Some(CloudName::Bedrock) => Some(Cloud::Bedrock {
                region: setting("region", &self.region, &["AWS_REGION", "AWS_DEFAULT_REGION"])?,
            }),
            Some(CloudName::Vertex) => Some(Cloud::Vertex {
                project: setting("project", &self.project, &["GOOGLE_CLOUD_PROJECT"])?,
                region: setting("region", &self.region, &["CLOUD_ML_REGION"])?,
            }),
        })
    }

    pub fn url(&self, cloud: Option<&Cloud>) -> Result<Url> {
        let protocol = self.protocol()?;
        let usual =
            cloud.map_or(Some(Vendor::of(protocol).url.to_owned()), |cloud| cloud.url(protocol));
        let url = given(&self.url)
            .or(usual.as_deref())
            .context("on Azure it needs the `url` of its resource")?;
        web_url("its URL", url)
    }

    /// A vendor's own key, such as `OPENAI_API_KEY`, is sent only to that vendor.
    pub fn credential(&self, url: &Url, cloud: Option<&Cloud>) -> Result<Credential> {
        let vendors = [ANTHROPIC, OPENAI];
        let is_bedrocks = url.scheme() == "https"
            && url.host_str().is_some_and(|host| {
                host.starts_with("bedrock-mantle.") && host.ends_with(".api.aws")
            });
        let usual = match vendors.iter().find(|vendor| vendor.serves(url)) {
            Some(vendor) => Some(vendor.key_variable),
            None => (is_bedrocks && variable(BEDROCK_KEY).is_some()).then_some(BEDROCK_KEY),
        };
        let credential = match (&self.key_file, given(&self.key_variable).or(usual), cloud) {
            (Some(file), ..) => Credential::Key(Key::File(file.clone())),
            (None, Some(name), _) => {
                if let Some(other) =
                    vendors.iter().find(|vendor| vendor.key_variable == name && !vendor.serves(url))
                {
                    bail!(
                        "{name} goes only to {}; give this server a variable of its own",
                        other.url
                    );
                }
                // Someone who has put the key itself here must not see it in a log.
                let is_name =
                    name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
                ensure!(is_name, "its `key_variable` must be the name of a variable, in capitals");
                let value = variable(name).with_context(|| format!("it has no key; set {name}"))?;
                Credential::Key(Key::Variable { name: name.to_owned(), value })
            }
            (None, None, Some(cloud)) => Credential::of_machine(cloud)?,
            (None, None, None) => Credential::None,
        };
        credential.key()?;
        Ok(credential)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_vendors_own_hosts_get_its_key() {
        let serves = |url: &str| OPENAI.serves(&url.parse().unwrap());
        assert!(serves("https://api.openai.com/v1") && serves("https://eu.api.openai.com/v1"));
        for url in [
            "http://api.openai.com/v1",
            "https://api.openai.com.example/v1",
            "https://myapi.openai.com/v1",
        ] {
            assert!(!serves(url), "{url}");
        }
    }
}
