//! Which repositories a workspace may add. A runner hands these strings to git, so they are held
//! to forms that git can read in only one way.

use std::str::FromStr;

use naqsha_protocol::{api::catalog::Repo, id::WorkspaceId, problem::Problem};
use url::Url;

const SCHEMES: [&str; 5] = ["https", "http", "ssh", "git", "file"];

/// A URL prefix that the operator allows, written `[workspace id=]prefix`. `/` allows local paths.
#[derive(Debug, Clone)]
pub struct RepoGrant {
    workspace: Option<WorkspaceId>,
    prefix: String,
}

impl FromStr for RepoGrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (workspace, prefix) = match text.split_once('=') {
            Some((id, prefix)) => (Some(id.parse().map_err(|e| format!("{e}"))?), prefix),
            None => (None, text),
        };
        check_url(prefix).map_err(|why| format!("the prefix {why}"))?;
        Ok(Self { workspace, prefix: without_file_scheme(prefix).to_owned() })
    }
}

impl RepoGrant {
    /// A prefix ends at a boundary: `…/acme` does not allow `…/acme-evil`.
    fn allows(&self, workspace: WorkspaceId, url: &str) -> bool {
        let at_boundary = |rest: &str| {
            self.prefix.ends_with(['/', ':'])
                || ["", ".git"].contains(&rest)
                || rest.starts_with('/')
        };
        self.workspace.is_none_or(|granted| granted == workspace)
            && without_file_scheme(url).strip_prefix(&self.prefix).is_some_and(at_boundary)
    }
}

pub fn check(repo: &Repo, workspace: WorkspaceId, grants: &[RepoGrant]) -> Result<(), Problem> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if !repo.name.chars().all(plain) || repo.name.starts_with(['.', '-']) {
        let why = "may hold only letters, digits, `.`, `_` and `-`, and not start with `.` or `-`";
        return Err(Problem::invalid("name", why));
    }
    if repo.base_branch.as_deref().is_some_and(|branch| !is_branch_name(branch)) {
        return Err(Problem::invalid("base_branch", "is not a name that a git branch can have"));
    }
    check_url(&repo.url).map_err(|why| Problem::invalid("url", why))?;
    if !grants.iter().any(|grant| grant.allows(workspace, &repo.url)) {
        let why = "is not under a prefix that the operator allows in NAQSHA_REPO_ALLOW";
        return Err(Problem::invalid("url", why));
    }
    Ok(())
}

fn check_url(url: &str) -> Result<(), &'static str> {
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

fn without_file_scheme(url: &str) -> &str {
    url.strip_prefix("file://").unwrap_or(url)
}

/// The rules of `git check-ref-format --branch`.
fn is_branch_name(name: &str) -> bool {
    let bad_part = |part: &str| part.is_empty() || part.starts_with('.') || part.ends_with(".lock");
    !(name.split('/').any(bad_part)
        || name.contains(|c: char| c.is_control() || " ~^:?*[\\".contains(c))
        || ["..", "@{"].iter().any(|bad| name.contains(bad))
        || name.starts_with('-')
        || name.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use naqsha_protocol::id::RepoId;

    use super::*;

    fn allowed(grant: &str, url: &str) -> bool {
        let repo = Repo {
            id: RepoId::generate(),
            name: "a".into(),
            url: url.into(),
            setup: None,
            pool: None,
            base_branch: None,
        };
        check(&repo, WorkspaceId::SERVER, &[grant.parse().unwrap()]).is_ok()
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
        assert!(!allowed(&format!("{}=/", WorkspaceId::generate()), "/srv/app"));
    }

    #[test]
    fn what_git_would_read_as_an_option_or_a_command_is_no_url() {
        for url in ["--upload-pack=x", "ext::sh -c x", "-o:x", "../x", "https://u:p@git.example/a"]
        {
            assert!(check_url(url).is_err(), "{url}");
        }
    }

    #[test]
    fn a_base_branch_cannot_be_a_refspec() {
        assert!(["dev", "release/1.2", "نقشہ"].into_iter().all(is_branch_name));
        assert!(!["a:b", "-x", "a*", "a..b", "a/", "a b"].into_iter().any(is_branch_name));
    }
}
