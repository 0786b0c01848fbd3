//! All that one commit of a repository holds: its own files, its submodules and its LFS objects.
//!
//! A repository names the URLs of the last two, and an agent can edit those names. So the runner uses
//! its credentials only where the operator allows this workspace to fetch from, and goes anywhere else
//! only if the base branch names that place too.

use std::path::{Component, Path, PathBuf};

use naqsha_protocol::{
    api::repos::Repo,
    repo_url::{self, UrlPrefix},
};

use super::attempt_dir::AttemptDir;
use crate::{
    digest,
    git::{Credentials, Error, Mirror, Remote, WorkTree, resolve_url},
    sandbox::{Part, Proxy, Sandbox},
};

/// Submodules of one repository, at any depth.
const MAX_SUBMODULES: usize = 500;
const MAX_FILES_NAMED: usize = 10;

pub struct Content {
    /// The work trees, each with its path among the checkouts. The repository's own is first, and a
    /// submodule comes after its parent.
    pub trees: Vec<(PathBuf, WorkTree)>,
    /// A sentence for each thing that could not be had.
    pub problems: Vec<String>,
}

/// Where content may come from.
pub struct Sources<'a> {
    pub sandbox: &'a Sandbox,
    pub allowed_urls: &'a [UrlPrefix],
}

impl Content {
    /// Fetches whatever the mirror lacks. No file is written yet.
    pub async fn fetch(
        repo: &Repo,
        mirror: &Mirror,
        commit: &str,
        sources: &Sources<'_>,
    ) -> Result<Self, Error> {
        let root = WorkTree::plan(mirror.clone(), commit).await?;
        let mut content =
            Self { trees: vec![(repo.name.clone().into(), root)], problems: Vec::new() };
        // A submodule's mirror needs its proxy again for its LFS objects.
        let (mut next, mut proxies) = (0, Vec::new());
        while next < content.trees.len() {
            content.fetch_lfs(next, repo, sources).await?;
            if repo.environment.fetch_submodules && !content.trees[next].1.submodules.is_empty() {
                content.fetch_submodules(next, sources, &mut proxies).await?;
            }
            next += 1;
        }
        Ok(content)
    }

    pub fn root(&self) -> &WorkTree {
        &self.trees[0].1
    }

    pub fn root_mut(&mut self) -> &mut WorkTree {
        &mut self.trees[0].1
    }

    pub fn place_in(&mut self, dir: &AttemptDir) {
        for (path, tree) in &mut self.trees {
            let index = format!("{}.index", digest::of([path.as_os_str().as_encoded_bytes()]));
            tree.place(dir.part(Part::Code).join(path), dir.private().join(index));
        }
    }

    /// A digest of whatever, beside their content, decides how files are written: attributes, LFS
    /// pointers and missing submodules.
    pub fn layout(&self) -> String {
        let of_tree = |(path, tree): &(PathBuf, WorkTree)| {
            format!("{} {} {}", path.display(), tree.keeps_pointers, tree.attribute_files)
        };
        digest::of(self.trees.iter().map(of_tree).chain(self.problems.iter().cloned()))
    }

    async fn fetch_lfs(
        &mut self,
        position: usize,
        repo: &Repo,
        sources: &Sources<'_>,
    ) -> Result<(), Error> {
        let (path, tree) = &mut self.trees[position];
        tree.keeps_pointers = !repo.environment.fetch_lfs;
        if !tree.uses_lfs {
            return Ok(());
        }
        let settings = tree.mirror.settings_in(&tree.commit, ".lfsconfig").await;
        let named = settings.into_iter().find(|(key, _)| key == "lfs.url").map(|(_, url)| url);
        let lfs_url = named.clone().filter(|url| sources.allow(url));
        tree.mirror = tree
            .mirror
            .with_remote(Remote { lfs_url: lfs_url.clone(), ..tree.mirror.remote().clone() });
        if !tree.keeps_pointers
            && let Err(why) = obtain_lfs(tree).await
        {
            let advice = match (named, lfs_url) {
                (Some(url), None) => {
                    format!(" Its .lfsconfig names {url}, which is not in NAQSHA_REPO_ALLOW.")
                }
                _ => String::new(),
            };
            self.problems.push(format!(
                "LFS files of `{}` are left as pointers: {}.{advice} To work without them, turn off the repository's `fetch_lfs`.",
                path.display(),
                why.unless_passing()?,
            ));
        }
        Ok(())
    }

    async fn fetch_submodules(
        &mut self,
        position: usize,
        sources: &Sources<'_>,
        proxies: &mut Vec<Proxy>,
    ) -> Result<(), Error> {
        let (folder, parent) = &self.trees[position];
        let mut found = Vec::new();
        for module in
            parent.mirror.submodules(&parent.commit).await.iter().filter(|module| module.is_wanted)
        {
            let Some((path, commit)) =
                parent.submodules.iter().find(|(path, _)| *path == module.path)
            else {
                continue;
            };
            if self.trees.len() + found.len() > MAX_SUBMODULES {
                return Err(Error::Git(format!(
                    "{} has more than {MAX_SUBMODULES} submodules",
                    folder.display()
                )));
            }
            let wanted = Submodule {
                parent,
                is_nested: position > 0,
                name: &module.name,
                url: &module.url,
                commit,
            };
            match wanted.obtain(sources, proxies).await {
                Ok(mirror) => found.push((folder.join(path), WorkTree::plan(mirror, commit).await?)),
                Err(why) => self.problems.push(format!(
                    "The submodule `{}` is left empty, because its commit {commit} could not be fetched: {}\n\
                     To work without submodules, turn off the repository's `fetch_submodules`.",
                    folder.join(path).display(),
                    why.unless_passing()?,
                )),
            }
        }
        self.trees.append(&mut found);
        Ok(())
    }
}

impl Sources<'_> {
    fn allow(&self, url: &str) -> bool {
        self.allowed_urls.iter().any(|prefix| prefix.allows(url))
    }
}

struct Submodule<'a> {
    parent: &'a WorkTree,
    /// Its parent is itself a submodule, which no agent can have edited.
    is_nested: bool,
    name: &'a str,
    url: &'a str,
    commit: &'a str,
}

impl Submodule<'_> {
    async fn obtain(
        &self,
        sources: &Sources<'_>,
        proxies: &mut Vec<Proxy>,
    ) -> Result<Mirror, Error> {
        let parent_remote = self.parent.mirror.remote();
        let from = |url: String, credentials: Credentials| {
            let remote = Remote {
                name: url.clone(),
                url,
                base_branch: None,
                lfs_url: None,
                credentials,
                token: None,
            };
            self.parent.mirror.of_submodule(self.name, remote)
        };
        if let Some(copy) = self.local_copy() {
            let mirror = from(copy, parent_remote.credentials.clone());
            if mirror.obtain_pinned(self.commit).await.is_ok() {
                return Ok(mirror);
            }
        }
        let url = resolve_url(&parent_remote.url, self.url);
        let credentials = if sources.allow(&url)
            && matches!(parent_remote.credentials, Credentials::Operator(_))
        {
            parent_remote.credentials.clone()
        } else if url.starts_with("http")
            && repo_url::check(&url).is_ok()
            && self.is_on_base_branch().await?
        {
            let (proxy, proxy_url) = sources.sandbox.public_proxy().await?;
            proxies.push(proxy);
            Credentials::Anonymous(proxy_url)
        } else {
            return Err(Error::Git(format!(
                "{url} is not under a prefix that the operator allows in NAQSHA_REPO_ALLOW."
            )));
        };
        let is_anonymous = matches!(credentials, Credentials::Anonymous(_));
        let mirror = from(url, credentials);
        match mirror.obtain_pinned(self.commit).await {
            Err(Error::Git(why)) if is_anonymous => Err(Error::Git(format!(
                "{why}\nIt was tried as a public repository, since it is not in NAQSHA_REPO_ALLOW."
            ))),
            fetched => fetched.map(|()| mirror),
        }
    }

    /// A repository on this machine keeps the submodules that its owner has fetched.
    fn local_copy(&self) -> Option<String> {
        let parent = Path::new(repo_url::without_file_scheme(&self.parent.mirror.remote().url));
        let is_plain =
            Path::new(self.name).components().all(|part| matches!(part, Component::Normal(_)));
        let copies = [".git/modules", "modules"].map(|folder| parent.join(folder).join(self.name));
        let copy = copies
            .into_iter()
            .find(|copy| is_plain && copy.is_absolute() && copy.join("HEAD").exists())?;
        copy.into_os_string().into_string().ok()
    }

    async fn is_on_base_branch(&self) -> Result<bool, Error> {
        if self.is_nested {
            return Ok(true);
        }
        let mirror = &self.parent.mirror;
        let on_base = mirror.submodules(&mirror.fork_point(&self.parent.commit).await?).await;
        Ok(on_base.iter().any(|module| module.url == self.url))
    }
}

async fn obtain_lfs(tree: &WorkTree) -> Result<(), Error> {
    if tree.mirror.missing_lfs_files(&tree.commit).await?.is_empty() {
        return Ok(());
    }
    let why = match tree.mirror.fetch_lfs(&tree.commit).await {
        Ok(()) => "the remote did not send them".to_owned(),
        Err(error) => error.unless_passing()?.to_string(),
    };
    let missing = tree.mirror.missing_lfs_files(&tree.commit).await?;
    let named = missing[..missing.len().min(MAX_FILES_NAMED)].join(", ");
    match missing.len() {
        0 => Ok(()),
        count => Err(Error::Git(format!("{count} could not be fetched ({named}): {why}"))),
    }
}
