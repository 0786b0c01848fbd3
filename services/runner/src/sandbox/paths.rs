//! The files of a run that its programs get, and the paths at which they see them.

use std::{
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use naqsha_sandbox::{HOST_NAME, Mount, Network, Policy, Readable, View};

/// With namespaces, every run's folder is here.
const ROOT: &str = "/naqsha";

/// The folders of a run that its programs can write.
#[derive(Debug, Clone, Copy)]
pub enum Part {
    /// Holds the checkouts. In a space with no repository, tools work here.
    Code,
    Home,
    Temporary,
    SharedMemory,
}

#[derive(Clone)]
pub struct SandboxPaths {
    /// Holds the run's [`Part`]s.
    pub root: PathBuf,
    /// A folder of the run's that no program can touch.
    pub private: PathBuf,
    /// The runner's folder, which holds `root` and the mirrors.
    pub store: PathBuf,
    /// See [`super::Sandbox::has_fixed_paths`].
    pub has_fixed_paths: bool,
    /// Where the program starts.
    pub folder: PathBuf,
    /// More that it reads and writes. What lies outside of `store` keeps its path.
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Code, Self::Home, Self::Temporary, Self::SharedMemory];

    pub fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Home => "home",
            Self::Temporary => "tmp",
            Self::SharedMemory => "shm",
        }
    }
}

impl SandboxPaths {
    pub fn part(&self, part: Part) -> PathBuf {
        self.root.join(part.name())
    }

    /// The path at which a program sees one of the runner's files.
    pub fn inside(&self, path: &Path) -> PathBuf {
        let below = |folder: &Path| path.strip_prefix(folder).ok().filter(|_| self.has_fixed_paths);
        let moved = below(&self.part(Part::Temporary)).map(|rest| Path::new("/tmp").join(rest));
        let moved =
            moved.or_else(|| Some(Path::new(ROOT).join(below(&self.root).or(below(&self.store))?)));
        // Joining an empty path leaves a slash at the end.
        moved.map_or_else(|| path.to_owned(), |moved| moved.components().collect())
    }

    pub(super) fn policy(&self, system: &Readable, shared: &[PathBuf], network: Network) -> Policy {
        let writable = [Part::Home, Part::Temporary].map(|part| self.part(part));
        Policy {
            read: [&system.places[..], &[self.part(Part::Code)], &self.read].concat(),
            write: [shared, &writable, &self.write].concat(),
            network,
        }
    }

    pub(super) fn view(
        &self,
        bubblewrap: &Path,
        system: &Readable,
        shared: &[PathBuf],
    ) -> io::Result<View> {
        let at = |target: PathBuf, source: &Path, is_writable| Mount {
            source: source.to_owned(),
            target,
            is_writable,
        };
        let mount = |source: &Path, is_writable| at(self.inside(source), source, is_writable);
        let (borrowed, of_machine): (Vec<_>, Vec<_>) =
            self.read.iter().cloned().partition(|path| path.starts_with(&self.store));
        let mut mounts = vec![
            mount(&self.part(Part::Code), false),
            mount(&self.part(Part::Home), true),
            at("/dev/shm".into(), &self.part(Part::SharedMemory), true),
        ];
        mounts.extend(borrowed.iter().filter(|path| path.exists()).map(|path| mount(path, false)));
        mounts.extend(self.write.iter().map(|path| mount(path, true)));
        for (name, content) in [("passwd", self.users()?), ("hosts", host_names())] {
            let file = self.private.join(name);
            if !file.exists() {
                fs::write(&file, content)?;
            }
            mounts.push(at(Path::new("/etc").join(name), &file, false));
        }
        let mut system = system.clone();
        system.places.extend(of_machine);
        let (bubblewrap, temporary) = (bubblewrap.to_owned(), self.part(Part::Temporary));
        Ok(View { bubblewrap, system, shared: shared.to_vec(), temporary, mounts })
    }

    /// This machine's users, with the runner's own at home in the sandbox. Some programs look for the
    /// home folder here, and some refuse a user who is not listed.
    fn users(&self) -> io::Result<String> {
        let owner = self.root.metadata()?;
        let all = fs::read_to_string("/etc/passwd").unwrap_or_default();
        let (user, group) = (owner.uid().to_string(), owner.gid());
        let (of_runner, others): (Vec<_>, Vec<_>) =
            all.lines().partition(|line| line.split(':').nth(2) == Some(&user));
        let name = of_runner.first().and_then(|line| line.split(':').next()).unwrap_or("naqsha");
        let home = self.inside(&self.part(Part::Home));
        Ok(format!(
            "{name}:x:{user}:{group}::{}:/bin/bash\n{}\n",
            home.display(),
            others.join("\n")
        ))
    }
}

fn host_names() -> String {
    format!(
        "127.0.0.1 localhost\n127.0.0.1 {HOST_NAME}\n::1 localhost ip6-localhost ip6-loopback\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_namespaces_a_path_does_not_say_which_folder_a_run_has() {
        let (root, store) = ("/work/runs/7".into(), "/work".into());
        let (private, folder, read, write) = Default::default();
        let mut paths =
            SandboxPaths { root, private, store, has_fixed_paths: true, folder, read, write };
        for (outside, inside) in [
            ("/work/runs/7/code/app", "/naqsha/code/app"),
            ("/work/runs/7/tmp", "/tmp"),
            ("/work/mirrors/a/objects", "/naqsha/mirrors/a/objects"),
            ("/opt/tool", "/opt/tool"),
        ] {
            assert_eq!(paths.inside(outside.as_ref()).as_os_str(), inside);
        }
        paths.has_fixed_paths = false;
        assert_eq!(paths.inside("/work/runs/7/tmp".as_ref()), Path::new("/work/runs/7/tmp"));
    }
}
