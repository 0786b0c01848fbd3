//! Bundles, which carry commits from one mirror to another without a remote.
//!
//! A bundle starts with the LFS objects that its files point to, each as a line `lfs <id> <size>` and
//! then its bytes. The rest is a git pack. Bundles are stored, so this format must stay readable.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
};

use gix_hash::ObjectId;
use gix_object::Kind;
use gix_pack::data::{Version, entry::Header, header};
use gix_zlib::{Compression, stream::deflate};
use tempfile::SpooledTempFile;

use super::{
    Error, File, Mirror,
    objects::{Objects, SHA1, broken, id_of},
};

/// Up to this many bytes, a commit is packed in memory, and git is not started.
const SMALL: u64 = 1024 * 1024;

pub struct Bundle {
    /// The commits that a mirror must have before it can take this in.
    pub prerequisites: Vec<String>,
    pub content: SpooledTempFile,
}

impl Mirror {
    pub fn empty_bundle(&self, prerequisites: Vec<String>) -> Bundle {
        Bundle {
            prerequisites,
            content: tempfile::spooled_tempfile_in(2 * SMALL as usize, self.git_dir()),
        }
    }

    /// Bundles all that `commit` holds and the commits in `since` do not, and also the `extra` files.
    pub async fn bundle(
        &self,
        commit: &str,
        since: &[String],
        extra: &[File],
    ) -> Result<Bundle, Error> {
        let (own, mut bundle) = (commit.to_owned(), self.empty_bundle(since.to_vec()));
        let extra = Vec::from_iter(extra.iter().copied().filter(|file| !file.is_submodule()));
        let more = extra.clone();
        let (mut bundle, is_packed) = self
            .aside(move |mirror| {
                let is_packed = mirror.start_bundle(&mut bundle, &own, more)?;
                Ok((bundle, is_packed))
            })
            .await?;
        if !is_packed {
            let wanted = extra.iter().map(|file| file.id.to_string()).chain([commit.to_owned()]);
            let lines = wanted.chain(since.iter().map(|commit| format!("^{commit}")));
            let mut pack = tempfile::tempfile_in(self.git_dir())?;
            let git = self.git().args([
                "pack-objects",
                "--quiet",
                "--revs",
                "--delta-base-offset",
                "--stdout",
            ]);
            let git = git.reading(String::from_iter(lines.map(|line| line + "\n")).as_bytes())?;
            git.writing_to(pack.try_clone()?).run().await?;
            pack.rewind()?;
            return self
                .aside(move |_| Ok(io::copy(&mut pack, &mut bundle.content).map(|_| bundle)?))
                .await;
        }
        Ok(bundle)
    }

    /// Its prerequisites must be here. Its commits appear all at once, after its LFS objects.
    pub async fn take_in(&self, bundle: Bundle) -> Result<(), Error> {
        let pack = self.aside(move |mirror| {
            let mut content = BufReader::new(bundle.content.into_file()?);
            content.rewind()?;
            while content.fill_buf()?.starts_with(b"l") {
                let mut line = String::new();
                content.read_line(&mut line)?;
                let [_, id, size] = Vec::from_iter(line.split_whitespace())[..] else { break };
                let size = size.parse().map_err(broken)?;
                mirror.store_lfs_object(id, &mut content.by_ref().take(size))?;
            }
            let start = content.stream_position()?;
            let mut pack = content.into_inner();
            Ok(pack.seek(SeekFrom::Start(start)).map(|_| pack)?)
        });
        self.git().args(["index-pack", "--stdin"]).reading_from(pack.await?).run().await?;
        self.repack_if_scattered().await
    }

    /// Writes the LFS objects, and the pack too if that is of one small commit. Says whether it has.
    fn start_bundle(
        &self,
        bundle: &mut Bundle,
        commit: &str,
        extra: Vec<File>,
    ) -> Result<bool, Error> {
        let objects = self.open()?;
        let since = bundle.prerequisites.first().map_or(super::trees::EMPTY_TREE, String::as_str);
        let (changes, trees) = objects.compare(since, commit)?;
        let changed =
            changes.iter().filter_map(|change| change.new).filter(|file| !file.is_submodule());
        let files = Vec::from_iter(changed.chain(extra));
        for (id, path) in self.lfs_objects_of(&files)? {
            let mut object = std::fs::File::open(path)?;
            writeln!(bundle.content, "lfs {id} {}", object.metadata()?.len())?;
            io::copy(&mut object, &mut bundle.content)?;
        }
        let ids = BTreeSet::from_iter(
            files.iter().map(|file| file.id).chain(trees).chain([id_of(commit)?]),
        );
        let mut size = 0;
        for id in &ids {
            size += objects.header(*id)?.size;
            if size > SMALL {
                return Ok(false);
            }
        }
        if self.read_commit(commit)?.parents != bundle.prerequisites {
            return Ok(false);
        }
        bundle.content.write_all(&objects.pack(&ids)?)?;
        Ok(true)
    }
}

impl Objects {
    fn pack(&self, ids: &BTreeSet<ObjectId>) -> Result<Vec<u8>, Error> {
        let mut pack = header::encode(Version::V2, ids.len() as u32).to_vec();
        for id in ids {
            let (kind, bytes) = self.read(*id)?;
            // A tree is mostly ids, which do not compress.
            let (header, level) = match kind {
                Kind::Tree => (Header::Tree, Compression::NONE),
                Kind::Blob => (Header::Blob, Compression::BEST_SPEED),
                Kind::Commit => (Header::Commit, Compression::NONE),
                Kind::Tag => (Header::Tag, Compression::NONE),
            };
            header.write_to(bytes.len() as u64, &mut pack)?;
            let mut compressed = deflate::Write::new(&mut pack, level);
            compressed.write_all(&bytes)?;
            compressed.flush()?;
        }
        let mut hasher = gix_hash::hasher(SHA1);
        hasher.update(&pack);
        pack.extend(hasher.try_finalize().map_err(broken)?.as_bytes());
        Ok(pack)
    }
}
