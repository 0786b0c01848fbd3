//! The files of a commit, read once for all who need to look through them.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use super::{Error, mirror::Mirror};

/// Git's own name for a tree with nothing in it.
const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/// What `ls-tree -r -z` has printed.
pub struct Listing(Vec<u8>);

pub struct TreeEntry<'a> {
    pub path: &'a Path,
    /// The last part of its path.
    pub name: &'a [u8],
    /// Its mode, its type and its object, as one text that changes when any of them does.
    pub about: &'a [u8],
}

impl Mirror {
    pub async fn listing(&self, commit: &str) -> Result<Listing, Error> {
        self.git().args(["ls-tree", "-r", "-z", commit]).printed().await.map(Listing)
    }

    /// A text that changes when any file of `commit` that matches one of the globs does.
    pub async fn matching(&self, commit: &str, globs: &[String]) -> Result<Vec<u8>, Error> {
        let git = self.git().args(["diff-tree", "-r", "-z", EMPTY_TREE, commit, "--"]);
        git.args(globs.iter().map(|glob| format!(":(glob){glob}"))).printed().await
    }
}

impl Listing {
    pub fn entries(&self) -> impl Iterator<Item = TreeEntry<'_>> {
        let mut start = 0;
        memchr::memchr_iter(0, &self.0).filter_map(move |end| {
            let record = &self.0[std::mem::replace(&mut start, end + 1)..end];
            let (about, path) = record.split_at(memchr::memchr(b'\t', record)?);
            let name = &path[memchr::memrchr(b'/', path).unwrap_or(0) + 1..];
            Some(TreeEntry { path: OsStr::from_bytes(&path[1..]).as_ref(), name, about })
        })
    }
}

impl TreeEntry<'_> {
    pub fn is_submodule(&self) -> bool {
        self.about.starts_with(b"160000")
    }

    pub fn object(&self) -> String {
        let start = memchr::memrchr(b' ', self.about).map_or(0, |at| at + 1);
        String::from_utf8_lossy(&self.about[start..]).into_owned()
    }
}
