//! A system other than Linux, where nothing can be confined.

use std::io;

use nix::sys::socket::MsgFlags;

use crate::{Policy, Support};

pub const RECEIVE_FLAGS: MsgFlags = MsgFlags::empty();

pub fn support() -> Result<Support, String> {
    Err("Landlock and seccomp exist only on Linux".to_owned())
}

pub fn confine(_: &Policy) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub fn task_limit() -> u64 {
    u64::MAX
}

pub fn limit_tasks(_: u64) -> io::Result<()> {
    Ok(())
}

pub fn seal_namespaces() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn filter_in_namespaces() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn supervising<T>(_: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}
