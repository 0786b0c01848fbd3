//! The sources that a setup has read, such as those that it compiles or installs.
//!
//! A check must not pass on a build of old sources. So the runner watches which tracked files a setup
//! opens, and runs it again before a check if files like those have changed.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    digest,
    git::{Error, Mirror},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum BuiltSources {
    /// Each is a folder and an extension, as in `src/*.ts`, so that a new file counts too.
    Like(BTreeSet<String>),
    /// The setup could not be watched, or it opened more files than the watch could hold.
    Any,
}

impl Default for BuiltSources {
    fn default() -> Self {
        Self::Like(BTreeSet::new())
    }
}

impl BuiltSources {
    pub fn and(self, more: Self) -> Self {
        match (self, more) {
            (Self::Like(some), Self::Like(more)) => Self::Like(&some | &more),
            (Self::Any, _) | (_, Self::Any) => Self::Any,
        }
    }

    /// A digest of these sources as `commit` has them.
    pub async fn digest(&self, mirror: &Mirror, commit: &str) -> Result<String, Error> {
        let patterns = match self {
            Self::Any => return mirror.tree_of(commit),
            Self::Like(patterns) if patterns.is_empty() => return Ok(String::new()),
            Self::Like(patterns) => patterns.clone(),
        };
        let rule = format!("\0built {}", digest::of(&patterns));
        let files = mirror.pick(commit, &rule, move |path, _| patterns.contains(&pattern_of(path)));
        Ok(super::inputs::digest_of_files(&files.await?))
    }
}

fn pattern_of(file: &Path) -> String {
    let pattern = file.with_file_name("*").with_extension(file.extension().unwrap_or_default());
    pattern.to_string_lossy().into_owned()
}

/// Notes which of some files are read from now on.
pub struct Watch {
    files: BTreeSet<PathBuf>,
    reads: Option<reads::Reads>,
}

impl Watch {
    /// `files` are paths below `root`.
    pub fn start(root: &Path, files: BTreeSet<PathBuf>) -> Self {
        let folders = BTreeSet::from_iter(files.iter().filter_map(|file| file.parent()));
        Self { reads: reads::Reads::watch(root, folders), files }
    }

    pub fn finish(self) -> BuiltSources {
        if self.files.is_empty() {
            return BuiltSources::default();
        }
        let Some(read) = self.reads.and_then(reads::Reads::files) else { return BuiltSources::Any };
        BuiltSources::Like(read.intersection(&self.files).map(|file| pattern_of(file)).collect())
    }
}

#[cfg(target_os = "linux")]
mod reads {
    use std::{
        collections::{BTreeSet, HashMap},
        path::{Path, PathBuf},
    };

    use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify, WatchDescriptor};

    pub struct Reads {
        inotify: Inotify,
        folders: HashMap<WatchDescriptor, PathBuf>,
    }

    impl Reads {
        /// None if this user has run out of watches.
        pub fn watch(root: &Path, folders: BTreeSet<&Path>) -> Option<Self> {
            let inotify = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).ok()?;
            let events = AddWatchFlags::IN_CLOSE_NOWRITE | AddWatchFlags::IN_DONT_FOLLOW;
            let watch = |folder: &Path| {
                Some((inotify.add_watch(&root.join(folder), events).ok()?, folder.to_owned()))
            };
            let folders = folders.into_iter().map(watch).collect::<Option<_>>()?;
            Some(Self { inotify, folders })
        }

        /// None if the kernel has dropped some of the events.
        pub fn files(self) -> Option<BTreeSet<PathBuf>> {
            let mut files = BTreeSet::new();
            while let Ok(events) = self.inotify.read_events() {
                for event in events {
                    // The event that reports a loss belongs to no folder.
                    let folder = self.folders.get(&event.wd)?;
                    files.extend(event.name.map(|name| folder.join(name)));
                }
            }
            Some(files)
        }
    }
}

/// Other systems do not say which files a program reads.
#[cfg(not(target_os = "linux"))]
mod reads {
    use std::{
        collections::BTreeSet,
        path::{Path, PathBuf},
    };

    pub enum Reads {}

    impl Reads {
        pub fn watch(_: &Path, _: BTreeSet<&Path>) -> Option<Self> {
            None
        }

        pub fn files(self) -> Option<BTreeSet<PathBuf>> {
            match self {}
        }
    }
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use std::fs;

    use super::*;

    fn watched() -> (tempfile::TempDir, Watch) {
        let root = tempfile::tempdir().unwrap();
        let files = ["README", "src/a.ts", "src/a.css", "docs/a.ts"].map(PathBuf::from);
        for file in &files {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), "").unwrap();
        }
        fs::write(root.path().join("src/ignored.js"), "").unwrap();
        let watch = Watch::start(root.path(), files.into());
        (root, watch)
    }

    #[test]
    fn only_the_given_files_that_are_read_count() {
        let (root, watch) = watched();
        for file in ["README", "src/a.ts", "src/ignored.js"] {
            fs::read(root.path().join(file)).unwrap();
        }
        fs::read_dir(root.path().join("docs")).unwrap().for_each(drop);
        assert_eq!(watch.finish(), BuiltSources::Like(["*", "src/*.ts"].map(String::from).into()));
    }

    #[test]
    fn when_events_are_lost_any_file_may_have_been_read() {
        let most = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
        let (root, watch) = watched();
        for file in
            ["src/a.ts", "src/a.css"].iter().cycle().take(most.trim().parse::<usize>().unwrap() * 2)
        {
            fs::read(root.path().join(file)).unwrap();
        }
        assert_eq!(watch.finish(), BuiltSources::Any);
    }
}
