//! The files in which an operator gives a workspace its git credentials.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::quoting::shell_quoted;

/// Holds a clean copy of each file that needed one, for as long as git may read it.
#[derive(Default)]
pub struct CredentialFiles(Vec<NamedTempFile>);

impl CredentialFiles {
    /// The settings by which git finds them. The workspace's own come last, so they can replace the others.
    pub fn settings(&mut self, workspace: &Path) -> io::Result<Vec<String>> {
        let mut settings = Vec::new();
        // Git would erase a line of this file after one refusal, so it may only read it.
        settings.extend(self.usable(workspace.with_extension("credentials"))?.map(|file| {
            format!("credential.helper=!f() {{ test $1 != get || git credential-store --file {file} get; }}; f")
        }));
        let key = self.usable(workspace.with_extension("key"))?;
        let hosts = self.usable(workspace.with_file_name("known_hosts"))?;
        if key.is_some() || hosts.is_some() {
            let key = key.map(|key| format!(" -o IdentitiesOnly=yes -i {key}"));
            let hosts = hosts.map(|hosts| format!(r#" -o UserKnownHostsFile=\"{hosts}\""#));
            let options = String::from_iter(key.into_iter().chain(hosts));
            settings.push(format!("core.sshCommand=ssh -o BatchMode=yes{options}"));
        }
        settings.push(format!("include.path={}", workspace.with_extension("gitconfig").display()));
        Ok(settings)
    }

    /// The quoted path of the file or of a clean copy. None if there is no such file.
    fn usable(&mut self, path: PathBuf) -> io::Result<Option<String>> {
        if !path.exists() {
            return Ok(None);
        }
        let named = |error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
        let bytes = std::fs::read(&path).map_err(named)?;
        let clean = with_plain_lines(&encoding_rs::UTF_8.decode(&bytes).0);
        if clean.as_bytes() == bytes {
            return Ok(Some(shell_quoted(&path)));
        }
        let copy = self.0.push_mut(NamedTempFile::new()?);
        copy.write_all(clean.as_bytes())?;
        Ok(Some(shell_quoted(copy.path())))
    }
}

/// OpenSSH refuses a key with CRLF, or with no line break at its end, and git overlooks such a credential.
pub fn with_plain_lines(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').trim().lines();
    lines.flat_map(|line| [line.trim(), "\n"]).collect()
}
