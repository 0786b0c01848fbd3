//! Which form of the sandbox this machine allows, and what to tell its operator about that.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use naqsha_protocol::api::server::{SandboxForm, SandboxReport, SandboxState};
use naqsha_sandbox::{Confinement, Program, Readable, Support, View};
use tokio::io::AsyncReadExt;

use super::{Hosts, SandboxConfig, pod::Pod};
use crate::program::locate;

const INSTALL: &str = "bubblewrap is not installed. Install it, as with `apt-get install \
    bubblewrap`, and start the runner again";
const ALLOW: &str = "Allow user namespaces: on Ubuntu 24.04 and later, load the AppArmor profile \
    `bwrap-userns-restrict` or set the sysctl `kernel.apparmor_restrict_unprivileged_userns=0`. A \
    container usually forbids them";
/// The namespaces that a command must not share with the runner.
const NAMESPACES: [&str; 4] =
    ["/proc/self/ns/net", "/proc/self/ns/pid", "/proc/self/ns/mnt", "/proc/self/ns/ipc"];

/// What the operator has asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum SandboxKind {
    /// The best form that this machine allows.
    #[default]
    Best,
    Landlock,
    /// This runner has a pod to itself. It is never found by probing, because it empties `/tmp`.
    Pod,
    /// Something else isolates this runner, so commands run as they are.
    External,
}

pub enum Form {
    Namespaces {
        bubblewrap: PathBuf,
    },
    Pod(Pod),
    /// `remedy` says why there are no namespaces, and how to get them.
    Landlock {
        support: Support,
        remedy: String,
        /// A program that may reach any public host can also connect without the proxy, to any address.
        connects_directly: bool,
    },
    Unavailable(String),
    External,
}

impl Form {
    pub async fn detect(
        config: &SandboxConfig,
        work_dir: &Path,
        readable: &Readable,
    ) -> Result<Self, String> {
        let remedy = match (config.kind, locate("bwrap".as_ref())) {
            (SandboxKind::External, _) => return Ok(Self::External),
            (SandboxKind::Pod, _) => return Self::in_pod(work_dir, &config.hidden),
            (SandboxKind::Landlock, _) => "NAQSHA_SANDBOX is `landlock`; unset it".to_owned(),
            (SandboxKind::Best, None) => INSTALL.to_owned(),
            (SandboxKind::Best, Some(bubblewrap)) => match probe(&bubblewrap, readable).await {
                Ok(()) => return Ok(Self::Namespaces { bubblewrap }),
                Err(why) => format!("bubblewrap cannot isolate a command here ({why}). {ALLOW}"),
            },
        };
        Ok(match naqsha_sandbox::support() {
            Ok(support) => {
                // Before Linux 6.7, Landlock cannot leave only the proxy's port open.
                let connects_directly = config.kind == SandboxKind::Landlock || !support.ports;
                Self::Landlock { support, remedy, connects_directly }
            }
            Err(why) => Self::Unavailable(format!("{why}, and {remedy}")),
        })
    }

    fn in_pod(work_dir: &Path, hidden: &[PathBuf]) -> Result<Self, String> {
        if let Err(why) = naqsha_sandbox::support() {
            return Ok(Self::Unavailable(format!("on this node, {why}")));
        }
        let pod = Pod::claim(
            work_dir,
            &Vec::from_iter(hidden.iter().filter(|path| path.exists()).cloned()),
        );
        pod.map(Self::Pod).map_err(|why| format!("NAQSHA_SANDBOX is `pod`, but {why}"))
    }

    /// Whether a program with these hosts goes out through the runner's proxy.
    pub fn holds_to_proxy(&self, hosts: &Hosts) -> bool {
        match (self, hosts) {
            (Self::Namespaces { .. } | Self::Pod(_), _)
            | (Self::Landlock { .. }, Hosts::AnyPublic) => true,
            // Landlock would open the proxy's port on every host, so it stays shut unless it is needed.
            (Self::Landlock { support, .. }, Hosts::Only(some)) => {
                support.ports && !some.is_empty()
            }
            (Self::Unavailable(_) | Self::External, _) => false,
        }
    }

    pub fn report(&self) -> SandboxReport {
        let (state, form, detail) = match self {
            Self::Namespaces { .. } => (
                SandboxState::Enforced,
                Some(SandboxForm::Namespaces),
                "Commands run in namespaces of their own, under bubblewrap and seccomp.".to_owned(),
            ),
            Self::Pod(_) => (
                SandboxState::Enforced,
                Some(SandboxForm::Pod),
                "Commands run one at a time under Landlock and seccomp, with the pod's loopback and /tmp."
                    .to_owned(),
            ),
            Self::Landlock { support, remedy, .. } => {
                let mut detail = format!(
                    "Commands run under Landlock and seccomp, with no loopback, Unix sockets or /tmp, \
                     so many test suites fail. The reason: {remedy}."
                );
                if !support.ports {
                    detail += " Before Linux 6.7, `allowed_hosts` has no effect, and the commands of Claude Code ask first.";
                }
                if !support.signals {
                    detail +=
                        " Before Linux 6.12, a command can signal the other processes of its user.";
                }
                (SandboxState::Enforced, Some(SandboxForm::Landlock), detail)
            }
            Self::Unavailable(why) => {
                (SandboxState::Unavailable, None, format!("Every command asks first: {why}."))
            }
            Self::External => (
                SandboxState::External,
                None,
                "NAQSHA_SANDBOX is `external`, so commands are not confined.".to_owned(),
            ),
        };
        SandboxReport { state, form, detail }
    }
}

/// Starts a command as a run would, and sees whether its namespaces really are its own.
async fn probe(bubblewrap: &Path, readable: &Readable) -> Result<(), String> {
    let printed =
        namespaces_inside(bubblewrap, readable).await.map_err(|error| error.to_string())?;
    let of_runner = NAMESPACES.map(|link| std::fs::read_link(link).unwrap_or_default());
    if !printed.starts_with("net:[") || printed.lines().count() != NAMESPACES.len() {
        Err(printed.trim().to_owned())
    } else if printed.lines().any(|line| of_runner.iter().any(|namespace| namespace == line)) {
        Err("the command shared a namespace with the runner".to_owned())
    } else {
        Ok(())
    }
}

async fn namespaces_inside(bubblewrap: &Path, readable: &Readable) -> std::io::Result<String> {
    let temporary = tempfile::tempdir()?;
    let view = View {
        bubblewrap: bubblewrap.to_owned(),
        system: readable.clone(),
        shared: Vec::new(),
        temporary: temporary.path().to_owned(),
        mounts: Vec::new(),
    };
    let program = Program {
        path: locate("readlink".as_ref()).unwrap_or_default(),
        args: NAMESPACES.map(Into::into).into(),
        folder: "/".into(),
        ..Program::default()
    };
    let (output, errors) = (Stdio::piped(), Stdio::piped());
    let mut running =
        naqsha_sandbox::start(program, Confinement::Namespaces(view), output, errors).await?;
    let mut printed = String::new();
    if let Some((output, errors)) = running.child.stdout.take().zip(running.child.stderr.take()) {
        output.chain(errors).read_to_string(&mut printed).await?;
    }
    running.end().await?;
    Ok(printed)
}
