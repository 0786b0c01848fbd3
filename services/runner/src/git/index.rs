//! The code index of a tree. Tags are cached by blob, so a new commit costs only what it changed,
//! and what git ignores is never in a tree.

use std::sync::Arc;

use futures::{StreamExt, TryStreamExt};
use naqsha_index::{Index, Language, Tags};

use super::{
    Error,
    mirror::Mirror,
    tag_cache::{Source, TagCache},
};

/// A larger file was not written by hand.
const MAX_FILE: usize = 1024 * 1024;
/// Files that are read and parsed together.
const BATCH: usize = 64;
const BATCHES_AT_ONCE: usize = 4;
/// Blobs of other trees that the cache may hold, beyond those of the tree at hand.
const SPARE: usize = 10_000;

impl Mirror {
    pub async fn index(&self, tree: &str) -> Result<Index, Error> {
        let listing = self.git().args(["ls-tree", "-r", "-l", "-z", tree]).run().await?;
        let files = Vec::from_iter(listing.split('\0').filter_map(source_file));
        // Runs that ask at once take turns, and the later ones find it done.
        let TagCache(cache) = &mut *self.shared.symbols.lock().await;
        let new = Vec::from_iter(
            files
                .iter()
                .map(|(_, source)| source.clone())
                .filter(|source| !cache.contains_key(source)),
        );
        tracing::debug!(files = files.len(), parsed = new.len(), "indexing");
        let batches = Vec::from_iter(new.chunks(BATCH).map(|batch| self.tag(batch.to_vec())));
        let mut batches = futures::stream::iter(batches).buffer_unordered(BATCHES_AT_ONCE);
        while let Some(batch) = batches.try_next().await? {
            cache.extend(batch);
        }
        let index = Index(
            files
                .iter()
                .filter_map(|(path, source)| Some(((*path).to_owned(), cache.get(source)?.clone())))
                .collect(),
        );
        if cache.len() > files.len() + SPARE {
            cache.retain(|_, tags| Arc::strong_count(tags) > 1);
        }
        Ok(index)
    }

    async fn tag(&self, batch: Vec<Source>) -> Result<Vec<(Source, Arc<Tags>)>, Error> {
        let wanted = String::from_iter(batch.iter().map(|source| format!("{}\n", source.blob)));
        let printed =
            self.git().args(["cat-file", "--batch="]).reading(wanted.as_bytes())?.printed().await?;
        let parse = move || {
            let mut rest = &printed[..];
            let tagged = batch.into_iter().map_while(|source| {
                // Each blob stands between two line ends.
                let bytes = rest.split_off(..source.size + 2)?;
                let tags = Tags::read(source.language, &bytes[1..=source.size]);
                Some((source, Arc::new(tags)))
            });
            tagged.collect()
        };
        Ok(tokio::task::spawn_blocking(parse).await.map_err(std::io::Error::other)?)
    }
}

/// A record of `ls-tree`, if it is a regular file in a language that we know.
fn source_file(record: &str) -> Option<(&str, Source)> {
    let (about, path) = record.split_once('\t')?;
    let [mode, _, blob, size] = Vec::from_iter(about.split_whitespace())[..] else { return None };
    let size = size.parse().ok().filter(|size| *size <= MAX_FILE && mode.starts_with("100"))?;
    Some((path, Source { blob: blob.to_owned(), size, language: Language::of(path.as_ref())? }))
}
