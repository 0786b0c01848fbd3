//! The URLs of repositories. A runner hands them to git, so they are held to forms that git can read
//! in only one way.

use serde::{Deserialize, Serialize};
use url::Url;

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// The start of the URLs that the operator allows. `/` allows local paths.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UrlPrefix(String);

impl UrlPrefix {
    pub fn new(prefix: &str) -> Result<Self, &'static str> {
        check(prefix).map(|()| Self(without_file_scheme(prefix).to_owned()))
    }

    /// Returns true if `url` is valid and under this prefix. The prefix must end at a path
    /// boundary, so `…/acme` does not allow `…/acme-evil`.
    pub fn allows(&self, url: &str) -> bool {
        let at_boundary = |rest: &str| {
            self.0.ends_with(['/', ':']) || ["", ".git"].contains(&rest) || rest.starts_with('/')
        };
        check(url).is_ok()
            && without_file_scheme(url).strip_prefix(&self.0).is_some_and(at_boundary)
    }
}

/// Checks a URL. The error is written to follow the URL in a sentence, as in "… is not a valid
/// URL".
pub fn check(url: &str) -> Result<(), &'static str> {
    let dots = url.to_lowercase().replace("%2e", ".").replace("%2f", "/");
    if url.contains(char::is_control) || dots.split(['/', '\\', ':']).any(|part| part == "..") {
        return Err("may not hold `..` or a control character");
    }
    if url.starts_with('/') {
        return Ok(());
    }
    let well_formed = if url.contains("://") {
        let parsed = Url::parse(url).map_err(|_| "is not a valid URL")?;
        if parsed.password().is_some() {
            return Err("may not hold a password; the operator gives runners their credentials");
        }
        SCHEMES.contains(&parsed.scheme())
    } else {
        let is_host = |c: char| c.is_ascii_alphanumeric() || "._-@".contains(c);
        url.split_once(':').is_some_and(|(host, path)| {
            host.chars().all(is_host) && !host.starts_with('-') && !path.starts_with([':', '-'])
        })
    };
    well_formed.then_some(()).ok_or("must be an https or ssh URL, `host:path`, or an absolute path")
}

/// Checks the URL of a new repository, which every member will see. Hosts take a token as the user of an
/// HTTP URL or in its query, and nothing tells such a token from a name.
pub fn check_new(url: &str) -> Result<(), &'static str> {
    check(url)?;
    let may_hold_token = Url::parse(url).is_ok_and(|url| {
        url.scheme().starts_with("http") && (!url.username().is_empty() || url.query().is_some())
    });
    match may_hold_token {
        true => Err("may not hold a user, a token or a query, which every member would see; \
            leave it out, since the operator gives runners their credentials"),
        false => Ok(()),
    }
}

pub fn without_file_scheme(url: &str) -> &str {
    url.strip_prefix("file://").unwrap_or(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(prefix: &str, url: &str) -> bool {
        UrlPrefix::new(prefix).unwrap().allows(url)
    }

    #[test]
    fn a_prefix_allows_what_is_beneath_it() {
        assert!(allowed("https://git.example/acme", "https://git.example/acme/app.git"));
        assert!(allowed("https://git.example/acme/app", "https://git.example/acme/app.git"));
        assert!(allowed("git@git.example:", "git@git.example:acme/app.git"));
        assert!(allowed("/", "/srv/my repo"));
        assert!(allowed("/srv", "file:///srv/app"));
    }

    #[test]
    fn a_prefix_allows_nothing_beside_it() {
        for url in [
            "https://git.example/acme-evil/app",
            "https://git.example/acme/../other/app",
            "https://git.example/acme/%2E%2e/other",
            "/srv/app",
        ] {
            assert!(!allowed("https://git.example/acme", url), "{url}");
        }
        assert!(!allowed("https://git.example", "https://git.example.evil.example/app"));
        assert!(!allowed("https://git.example", "https://git.example@evil.example/app"));
    }

    #[test]
    fn a_new_url_has_no_place_for_a_token() {
        assert!(
            ["https://token@h/a", "HTTP://h/a?private_token=x"]
                .map(check_new)
                .iter()
                .all(Result::is_err)
        );
        assert!(
            ["ssh://git@h/a", "git@h:a", "https://h/@team/a"]
                .map(check_new)
                .iter()
                .all(Result::is_ok)
        );
    }

    #[test]
    fn what_git_would_read_as_an_option_or_a_command_is_no_url() {
        for url in ["--upload-pack=x", "ext::sh -c x", "-o:x", "../x", "https://u:p@git.example/a"]
        {
            assert!(check(url).is_err(), "{url}");
        }
    }
}
