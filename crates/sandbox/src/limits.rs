//! The limits of a process, which its children inherit.

use std::io;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// Lowers a limit for good, unless it is lower already.
pub fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let (soft, hard) = getrlimit(resource)?;
    Ok(setrlimit(resource, soft.min(most), hard.min(most))?)
}
