//! Reads from a request to the proxy where the program wants to go.

use hyper::{Method, Uri};
use naqsha_protocol::host::Host;

const HTTP_PORT: u16 = 80;

/// The one name that is judged, looked up, logged and passed on to the operator's proxy.
#[derive(Debug, PartialEq)]
pub struct Destination {
    /// In lower case. An IPv6 address is in brackets.
    pub name: String,
    pub port: u16,
}

impl Destination {
    /// Returns None unless the request is a `CONNECT` or is for an `http://` URL, and names a
    /// well-formed host and port. A URL allows more characters in a host than DNS does, and another
    /// proxy might read such a name differently.
    pub fn of(method: &Method, uri: &Uri) -> Option<Self> {
        if method != Method::CONNECT && uri.scheme_str() != Some("http") {
            return None;
        }
        let name = uri.host()?;
        let without_login = uri.authority()?.as_str().rsplit('@').next()?;
        let port = match without_login.strip_prefix(name)? {
            "" | ":" => HTTP_PORT,
            rest => rest.strip_prefix(':')?.parse().ok()?,
        };
        let is_host = name.strip_suffix('.').unwrap_or(name).parse::<Host>().is_ok();
        (is_host && !name.starts_with('*')).then(|| Self { name: name.to_ascii_lowercase(), port })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::sandbox::Hosts;

    fn read(method: Method, target: &str) -> Option<Destination> {
        Destination::of(&method, &target.parse().ok()?)
    }

    #[test]
    fn a_malformed_name_or_port_is_no_destination() {
        for target in
            ["a.example:99999", "a.example:x", "evil.test;.a.example:443", "*.a.example:1"]
        {
            assert_eq!(read(Method::CONNECT, target), None, "{target}");
        }
        assert_eq!(read(Method::GET, "https://a.example/"), None);
    }

    /// Targets that look much like those of an allowed host.
    fn lookalike() -> impl Strategy<Value = String> {
        let words =
            ["http://", "ok.example", "OK.example", ".pkg.example", "evil.test", ":443", ":80"];
        let piece = prop_oneof![
            3 => prop::sample::select(words.to_vec()).prop_map(str::to_owned),
            1 => "[a.@:/?#%;*\\[\\]\\\\]",
            1 => "[ -~]{0,2}",
        ];
        prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_well_formed_target_is_read_as_it_is_written(
            name in "[a-zA-Z0-9_-]{1,8}(\\.[a-zA-Z0-9-]{1,8}){0,3}\\.?|\\[2001:db8::[0-9a-fA-F]{1,4}\\]",
            port in 1..=u16::MAX,
            login in "([a-z.]{1,9}(:[0-9]{1,4})?@)?",
            path in "(/[a-z@:.]{0,9})?",
        ) {
            let on = |port| Some(Destination { name: name.to_lowercase(), port });
            prop_assert_eq!(read(Method::CONNECT, &format!("{name}:{port}")), on(port));
            prop_assert_eq!(read(Method::GET, &format!("http://{login}{name}:{port}{path}")), on(port));
            prop_assert_eq!(read(Method::GET, &format!("http://{login}{name}{path}")), on(80));
        }

        #[test]
        fn what_is_let_through_is_an_allowed_host_to_another_parser_too(
            target in lookalike(),
            method in prop::sample::select(vec![Method::CONNECT, Method::GET]),
        ) {
            let allowed = ["ok.example:443", "*.pkg.example"].map(|host| host.parse().unwrap());
            if let Some(Destination { name, port }) = read(method, &target)
                && Hosts::Only(allowed.into()).has(&name, port)
            {
                let url = url::Url::parse(&format!("other://{name}:{port}/")).unwrap();
                prop_assert_eq!((url.host_str(), url.port()), (Some(&*name), Some(port)));
                prop_assert!(name.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_.".contains(&c)));
                let name = name.strip_suffix('.').unwrap_or(&name);
                let is_below = name.strip_suffix(".pkg.example").is_some_and(|rest| !rest.is_empty());
                prop_assert!(is_below || (name, port) == ("ok.example", 443));
            }
        }
    }
}
