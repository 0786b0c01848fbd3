//! Running the `git` program. It reads no hooks or settings that a step could have written.

use std::{
    ffi::OsStr,
    fs::File,
    io::{ErrorKind, Seek, Write},
    os::unix::{ffi::OsStrExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::LazyLock,
    time::Duration,
};

use backon::{BackoffBuilder, ConstantBuilder};
use naqsha_protocol::{credentials, text::clip};
use naqsha_tether::{Signal, Tether};
use tokio::io::AsyncReadExt;

use super::{Error, credential_files::CredentialFiles};
use crate::program::locate;

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
/// The first version with `merge-tree --write-tree`.
const MIN_VERSION: [u32; 2] = [2, 38];
/// While another run has taken all the processes, git cannot start. This waits half a minute for it.
const START_PAUSES: ConstantBuilder =
    ConstantBuilder::new().with_delay(Duration::from_millis(250)).with_max_times(120);
const CERTIFICATES: [&str; 4] =
    ["SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH"];
const SETTINGS: [&str; 12] = [
    // A fetch that is cut off then leaves nothing, and never a commit without its files.
    "fetch.unpackLimit=1",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "push.gpgSign=false",
    "push.followTags=false",
    // Without this, a push sends all history that lies behind a ref whose tip we do not have.
    "push.negotiate=true",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=300",
    "protocol.ext.allow=never",
];
/// Git sets these for a hook or an alias. If one started the runner, they name the wrong
/// repository.
const OF_ANOTHER_REPOSITORY: [&str; 4] =
    ["GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];

pub(super) static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| locate("git".as_ref()).unwrap_or("git".into()));

pub struct Git {
    command: Command,
    /// Where its output goes, if not to memory.
    output: Option<File>,
    _tether: Option<Tether>,
    _credentials: CredentialFiles,
}

impl Git {
    /// For work on this disk, which gives the same result on every runner.
    pub fn local(git_dir: &Path) -> Self {
        let mut command = Command::new(&*PROGRAM);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("GIT_CONFIG_NOSYSTEM", "1").stdin(Stdio::null()).process_group(0);
        Self::new(command, None, git_dir)
    }

    /// For talking to a remote, with the operator's credentials, and with a workspace's. Those are in files
    /// whose paths are `workspace` with an extension.
    pub fn networked(git_dir: &Path, workspace: Option<&Path>) -> Result<Self, Error> {
        let (mut command, tether) = naqsha_tether::command("git", Signal::Terminate)?;
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("NAQSHA_")
                || text.ends_with("_API_KEY")
                || OF_ANOTHER_REPOSITORY.contains(&&*text)
            {
                command.env_remove(&name);
            }
        }
        command.env("GIT_TERMINAL_PROMPT", "0");
        let mut credentials = CredentialFiles::default();
        if let Some(workspace) = workspace {
            command
                .args(credentials.settings(workspace)?.iter().flat_map(|setting| ["-c", setting]));
        }
        Ok(Self { _credentials: credentials, ..Self::new(command, Some(tether), git_dir) })
    }

    /// For a URL that only a repository has named: over HTTP through `proxy`, with no credentials.
    pub fn anonymous(git_dir: &Path, proxy: &str) -> Result<Self, Error> {
        let (mut command, tether) = naqsha_tether::command("git", Signal::Terminate)?;
        let kept = CERTIFICATES.into_iter().chain(["PATH"]);
        command.env_clear().envs(kept.filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs([
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_ALLOW_PROTOCOL", "http:https"),
            // Any process can read another's arguments, and this URL has a password.
            ("GIT_CONFIG_COUNT", "1"),
            ("GIT_CONFIG_KEY_0", "http.proxy"),
            ("GIT_CONFIG_VALUE_0", proxy),
        ]);
        Ok(Self::new(command, Some(tether), git_dir))
    }

    fn new(mut command: Command, tether: Option<Tether>, git_dir: &Path) -> Self {
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.env("GIT_DIR", git_dir).env("LC_ALL", "C").current_dir("/");
        Self { command, output: None, _tether: tether, _credentials: CredentialFiles::default() }
    }

    /// Logs in at this origin with a GitHub App's token, which no list of processes shows.
    pub fn with_token(mut self, origin: &str, token: &str) -> Self {
        let helper =
            r#"!f() { printf 'username=x-access-token\npassword=%s\n' "$NAQSHA_GIT_TOKEN"; }; f"#;
        self.command.env("NAQSHA_GIT_TOKEN", token);
        // The empty one drops the operator's helpers, which might also store the token.
        self.args([
            "-c",
            "credential.helper=",
            "-c",
            &format!("credential.{origin}.helper={helper}"),
        ])
    }

    /// Here git can start no other program, so it cannot run itself in a nested repository, under
    /// the settings that a step left there.
    pub fn in_tree(mut self, folder: &Path, index: &Path) -> Self {
        self.command.envs([("PATH", "/dev/null"), ("GIT_EXEC_PATH", "/dev/null")]);
        self.command.current_dir(folder).env("GIT_WORK_TREE", folder).env("GIT_INDEX_FILE", index);
        self
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn reading(self, input: &[u8]) -> Result<Self, Error> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input)?;
        file.rewind()?;
        Ok(self.reading_from(file))
    }

    /// For a command with `-z` that takes its paths from its input.
    pub fn reading_paths(self, paths: &[PathBuf]) -> Result<Self, Error> {
        let records = paths.iter().flat_map(|path| [path.as_os_str().as_bytes(), b"\0"]);
        self.reading(&Vec::from_iter(records).concat())
    }

    /// It reads from where the file stands.
    pub fn reading_from(mut self, file: File) -> Self {
        self.command.stdin(file);
        self
    }

    pub fn writing_to(self, file: File) -> Self {
        Self { output: Some(file), ..self }
    }

    /// The first `bytes` of what it prints.
    pub async fn start_of(self, bytes: usize) -> Result<Vec<u8>, Error> {
        let mut command = tokio::process::Command::from(self.command);
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn()?;
        let mut start = Vec::new();
        if let Some(output) = child.stdout.take() {
            output.take(bytes as u64).read_to_end(&mut start).await?;
        }
        Ok(start)
    }

    /// What it printed, if it succeeded.
    pub async fn run(self) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.printed().await?).trim_end().to_owned())
    }

    /// The paths that it printed, for a command with `-z`.
    pub async fn paths(self) -> Result<Vec<PathBuf>, Error> {
        let printed = self.printed().await?;
        let paths = printed.split(|byte| *byte == 0).filter(|path| !path.is_empty());
        Ok(paths.map(|path| OsStr::from_bytes(path).into()).collect())
    }

    pub async fn printed(self) -> Result<Vec<u8>, Error> {
        let output = self.output().await?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(Error::Git(complaint(&output)))
        }
    }

    pub async fn output(self) -> Result<Output, Error> {
        let Self { command, output, _tether, _credentials } = self;
        // In a checkout, git is killed if it is dropped. It could otherwise wait for ever on a
        // named pipe, and there it holds no lock that another run needs.
        let in_checkout = command.get_current_dir() != Some("/".as_ref());
        let mut command = tokio::process::Command::from(command);
        let output = output.map_or_else(Stdio::piped, Stdio::from);
        command.kill_on_drop(in_checkout).stdout(output).stderr(Stdio::piped());
        let output = async {
            let mut pauses = START_PAUSES.build();
            loop {
                match (command.spawn(), pauses.next()) {
                    (Err(error), Some(pause)) if error.kind() == ErrorKind::WouldBlock => {
                        tokio::time::sleep(pause).await
                    }
                    (child, _) => return child?.wait_with_output().await,
                }
            }
        };
        let too_slow =
            || Error::Git(format!("git did not finish in {} seconds", TIME_LIMIT.as_secs()));
        let output = tokio::time::timeout(TIME_LIMIT, output).await.map_err(|_| too_slow())?;
        output.map_err(|error| Error::Git(format!("git could not run: {error}")))
    }
}

pub async fn check_version() -> Result<(), Error> {
    let version = Git::local("/".as_ref()).args(["version"]).run().await?;
    let numbers =
        Vec::from_iter(version.split([' ', '.']).filter_map(|part| part.parse::<u32>().ok()));
    if numbers[..] < MIN_VERSION[..] {
        let [major, minor] = MIN_VERSION;
        return Err(Error::Git(format!(
            "it needs git {major}.{minor} or later, and found {version}"
        )));
    }
    Ok(())
}

/// What a program has printed of its failure, without the credentials of any URL.
pub fn complaint(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<&str> =
        text.lines().filter(|line| !line.starts_with("hint:") && !line.is_empty()).collect();
    clip(&credentials::hidden_in(&lines.join("\n")), 4096)
}
