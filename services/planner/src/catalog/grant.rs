//! Which repositories a workspace may add.

use std::str::FromStr;

use naqsha_protocol::{
    api::{delivery::is_branch_name, repos::Repo},
    id::WorkspaceId,
    problem::Problem,
    repo_url::{self, UrlPrefix},
};

/// A URL prefix that the operator allows, written `[workspace id=]prefix`. `/` allows local paths.
#[derive(Debug, Clone)]
pub struct RepoGrant {
    workspace: Option<WorkspaceId>,
    prefix: UrlPrefix,
}

impl FromStr for RepoGrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (workspace, prefix) = match text.split_once('=') {
            Some((id, prefix)) => (Some(id.parse().map_err(|e| format!("{e}"))?), prefix),
            None => (None, text),
        };
        let prefix = UrlPrefix::new(prefix).map_err(|why| format!("the prefix {why}"))?;
        Ok(Self { workspace, prefix })
    }
}

/// The prefixes that are granted to one workspace.
pub fn prefixes_for(grants: &[RepoGrant], workspace: WorkspaceId) -> Vec<UrlPrefix> {
    let applying =
        grants.iter().filter(|grant| grant.workspace.is_none_or(|only| only == workspace));
    applying.map(|grant| grant.prefix.clone()).collect()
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
    repo_url::check_new(&repo.url).map_err(|why| Problem::invalid("url", why))?;
    if !prefixes_for(grants, workspace).iter().any(|prefix| prefix.allows(&repo.url)) {
        let why = "is not under a prefix that the operator allows in NAQSHA_REPO_ALLOW";
        return Err(Problem::invalid("url", why));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grant_for_one_workspace_is_none_for_another() {
        let workspace = WorkspaceId::generate();
        let grants = [format!("{workspace}=/").parse().unwrap()];
        assert!(prefixes_for(&grants, workspace)[0].allows("/srv/app"));
        assert_eq!(prefixes_for(&grants, WorkspaceId::generate()), []);
    }
}
