//! A system other than Linux, where nothing can be confined.

use std::io;

use crate::{Policy, Support};

pub fn support() -> Result<Support, String> {
    Err("Landlock and seccomp exist only on Linux".to_owned())
}

pub fn confine(_: &Policy) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}
