//! Where a repository's API is, and what that API calls the repository.

use naqsha_protocol::api::forges::{Forge, ForgeKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// The items that are asked for on a page. Gitea gives no more than this.
pub(crate) const PAGE: usize = 50;

#[derive(Debug, Clone)]
pub struct Address {
    pub kind: ForgeKind,
    /// It does not end with a slash.
    pub(crate) root: String,
    /// Such as `acme/shop`. On GitLab it can have more parts.
    pub(crate) project: String,
    /// The API is at the origin of the repository's URL, or for SSH on its host.
    pub(crate) is_beside_repo: bool,
}

impl Address {
    /// The error says what is wrong with the forge's settings.
    pub fn of(repo_url: &str, forge: &Forge) -> Result<Self, &'static str> {
        let repo = parse(repo_url).ok_or("needs a repository whose URL can be read")?;
        let path = repo.path().trim_matches('/').trim_end_matches(".git");
        let (above, last_two) = match Vec::from_iter(path.rsplitn(3, '/'))[..] {
            [name, owner] => (String::new(), format!("{owner}/{name}")),
            [name, owner, above] => (format!("/{above}"), format!("{owner}/{name}")),
            _ => return Err("needs a repository whose URL ends with an owner and a name"),
        };
        let is_web = repo.scheme().starts_with("http");
        let origin = match repo.host_str() {
            Some(_) if is_web => Some(repo.origin().ascii_serialization()),
            host => host.map(|host| format!("https://{host}")),
        };
        let usual = origin.map(|origin| match forge.kind {
            ForgeKind::Github if origin == "https://github.com" => {
                "https://api.github.com".to_owned()
            }
            ForgeKind::Github => format!("{origin}/api/v3"),
            ForgeKind::Gitlab => format!("{origin}/api/v4"),
            ForgeKind::Gitea => format!("{origin}{above}/api/v1"),
        });
        let given = forge.api_url.as_deref().map(|url| url.trim().to_owned());
        let root =
            given.or(usual).ok_or("needs an `api_url`, since the repository is a local path")?;
        let root = Url::parse(&root).ok().filter(is_plain_web_url);
        let root = root.ok_or(
            "needs an `api_url` that starts with https:// or http://, with no user or query",
        )?;

        let project = match forge.kind {
            ForgeKind::Gitlab if repo.has_host() => {
                // GitLab can be served from a folder, which is no part of a project's name.
                let folder = root.path().trim_matches('/').trim_end_matches("api/v4");
                path.strip_prefix(folder).unwrap_or(path).to_owned()
            }
            ForgeKind::Github | ForgeKind::Gitlab | ForgeKind::Gitea => last_two,
        };
        let is_beside_repo = if is_web {
            root.origin() == repo.origin()
        } else {
            root.host_str() == repo.host_str()
        };
        let root = root.as_str().trim_end_matches('/').to_owned();
        Ok(Self { kind: forge.kind, root, project, is_beside_repo })
    }

    /// The URL of something in the repository. `rest` is empty, or starts with a slash.
    pub(crate) fn url(&self, rest: &str) -> String {
        match self.kind {
            ForgeKind::Github | ForgeKind::Gitea => {
                format!("{}/repos/{}{rest}", self.root, self.project)
            }
            ForgeKind::Gitlab => format!("{}/projects/{}{rest}", self.root, encoded(&self.project)),
        }
    }

    /// `rest` with the query for one page of its list. Pages count from 1.
    pub(crate) fn page_of(&self, rest: &str, page: u32) -> String {
        let size = if self.kind == ForgeKind::Gitea { "limit" } else { "per_page" };
        let joint = if rest.contains('?') { '&' } else { '?' };
        format!("{rest}{joint}{size}={PAGE}&page={page}")
    }
}

pub(crate) fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

fn is_plain_web_url(url: &Url) -> bool {
    let has_extras = url.authority().contains('@') || url.query().or(url.fragment()).is_some();
    ["http", "https"].contains(&url.scheme()) && !has_extras
}

/// Git also takes a local path, and `host:path` for SSH.
fn parse(url: &str) -> Option<Url> {
    match url.split_once(':') {
        _ if url.starts_with('/') => Url::from_file_path(url).ok(),
        Some((host, path)) if !path.starts_with("//") => {
            Url::parse(&format!("ssh://{host}/{path}")).ok()
        }
        _ => Url::parse(url).ok(),
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use serde_json::{Value, json};

    use super::*;

    fn address(url: &str, forge: Value) -> Result<Address, &'static str> {
        Address::of(url, &serde_json::from_value(forge).unwrap())
    }

    #[test]
    fn the_api_follows_from_the_repositorys_url() {
        for (kind, url, api) in [
            ("github", "git@github.com:acme/shop.git", "https://api.github.com/repos/acme/shop"),
            (
                "github",
                "https://git.example/acme/shop/",
                "https://git.example/api/v3/repos/acme/shop",
            ),
            (
                "gitlab",
                "ssh://git@git.example:2222/a/b/c.git",
                "https://git.example/api/v4/projects/a%2Fb%2Fc",
            ),
            (
                "gitea",
                "http://git.example:3000/tea/acme/shop",
                "http://git.example:3000/tea/api/v1/repos/acme/shop",
            ),
        ] {
            assert_eq!(address(url, json!({"kind": kind})).unwrap().url(""), api);
        }
        let in_folder = json!({"kind": "gitlab", "api_url": "https://git.example/lab/api/v4/"});
        let in_folder = address("https://git.example/lab/a/b.git", in_folder).unwrap();
        assert_eq!(in_folder.url(""), "https://git.example/lab/api/v4/projects/a%2Fb");
    }

    #[test]
    fn only_the_repositorys_own_origin_is_beside_it() {
        let is_beside = |url, api| {
            address(url, json!({"kind": "gitea", "api_url": api})).unwrap().is_beside_repo
        };
        assert!(is_beside("http://10.0.0.5:3000/a/b", "http://10.0.0.5:3000/api/v1"));
        assert!(!is_beside("http://10.0.0.5:3000/a/b", "http://10.0.0.5:9200/api/v1"));
        assert!(!is_beside("/srv/a/b", "http://localhost/api/v1"));
    }

    #[test]
    fn settings_that_could_not_work_are_refused() {
        assert!(address("/srv/a/b", json!({"kind": "gitea"})).is_err());
        assert!(address("https://git.example/b", json!({"kind": "gitea"})).is_err());
        for api in [
            "ftp://git.example",
            "https://token@git.example",
            "https://git.example?a=b",
            "git.example",
        ] {
            assert!(
                address("https://git.example/a/b", json!({"kind": "gitea", "api_url": api}))
                    .is_err(),
                "{api}"
            );
        }
    }

    const TOKENS: &[&str] = &[
        "/",
        "/",
        ":",
        "@",
        ".",
        "..",
        "?",
        "#",
        "%2f",
        "\\",
        " ",
        "a",
        "b",
        ".git",
        "git.example",
        "api/v4",
    ];

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn no_path_of_a_repository_moves_its_requests_to_another_origin(
            start in select(&["https://git.example/", "ssh://git@git.example/", "git@git.example:"][..]),
            path in text_from(TOKENS, 8),
            kind in select(&["github", "gitlab", "gitea"][..]),
        ) {
            let url = format!("{start}{path}");
            if let Ok(address) = address(&url, json!({"kind": kind})) {
                let request = Url::parse(&address.url("/pulls")).unwrap();
                prop_assert_eq!(request.origin().ascii_serialization(), "https://git.example");
                prop_assert!(request.path().ends_with("/pulls"), "{}", request);
            }
        }
    }
}
