//! A bare copy of one repository, which all of a runner's attempts share. It is only a cache.

use std::{
    collections::HashMap,
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::{Arc, PoisonError},
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use tokio::{
    fs,
    sync::{Mutex, MutexGuard},
};

use super::{Error, command::Git, index};

/// The pauses between tries, about a minute in all. Only a push that got no answer uses them all,
/// because it holds unsaved work. Anything else gives up after [`QUICK_RETRIES`].
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(200))
    .with_max_times(8)
    .with_jitter();
const QUICK_RETRIES: u32 = 3;
const MAX_PACK_FILES: usize = 150;
const NO_SUCH_REF: &str = "couldn't find remote ref";
const FETCH: [&str; 6] =
    ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow", "--prune"];
/// Every fetch brings the tags as they are now, since builds take their versions from them.
const TAGS: &str = "+refs/tags/*:refs/tags/*";
/// Written last when a mirror is made, with a number that no other mirror has.
const IDENTITY_FILE: &str = "identity";
const PUSH: [&str; 4] = ["push", "--quiet", "--no-verify", "--recurse-submodules=no"];

/// The objects on this disk, and one remote to fetch them from. Clones share the objects.
#[derive(Clone)]
pub struct Mirror {
    pub(super) shared: Arc<Objects>,
    remote: Arc<Remote>,
}

#[derive(Clone)]
pub struct Remote {
    /// What messages call it.
    pub name: String,
    pub url: String,
    pub base_branch: Option<String>,
    /// Where its LFS objects are, if that does not follow from `url`.
    pub lfs_url: Option<String>,
    pub credentials: Credentials,
}

#[derive(Clone)]
pub enum Credentials {
    /// The runner's own, and those in this file of git settings.
    Operator(Option<PathBuf>),
    /// It uses no credentials, and reaches only what this proxy lets through.
    Anonymous(SocketAddr),
}

#[derive(Default)]
pub(super) struct Objects {
    git_dir: PathBuf,
    pub symbols: Mutex<index::Cache>,
    /// Locked during a fetch, when a commit may be here without its files. The value says whether
    /// the mirror has been initialised.
    fetching: Mutex<bool>,
    /// The tags as `packed-refs` lists them. A fetch clears it.
    tags: Mutex<Option<String>>,
    submodules: std::sync::Mutex<HashMap<String, Arc<Objects>>>,
}

impl Mirror {
    /// `folder` may hold the mirror of an earlier runner. It is made when it is first needed.
    pub fn new(folder: PathBuf, remote: Remote) -> Self {
        let shared = Arc::new(Objects { git_dir: folder, ..Objects::default() });
        Self { shared, remote: Arc::new(remote) }
    }

    /// The same objects, with another remote.
    pub fn with_remote(&self, remote: Remote) -> Self {
        Self { shared: self.shared.clone(), remote: Arc::new(remote) }
    }

    /// The mirror of one of its submodules, which lies inside of its own folder.
    pub fn of_submodule(&self, name: &str, remote: Remote) -> Self {
        let git_dir = self.git_dir().join("modules").join(crate::digest::of([name]));
        let mut all = self.shared.submodules.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Arc::new(Objects { git_dir, ..Objects::default() });
        Self {
            shared: all.entry(name.to_owned()).or_insert_with(new).clone(),
            remote: Arc::new(remote),
        }
    }

    /// False if this is its only clone.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.shared) > 1
    }

    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    pub fn git_dir(&self) -> &Path {
        &self.shared.git_dir
    }

    pub fn objects(&self) -> PathBuf {
        self.git_dir().join("objects")
    }

    /// Changes when the mirror has been removed and made again, and so has lost what only it held.
    pub async fn identity(&self) -> Result<String, Error> {
        Ok(fs::read_to_string(self.git_dir().join(IDENTITY_FILE)).await?)
    }

    pub(super) fn git(&self) -> Git {
        Git::local(self.git_dir())
    }

    pub async fn tree_of(&self, commit: &str) -> Result<String, Error> {
        self.git().args(["rev-parse", "--verify", &format!("{commit}^{{tree}}")]).run().await
    }

    /// Without an author, the commit is Naqsha's own.
    pub async fn commit(
        &self,
        tree: &str,
        parents: &[String],
        author: Option<&str>,
        message: &str,
    ) -> Result<String, Error> {
        let git =
            author.into_iter().fold(self.git(), Git::by).args(["commit-tree", tree, "-m", message]);
        git.args(parents.iter().flat_map(|parent| ["-p", parent])).run().await
    }

    /// The tip of the base branch, as it is on the remote now.
    pub async fn base(&self) -> Result<String, Error> {
        let Remote { name: repo, base_branch, .. } = self.remote();
        let name = base_branch.as_ref().map_or("HEAD".into(), |base| format!("refs/heads/{base}"));
        self.fetch_tip(&name).await?.ok_or_else(|| {
            Error::Git(format!(
                "{repo} has no {name}. The base branch must exist and have a commit"
            ))
        })
    }

    /// The commit of the remote's base branch that `commit` grew from, or else that branch's tip.
    pub async fn fork_point(&self, commit: &str) -> Result<String, Error> {
        let base = self.base().await?;
        Ok(self.git().args(["merge-base", &base, commit]).run().await.unwrap_or(base))
    }

    /// None if the remote has no such ref.
    pub async fn fetch_tip(&self, name: &str) -> Result<Option<String>, Error> {
        let _fetching = self.lock().await?;
        match self.fetch(&[format!("+{name}:refs/fetched/{name}")]).await {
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
            if self.has(commits).await {
                break;
            }
            self.fetch(wanted).await?;
        }
        Ok(())
    }

    /// Makes sure that a submodule's commit is here. Not every server gives one out by its id.
    pub async fn obtain_pinned(&self, commit: &str) -> Result<(), Error> {
        let (_fetching, commit) = (self.lock().await?, [commit.to_owned()]);
        if self.has(&commit).await || self.fetch(&commit).await.is_ok() {
            return Ok(());
        }
        self.fetch(&["+refs/heads/*:refs/heads/*".to_owned()]).await?;
        let missing = || Error::Git(format!("{} does not have that commit", self.remote.url));
        self.has(&commit).await.then_some(()).ok_or_else(missing)
    }

    /// The tags, in the format of `packed-refs`.
    pub(super) async fn tags(&self) -> Result<String, Error> {
        let mut tags = self.shared.tags.lock().await;
        if tags.is_none() {
            let git =
                self.git().args(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]);
            *tags = Some(String::from_utf8_lossy(&git.printed().await?).into_owned());
        }
        Ok(tags.clone().unwrap_or_default())
    }

    pub async fn push(&self, refspecs: &[String]) -> Result<(), Error> {
        self.ask_remote(&PUSH, refspecs).await.map(drop)
    }

    pub async fn remote_refs(&self, folder: &str) -> Result<Vec<String>, Error> {
        let listing = self.ask_remote(&["ls-remote", "--refs"], &[format!("{folder}/*")]).await?;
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
        let _fetching = self.shared.fetching.lock().await;
        if self.objects().join("pack").read_dir().map_or(0, Iterator::count) > MAX_PACK_FILES {
            self.git().args(["repack", "--quiet", "-d", "--geometric=2"]).run().await?;
        }
        Ok(())
    }

    async fn lock(&self) -> Result<MutexGuard<'_, bool>, Error> {
        let mut exists = self.shared.fetching.lock().await;
        if !*exists {
            let identity = self.git_dir().join(IDENTITY_FILE);
            if identity.exists() {
                remove_stale_locks(self.git_dir());
            } else {
                fs::create_dir_all(self.git_dir()).await?;
                self.git().args(["init", "--quiet", "--bare", "--template="]).run().await?;
                write_local_rules(self.git_dir()).await?;
                fs::write(identity, format!("{:x}", rand::random::<u128>())).await?;
            }
            *exists = true;
        }
        Ok(exists)
    }

    async fn has(&self, commits: &[String]) -> bool {
        self.git()
            .args(["rev-list", "--quiet", "--no-walk"])
            .args(commits)
            .args(["--"])
            .run()
            .await
            .is_ok()
    }

    /// The mirror must be locked.
    async fn fetch(&self, refspecs: &[String]) -> Result<(), Error> {
        let fetched = self.ask_remote(&FETCH, &[refspecs, &[TAGS.to_owned()]].concat()).await;
        *self.shared.tags.lock().await = None;
        fetched.map(drop)
    }

    pub(super) fn networked(&self) -> Result<Git, Error> {
        match &self.remote.credentials {
            Credentials::Operator(config) => Git::networked(self.git_dir(), config.as_deref()),
            Credentials::Anonymous(proxy) => Git::anonymous(self.git_dir(), *proxy),
        }
    }

    async fn ask_remote(&self, action: &[&str], names: &[String]) -> Result<String, Error> {
        let run = || async {
            self.networked()?.args(action).args(["--", &self.remote.url]).args(names).run().await
        };
        let mut retries = 0;
        let is_retryable = |error: &Error| {
            let said = |words: &str| error.to_string().contains(words);
            retries += 1;
            let is_unanswered_push = action == PUSH && !said("rejected]");
            !said("[rejected]")
                && !said(NO_SUCH_REF)
                && !error.is_disk_full()
                && (retries <= QUICK_RETRIES || is_unanswered_push)
        };
        let failed = |error| {
            Error::Git(format!("git {} failed for {}: {error}", action[0], self.remote.name))
        };
        run.retry(RETRIES).when(is_retryable).await.map_err(failed)
    }
}

/// What is never source stays out, even where a repository does not say so.
pub(super) async fn write_local_rules(git_dir: &Path) -> std::io::Result<()> {
    let info = git_dir.join("info");
    fs::create_dir_all(&info).await?;
    fs::write(info.join("exclude"), "__pycache__/\nnode_modules/\n").await
}

/// A runner that was killed in a fetch may have left locks, which would fail every later one.
fn remove_stale_locks(git_dir: &Path) {
    let refs = ignore::WalkBuilder::new(git_dir.join("refs")).standard_filters(false).build();
    let files = refs.flatten().map(ignore::DirEntry::into_path);
    for file in files.chain(["shallow.lock", "packed-refs.lock"].map(|name| git_dir.join(name))) {
        if file.extension().is_some_and(|ending| ending == "lock") {
            let _ = std::fs::remove_file(file);
        }
    }
}
