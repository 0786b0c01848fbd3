//! What a setup has left, kept so that it runs once for a set of inputs.
//!
//! Git holds what it did to the files that git tracks or would add. The rest is in a pristine copy,
//! which no program ever sees.

use std::{fs, io, path::PathBuf, sync::Arc};

use naqsha_protocol::{id::RepoId, text::to_json};

use super::{
    aside,
    attempt_dir::AttemptDir,
    files,
    records::Record,
    store::{Section, Store, UseGuard, idle_time, note_repos},
};
use crate::{git::is_real_folder, sandbox::Part};

const RECORD_FILE: &str = "record.json";
const FILES: &str = "files";
/// Where in the home folder package managers keep their downloads.
const DOWNLOADS: [&str; 9] = [
    ".cache",
    ".cargo/git",
    ".cargo/registry",
    ".gradle/caches",
    ".local/share/pnpm/store",
    ".m2/repository",
    ".npm/_cacache",
    ".yarn/berry/cache",
    "go/pkg/mod",
];

#[derive(Default)]
pub struct Prepared {
    pub record: Record,
    /// None for a checkout with no setup.
    kept: Option<(PathBuf, Arc<UseGuard>)>,
}

impl Prepared {
    pub fn find(store: &Store, key: &str) -> Option<Self> {
        let folder = store.section(Section::Prepared).join(key);
        let user = store.state().start_using(&folder);
        let record = serde_json::from_slice(&fs::read(folder.join(RECORD_FILE)).ok()?).ok()?;
        Some(Self { record, kept: Some((folder, user)) })
    }

    /// The latest result of trusted setups of these repositories.
    pub fn last_trusted(store: &Store, repos: &str) -> Option<Self> {
        let is_wanted = |folder: &PathBuf| {
            let record = fs::read(folder.join(RECORD_FILE))
                .ok()
                .and_then(|json| serde_json::from_slice(&json).ok());
            record.is_some_and(|record: Record| record.trusted_for.as_deref() == Some(repos))
        };
        let last = store
            .entries(Section::Prepared)
            .into_iter()
            .filter(is_wanted)
            .min_by_key(|folder| idle_time(folder))?;
        Self::find(store, last.file_name()?.to_str()?)
    }

    /// Keeps a copy of what `dir` holds, apart from the `tracked` files. Without a key the result is
    /// flawed, and no other run finds it.
    pub async fn keep(
        store: &Store,
        key: Option<&str>,
        record: Record,
        dir: &AttemptDir,
        tracked: Vec<PathBuf>,
        repos: Vec<RepoId>,
    ) -> io::Result<Self> {
        // It is made in the trash, so that half a copy is never found.
        let draft = store.new_path(Section::Trash);
        let folder = key.map_or_else(
            || store.new_path(Section::Trash),
            |key| store.section(Section::Prepared).join(key),
        );
        let (_drafting, user) = {
            let mut state = store.state();
            (state.start_using(&draft), state.start_using(&folder))
        };
        store.throw_away(&folder);
        let (source, target, json) = (dir.files(), folder.clone(), to_json(&record));
        aside(move || {
            files::copy(&source, &draft.join(FILES), &tracked)?;
            fs::write(draft.join(RECORD_FILE), json)?;
            note_repos(&draft, &repos)?;
            fs::rename(draft, target)
        })
        .await?;
        Ok(Self { record, kept: Some((folder, user)) })
    }

    pub fn pristine(&self) -> Option<PathBuf> {
        self.kept.as_ref().map(|(folder, _)| folder.join(FILES))
    }

    /// Copies its downloads into an empty home folder.
    pub async fn lend_downloads(&self, home: PathBuf) -> io::Result<()> {
        let Some(kept_home) = self.pristine().map(|files| files.join(Part::Home.name())) else {
            return Ok(());
        };
        aside(move || {
            let mut present = DOWNLOADS.iter().filter(|name| is_real_folder(&kept_home.join(name)));
            present.try_for_each(|name| files::copy(&kept_home.join(name), &home.join(name), &[]))
        })
        .await
    }
}
