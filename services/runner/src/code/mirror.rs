//! A bare copy of one repository, which all of a runner's attempts share. It is only a cache.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use naqsha_protocol::api::catalog::Repo;
use tokio::{
    fs,
    sync::{Mutex, MutexGuard},
};

use super::{Error, git::Git, index, room::CARGO_FOLDERS};

/// About a minute in all, which only a push that got no answer waits out: it holds unsaved work.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(200))
    .with_max_times(8)
    .with_jitter();
const QUICK_RETRIES: u32 = 3;
const MAX_PACK_FILES: usize = 150;
const NO_SUCH_REF: &str = "couldn't find remote ref";
const FETCH: [&str; 5] =
    ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow"];
const PUSH: [&str; 4] = ["push", "--quiet", "--no-verify", "--recurse-submodules=no"];

pub struct Mirror {
    pub repo: Repo,
    /// Holds the git directory, and the cache that the repository's commands share.
    pub folder: PathBuf,
    pub git_dir: PathBuf,
    pub(super) tags: Mutex<index::Cache>,
    config: Option<PathBuf>,
    /// Held for a fetch, during which a commit may be here without its files. True once it exists.
    fetching: Mutex<bool>,
}

impl Mirror {
    pub fn new(repo: Repo, folder: PathBuf, config: Option<PathBuf>) -> Self {
        let (git_dir, tags) = (folder.join("git"), Mutex::default());
        Self { repo, folder, git_dir, tags, config, fetching: Mutex::new(false) }
    }

    pub fn cache_dir(&self) -> PathBuf {
        self.folder.join("cache")
    }

    pub fn git(&self) -> Git {
        Git::local(&self.git_dir)
    }

    /// The tip of the base branch, as it is on the remote now.
    pub async fn base(&self) -> Result<String, Error> {
        let name = self
            .repo
            .base_branch
            .as_ref()
            .map_or("HEAD".into(), |base| format!("refs/heads/{base}"));
        self.fetch_tip(&name).await?.ok_or_else(|| {
            let repo = &self.repo.name;
            Error::Git(format!(
                "{repo} has no {name}. The base branch must exist and have a commit"
            ))
        })
    }

    /// None if the remote has no such ref.
    pub async fn fetch_tip(&self, name: &str) -> Result<Option<String>, Error> {
        let _fetching = self.lock().await?;
        match self.remote(&FETCH, &[format!("+{name}:refs/fetched/{name}")]).await {
            Err(error) if error.to_string().contains(NO_SUCH_REF) => return Ok(None),
            fetched => fetched?,
        };
        self.git()
            .args(["rev-parse", "--verify", &format!("refs/fetched/{name}")])
            .run()
            .await
            .map(Some)
    }

    /// Makes sure that `commits` are here. Most are under `refs`, a folder of refs on the remote.
    pub async fn obtain(&self, commits: &[String], refs: &str) -> Result<(), Error> {
        let _fetching = self.lock().await?;
        for wanted in [&[format!("+{refs}/*:{refs}/*")], commits] {
            if self
                .git()
                .args(["rev-list", "--quiet", "--no-walk"])
                .args(commits)
                .args(["--"])
                .run()
                .await
                .is_ok()
            {
                break;
            }
            self.remote(&FETCH, wanted).await?;
        }
        Ok(())
    }

    pub async fn push(&self, refspecs: &[String]) -> Result<(), Error> {
        self.remote(&PUSH, refspecs).await.map(drop)
    }

    pub async fn remote_refs(&self, folder: &str) -> Result<Vec<String>, Error> {
        let listing = self.remote(&["ls-remote", "--refs"], &[format!("{folder}/*")]).await?;
        Ok(listing.lines().filter_map(|line| Some(line.split_once('\t')?.1.to_owned())).collect())
    }

    /// The commits of the base branch that `commit` does not contain.
    pub async fn count_missing(&self, commit: String, refs: &str) -> Result<u64, Error> {
        let range = format!("{commit}..{}", self.base().await?);
        self.obtain(&[commit], refs).await?;
        Ok(self.git().args(["rev-list", "--count", &range, "--"]).run().await?.parse().unwrap_or(0))
    }

    /// Each fetch leaves a pack, and many packs make git slow. This keeps every object.
    pub async fn repack_if_scattered(&self) -> Result<(), Error> {
        let _fetching = self.fetching.lock().await;
        if self.git_dir.join("objects/pack").read_dir().map_or(0, Iterator::count) > MAX_PACK_FILES
        {
            self.git().args(["repack", "--quiet", "-d", "--geometric=2"]).run().await?;
        }
        Ok(())
    }

    async fn lock(&self) -> Result<MutexGuard<'_, bool>, Error> {
        let mut exists = self.fetching.lock().await;
        if !*exists {
            for name in CARGO_FOLDERS {
                fs::create_dir_all(self.cache_dir().join("cargo").join(name)).await?;
            }
            self.git().args(["init", "--quiet", "--bare", "--template="]).run().await?;
            write_local_rules(&self.git_dir).await?;
            *exists = true;
        }
        Ok(exists)
    }

    async fn remote(&self, action: &[&str], names: &[String]) -> Result<String, Error> {
        let run = || async {
            let git = Git::networked(&self.git_dir, self.config.as_deref())?;
            git.args(action).args(["--", &self.repo.url]).args(names).run().await
        };
        let mut retries = 0;
        let may_pass = |error: &Error| {
            let said = |words: &str| error.to_string().contains(words);
            retries += 1;
            let is_unanswered_push = action == PUSH && !said("rejected]");
            !said("[rejected]")
                && !said(NO_SUCH_REF)
                && (retries <= QUICK_RETRIES || is_unanswered_push)
        };
        let failed =
            |error| Error::Git(format!("git {} failed for {}: {error}", action[0], self.repo.name));
        run.retry(RETRIES).when(may_pass).await.map_err(failed)
    }
}

/// Files are checked out and stored byte for byte, so that git never finds a change in one that
/// nobody touched. What is never source stays out, even where a repository does not say so.
pub async fn write_local_rules(git_dir: &Path) -> std::io::Result<()> {
    let info = git_dir.join("info");
    fs::create_dir_all(&info).await?;
    fs::write(info.join("attributes"), "* -text -ident -filter -working-tree-encoding\n").await?;
    fs::write(info.join("exclude"), "__pycache__/\nnode_modules/\n").await
}
