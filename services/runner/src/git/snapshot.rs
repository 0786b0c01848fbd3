//! Turning a work tree's files into a tree: what `git add -A` gives, with what the step has staged and
//! without what only its setup has made. `git add` succeeds on several things that it then loses or
//! should not keep, and each of those is caught here.

use std::{
    collections::BTreeMap,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::{
    Error, FileChange, WorkTree,
    staging::{Status, Unsaved, pathspec},
    work_tree::Conversions,
};

/// New files that one call may add. More than this is the output of a build.
const MAX_NEW_FILES: usize = 5000;
/// A larger file is not read into memory. Git stores it.
const MAX_READ: u64 = 32 * 1024 * 1024;
/// Folders of packages and of compiled files, which every agent expects to be left out.
const CACHE_NAMES: [&str; 2] = ["__pycache__", "node_modules"];

/// What may have changed since the last snapshot.
#[derive(Debug, Default)]
pub enum Touched {
    #[default]
    Nothing,
    File {
        path: PathBuf,
        /// All of its content was given, and not only a part.
        is_whole: bool,
    },
    Anything {
        command: String,
    },
}

/// The files as they are now.
pub struct Snapshot {
    /// The last commit's tree, with the edits since the baseline.
    pub tree: String,
    pub left_out: LeftOut,
    files: String,
    claims: Vec<PathBuf>,
}

/// What is in the files, and not in their tree.
#[derive(Debug, Default)]
pub struct LeftOut {
    /// The files and folders that git ignores, apart from well-known caches.
    pub ignored: Vec<PathBuf>,
    /// The files that were in the last snapshot, and that git ignores now.
    pub dropped: Vec<PathBuf>,
    /// The files that have just been written, and that hold something of the setup's.
    pub of_setup: Vec<PathBuf>,
}

impl WorkTree {
    /// Finds the edit to the one file that was written, and looks at no other. None if that is not enough,
    /// as when the file is ignored or holds rules for others.
    pub async fn snapshot_of_file(&mut self, touched: &Touched) -> Result<Option<Snapshot>, Error> {
        let Touched::File { path, .. } = touched else { return Ok(None) };
        let old = self.mirror.file_at(&self.baseline.tree, path)?;
        let is_set_apart = |folder: &Path| self.is_cache(folder) || self.is_repository(folder);
        let folders = path.ancestors().skip(1).filter(|folder| *folder != "");
        let Some(content) = small_file(&self.folder.join(path)) else { return Ok(None) };
        if path.ends_with(".gitignore")
            || path.ends_with(".gitattributes")
            || (old.is_none() && folders.into_iter().any(is_set_apart))
        {
            return Ok(None);
        }
        let is_stored_as_it_is = match self.conversions {
            Conversions::None => true,
            Conversions::LineEndings => !content.contains(&b'\r'),
            Conversions::Any => false,
        };
        let new = match old.filter(|_| is_stored_as_it_is) {
            Some(old) => Some(self.mirror.write_file(old, &content)?),
            None => {
                let index =
                    self.index_before(&[FileChange { path: path.clone(), old, new: None }]).await?;
                let add =
                    self.git_with(&index).args(["add", "--"]).args([pathspec("literal", path)]);
                if !add.output().await?.status.success() {
                    return Ok(None);
                }
                self.mirror
                    .file_at(&self.git_with(&index).args(["write-tree"]).run().await?, path)?
            }
        };
        let files = self.mirror.with_files(&self.baseline.tree, [(&**path, new)])?;
        self.snapshot_from(files, touched, LeftOut::default()).await.map(Some)
    }

    /// Finds the edits since the baseline. Nothing moves on until the snapshot is accepted.
    pub async fn snapshot(
        &mut self,
        touched: &Touched,
    ) -> Result<Result<Snapshot, Unsaved>, Error> {
        self.update_index().await?;
        let command = if let Touched::Anything { command } = touched { command } else { "" };
        let has_staged = self.read_staged(command).await?;
        let Status { has_changed_files, new, ignored } = self.status().await?;
        let (new, caches) = self.sort_new_files(new);
        if let Some(unsaved) = self.objection_to(&new) {
            return Ok(Err(unsaved));
        }
        let forced = self.tracked_among(&ignored)?;
        let has_hidden_rules = ignored.iter().any(|path| path.ends_with(".gitignore"));
        let (mut files, mut dropped) = (self.baseline.tree.clone(), Vec::new());
        if has_changed_files
            || has_hidden_rules
            || has_staged
            || !new.is_empty()
            || !forced.is_empty()
        {
            if let Err(unsaved) = self.stage(&caches, &forced).await? {
                return Ok(Err(unsaved));
            }
            dropped = self.drop_untracked().await?;
            files = self.write_tree().await?;
        }
        let is_cache = |path: &PathBuf| {
            path.ancestors().any(|folder| folder != "" && self.is_cache(folder))
                || path.iter().any(|name| CACHE_NAMES.iter().any(|cache| name == *cache))
        };
        let ignored = Vec::from_iter(
            ignored.into_iter().filter(|path| !forced.contains(path) && !is_cache(path)),
        );
        let left_out = LeftOut { ignored, dropped, of_setup: Vec::new() };
        self.snapshot_from(files, touched, left_out).await.map(Ok)
    }

    pub fn accept(&mut self, snapshot: Snapshot) -> LeftOut {
        (self.tree, self.baseline.tree) = (snapshot.tree, snapshot.files);
        snapshot.claims.iter().for_each(|path| self.overlay.release(path));
        snapshot.left_out
    }

    /// `files` is the tree of all that is in the folder.
    async fn snapshot_from(
        &mut self,
        files: String,
        touched: &Touched,
        left_out: LeftOut,
    ) -> Result<Snapshot, Error> {
        let changes = self.mirror.changes(&self.baseline.tree, &files)?;
        if changes.iter().any(|change| change.path.ends_with(".gitattributes")) {
            self.conversions = Conversions::Any;
        }
        let changes = self.without_conversions(changes).await?;
        let mut found =
            BTreeMap::from_iter(changes.into_iter().map(|change| (change.path, change.new)));
        let rewritten = self.overlay.rewritten(&self.folder);
        let claims = self.overlay.claims(touched, &rewritten, |path| found.contains_key(path));
        for path in rewritten.iter().chain(&claims) {
            found.insert(path.clone(), self.mirror.file_at(&files, path)?);
        }
        let (mut edits, mut of_setup) = (Vec::new(), Vec::new());
        for (path, found) in &found {
            let delivered =
                if claims.contains(path) { *found } else { self.without_setup(path, *found)? };
            of_setup.extend((delivered != *found && found.is_some()).then(|| path.clone()));
            edits.push((&**path, delivered));
        }
        let is_all_of_it = self.baseline.tree == self.tree
            && self.conversions == Conversions::None
            && of_setup.is_empty();
        let tree =
            if is_all_of_it { files.clone() } else { self.mirror.with_files(&self.tree, edits)? };
        Ok(Snapshot { tree, files, claims, left_out: LeftOut { of_setup, ..left_out } })
    }

    /// A file that was committed before its attributes were, as with CRLF in a `text` file, is
    /// converted as soon as it is touched. If its bytes are still those of the commit, that is no edit.
    pub(super) async fn without_conversions(
        &self,
        mut changes: Vec<FileChange>,
    ) -> Result<Vec<FileChange>, Error> {
        let is_suspect = |FileChange { path, old, new }: &FileChange| {
            let name = path.as_os_str().as_bytes();
            // `--stdin-paths` would read any other name as something else.
            let is_plain = !name.starts_with(b"\"") && !name.iter().any(u8::is_ascii_control);
            old.zip(*new).is_some_and(|(old, new)| old.mode == new.mode && new.is_regular())
                && is_plain
        };
        let may_be_converted = match self.conversions {
            Conversions::None => false,
            // Only a blob with a CR in it can have been converted.
            Conversions::LineEndings => {
                changes.iter().filter(|change| is_suspect(change)).any(|change| {
                    change.old.is_some_and(|old| {
                        self.mirror.content_of(old).is_ok_and(|old| old.contains(&b'\r'))
                    })
                })
            }
            Conversions::Any => true,
        };
        let lines = changes
            .iter()
            .filter(|change| is_suspect(change))
            .map(|change| [change.path.as_os_str().as_bytes(), b"\n"].concat());
        let paths = Vec::from_iter(lines).concat();
        if !may_be_converted || paths.is_empty() {
            return Ok(changes);
        }
        let git = self.git().args(["hash-object", "--no-filters", "--stdin-paths"]);
        let raw = git.reading(&paths)?.run().await?;
        let mut raw = raw.lines();
        changes.retain(|change| {
            !is_suspect(change) || raw.next() != change.old.map(|old| old.id.to_string()).as_deref()
        });
        Ok(changes)
    }

    fn objection_to(&self, new: &[PathBuf]) -> Option<Unsaved> {
        if let Some(nested) = new.iter().find(|path| self.is_repository(path)) {
            Some(Unsaved(format!(
                "{} is a repository of its own; remove that `.git`.",
                nested.display()
            )))
        } else if new.len() > MAX_NEW_FILES {
            let (count, example) = (new.len(), new[new.len() / 2].display());
            Some(Unsaved(format!(
                "{count} files are new, such as {example}; remove or ignore build output."
            )))
        } else {
            None
        }
    }
}

/// The content of a regular file that fits in memory. A file tool that has refused a path still
/// reports it as touched, and reading a named pipe would never end.
fn small_file(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_READ)?;
    std::fs::read(path).ok()
}
