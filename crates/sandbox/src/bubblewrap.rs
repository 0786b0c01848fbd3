//! The sandbox that uses namespaces. A program sees an empty root, and only what is mounted on it.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    fs, io,
    os::unix::fs::FileTypeExt,
    path::{Path, PathBuf},
};

use crate::Readable;

/// The host name that a program sees.
pub const HOST_NAME: &str = "sandbox";
const NAMESPACES: &str = "--unshare-user --unshare-ipc --unshare-pid --unshare-net --unshare-uts \
    --as-pid-1 --new-session --cap-drop ALL --proc /proc --dev /dev";

/// The files that a program sees.
pub struct View {
    /// The `bwrap` program.
    pub bubblewrap: PathBuf,
    /// This machine's files that it reads, at their own paths.
    pub system: Readable,
    /// This machine's folders that it writes, at their own paths.
    pub shared: Vec<PathBuf>,
    /// The folder that is its `/tmp`.
    pub temporary: PathBuf,
    /// The run's own files, in the order in which they are mounted.
    pub mounts: Vec<Mount>,
}

pub struct Mount {
    pub source: PathBuf,
    pub target: PathBuf,
    pub is_writable: bool,
}

impl View {
    /// `bwrap` and its options.
    pub(crate) fn command_line(&self) -> io::Result<Vec<OsString>> {
        let mut line = vec![self.bubblewrap.clone().into_os_string()];
        line.extend(NAMESPACES.split_whitespace().map(OsString::from));
        let mut add = |option: &str, values: &[&Path]| {
            line.push(option.into());
            line.extend(values.iter().map(OsString::from));
        };
        add("--hostname", &[HOST_NAME.as_ref()]);
        // The reaper of a root runner needs this to seal the namespaces, and then drops it.
        if nix::unistd::geteuid().is_root() {
            add("--cap-add", &["CAP_SYS_ADMIN".as_ref()]);
        }

        let read = Vec::from_iter(self.system.places.iter().filter(|path| is_from_machine(path)));
        let write = Vec::from_iter(self.shared.iter().filter(|path| is_from_machine(path)));
        let links = Vec::from_iter(self.system.links.iter().filter(|link| is_from_machine(link.0)));
        let places = || read.iter().chain(&write).copied();
        add("--bind", &[&self.temporary, "/tmp".as_ref()]);
        let covers = self.covers_in_tmp(places().chain(links.iter().map(|link| link.0)))?;
        covers.iter().for_each(|folder| add("--tmpfs", &[folder]));
        read.iter().for_each(|path| add("--ro-bind-try", &[path, path]));
        write.iter().for_each(|path| add("--bind-try", &[path, path]));
        for (link, target) in links.into_iter().filter(|link| !is_within(link.0, places())) {
            add("--symlink", &[target, link]);
        }
        for Mount { source, target, is_writable } in &self.mounts {
            add(if *is_writable { "--bind" } else { "--ro-bind" }, &[source, target]);
        }
        // A mount that is read-only does not keep a program from connecting to a socket on it.
        for socket in listening_sockets().iter().filter(|socket| is_within(socket, places())) {
            add("--ro-bind", &["/dev/null".as_ref(), socket]);
        }
        // These file systems are held in memory, which a program could fill if it could write to
        // them.
        let covered = covers.iter().filter(|folder| !is_within(folder, places()));
        for folder in covered.map(PathBuf::as_path).chain(["/dev", "/"].map(Path::new)) {
            add("--remount-ro", &[folder]);
        }
        Ok(line)
    }

    /// Returns the top-level folders of `/tmp` below which something is mounted. Each is covered
    /// with a mount of its own. Otherwise one command could replace it with a link, which `bwrap`
    /// would follow when it prepares the next command.
    fn covers_in_tmp<'a>(
        &self,
        paths: impl Iterator<Item = &'a PathBuf>,
    ) -> io::Result<BTreeSet<PathBuf>> {
        let first_name = |path: &'a PathBuf| {
            let name = path.strip_prefix("/tmp").ok()?.iter().next()?;
            Path::new("/tmp").join(name).is_dir().then_some(name)
        };
        let names: BTreeSet<&OsStr> = paths.filter_map(first_name).collect();
        for name in &names {
            let in_sandbox = self.temporary.join(name);
            if in_sandbox.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
                fs::remove_file(in_sandbox)?;
            }
        }
        Ok(names.into_iter().map(|name| Path::new("/tmp").join(name)).collect())
    }
}

/// False for `/proc`, `/dev` and `/tmp` itself, of which the sandbox has its own.
fn is_from_machine(path: &Path) -> bool {
    !(path.starts_with("/proc") || path.starts_with("/dev") || path == "/tmp")
}

fn is_within<'a>(path: &Path, mut places: impl Iterator<Item = &'a PathBuf>) -> bool {
    places.any(|place| path.starts_with(place))
}

/// The files at which this machine's programs take Unix connections.
fn listening_sockets() -> BTreeSet<PathBuf> {
    let table = fs::read("/proc/net/unix").unwrap_or_default();
    let table = String::from_utf8_lossy(&table);
    let paths =
        BTreeSet::from_iter(table.lines().filter_map(|row| Some(&row[row.find(" /")? + 1..])));
    let real = paths.into_iter().filter_map(|path| Path::new(path).canonicalize().ok());
    real.filter(|path| path.metadata().is_ok_and(|found| found.file_type().is_socket())).collect()
}
