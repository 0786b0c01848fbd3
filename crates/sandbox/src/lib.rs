//! Runs a program confined, and ends all that it starts.
//!
//! - [`launch`]: the caller's side, which starts a reaper and tells it what to run
//! - [`reaper`]: the process that stands between the caller and the program
//! - [`bubblewrap`]: the form with namespaces, as the arguments of `bwrap`
//! - [`kernel`]: Landlock, seccomp and capabilities, as Linux takes them
//! - `loopback`: how a program in a pod gets loopback, and no other network
//! - [`reach`]: which of this machine's folders may be read
//!
//! The reaper is this same executable, so `main` must call [`become_helper_if_asked`] first.

mod bubblewrap;
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod kernel;
mod launch;
mod limits;
#[cfg(target_os = "linux")]
mod loopback;
mod reach;
mod reaper;

use std::{ffi::OsString, net::SocketAddr, path::PathBuf};

use serde::{Deserialize, Serialize};

pub use self::{
    bubblewrap::{HOST_NAME, Mount, View},
    kernel::support,
    launch::{Running, become_helper_if_asked, start},
    reach::{Readable, readable},
};

/// A program to run. Its paths are as the program sees them.
#[derive(Default, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// Its whole environment. No process outside of the sandbox is started with these variables.
    pub env: Vec<(OsString, OsString)>,
    pub folder: PathBuf,
    /// The file to use as its standard input. Without one, its input is empty.
    pub input: Option<PathBuf>,
    /// Addresses on its own loopback at which the caller accepts connections. Only for namespaces.
    pub listen: Vec<SocketAddr>,
    /// The largest file that it may write.
    pub max_file_bytes: Option<u64>,
}

pub enum Confinement {
    /// It has its own network, processes and mounts.
    Namespaces(View),
    Landlock(Policy),
    None,
}

/// What a program under Landlock may touch. All else is refused.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Policy {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub network: Network,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Network {
    #[default]
    Closed,
    /// TCP connections to these ports. Landlock knows ports and not hosts.
    Ports(Vec<u16>),
    /// TCP on loopback, and Unix sockets. Every listener in the caller's network is then in reach,
    /// and so is its System V IPC.
    Loopback,
    Open,
}

/// The optional features of this kernel's Landlock, beyond confining files.
#[derive(Debug, Clone, Copy)]
pub struct Support {
    /// It can enforce [`Network::Ports`].
    pub ports: bool,
    /// It can keep a program from signalling processes outside.
    pub signals: bool,
}
