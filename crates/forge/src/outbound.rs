//! Reaching a URL that a workspace's admin has entered. Its name is resolved and checked for each
//! request, and the connection goes to exactly the addresses that were checked.

use std::{net::SocketAddr, time::Duration};

use hyper_util::client::proxy::matcher::Matcher;
use moka::sync::Cache;
use naqsha_protocol::host::{Host, Restricted};
use reqwest::{Client, redirect::Policy};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Outbound {
    /// The hosts that the operator lets have private addresses.
    private_hosts: Vec<Host>,
    clients: Cache<(String, Vec<SocketAddr>, Duration), Client>,
}

pub enum Unreachable {
    ForNow(String),
    NotAllowed(String),
}

impl Outbound {
    pub fn new(private_hosts: Vec<Host>) -> Self {
        Self { private_hosts, clients: Cache::new(256) }
    }

    /// A client for this one URL, which follows no redirect.
    pub async fn client(&self, url: &Url, may_be_private: bool) -> Result<Client, Unreachable> {
        self.patient_client(url, may_be_private, TIMEOUT).await
    }

    /// The same, with a `timeout` of its own for each request.
    pub async fn patient_client(
        &self,
        url: &Url,
        may_be_private: bool,
        timeout: Duration,
    ) -> Result<Client, Unreachable> {
        let (name, port) =
            (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or(0));
        let has_proxy =
            || url.as_str().parse().is_ok_and(|uri| Matcher::from_env().intercept(&uri).is_some());
        let mut addresses = match tokio::net::lookup_host(format!("{name}:{port}")).await {
            Ok(addresses) => Vec::from_iter(addresses),
            // Behind the operator's proxy, outside names often do not resolve.
            Err(_) if has_proxy() => Vec::new(),
            Err(error) => {
                return Err(Unreachable::ForNow(format!("{name} could not be looked up: {error}")));
            }
        };
        let may_be_private =
            may_be_private || self.private_hosts.iter().any(|host| host.covers(name, port));
        check(name, &addresses, may_be_private).map_err(Unreachable::NotAllowed)?;
        addresses.sort();
        let build = || {
            let builder =
                Client::builder().user_agent("naqsha").timeout(timeout).redirect(Policy::none());
            builder.resolve_to_addrs(name, &addresses).build()
        };
        let client =
            self.clients.try_get_with((name.to_owned(), addresses.clone(), timeout), build);
        client.map_err(|error| Unreachable::ForNow(error.to_string()))
    }
}

fn check(name: &str, addresses: &[SocketAddr], may_be_private: bool) -> Result<(), String> {
    addresses.iter().try_for_each(|address| match Restricted::of(address.ip()) {
        Some(Restricted::LinkLocal) => {
            Err(format!("the address of {name} is link-local, and is never reached"))
        }
        Some(Restricted::Private) if !may_be_private => Err(format!(
            "the address of {name} is private. Only the operator can allow it, in \
             NAQSHA_OUTBOUND_ALLOW"
        )),
        Some(Restricted::Private) | None => Ok(()),
    })
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn one_restricted_address_among_public_ones_is_enough_for_a_refusal() {
        let is_allowed = |other: &str, may_be_private| {
            let addresses = ["192.0.2.1:443", other].map(|address| address.parse().unwrap());
            check("git.example", &addresses, may_be_private).is_ok()
        };
        assert!(is_allowed("192.0.2.2:443", false) && is_allowed("10.0.0.1:443", true));
        assert!(!is_allowed("10.0.0.1:443", false) && !is_allowed("169.254.169.254:443", true));
    }
}
