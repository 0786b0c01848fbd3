//! Resolves the value of `--repo`, before any service is started.

use std::{path::Path, process::Command};

use anyhow::{Context, Result, anyhow, bail, ensure};
use naqsha_protocol::{api::delivery::GitIdentity, repo_url};

/// Returns a URL unchanged. For a path, it returns the root of the repository that holds the path.
pub fn locate(given: &str) -> Result<String> {
    let path = Path::new(given);
    if !path.exists() {
        ensure!(given.contains(':'), "--repo {given}: there is no such folder");
        repo_url::check_new(given).map_err(|why| anyhow!("--repo: the URL {why}"))?;
        return Ok(given.to_owned());
    }
    let bare = git(path, &["rev-parse", "--is-bare-repository"])
        .with_context(|| format!("--repo {given}"))?
        == "true";
    let root =
        git(path, &["rev-parse", if bare { "--absolute-git-dir" } else { "--show-toplevel" }])?;
    if git(path, &["rev-parse", "--verify", "HEAD"]).is_err() {
        bail!(
            "--repo {given}: the repository has no commit yet, and the agent sees only what is committed"
        );
    }
    if !bare && !git(path, &["--no-optional-locks", "status", "--porcelain"])?.is_empty() {
        eprintln!(
            "{root} has uncommitted changes. The agent will not see them, and they will not be touched."
        );
    }
    Ok(root)
}

/// If `given` is a folder inside a repository, this tells the person, and gives a sentence for the agent.
pub fn note_on_subfolder(given: &str) -> Option<String> {
    let path = Some(Path::new(given)).filter(|path| path.is_dir())?;
    let folder =
        git(path, &["rev-parse", "--show-prefix"]).ok().filter(|prefix| !prefix.is_empty())?;
    let root = git(path, &["rev-parse", "--show-toplevel"]).ok()?;
    eprintln!(
        "{folder} is a folder of the repository {root}. The agent gets the whole repository, \
         and is told that you mean that folder."
    );
    let name = Path::new(&root).file_name()?.to_string_lossy();
    Some(format!(
        "(This is about the folder `{folder}` of the repository `{name}`. Keep to it where you can.)"
    ))
}

/// Who git would take the person for, in the first of these repositories that is on this machine.
pub fn git_identity(urls: &[&str]) -> Option<GitIdentity> {
    let folder = urls.iter().map(Path::new).find(|path| path.is_dir()).unwrap_or(".".as_ref());
    let line = git(folder, &["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"]).ok()?;
    let (name, rest) = line.split_once(" <")?;
    Some(GitIdentity { name: name.parse().ok()?, email: rest.split_once('>')?.0.parse().ok()? })
}

pub fn git(folder: &Path, args: &[&str]) -> Result<String> {
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(args)
        .output()
        .context("git could not run")?;
    if !output.status.success() {
        return Err(anyhow!(
            "{}",
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ")
        ));
    }
    Ok(String::from_utf8(output.stdout)
        .context("git printed what is not UTF-8")?
        .trim_end_matches('\n')
        .to_owned())
}
