//! How this runner starts the programs of a run: confined, and with none of its own environment.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

use naqsha_protocol::api::server::{SandboxReport, SandboxState};
use naqsha_sandbox::{Lifeline, Network, Policy, Support};
use tokio::process::Command;

/// What a program inherits: enough to find its toolchains.
const INHERITED: [&str; 8] =
    ["PATH", "USER", "LANG", "TZ", "GOROOT", "JAVA_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR"];
/// Version managers look in the home folder, which a program does not share with the runner.
const MANAGERS: [(&str, &str); 4] = [
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("VOLTA_HOME", ".volta"),
];
/// Only downloads and what is stored by its content. A shared `target` folder goes by file times, so
/// it could pass one checkout's check with another's build.
const CACHES: [(&str, &str); 3] =
    [("XDG_CACHE_HOME", ""), ("GOMODCACHE", "go-modules"), ("npm_config_cache", "npm")];
const FIXED: [(&str, &str); 5] = [
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GOFLAGS", "-modcacherw"),
];

#[derive(Debug, Clone, Default)]
pub struct SandboxConfig {
    /// Something else isolates this runner, so commands run as they are.
    pub is_external: bool,
    /// More places that programs may read.
    pub read: Vec<PathBuf>,
    /// More places that they may write, and that all runs then share.
    pub write: Vec<PathBuf>,
    /// Places that they may not read, even inside of a system folder.
    pub hidden: Vec<PathBuf>,
    /// More variables that they inherit.
    pub variables: Vec<String>,
}

pub struct Sandbox {
    kind: Kind,
    readable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    variables: Vec<(String, OsString)>,
}

enum Kind {
    Enforced(Support),
    Unavailable(String),
    External,
}

/// Where one program runs, and what of its run it may touch.
pub struct Place {
    pub folder: PathBuf,
    pub home: PathBuf,
    pub temporary: PathBuf,
    pub cache: PathBuf,
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(config: &SandboxConfig) -> Self {
        let kind = match naqsha_sandbox::support() {
            _ if config.is_external => Kind::External,
            Ok(support) => Kind::Enforced(support),
            Err(why) => Kind::Unavailable(why),
        };
        let own = |name: &str| Some((name.to_owned(), std::env::var_os(name)?));
        let managers = MANAGERS.iter().filter_map(|(name, folder)| {
            let usual = std::env::home_dir().map(|home| home.join(folder)).filter(|it| it.exists());
            own(name).or_else(|| Some(((*name).to_owned(), usual?.into())))
        });
        let named = INHERITED.into_iter().chain(config.variables.iter().map(String::as_str));
        let variables = managers.chain(named.filter_map(own)).collect();
        Self {
            kind,
            readable: naqsha_sandbox::readable(&config.read, &config.hidden),
            writable: config.write.clone(),
            variables,
        }
    }

    pub fn report(&self) -> SandboxReport {
        let (state, detail) = match &self.kind {
            Kind::Enforced(Support { ports, signals }) => {
                let parts = [
                    (
                        true,
                        "Commands run under Landlock and seccomp, which do not guard a file's mode or times.",
                    ),
                    (
                        !ports,
                        "Before Linux 6.7, Claude Code cannot be kept to its port, so its commands ask first.",
                    ),
                    (
                        !signals,
                        "Before Linux 6.12, a command can signal the other processes of its user.",
                    ),
                ];
                (
                    SandboxState::Enforced,
                    Vec::from_iter(parts.iter().filter(|it| it.0).map(|it| it.1)).join(" "),
                )
            }
            Kind::Unavailable(why) => {
                (SandboxState::Unavailable, format!("{why}, so every command asks first."))
            }
            Kind::External => (
                SandboxState::External,
                "NAQSHA_SANDBOX is `external`, so commands are not confined.".to_owned(),
            ),
        };
        SandboxReport { state, detail }
    }

    /// Whether commands need no person's leave. `with_port` is for those of a program that has one.
    pub fn confines(&self, with_port: bool) -> bool {
        match self.kind {
            Kind::Enforced(support) => support.ports || !with_port,
            Kind::Unavailable(_) => false,
            Kind::External => true,
        }
    }

    pub fn command(
        &self,
        program: impl AsRef<OsStr>,
        place: &Place,
        network: Network,
        input: Option<&Path>,
    ) -> io::Result<(Command, Lifeline)> {
        let policy = matches!(self.kind, Kind::Enforced(_)).then(|| Policy {
            read: [&self.readable[..], &place.read].concat(),
            write: [&self.writable[..], &place.write].concat(),
            network,
        });
        let (mut command, lifeline) = naqsha_sandbox::command(program, policy.as_ref(), input)?;
        command
            .current_dir(&place.folder)
            .env_clear()
            .envs(FIXED)
            .envs(CACHES.map(|(name, folder)| (name, place.cache.join(folder))))
            .env("JAVA_TOOL_OPTIONS", for_java(place))
            .envs(self.variables.iter().cloned())
            .envs([("HOME", &place.home), ("TMPDIR", &place.temporary)]);
        Ok((command.into(), lifeline))
    }
}

/// The JVM reads neither `HOME` nor `TMPDIR`.
fn for_java(Place { home, temporary, .. }: &Place) -> String {
    format!("-Duser.home='{}' -Djava.io.tmpdir='{}'", home.display(), temporary.display())
}

/// Where the runner's own `PATH` has a program.
pub fn locate(program: &Path) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&path).map(|folder| folder.join(program)).find(|it| it.is_file());
    std::path::absolute(found?).ok()
}
