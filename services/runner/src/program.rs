//! Finding this machine's programs.

use std::path::{Path, PathBuf};

/// Finds a program on the runner's own `PATH`.
pub fn locate(program: &Path) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.is_file());
    std::path::absolute(found?).ok()
}
