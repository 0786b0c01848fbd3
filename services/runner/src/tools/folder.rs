//! A checkout as the file tools see it. Every path is opened beneath its handle, so neither `..`
//! nor a symbolic link can lead out of it.

use std::{
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
};

use cap_std::{
    ambient_authority,
    fs::{Dir, File},
};
use unicode_normalization::UnicodeNormalization;

use crate::checkouts::Checkout;

/// The largest file that is held in memory whole, as it is for an edit.
pub const MAX_FILE: u64 = 32 * 1024 * 1024;

pub struct Folder {
    pub root: PathBuf,
    /// Files that git tracks, although it would ignore them if they were new. Only a search needs them.
    pub tracked_anyway: Vec<PathBuf>,
    submodules: Vec<PathBuf>,
    handle: Dir,
}

impl Folder {
    pub fn open(root: PathBuf) -> Result<Self, String> {
        let handle = Dir::open_ambient_dir(&root, ambient_authority());
        Ok(Self {
            handle: handle.map_err(|error| format!("The checkout cannot be opened: {error}"))?,
            root,
            tracked_anyway: Vec::new(),
            submodules: Vec::new(),
        })
    }

    pub fn of(checkout: &Checkout) -> Result<Self, String> {
        let tree = checkout.work_tree();
        let submodules = tree.submodules.iter().map(|(path, _)| path.clone()).collect();
        Ok(Self { submodules, ..Self::open(tree.folder.clone())? })
    }

    /// Where `path` really is, once links are followed. It need not exist yet.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, String> {
        let asked = self.as_spelt_on_disk(&relative(path)?);
        let exists = |part: &&Path| {
            !self
                .handle
                .symlink_metadata(part)
                .is_err_and(|error| error.kind() == ErrorKind::NotFound)
        };
        let Some(existing) = asked.ancestors().find(exists) else { return Ok(asked) };
        let real = self.handle.canonicalize(existing).map_err(|error| match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::NotFound => {
                format!("`{path}` is refused: it is behind a link that leads outside the checkout, or nowhere.")
            }
            _ => failed(path, &error),
        })?;
        let rest = asked.components().skip(existing.components().count());
        checked(path, real.components().chain(rest))
    }

    /// An accented letter can be spelt in two ways that look the same. A name that is here in the other
    /// spelling means that file, or a write would make its twin.
    fn as_spelt_on_disk(&self, path: &Path) -> PathBuf {
        path.iter().fold(PathBuf::new(), |above, name| {
            let is_missing = self.handle.symlink_metadata(above.join(name)).is_err();
            let twin =
                name.to_str().filter(|name| !name.is_ascii() && is_missing).and_then(|name| {
                    let entries = self.handle.read_dir(Path::new(".").join(&above)).ok()?.flatten();
                    entries.map(|entry| entry.file_name()).find(|other| {
                        other.to_str().is_some_and(|other| other.nfc().eq(name.nfc()))
                    })
                });
            above.join(twin.as_deref().unwrap_or(name))
        })
    }

    pub fn has(&self, path: &str) -> Result<bool, String> {
        Ok(self.handle.exists(Path::new(".").join(self.resolve(path)?)))
    }

    pub fn file(&self, path: &str) -> Result<File, String> {
        let real = Path::new(".").join(self.resolve(path)?);
        if !self.handle.metadata(&real).map_err(|error| failed(path, &error))?.is_file() {
            return Err(format!("`{path}` is not a regular file. For a folder, use list_files."));
        }
        self.handle.open(real).map_err(|error| failed(path, &error))
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.file(path)?
            .take(MAX_FILE + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| failed(path, &error))?;
        if bytes.len() as u64 > MAX_FILE {
            return Err(format!("`{path}` has more than {MAX_FILE} bytes; change it with bash."));
        }
        Ok(bytes)
    }

    pub fn text(&self, path: &str) -> Result<String, String> {
        let text = encoding_rs::UTF_8.decode(&self.bytes(path)?).0.into_owned();
        if text.contains('\0') {
            return Err(format!("`{path}` holds NUL bytes, so it is binary and not text."));
        }
        Ok(text)
    }

    pub fn write(&self, path: &str, content: &[u8]) -> Result<(), String> {
        let real = self.resolve(path)?;
        if let Some(module) = self.submodules.iter().find(|module| real.starts_with(module)) {
            let module = module.display();
            return Err(format!(
                "`{path}` was not written: {module} is a submodule, where no edit is kept."
            ));
        }
        let real = Path::new(".").join(real);
        if self.handle.metadata(&real).is_ok_and(|found| !found.is_file()) {
            return Err(format!("`{path}` exists, and is not a regular file."));
        }
        let parents = real.parent().map_or(Ok(()), |parent| self.handle.create_dir_all(parent));
        parents
            .and_then(|()| self.handle.write(&real, content))
            .map_err(|error| failed(path, &error))
    }
}

/// `path` as plain names below the root, none of which is `.git`.
pub fn relative(path: &str) -> Result<PathBuf, String> {
    checked(path, Path::new(path).components())
}

fn checked<'a>(path: &str, parts: impl Iterator<Item = Component<'a>>) -> Result<PathBuf, String> {
    let refused = |why: &str| Err(format!("`{path}` is refused: {why}."));
    let parts = parts.filter(|part| *part != Component::CurDir).map(|part| match part {
        Component::Normal(name) if name.eq_ignore_ascii_case(".git") => {
            refused("it is under `.git`")
        }
        Component::Normal(name) => Ok(name),
        _ => refused("a path must be relative to the root of the repository, without `..`"),
    });
    parts.collect()
}

fn failed(path: &str, error: &io::Error) -> String {
    format!("`{path}`: {error}")
}
