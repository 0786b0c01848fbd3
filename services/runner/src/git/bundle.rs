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
/// The line before an LFS object holds a word, a SHA-256 and a number.
const MAX_LFS_LINE: u64 = 128;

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
        let mut bundle = self.empty_bundle(since.to_vec());
        let extra = Vec::from_iter(extra.iter().copied().filter(|file| !file.is_submodule()));
        let start = {
            let (commit, extra) = (commit.to_owned(), extra.clone());
            move |mirror: &Self| {
                let is_packed = mirror.start_bundle(&mut bundle, &commit, extra)?;
                Ok((bundle, is_packed))
            }
        };
        let (mut bundle, is_packed) = self.aside(start).await?;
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
            mirror.take_in_lfs_objects(&mut content)?;
            let start = content.stream_position()?;
            let mut pack = content.into_inner();
            Ok(pack.seek(SeekFrom::Start(start)).map(|_| pack)?)
        });
        self.git().args(["index-pack", "--stdin"]).reading_from(pack.await?).run().await?;
        self.repack_if_scattered().await
    }

    /// Stores the LFS objects at the start of a bundle, and leaves `content` at its pack.
    fn take_in_lfs_objects(&self, content: &mut impl BufRead) -> Result<(), Error> {
        while content.fill_buf()?.starts_with(b"l") {
            let mut line = String::new();
            content.take(MAX_LFS_LINE).read_line(&mut line)?;
            let ["lfs", id, size] = Vec::from_iter(line.split_whitespace())[..] else {
                return Err(Error::Git("a bundle is damaged".to_owned()));
            };
            self.store_lfs_object(id, content.take(size.parse().map_err(broken)?))?;
        }
        Ok(())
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

#[cfg(test)]
mod tests {
    use std::{collections::BTreeMap, fs};

    use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::git::{Credentials, Remote};

    const PACK: &[u8] = b"PACK and so on";

    fn lfs_id(object: &[u8]) -> String {
        hex::encode(Sha256::digest(object))
    }

    fn bundle_of(objects: &[Vec<u8>]) -> Vec<u8> {
        let mut bundle = Vec::new();
        for object in objects {
            writeln!(bundle, "lfs {} {}", lfs_id(object), object.len()).unwrap();
            bundle.extend(object);
        }
        [&bundle, PACK].concat()
    }

    /// What is left for git, unless the bundle is refused, and the files that are stored by name.
    fn take_in(bundle: &[u8], buffer: usize) -> (Option<Vec<u8>>, BTreeMap<String, Vec<u8>>) {
        let folder = tempfile::tempdir().unwrap();
        let remote = Remote {
            name: String::new(),
            url: String::new(),
            base_branch: None,
            lfs_url: None,
            credentials: Credentials::Operator(None),
            token: None,
        };
        let mirror = Mirror::new(folder.path().to_owned(), remote);
        let mut content = BufReader::with_capacity(buffer, bundle);
        let taken = mirror.take_in_lfs_objects(&mut content);
        let rest = taken.ok().map(|()| content.bytes().map(Result::unwrap).collect());
        let entries = ignore::WalkBuilder::new(folder.path()).standard_filters(false).build();
        let files = entries.flatten().filter_map(|entry| {
            Some((entry.file_name().to_str()?.to_owned(), fs::read(entry.path()).ok()?))
        });
        (rest, files.collect())
    }

    fn objects() -> impl Strategy<Value = Vec<Vec<u8>>> {
        prop::collection::vec(prop::collection::vec(any::<u8>(), 0..40), 0..3)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn lfs_objects_arrive_whole_however_the_bundle_is_read(
            objects in objects(),
            buffer in 1..200_usize,
        ) {
            let expected = objects.iter().map(|object| (lfs_id(object), object.clone())).collect();
            prop_assert_eq!(take_in(&bundle_of(&objects), buffer), (Some(PACK.to_vec()), expected));
        }

        #[test]
        fn a_damaged_bundle_leaves_no_damaged_lfs_object(
            objects in objects(),
            (start, removed) in (any::<Index>(), prop_oneof![0..3_usize, Just(1000)]),
            added in "[0-9a-f l./\n]{0,3}",
        ) {
            let mut bundle = bundle_of(&objects);
            let start = start.index(bundle.len());
            bundle.splice(start..bundle.len().min(start + removed), added.bytes());
            for (name, content) in take_in(&bundle, 64).1 {
                prop_assert_eq!(name, lfs_id(&content));
            }
        }
    }
}
