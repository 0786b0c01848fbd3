//! A bare copy of one repository, which all of a runner's attempts share. It is only a cache.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, PoisonError},
};

use futures::future::BoxFuture;
use tokio::{
    fs,
    sync::{Mutex, OnceCell},
};

use super::{
    Error, File,
    command::Git,
    flights::Flights,
    tag_cache::TagCache,
    trees::{EMPTY_TREE, Picked},
};

const MAX_PACK_FILES: usize = 150;
/// Written last when a mirror is made, with a number that no other mirror has.
const IDENTITY_FILE: &str = "identity";

/// The objects on this disk, and one remote to fetch them from. Clones share the objects.
#[derive(Clone)]
pub struct Mirror {
    pub(super) shared: Arc<Shared>,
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
    /// With one, HTTP uses its tokens and no other credentials.
    pub token: Option<TokenSource>,
}

/// Gives a GitHub App's token. It is asked for each use of git, since a run can outlast one.
pub type TokenSource = Arc<dyn Fn() -> BoxFuture<'static, Result<String, Error>> + Send + Sync>;

#[derive(Clone)]
pub enum Credentials {
    /// The runner's own, and a workspace's, whose files have this path with an extension.
    Operator(Option<PathBuf>),
    /// It uses no credentials, and reaches only what the proxy at this URL lets through.
    Anonymous(String),
}

#[derive(Default)]
pub(super) struct Shared {
    git_dir: PathBuf,
    identity: OnceCell<String>,
    pub store: OnceLock<Arc<gix_odb::Store>>,
    pub symbols: Mutex<TagCache>,
    pub picks: std::sync::Mutex<HashMap<String, Picked>>,
    pub flights: Flights,
    /// Two fetches at once would fail on the locks of their refs.
    pub fetching: Mutex<()>,
    repacking: Mutex<()>,
    /// The tags as `packed-refs` lists them. A fetch clears it.
    pub tags: Mutex<Option<String>>,
    submodules: std::sync::Mutex<HashMap<String, Arc<Shared>>>,
}

impl Mirror {
    /// `folder` may hold the mirror of an earlier runner. It is made when it is first needed.
    pub fn new(folder: PathBuf, remote: Remote) -> Self {
        let shared = Arc::new(Shared { git_dir: folder, ..Shared::default() });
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
        let new = || Arc::new(Shared { git_dir, ..Shared::default() });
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

    /// Makes the mirror if it does not exist. The text that this gives changes when the mirror has been
    /// removed and made again, and so has lost what only it held.
    pub async fn identity(&self) -> Result<&str, Error> {
        let open = async || {
            let file = self.git_dir().join(IDENTITY_FILE);
            if file.exists() {
                remove_stale_locks(self.git_dir());
            } else {
                fs::create_dir_all(self.git_dir()).await?;
                self.git().args(["init", "--quiet", "--bare", "--template="]).run().await?;
                write_local_rules(self.git_dir()).await?;
                fs::write(&file, format!("{:x}", rand::random::<u128>())).await?;
            }
            Ok::<_, Error>(fs::read_to_string(file).await?)
        };
        Ok(self.shared.identity.get_or_try_init(open).await?)
    }

    pub(super) fn git(&self) -> Git {
        Git::local(self.git_dir())
    }

    /// The submodules and the `.gitattributes` files of a tree.
    pub(super) async fn special_files(&self, tree: &str) -> Result<BTreeMap<PathBuf, File>, Error> {
        self.pick(tree, "", |path, file| file.is_submodule() || path.ends_with(".gitattributes"))
            .await
    }

    /// A text that changes when any file of `commit` that matches one of the globs does.
    pub async fn matching(&self, commit: &str, globs: &[String]) -> Result<Vec<u8>, Error> {
        let git = self.git().args(["diff-tree", "-r", "-z", EMPTY_TREE, commit, "--"]);
        git.args(globs.iter().map(|glob| format!(":(glob){glob}"))).printed().await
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

    /// Each fetch and each bundle leaves a pack, and many packs make git slow. This keeps every object.
    pub async fn repack_if_scattered(&self) -> Result<(), Error> {
        let _repacking = self.shared.repacking.lock().await;
        if self.objects().join("pack").read_dir().map_or(0, Iterator::count) > MAX_PACK_FILES {
            self.git().args(["repack", "--quiet", "-d", "--geometric=2"]).run().await?;
        }
        Ok(())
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
