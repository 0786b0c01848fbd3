//! Which hosts a program may reach: first by name, and then by the addresses that the name has.

use std::net::SocketAddr;

use hyper::Uri;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use naqsha_protocol::host::{Host, Restricted};

use super::packages::Machine;

/// Below this, a program needs a capability to listen.
const FIRST_FREE_PORT: u16 = 1024;

#[derive(Debug, Clone)]
pub enum Hosts {
    AnyPublic,
    Only(Vec<Host>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    NotAllowed,
    Private,
    LinkLocal,
}

/// What the operator has set up about the network.
pub struct Routes {
    /// The hosts that may have private addresses: those that the operator has named, and the
    /// machine's package mirrors.
    private_hosts: Vec<Host>,
    /// The operator's own proxy.
    upstream: Matcher,
}

impl Default for Hosts {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl Hosts {
    pub fn has(&self, name: &str, port: u16) -> bool {
        match self {
            Self::AnyPublic => true,
            Self::Only(hosts) => hosts.iter().any(|host| host.covers(name, port)),
        }
    }
}

impl Refusal {
    /// For a person and for the model, who are both told the way out.
    pub fn explain(self, name: &str, port: u16) -> String {
        match self {
            Self::NotAllowed => format!(
                "The sandbox refused a connection to {name}, which is not allowed. To ask a person \
                 for it, call `bash` with \"hosts\": [\"{name}\"]. An admin can also add it to the \
                 repository's `allowed_hosts`."
            ),
            Self::Private => format!(
                "The sandbox refused a connection to {name}:{port}, whose address is private. Only \
                 the operator can allow it, in NAQSHA_OUTBOUND_ALLOW."
            ),
            Self::LinkLocal => format!(
                "The sandbox refused a connection to {name}, whose address is link-local and is never reached."
            ),
        }
    }
}

impl Routes {
    /// `fallback` is the proxy that a package manager's settings name.
    pub fn new(private_hosts: Vec<Host>, machine: &Machine, fallback: Option<&str>) -> Self {
        let given = |name: &str| machine.variable(name).or(machine.variable(&name.to_lowercase()));
        let upstream = Matcher::builder()
            .all(given("ALL_PROXY").or(fallback).unwrap_or_default())
            .http(given("HTTP_PROXY").unwrap_or_default())
            .https(given("HTTPS_PROXY").unwrap_or_default())
            .no(given("NO_PROXY").unwrap_or_default());
        Self { private_hosts, upstream: upstream.build() }
    }

    /// The operator's proxy, if a connection goes through it.
    pub fn upstream(&self, scheme: &str, name: &str, port: u16) -> Option<Intercept> {
        self.upstream.intercept(&format!("{scheme}://{name}:{port}").parse::<Uri>().ok()?)
    }

    /// Whether a host whose name is allowed may be reached at this address.
    pub fn check(&self, name: &str, address: SocketAddr) -> Result<(), Refusal> {
        let is_named = || self.private_hosts.iter().any(|host| host.covers(name, address.port()));
        match Restricted::of(address.ip()) {
            Some(Restricted::Private) if is_named() => Ok(()),
            Some(Restricted::Private) => Err(Refusal::Private),
            Some(Restricted::LinkLocal) => Err(Refusal::LinkLocal),
            None => Ok(()),
        }
    }

    /// The servers on this machine's own loopback that `hosts` may reach, each with its name. No
    /// program asks a proxy for those, so the runner listens in their place inside of the sandbox.
    pub fn on_loopback(&self, hosts: &Hosts) -> Vec<(SocketAddr, String)> {
        let mut found = Vec::from_iter(self.private_hosts.iter().filter_map(|host| {
            let text = host.to_string();
            let address: SocketAddr = text.replace("localhost:", "127.0.0.1:").parse().ok()?;
            let name = text.rsplit_once(':')?.0.to_owned();
            let is_local = address.is_ipv4() && address.ip().is_loopback();
            let is_wanted = is_local && address.port() >= FIRST_FREE_PORT;
            (is_wanted && hosts.has(&name, address.port())).then_some((address, name))
        }));
        found.sort();
        found.dedup_by_key(|(address, _)| *address);
        found
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn routes(private_hosts: &[&str]) -> Routes {
        let hosts = private_hosts.iter().map(|host| host.parse().unwrap()).collect();
        Routes::new(hosts, &Machine::default(), None)
    }

    #[track_caller]
    fn check(routes: &Routes, addresses: &str, expected: Result<(), Refusal>) {
        for address in addresses.split_whitespace() {
            let address = SocketAddr::new(address.parse().unwrap(), 443);
            assert_eq!(routes.check("mirror.example", address), expected, "{address}");
        }
    }

    const PRIVATE: &str = "127.0.0.2 10.0.0.1 172.31.0.1 192.168.1.1 100.100.100.200 0.0.0.0 ::1 :: fc00::1 ::ffff:10.0.0.1";
    const LINK_LOCAL: &str =
        "169.254.169.254 168.63.129.16 fe80::1 fd00:ec2::254 ::ffff:169.254.0.1 64:ff9b::a9fe:a9fe";

    #[test]
    fn a_private_address_needs_the_operator_and_a_link_local_one_is_never_reached() {
        check(&routes(&[]), "192.0.2.1 172.32.0.1 100.128.0.1 2001:db8::1", Ok(()));
        check(&routes(&["mirror.example:80", "other.example"]), PRIVATE, Err(Refusal::Private));
        check(&routes(&["mirror.example:443"]), PRIVATE, Ok(()));
        check(&routes(&["mirror.example"]), LINK_LOCAL, Err(Refusal::LinkLocal));
    }

    #[test]
    fn a_server_on_loopback_is_offered_only_to_a_program_that_may_reach_it() {
        let routes = routes(&["localhost:3141", "127.0.0.1:3141", "127.0.0.1:80", "10.0.0.1:3141"]);
        assert_eq!(routes.on_loopback(&Hosts::AnyPublic).len(), 1);
        assert_eq!(routes.on_loopback(&Hosts::default()), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_address_gets_one_verdict_however_it_is_written(
            start in prop::sample::select(vec![[10, 1], [127, 0], [169, 254], [172, 16], [192, 168], [8, 8]]),
            changed in prop::option::of((0..2_usize, any::<u8>())),
            [third, fourth] in any::<[u8; 2]>(),
            is_named in any::<bool>(),
        ) {
            let mut octets = [start[0], start[1], third, fourth];
            changed.into_iter().for_each(|(position, octet)| octets[position] = octet);
            let address = Ipv4Addr::from(octets);
            let routes = routes(if is_named { &["mirror.example"] } else { &[] });
            let verdict = |ip: IpAddr| routes.check("mirror.example", SocketAddr::new(ip, 443));

            let through_nat64 = Ipv6Addr::from_bits(0x64_ff9b << 96 | u128::from(address.to_bits()));
            for other in [address.to_ipv6_mapped(), through_nat64] {
                prop_assert_eq!(verdict(other.into()), verdict(address.into()));
            }
            if address.is_link_local() {
                prop_assert_eq!(verdict(address.into()), Err(Refusal::LinkLocal));
            } else if address.is_private() || address.is_loopback() {
                prop_assert_eq!(verdict(address.into()).is_ok(), is_named);
            }
        }
    }
}
