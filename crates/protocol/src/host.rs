//! The hosts that a workspace may be allowed to connect to.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr},
    str::FromStr,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most hosts that one command may ask for, and the most that are recorded for one setup.
pub const MAX_HOSTS: usize = 50;
/// The longest name that DNS allows.
const MAX_NAME: usize = 253;
/// Azure serves a machine's own settings here, outside of the link-local range.
const AZURE_PLATFORM: Ipv4Addr = Ipv4Addr::new(168, 63, 129, 16);

/// A host's name or IP address. `*.example.com` stands for every name below `example.com`. It covers
/// every port, unless it ends in one, as `db.example.com:5432` does.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
#[cfg_attr(feature = "postgres", derive(sqlx::Type), sqlx(transparent))]
pub struct Host(String);

#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not a host. Write one as `example.com`, `*.example.com` or `example.com:8443`, with no scheme or path"
)]
pub struct NotAHost(String);

impl Host {
    /// Returns true if this host allows a connection to `name` on `port`.
    pub fn covers(&self, name: &str, port: u16) -> bool {
        let (pattern, only_port) = split_port(&self.0);
        let name = name.trim_end_matches('.').to_ascii_lowercase();
        let has_name = match pattern.strip_prefix('*') {
            Some(suffix) => name.ends_with(suffix),
            None => name == pattern,
        };
        has_name && only_port.is_none_or(|only| only == port)
    }

    /// Returns true if this host allows every connection that `other` allows.
    pub fn includes(&self, other: &Self) -> bool {
        let (name, port) = split_port(&other.0);
        // Port 0 stands in for "every port" here. No host can name it, so only a host that allows
        // every port covers it.
        self.covers(name, port.unwrap_or(0))
    }
}

/// An address that a workspace may not simply connect to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Restricted {
    /// It needs the operator's leave.
    Private,
    /// It is never reached, since clouds serve a machine's credentials there.
    LinkLocal,
}

impl Restricted {
    /// None for a public address.
    pub fn of(address: IpAddr) -> Option<Self> {
        match address.to_canonical() {
            IpAddr::V4(ip) if ip.is_link_local() || ip == AZURE_PLATFORM => Some(Self::LinkLocal),
            IpAddr::V4(ip) => {
                let is_reserved =
                    matches!(ip.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _]);
                (is_reserved || ip.is_private() || ip.is_loopback()).then_some(Self::Private)
            }
            IpAddr::V6(ip) => match ip.segments() {
                // A NAT64 gateway passes these on to the IPv4 address at their end.
                [0x64, 0xff9b, ..] => Self::of(Ipv4Addr::from_bits(ip.to_bits() as u32).into()),
                // Amazon's range for a machine's own settings.
                [0xfd00, 0xec2, ..] | [0xfe80..0xfec0, ..] => Some(Self::LinkLocal),
                [0x2000..0x4000, ..] => None,
                _ => Some(Self::Private),
            },
        }
    }
}

fn split_port(text: &str) -> (&str, Option<u16>) {
    let split = text.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse().ok()?)));
    split.map_or((text, None), |(name, port)| (name, Some(port)))
}

impl TryFrom<String> for Host {
    type Error = NotAHost;

    fn try_from(given: String) -> Result<Self, NotAHost> {
        let text = given.trim().to_ascii_lowercase();
        let (name, port) = split_port(&text);
        let is_label = |label: &str| {
            !label.is_empty()
                && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
        };
        let in_brackets = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let is_name = match in_brackets {
            Some(address) => address.parse::<IpAddr>().is_ok(),
            None => name.strip_prefix("*.").unwrap_or(name).split('.').all(is_label),
        };
        if is_name && name.len() <= MAX_NAME && port != Some(0) {
            Ok(Self(text))
        } else {
            Err(NotAHost(crate::text::clip(&given, MAX_NAME)))
        }
    }
}

impl FromStr for Host {
    type Err = NotAHost;

    fn from_str(text: &str) -> Result<Self, NotAHost> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Joins the hosts with commas, for a person to read.
pub fn listed<'a>(hosts: impl IntoIterator<Item = &'a Host>) -> String {
    Vec::from_iter(hosts.into_iter().map(|host| &*host.0)).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(text: &str) -> Host {
        text.parse().unwrap()
    }

    #[test]
    fn a_host_covers_itself_and_nothing_that_only_looks_like_it() {
        assert!(host(" Example.com ").covers("EXAMPLE.com.", 443));
        assert!(host("*.example.com").covers("a.b.example.com", 80));
        assert!(host("[::1]:80").covers("[::1]", 80));
        for name in ["example.com", "badexample.com", "a.example.com.test"] {
            assert!(!host("*.example.com").covers(name, 443), "{name}");
        }
        assert!(!host("example.com").covers("a.example.com", 443));
        assert!(!host("example.com:443").covers("example.com", 22));
    }

    #[test]
    fn a_narrow_host_does_not_include_a_wide_one() {
        assert!(host("*.example.com").includes(&host("*.a.example.com:1")));
        assert!(!host("a.example.com").includes(&host("*.example.com")));
        assert!(!host("example.com:443").includes(&host("example.com")));
    }

    #[test]
    fn a_url_or_a_bare_star_is_no_host() {
        for text in ["https://example.com", "a.com/x", "*", "", "a b", "a..b", "a:0", "a:70000"] {
            assert!(text.parse::<Host>().is_err(), "{text}");
        }
    }
}
