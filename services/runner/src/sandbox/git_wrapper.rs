//! Without namespaces, a program sees that `/etc/gitconfig` exists, but may not read it, since it can hold
//! credentials. Git then fails unless `GIT_CONFIG_NOSYSTEM` is set, and tools such as setuptools-scm and
//! pre-commit remove that variable before they run git. So programs find a `git` that sets it again.

use std::{
    fs, io,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

const SCRIPT: &str = "#!/bin/sh\nGIT_CONFIG_NOSYSTEM=1 exec \"${0%/*}/real/git\" \"$@\"\n";

/// Returns the folder that goes first on a program's `PATH`. The doctor calls this beside a running runner, so
/// what is in place is left alone.
pub fn install(work_dir: &Path) -> io::Result<PathBuf> {
    let git = crate::program::locate("git".as_ref()).ok_or(io::ErrorKind::NotFound)?;
    let folder = work_dir.canonicalize()?.join("programs");
    let (script, link) = (folder.join("git"), folder.join("real/git"));
    if link.read_link().ok().as_ref() != Some(&git) {
        crate::removal::remove_all(std::slice::from_ref(&folder))?;
        fs::create_dir_all(folder.join("real"))?;
        fs::write(&script, SCRIPT)?;
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755))?;
        symlink(git, link)?;
    }
    Ok(folder)
}
