//! Removing what a program has written, whatever that is.

use std::{
    io,
    path::PathBuf,
    process::{Command, Stdio},
};

/// So many paths fit on any command line.
const PATHS_AT_ONCE: usize = 200;

/// `rm` copes with any depth, and `chmod` with the read-only folders that Go and Bazel leave.
pub fn remove_all(paths: &[PathBuf]) -> io::Result<()> {
    for some in paths.chunks(PATHS_AT_ONCE) {
        let run = |program: &str, options: &[&str], paths: &[&PathBuf]| {
            let mut command = Command::new(program);
            command.args(options).args(paths).stdin(Stdio::null()).output()
        };
        let mut left = Vec::from_iter(some.iter().filter(|path| path.symlink_metadata().is_ok()));
        if left.is_empty() || run("rm", &["-rf", "--"], &left)?.status.success() {
            continue;
        }
        // `chmod` would follow a link that it is given by name.
        left.retain(|path| path.symlink_metadata().is_ok_and(|found| found.is_dir()));
        run("chmod", &["-R", "u+rwx"], &left)?;
        let removed = run("rm", &["-rf", "--"], &Vec::from_iter(some))?;
        if !removed.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&removed.stderr).into_owned()));
        }
    }
    Ok(())
}
