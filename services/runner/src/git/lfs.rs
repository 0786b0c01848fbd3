//! Git LFS. A mirror holds the objects, and `git-lfs` moves them and acts as the filter.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use super::{Error, Listing, command, mirror::Mirror};
use crate::program::locate;

/// How a pointer names its object.
const POINTER_LINE: &str = "oid sha256:";
/// So many ids fit on any command line.
const IDS_AT_ONCE: usize = 500;

pub(super) static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| locate("git-lfs".as_ref()));

impl Mirror {
    pub fn lfs_objects(&self) -> PathBuf {
        self.git_dir().join("lfs/objects")
    }

    /// Whether a commit's attributes give any file to LFS.
    pub async fn uses_lfs(&self, listing: &Listing) -> Result<bool, Error> {
        let files = listing.entries().filter(|entry| entry.name == b".gitattributes");
        let blobs = String::from_iter(files.map(|entry| entry.object() + "\n"));
        if blobs.is_empty() {
            return Ok(false);
        }
        let rules =
            self.git().args(["cat-file", "--batch="]).reading(blobs.as_bytes())?.run().await?;
        Ok(rules
            .lines()
            .any(|rule| !rule.trim_start().starts_with('#') && rule.contains("filter=lfs")))
    }

    /// The LFS files of a commit whose objects are not here.
    pub async fn missing_lfs_files(&self, commit: &str) -> Result<Vec<String>, Error> {
        if PROGRAM.is_none() {
            return Err(Error::Git("git-lfs is not installed on the runner".to_owned()));
        }
        let listed = self.git().args(["lfs", "ls-files", "--long", commit]).run().await?;
        let files =
            listed.lines().filter_map(|line| match Vec::from_iter(line.splitn(3, ' '))[..] {
                [id, _, path] if !self.has_lfs_object(id) => Some(path.to_owned()),
                _ => None,
            });
        Ok(files.collect())
    }

    pub async fn fetch_lfs(&self, commit: &str) -> Result<(), Error> {
        self.transfer(&["fetch", "origin", commit]).await
    }

    /// Uploads the objects that the tree `to` points to and `from` does not. They must be on the
    /// remote before a commit that needs them is.
    pub async fn push_lfs(&self, from: &str, to: &str) -> Result<(), Error> {
        if !self.lfs_objects().exists() {
            return Ok(());
        }
        let git = self.git().args([
            "diff-tree",
            "-r",
            "--patch",
            "-G",
            &format!("^{POINTER_LINE}"),
            from,
            to,
        ]);
        let patch = git.run().await?;
        let added =
            patch.lines().filter_map(|line| line.strip_prefix('+')?.strip_prefix(POINTER_LINE));
        for ids in Vec::from_iter(added.filter(|id| self.has_lfs_object(id))).chunks(IDS_AT_ONCE) {
            self.transfer(&[&["push", "--object-id", "origin"], ids].concat()).await?;
        }
        Ok(())
    }

    /// The object that a line of a patch points to, if it is here.
    pub fn lfs_object_added_by(&self, line: &[u8]) -> Option<File> {
        let id = line.strip_prefix(b"+")?.strip_prefix(POINTER_LINE.as_bytes())?;
        File::open(self.lfs_object(str::from_utf8(id).ok()?)?).ok()
    }

    fn has_lfs_object(&self, id: &str) -> bool {
        self.lfs_object(id).is_some_and(|path| path.exists())
    }

    fn lfs_object(&self, id: &str) -> Option<PathBuf> {
        let is_id = id.len() == 64 && id.bytes().all(|c| c.is_ascii_hexdigit());
        is_id.then(|| self.lfs_objects().join(&id[..2]).join(&id[2..4]).join(id))
    }

    async fn transfer(&self, action: &[&str]) -> Result<(), Error> {
        let remote = self.remote();
        // git-lfs knows a local repository only by a `file:` URL.
        let as_file = url::Url::from_file_path(&remote.url).map(String::from);
        let mut settings =
            vec![format!("remote.origin.url={}", as_file.as_ref().unwrap_or(&remote.url))];
        settings.extend(remote.lfs_url.iter().map(|url| format!("lfs.url={url}")));
        let git = self.networked()?.args(settings.iter().flat_map(|setting| ["-c", setting]));
        let failed = |error| {
            Error::Git(format!("git lfs {} failed for {}: {error}", action[0], remote.name))
        };
        git.args(["lfs"]).args(action).run().await.map(drop).map_err(failed)
    }
}

/// The settings under which git turns LFS files into pointers, and back unless `keeps_pointers`.
/// The filter never downloads, since a step can write the `.lfsconfig` that would say from where.
pub(super) fn filter_settings(keeps_pointers: bool) -> Vec<String> {
    let Some(program) = &*PROGRAM else { return Vec::new() };
    let quoted = |path: &Path| format!("'{}'", path.display().to_string().replace('\'', r"'\''"));
    let (programs, program) =
        (quoted(command::PROGRAM.parent().unwrap_or(program)), quoted(program));
    let skip = if keeps_pointers { " --skip" } else { "" };
    vec![
        format!("filter.lfs.process=PATH={programs} exec {program} filter-process{skip}"),
        "filter.lfs.required=true".to_owned(),
        "lfs.url=file:///dev/null".to_owned(),
        "lfs.skipdownloaderrors=true".to_owned(),
    ]
}
