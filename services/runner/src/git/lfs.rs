//! Git LFS. A mirror holds the objects, and `git-lfs` moves them and acts as the filter.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, BufRead, Write},
    path::PathBuf,
    sync::LazyLock,
};

use sha2::{Digest, Sha256};

use super::{Error, File, Mirror, command, quoting::shell_quoted};
use crate::program::locate;

/// How a pointer names its object.
const POINTER_LINE: &str = "oid sha256:";
/// The specification allows no larger pointer.
const MAX_POINTER: u64 = 1024;
/// So many ids fit on any command line.
const IDS_AT_ONCE: usize = 500;

pub(super) static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| locate("git-lfs".as_ref()));

impl Mirror {
    pub fn lfs_objects(&self) -> PathBuf {
        self.git_dir().join("lfs/objects")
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

    /// Uploads the objects that the commits from `since` to `tip` bring in. They must be on the remote
    /// before a commit that needs them is.
    pub async fn push_lfs(&self, since: &str, tip: &str) -> Result<(), Error> {
        if !self.lfs_objects().exists() {
            return Ok(());
        }
        let mut files = Vec::new();
        for (commit, parents) in self.history(&[tip.to_owned()], &[since]).await? {
            let changes = self.changes(parents.first().map_or(since, String::as_str), &commit)?;
            files.extend(changes.into_iter().filter_map(|change| change.new));
        }
        let objects = self.lfs_objects_of(&files)?;
        for ids in Vec::from_iter(objects.keys().map(String::as_str)).chunks(IDS_AT_ONCE) {
            self.transfer(&[&["push", "--object-id", "origin"], ids].concat()).await?;
        }
        Ok(())
    }

    /// The path of each object that is here and that one of these files points to, by its id.
    pub(super) fn lfs_objects_of(
        &self,
        files: &[File],
    ) -> Result<BTreeMap<String, PathBuf>, Error> {
        let (mut objects, has_any) = (BTreeMap::new(), self.lfs_objects().exists());
        for file in files.iter().filter(|file| has_any && file.is_regular()) {
            if self.size_of(*file)? <= MAX_POINTER {
                let text = String::from_utf8_lossy(&self.content_of(*file)?).into_owned();
                let id = text.lines().find_map(|line| line.strip_prefix(POINTER_LINE));
                objects.extend(id.and_then(|id| Some((id.to_owned(), self.lfs_object(id)?))));
            }
        }
        objects.retain(|_, path| path.exists());
        Ok(objects)
    }

    /// Refuses content that is not what `id` names. Whatever is stored would be trusted from then on.
    pub(super) fn store_lfs_object(&self, id: &str, mut content: impl BufRead) -> io::Result<()> {
        let damaged = || io::Error::other("a bundle is damaged");
        let path = self.lfs_object(id).ok_or_else(damaged)?;
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        let mut hash = Sha256::new();
        while let piece @ [_, ..] = content.fill_buf()? {
            let length = piece.len();
            hash.update(piece);
            file.write_all(piece)?;
            content.consume(length);
        }
        if hex::encode(hash.finalize()) != id {
            return Err(damaged());
        }
        Ok(file.persist(path).map(drop)?)
    }

    /// The object that a line of a patch points to, if it is here.
    pub fn lfs_object_added_by(&self, line: &[u8]) -> Option<fs::File> {
        let id = line.strip_prefix(b"+")?.strip_prefix(POINTER_LINE.as_bytes())?;
        fs::File::open(self.lfs_object(str::from_utf8(id).ok()?)?).ok()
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
        let git = self.networked().await?.args(settings.iter().flat_map(|setting| ["-c", setting]));
        self.run_networked(&format!("lfs {}", action[0]), git.args(["lfs"]).args(action))
            .await
            .map(drop)
    }
}

/// The settings under which git turns LFS files into pointers, and back unless `keeps_pointers`.
/// The filter never downloads, since a step can write the `.lfsconfig` that would say from where.
pub(super) fn filter_settings(keeps_pointers: bool) -> Vec<String> {
    let Some(program) = &*PROGRAM else { return Vec::new() };
    let programs = shell_quoted(command::PROGRAM.parent().unwrap_or(program));
    let program = shell_quoted(program);
    let skip = if keeps_pointers { " --skip" } else { "" };
    vec![
        format!("filter.lfs.process=PATH={programs} exec {program} filter-process{skip}"),
        "filter.lfs.required=true".to_owned(),
        "lfs.url=file:///dev/null".to_owned(),
        "lfs.skipdownloaderrors=true".to_owned(),
    ]
}
