//! Fetching from a mirror's remote, and pushing to it.

use std::{collections::BTreeMap, path::Path, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use naqsha_protocol::{internal::probe::RemoteFault, repo_url};
use tokio::time::{sleep, timeout};

use super::{
    Credentials, Error, Mirror, Remote,
    command::Git,
    complaints::{means_away, means_no_repository},
};

/// These cover a hiccup. A run sits out anything longer without its slot.
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(100)).with_max_times(2);
/// While git is busy with a remote, that is asked a small question this often, and has this long to
/// answer it. Git itself has no timeout that covers every protocol.
const SIGN_OF_LIFE: (Duration, Duration) = (Duration::from_secs(10), Duration::from_secs(45));
const NO_SUCH_REF: &str = "couldn't find remote ref";
const FETCH: [&str; 6] =
    ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow", "--prune"];
/// Every fetch brings the tags as they are now, since builds take their versions from them.
const TAGS: &str = "+refs/tags/*:refs/tags/*";
const BRANCHES_NAMED: usize = 10;

#[derive(Debug, PartialEq, Eq)]
pub enum Pushed {
    Done,
    /// The branch is not where it was expected, so nothing was written.
    BranchMoved,
}

impl Mirror {
    /// The tip of the base branch, as it is on the remote now.
    pub async fn base(&self) -> Result<String, Error> {
        let (repo, name) = (&self.remote().name, self.base_ref());
        self.fetch_tip(&name).await?.ok_or_else(|| {
            Error::Git(format!(
                "{repo} has no {name}. The base branch must exist and have a commit"
            ))
        })
    }

    /// Whether the remote's base branch is at this commit. It fetches nothing.
    pub async fn is_base_at(&self, commit: &str) -> Result<bool, Error> {
        let name = self.base_ref();
        let listed = self.ask_remote(&["ls-remote"], std::slice::from_ref(&name)).await?;
        Ok(listed.lines().any(|line| line.split_once('\t') == Some((commit, &name))))
    }

    fn base_ref(&self) -> String {
        self.remote()
            .base_branch
            .as_ref()
            .map_or("HEAD".into(), |base| format!("refs/heads/{base}"))
    }

    /// The commit of the remote's base branch that `commit` grew from, or else that branch's tip.
    pub async fn fork_point(&self, commit: &str) -> Result<String, Error> {
        let base = self.base().await?;
        Ok(self.merge_base(&base, commit).await?.unwrap_or(base))
    }

    /// None if the remote has no such ref.
    pub async fn fetch_tip(&self, name: &str) -> Result<Option<String>, Error> {
        let read = |mirror: Self| {
            let (name, copy) =
                (name.to_owned(), format!("refs/fetched/{}", crate::digest::of([name])));
            async move {
                let _fetching = mirror.shared.fetching.lock().await;
                match mirror.fetch(&[format!("+{name}:{copy}")]).await {
                    Err(error) if error.to_string().contains(NO_SUCH_REF) => Ok(String::new()),
                    Err(error) => Err(error),
                    Ok(()) => mirror.git().args(["rev-parse", "--verify", &copy]).run().await,
                }
            }
        };
        Ok(Some(self.in_flight(name, read).await?).filter(|tip| !tip.is_empty()))
    }

    /// Fetches a commit by its id, or refs by a refspec.
    pub async fn fetch_more(&self, wanted: &str) -> Result<(), Error> {
        let read = |mirror: Self| {
            let wanted = [wanted.to_owned()];
            async move {
                let _fetching = mirror.shared.fetching.lock().await;
                mirror.fetch(&wanted).await.map(|()| String::new())
            }
        };
        self.in_flight(&format!("{wanted} {}", self.remote().url), read).await.map(drop)
    }

    /// Makes sure that a submodule's commit is here. Not every server gives one out by its id.
    pub async fn obtain_pinned(&self, commit: &str) -> Result<(), Error> {
        self.identity().await?;
        let _fetching = self.shared.fetching.lock().await;
        if self.has(commit) || self.fetch(&[commit.to_owned()]).await.is_ok() {
            return Ok(());
        }
        self.fetch(&["+refs/heads/*:refs/heads/*".to_owned()]).await?;
        let missing = || Error::Git(format!("{} does not have that commit", self.remote().name));
        self.has(commit).then_some(()).ok_or_else(missing)
    }

    /// The tip of each of the remote's branches, by name.
    pub async fn branches(&self) -> Result<BTreeMap<String, String>, Error> {
        let read =
            |mirror: Self| async move { mirror.ask_remote(&["ls-remote", "--heads"], &[]).await };
        let listed = self.in_flight("branches", read).await?;
        let pairs = listed.lines().filter_map(|line| line.split_once("\trefs/heads/"));
        Ok(pairs.map(|(tip, name)| (name.to_owned(), tip.to_owned())).collect())
    }

    /// Moves a branch forward from `expected` to `commit`, or creates it if that is None. Even a branch
    /// that has only been moved back is left alone, since someone may have removed a commit on purpose.
    pub async fn push(
        &self,
        commit: &str,
        branch: &str,
        expected: Option<&str>,
    ) -> Result<Pushed, Error> {
        let lease =
            format!("--force-with-lease=refs/heads/{branch}:{}", expected.unwrap_or_default());
        let push = ["push", "--quiet", "--no-verify", "--recurse-submodules=no", &lease];
        match self.ask_remote(&push, &[format!("{commit}:refs/heads/{branch}")]).await {
            Err(error) if error.to_string().contains("[rejected]") => Ok(Pushed::BranchMoved),
            pushed => pushed.map(|_| Pushed::Done),
        }
    }

    /// Says what keeps the repository from being used, if anything does. It fetches nothing.
    pub async fn fault(&self) -> Option<RemoteFault> {
        let branches = match self.branches().await {
            Ok(branches) => branches,
            Err(Error::Git(said)) if means_no_repository(&said) => {
                return Some(RemoteFault::NoRepository(format!(
                    "is no repository that a runner can find: {said}"
                )));
            }
            Err(error) => return Some(RemoteFault::Other(error.to_string())),
        };
        if branches.is_empty() {
            return Some(RemoteFault::Other("it has no branch yet".to_owned()));
        }
        let names =
            Vec::from_iter(branches.keys().take(BRANCHES_NAMED).map(String::as_str)).join(", ");
        let why = match &self.remote().base_branch {
            Some(base) if branches.contains_key(base) => return None,
            Some(base) => format!("the repository has no branch `{base}`"),
            None => match self.ask_remote(&["ls-remote"], &["HEAD".to_owned()]).await {
                Ok(listed) if listed.is_empty() => {
                    "is required, since the repository's HEAD has no commit".to_owned()
                }
                _ => return None,
            },
        };
        Some(RemoteFault::NoBaseBranch(format!("{why}. Among its branches are: {names}")))
    }

    /// The `user.name` and `user.email` of the operator's git settings, and of the workspace's.
    pub async fn configured_identity(&self) -> Result<[Option<String>; 2], Error> {
        let git = self.networked().await?.args(["config", "--get-regexp", r"^user\.(name|email)$"]);
        let listed = git.run().await.unwrap_or_default();
        let last =
            |key| listed.lines().rev().find_map(|line| line.strip_prefix(key)).map(str::to_owned);
        Ok(["user.name ", "user.email "].map(last))
    }

    pub(super) async fn networked(&self) -> Result<Git, Error> {
        let Remote { url, credentials, token, .. } = self.remote();
        let git = match credentials {
            Credentials::Operator(files) => Git::networked(self.git_dir(), files.as_deref())?,
            Credentials::Anonymous(proxy) => Git::anonymous(self.git_dir(), proxy)?,
        };
        Ok(match (token, url::Url::parse(url)) {
            (Some(token), Ok(url)) => {
                git.with_token(&url.origin().ascii_serialization(), &token().await?)
            }
            _ => git,
        })
    }

    /// Runs git against the remote, and ends it if that goes silent. `action` is for messages.
    pub(super) async fn run_networked(&self, action: &str, git: Git) -> Result<String, Error> {
        let Remote { name, url, credentials, .. } = self.remote();
        let silence = async {
            loop {
                sleep(SIGN_OF_LIFE.0).await;
                let question =
                    self.networked().await?.args(["ls-remote", "--heads", "--", url, "HEAD"]);
                if timeout(SIGN_OF_LIFE.1, question.output()).await.is_err() {
                    return Err(Error::Git("the connection timed out, with no answer".to_owned()));
                }
            }
        };
        let result = tokio::select! { result = git.run() => result, silent = silence => silent };
        result.map_err(|error| {
            let said = format!("git {action} failed for {name}: {error}");
            // A host that only the repository has named is not worth waiting for.
            match means_away(&error.to_string()) && matches!(credentials, Credentials::Operator(_))
            {
                true => Error::Away(said),
                false => Error::Git(said),
            }
        })
    }

    /// The caller holds the lock for fetching.
    async fn fetch(&self, refspecs: &[String]) -> Result<(), Error> {
        let fetched = self.ask_remote(&FETCH, &[refspecs, &[TAGS.to_owned()]].concat()).await;
        *self.shared.tags.lock().await = None;
        match fetched {
            Err(error) if error.to_string().contains("possible repository corruption") => {
                Err(self.as_partial_clone().map_or(error, Error::Git))
            }
            fetched => fetched.map(drop),
        }
    }

    async fn ask_remote(&self, action: &[&str], names: &[String]) -> Result<String, Error> {
        self.identity().await?;
        let run = || async {
            let git =
                self.networked().await?.args(action).args(["--", &self.remote().url]).args(names);
            self.run_networked(action[0], git).await
        };
        let is_retryable = |error: &Error| {
            let said = error.to_string();
            let is_final = ["[rejected]", "declined", "timed out", NO_SUCH_REF]
                .iter()
                .any(|words| said.contains(words));
            !is_final && !means_no_repository(&said) && !error.is_disk_full()
        };
        run.retry(RETRIES).when(is_retryable).await
    }

    /// The remedy for a local repository that git calls corrupt, if it is a partial clone. One that has all
    /// of its objects works, and looks the same from outside.
    fn as_partial_clone(&self) -> Option<String> {
        let root = Path::new(repo_url::without_file_scheme(&self.remote().url));
        let packs =
            [".git/objects/pack", "objects/pack"].map(|folder| root.join(folder).read_dir());
        let mut files =
            packs.into_iter().flatten().flatten().flatten().filter(|_| root.is_absolute());
        files.any(|file| file.path().extension().is_some_and(|ending| ending == "promisor")).then(|| {
            format!(
                "{} is a partial clone, which cannot give out the files that it lacks. Use the URL that it \
                 was cloned from, or fetch the rest with `git fetch --refetch --no-filter`",
                root.display()
            )
        })
    }
}
