//! Comparing and changing trees, in time that depends on what differs and not on their size. Wherever
//! a tree is asked for, a commit stands for its tree.

use std::{
    cmp::Ordering,
    collections::BTreeMap,
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::PoisonError,
};

use gix_hash::ObjectId;
use gix_object::{
    CommitRefIter, Kind, Tree, TreeRef, WriteTo,
    bstr::ByteSlice,
    tree::{Editor, EntryMode, EntryRef},
};

use super::{
    Error, Mirror,
    objects::{Objects, SHA1, broken, id_of},
};

/// Git's own name for a tree with nothing in it.
pub(super) const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/// What a tree has at a path, if that is not a folder: a file, a link or a submodule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct File {
    pub(super) mode: EntryMode,
    pub(super) id: ObjectId,
}

/// One path at which two trees differ.
#[derive(Debug, Clone)]
pub struct FileChange {
    pub path: PathBuf,
    pub old: Option<File>,
    pub new: Option<File>,
}

/// The files that one rule has picked from the last tree that it was asked about.
pub(super) type Picked = (String, BTreeMap<PathBuf, File>);

impl File {
    pub fn is_regular(self) -> bool {
        self.mode.is_blob()
    }

    pub fn is_submodule(self) -> bool {
        self.mode.is_commit()
    }

    /// Its mode and its object.
    pub fn parts(self) -> (u32, String) {
        (self.mode.value().into(), self.id.to_string())
    }

    pub fn from_parts((mode, object): &(u32, String)) -> Result<Self, Error> {
        let mode =
            EntryMode::try_from(*mode).map_err(|_| Error::Git(format!("{mode:o} is no mode")))?;
        Ok(Self { mode, id: id_of(object)? })
    }

    fn of(entry: &EntryRef) -> Self {
        Self { mode: entry.mode, id: entry.oid.into() }
    }
}

impl Mirror {
    pub fn tree_of(&self, commit: &str) -> Result<String, Error> {
        Ok(self.open()?.tree_id(commit)?.to_string())
    }

    pub fn file_at(&self, tree: &str, path: &Path) -> Result<Option<File>, Error> {
        self.open()?.entry_at(tree, path, false)
    }

    /// The id of the file or the folder at each path. A link counts as neither.
    pub fn objects_at(&self, tree: &str, paths: &[String]) -> Result<Vec<Option<String>>, Error> {
        let objects = self.open()?;
        let object_at = |path: &String| {
            let entry = match objects.entry_at(tree, path.as_ref(), false)? {
                None => objects.entry_at(tree, path.as_ref(), true)?,
                file => file,
            };
            Ok(entry.filter(|entry| !entry.mode.is_link()).map(|entry| entry.id.to_string()))
        };
        paths.iter().map(object_at).collect()
    }

    pub fn content_of(&self, file: File) -> Result<Vec<u8>, Error> {
        Ok(self.open()?.read(file.id)?.1)
    }

    pub fn size_of(&self, file: File) -> Result<u64, Error> {
        Ok(self.open()?.header(file.id)?.size)
    }

    /// A file with the mode of `like`, and this content.
    pub fn write_file(&self, like: File, content: &[u8]) -> Result<File, Error> {
        Ok(File { id: self.open()?.write(Kind::Blob, content)?, ..like })
    }

    /// In the order of their paths.
    pub fn changes(&self, from: &str, to: &str) -> Result<Vec<FileChange>, Error> {
        Ok(self.open()?.compare(from, to)?.0)
    }

    pub fn paths_in(&self, tree: &str) -> Result<Vec<PathBuf>, Error> {
        Ok(self.changes(EMPTY_TREE, tree)?.into_iter().map(|change| change.path).collect())
    }

    /// The tree `onto`, with each of these paths as it is given.
    pub fn with_files<'a>(
        &self,
        onto: &str,
        files: impl IntoIterator<Item = (&'a Path, Option<File>)>,
    ) -> Result<String, Error> {
        let objects = self.open()?;
        let (root, mut files) = (objects.tree_id(onto)?, Vec::from_iter(files));
        if files.is_empty() {
            return Ok(root.to_string());
        }
        // Removals go first, since a file may take the place of a folder, or a folder that of a file.
        files.sort_by_key(|(_, file)| file.is_some());
        let root = parsed(&objects.tree_bytes(Some(root))?)?.into_owned();
        let mut editor = Editor::new(root, &objects.0, SHA1);
        for (path, file) in files {
            let names = path.iter().map(|name| name.as_bytes().as_bstr());
            match file {
                Some(file) => editor.upsert(names, file.mode.kind(), file.id),
                None => editor.remove_if_leaf(names),
            }
            .map_err(broken)?;
        }
        Ok(editor.write(|tree| objects.write_tree(tree))?.to_string())
    }

    /// The tree `onto`, with each of these files as it has become.
    pub(super) fn applied(&self, changes: &[FileChange], onto: &str) -> Result<String, Error> {
        self.with_files(onto, changes.iter().map(|change| (&*change.path, change.new)))
    }

    /// The files of a tree that are `wanted`. `rule` names that function, whose last answer is kept and
    /// brought up to date.
    pub async fn pick(
        &self,
        tree: &str,
        rule: &str,
        wanted: impl Fn(&Path, File) -> bool + Send + 'static,
    ) -> Result<BTreeMap<PathBuf, File>, Error> {
        let (tree, rule) = (tree.to_owned(), rule.to_owned());
        self.aside(move |mirror| {
            let mut picks = mirror.shared.picks.lock().unwrap_or_else(PoisonError::into_inner);
            let (last, files) =
                picks.entry(rule).or_insert((EMPTY_TREE.to_owned(), BTreeMap::new()));
            for FileChange { path, new, .. } in mirror.changes(last, &tree)? {
                match new.filter(|file| wanted(&path, *file)) {
                    Some(file) => files.insert(path, file),
                    None => files.remove(&path),
                };
            }
            *last = tree;
            Ok(files.clone())
        })
        .await
    }
}

impl Objects {
    fn entry_at(&self, tree: &str, path: &Path, is_folder: bool) -> Result<Option<File>, Error> {
        let (mut folder, mut names) = (self.tree_id(tree)?, path.iter().peekable());
        while let Some(name) = names.next() {
            let (bytes, is_last) = (self.tree_bytes(Some(folder))?, names.peek().is_none());
            match parsed(&bytes)?.bisect_entry(name.as_bytes().as_bstr(), is_folder || !is_last) {
                Some(entry) if !is_last => folder = entry.oid.into(),
                found => return Ok(found.as_ref().map(File::of)),
            }
        }
        Ok(None)
    }

    pub fn tree_id(&self, name: &str) -> Result<ObjectId, Error> {
        let id = id_of(name)?;
        if name == EMPTY_TREE || self.header(id)?.kind == Kind::Tree {
            return Ok(id);
        }
        CommitRefIter::from_bytes(&self.read(id)?.1, SHA1).tree_id().map_err(broken)
    }

    /// A tree that does not exist reads as an empty one.
    pub fn tree_bytes(&self, id: Option<ObjectId>) -> Result<Vec<u8>, Error> {
        id.filter(|id| !id.is_empty_tree()).map_or(Ok(Vec::new()), |id| Ok(self.read(id)?.1))
    }

    pub fn write_tree(&self, tree: &Tree) -> Result<ObjectId, Error> {
        let mut bytes = Vec::new();
        tree.write_to(&mut bytes)?;
        self.write(Kind::Tree, &bytes)
    }

    /// Gives the files that differ, and the trees of `to` that hold them.
    pub fn compare(&self, from: &str, to: &str) -> Result<(Vec<FileChange>, Vec<ObjectId>), Error> {
        let (mut changes, mut trees) = (Vec::new(), Vec::new());
        let mut folders =
            vec![(PathBuf::new(), Some(self.tree_id(from)?), Some(self.tree_id(to)?))];
        folders.retain(|(_, old, new)| old != new);
        while let Some((folder, old, new)) = folders.pop() {
            trees.extend(new.filter(|id| !id.is_empty_tree()));
            let (old, new) = (self.tree_bytes(old)?, self.tree_bytes(new)?);
            let mut old = parsed(&old)?.entries.into_iter().peekable();
            let mut new = parsed(&new)?.entries.into_iter().peekable();
            loop {
                let order = match (old.peek(), new.peek()) {
                    (Some(old), Some(new)) => old.cmp(new),
                    (Some(_), None) => Ordering::Less,
                    (None, Some(_)) => Ordering::Greater,
                    (None, None) => break,
                };
                let (old, new) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
                let Some(entry) = old.or(new).filter(|_| old != new) else { continue };
                let path = folder.join(OsStr::from_bytes(entry.filename));
                let (old, new) = (old.as_ref().map(File::of), new.as_ref().map(File::of));
                match entry.mode.is_tree() {
                    true => folders.push((path, old.map(|tree| tree.id), new.map(|tree| tree.id))),
                    false => changes.push(FileChange { path, old, new }),
                }
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok((changes, trees))
    }
}

pub(super) fn parsed(bytes: &[u8]) -> Result<TreeRef<'_>, Error> {
    TreeRef::from_bytes(bytes, SHA1).map_err(broken)
}
