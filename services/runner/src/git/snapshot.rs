//! Turning a work tree's files into a tree: what `git add -A` gives, with what the step has staged and
//! without what only its setup has made. `git add` succeeds on several things that it then loses or
//! should not keep, and each of those is caught here.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use super::{Error, FileChange, Stamps, WorkTree, command::complaint, work_tree::Conversions};

/// New files that one call may add. More than this is the output of a build.
const MAX_NEW_FILES: usize = 5000;
/// A larger file is not read into memory. Git stores it.
const MAX_READ: u64 = 32 * 1024 * 1024;
/// The marks of a folder that can be made again: a cache, and Python's virtual environment.
const DISPOSABLE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];
/// Folders of packages and of compiled files, which every agent expects to be left out.
const CACHE_NAMES: [&str; 2] = ["__pycache__", "node_modules"];

/// The files are in a state that git cannot store, and the agent can put that right.
#[derive(Debug)]
pub struct Unsaved(pub String);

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

/// How the files differ from the index.
#[derive(Default)]
struct Status {
    has_changed_files: bool,
    new: Vec<PathBuf>,
    ignored: BTreeSet<PathBuf>,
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

    /// Records the files as the baseline, so that the next snapshot holds only later edits.
    pub async fn reset_baseline(&mut self) -> Result<(), Error> {
        self.update_index().await?;
        let (new, mut left_out) = self.sort_new_files(self.list(["--others"]).await?);
        let cloned = Vec::from_iter(new.into_iter().filter(|path| self.is_repository(path)));
        left_out.extend(cloned.clone());
        let filled = self
            .submodules
            .iter()
            .map(|(path, _)| path.clone())
            .filter(|path| self.is_repository(path));
        self.baseline.cloned =
            [cloned, Vec::from_iter(filled), std::mem::take(&mut self.baseline.cloned)].concat();
        self.baseline.cloned.sort();
        self.baseline.cloned.dedup();
        if self.stage(&left_out, &[]).await?.is_ok() {
            self.baseline.tree = self.write_tree().await?;
        }
        Ok(())
    }

    /// Makes a setup's changes to the `wanted` files count as edits, by putting those files back in
    /// the baseline as the tree `earlier` has them. A file that an earlier setup had already
    /// changed is skipped. Returns the paths.
    pub fn count_as_edits(
        &mut self,
        earlier: &str,
        wanted: impl Fn(&Path) -> bool,
    ) -> Result<Vec<PathBuf>, Error> {
        let of_setup = self.changed_paths(&self.tree, earlier)?;
        let mut back = self.mirror.changes(&self.baseline.tree, earlier)?;
        back.retain(|FileChange { path, new, .. }| {
            new.is_some_and(|file| file.is_regular()) && wanted(path) && !of_setup.contains(path)
        });
        self.baseline.tree = self.mirror.applied(&back, &self.baseline.tree)?;
        self.note_overlay()?;
        Ok(back.into_iter().map(|change| change.path).collect())
    }

    /// Puts the files back as the baseline has them, apart from those that git ignores. `stamps` are from
    /// before the changes.
    pub async fn undo_changes(&mut self, stamps: Stamps) -> Result<(), Error> {
        let before = self.baseline.tree.clone();
        self.reset_baseline().await?;
        let changed = std::mem::replace(&mut self.baseline.tree, before.clone());
        let rewritten = self.changed_paths(&changed, &before)?;
        if !rewritten.is_empty() {
            self.write_files(&before).await?;
            stamps.reordered(&rewritten).apply(&self.folder, |_| true)?;
        }
        self.overlay.rewritten(&self.folder);
        Ok(())
    }

    /// Whether a file of the baseline has changed. New files, such as a build's, do not count.
    pub async fn has_edited_files(&mut self) -> Result<bool, Error> {
        self.update_index().await?;
        let git = self.git().args(["add", "--update", "--", "."]);
        git.args(self.submodules.iter().map(|(path, _)| except_submodule(path))).output().await?;
        let files = self.write_tree().await?;
        Ok(!self
            .without_conversions(self.mirror.changes(&self.baseline.tree, &files)?)
            .await?
            .is_empty())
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
    async fn without_conversions(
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

    async fn status(&self) -> Result<Status, Error> {
        let git = self.git().args([
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
        ]);
        let printed =
            git.args(["--ignored=matching", "--ignore-submodules=dirty"]).printed().await?;
        let mut status = Status::default();
        for record in printed.split(|byte| *byte == 0) {
            match record {
                [b'?', _, _, path @ ..] => status.new.push(OsStr::from_bytes(path).into()),
                [b'!', _, _, path @ ..] => {
                    _ = status.ignored.insert(OsStr::from_bytes(path).into())
                }
                [_, in_files, ..] => status.has_changed_files |= *in_files != b' ',
                _ => {}
            }
        }
        Ok(status)
    }

    /// Returns those of the `new` files that count as edits, and the folders that are left out, such as
    /// caches.
    fn sort_new_files(&self, mut new: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let marks =
            new.iter().filter(|path| DISPOSABLE_MARKS.iter().any(|mark| path.ends_with(mark)));
        let caches = marks
            .filter_map(|mark| mark.parent())
            .filter(|folder| *folder != "")
            .map(Path::to_owned);
        let left_out = Vec::from_iter(
            caches.chain(new.iter().filter(|path| self.baseline.cloned.contains(path)).cloned()),
        );
        new.retain(|path| {
            !left_out
                .iter()
                .chain(self.submodules.iter().map(|(path, _)| path))
                .any(|folder| path.starts_with(folder))
        });
        (new, left_out)
    }

    fn is_cache(&self, folder: &Path) -> bool {
        DISPOSABLE_MARKS.iter().any(|mark| self.folder.join(folder).join(mark).exists())
    }

    fn is_repository(&self, path: &Path) -> bool {
        self.folder.join(path).join(".git").exists()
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

    /// Puts the files in the index, with the ignored ones that are `forced`. A submodule that is there is
    /// left as its commit has it.
    async fn stage(
        &mut self,
        left_out: &[PathBuf],
        forced: &[PathBuf],
    ) -> Result<Result<(), Unsaved>, Error> {
        (self.indexed, self.tracked_anyway) = (None, None);
        let populated =
            self.submodules.iter().map(|(path, _)| path).filter(|path| self.is_repository(path));
        let exclusions = left_out.iter().map(|path| pathspec("exclude,literal", path));
        let exclusions =
            Vec::from_iter(exclusions.chain(populated.map(|path| except_submodule(path))));
        let mut added =
            self.git().args(["add", "--all", "--", "."]).args(exclusions).output().await?;
        if added.status.success() && !forced.is_empty() {
            let git = self.git().args(["update-index", "--add", "--replace", "-z", "--stdin"]);
            added = git.reading_paths(forced)?.output().await?;
        }
        match Error::Git(complaint(&added)) {
            _ if added.status.success() => Ok(Ok(())),
            error if error.is_disk_full() => Err(error),
            error => Ok(Err(Unsaved(error.to_string()))),
        }
    }

    /// Takes the ignored files that the step does not track out of the index, and gives them. They got
    /// there before they were ignored, or before the step untracked them.
    async fn drop_untracked(&mut self) -> Result<Vec<PathBuf>, Error> {
        let (mut tracked, mut untracked) = (Vec::new(), Vec::new());
        for path in self.list(["--cached", "--ignored"]).await? {
            if self.is_tracked(&path)? { tracked.push(path) } else { untracked.push(path) }
        }
        if !untracked.is_empty() {
            let git = self.git().args(["update-index", "--force-remove", "-z", "--stdin"]);
            git.reading_paths(&untracked)?.run().await?;
        }
        self.tracked_anyway = Some(tracked);
        Ok(untracked)
    }

    async fn write_tree(&mut self) -> Result<String, Error> {
        Ok(self.indexed.insert(self.git().args(["write-tree"]).run().await?).clone())
    }
}

/// The content of a regular file that fits in memory. A file tool that has refused a path still
/// reports it as touched, and reading a named pipe would never end.
fn small_file(path: &Path) -> Option<Vec<u8>> {
    path.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_READ)?;
    std::fs::read(path).ok()
}

fn pathspec(magic: &str, path: &Path) -> OsString {
    OsString::from_iter([format!(":({magic})").as_ref(), path.as_os_str()])
}

/// `git add` fails on a literal path below an ignored folder, even one to exclude. It lets a glob pass.
fn except_submodule(path: &Path) -> OsString {
    let bytes = path.as_os_str().as_bytes().iter();
    let glob = Vec::from_iter(bytes.flat_map(|byte| [b'\\', *byte]));
    pathspec("exclude", OsStr::from_bytes(&glob).as_ref())
}
