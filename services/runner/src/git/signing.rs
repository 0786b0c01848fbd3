//! Signing commits with the programs that git itself would use: `ssh-keygen`, or `gpg`.

use std::{
    fs::{self, Permissions},
    io::{Seek, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
    process::Stdio,
    sync::Arc,
    time::Duration,
};

use tempfile::TempDir;
use tokio::{process::Command, sync::OwnedMutexGuard};

use super::{Error, command::complaint, credential_files::with_plain_lines};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const KEY_FILE: &str = "key";

/// Holds a copy of the key in a private folder. Gpg's agent ends by itself when that folder goes.
pub struct Signer {
    home: TempDir,
    is_openpgp: bool,
    /// It is dropped after the folder.
    _privacy: Option<Privacy>,
}

/// Keeps others away from gpg's agent, which gives the key to whoever can reach its socket.
type Privacy = Arc<OwnedMutexGuard<()>>;

impl Signer {
    /// `key` is a private SSH key or an armoured OpenPGP one, with no passphrase. Only the latter
    /// waits for `privacy`.
    pub async fn new(
        key: &str,
        privacy: impl Future<Output = Option<Privacy>>,
    ) -> Result<Self, Error> {
        if !key.contains("PRIVATE KEY") {
            return Err(failed("the key is neither a private SSH key nor an armoured OpenPGP one"));
        }
        let home = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
        let file = home.path().join(KEY_FILE);
        fs::write(&file, with_plain_lines(key))?;
        fs::set_permissions(file, Permissions::from_mode(0o600))?;
        let is_openpgp = key.contains("BEGIN PGP");
        let _privacy = if is_openpgp { privacy.await } else { None };
        let signer = Self { home, is_openpgp, _privacy };
        if signer.is_openpgp {
            signer.run("gpg", &["--batch", "--import", KEY_FILE], "").await?;
        }
        Ok(signer)
    }

    pub async fn from_file(
        path: &Path,
        privacy: impl Future<Output = Option<Privacy>>,
    ) -> Result<Self, Error> {
        let key =
            fs::read(path).map_err(|error| failed(&format!("{}: {error}", path.display())))?;
        Self::new(&encoding_rs::UTF_8.decode(&key).0, privacy).await
    }

    pub async fn sign(&self, text: &str) -> Result<String, Error> {
        match self.is_openpgp {
            true => {
                let options = ["--batch", "--pinentry-mode=error", "--armor", "--detach-sign"];
                self.run("gpg", &options, text).await
            }
            false => {
                self.run("ssh-keygen", &["-Y", "sign", "-n", "git", "-f", KEY_FILE], text).await
            }
        }
    }

    async fn run(&self, program: &str, arguments: &[&str], input: &str) -> Result<String, Error> {
        let mut file = tempfile::tempfile_in(self.home.path())?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        // A key with a passphrase then fails at once, and nothing asks at the operator's terminal.
        command.envs([("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")]);
        command.env("GNUPGHOME", self.home.path()).current_dir(self.home.path());
        command.args(arguments).stdin(Stdio::from(file)).kill_on_drop(true);
        match tokio::time::timeout(TIME_LIMIT, command.output()).await {
            Ok(Ok(output)) if output.status.success() => {
                Ok(String::from_utf8_lossy(&output.stdout).into_owned())
            }
            Ok(Ok(output)) => {
                Err(failed(&format!("{}\nThe key must have no passphrase", complaint(&output))))
            }
            Ok(Err(error)) => Err(failed(&format!("{program} could not run: {error}"))),
            Err(_) => Err(failed(&format!("{program} did not finish"))),
        }
    }
}

fn failed(why: &str) -> Error {
    Error::Git(format!("commits could not be signed: {why}"))
}
