//! Runs a program under Landlock and seccomp, and ends all that it starts.
//!
//! - [`warden`]: the process that stands between the caller and the program
//! - [`kernel`]: the rules, as Linux takes them
//! - [`reach`]: which of this machine's folders may be read
//!
//! The warden is this same executable, so `main` must call [`become_warden_if_asked`] first.

#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod kernel;
mod reach;
mod warden;

use std::path::PathBuf;

pub use self::{
    kernel::support,
    reach::readable,
    warden::{Lifeline, become_warden_if_asked, command},
};

/// What a program may touch. All else is refused.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub network: Network,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Network {
    #[default]
    Closed,
    /// TCP connections to this port. Landlock knows ports and not hosts.
    Port(u16),
    Open,
}

/// What a kernel that can confine files can also do.
#[derive(Debug, Clone, Copy)]
pub struct Support {
    /// It can enforce [`Network::Port`].
    pub ports: bool,
    /// It can keep a program from signalling processes outside.
    pub signals: bool,
}
