//! A checkout as the file tools see it. Every path is opened beneath its handle, so neither `..`
//! nor a symbolic link can lead out of it.

use std::{
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
};

use cap_std::{ambient_authority, fs::Dir};

/// The largest file that is read or edited.
const MAX_FILE: u64 = 32 * 1024 * 1024;

pub struct Folder {
    pub root: PathBuf,
    handle: Dir,
}

impl Folder {
    pub fn open(root: PathBuf) -> Result<Self, String> {
        let handle = Dir::open_ambient_dir(&root, ambient_authority());
        Ok(Self {
            handle: handle.map_err(|error| format!("The checkout cannot be opened: {error}"))?,
            root,
        })
    }

    /// Where `path` really is, once links are followed. It need not exist yet.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, String> {
        let asked = relative(path)?;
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

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, String> {
        let real = Path::new(".").join(self.resolve(path)?);
        let found = self.handle.metadata(&real).map_err(|error| failed(path, &error))?;
        if !found.is_file() {
            return Err(format!("`{path}` is not a regular file. For a folder, use list_files."));
        } else if found.len() > MAX_FILE {
            return Err(format!(
                "`{path}` has {} bytes, and the limit is {MAX_FILE}.",
                found.len()
            ));
        }
        self.handle.read(real).map_err(|error| failed(path, &error))
    }

    pub fn text(&self, path: &str) -> Result<String, String> {
        let text = encoding_rs::UTF_8.decode(&self.bytes(path)?).0.into_owned();
        if text.contains('\0') {
            return Err(format!("`{path}` holds NUL bytes, so it is binary and not text."));
        }
        Ok(text)
    }

    pub fn write(&self, path: &str, content: &[u8]) -> Result<(), String> {
        let real = Path::new(".").join(self.resolve(path)?);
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
