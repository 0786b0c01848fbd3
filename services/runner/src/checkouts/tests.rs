//! Checkouts over git and a disk, with no planner and no command.

use std::{
    collections::HashMap,
    fs,
    io::{Read, Seek, Write},
    os::unix::fs::MetadataExt,
    sync::Mutex,
};

use futures::{
    FutureExt,
    future::{BoxFuture, ready},
};
use naqsha_protocol::{
    api::repos::Repo,
    id::{RepoId, RunId, WorkspaceId},
    internal::code::Edits,
};

use super::*;
use crate::{
    git::{Bundle, Mirror, tests::Source},
    sandbox::{SandboxConfig, SandboxKind},
};

/// What a runner has, over a folder of the test's.
pub struct Bench {
    pub source: Source,
    pub store: Arc<Store>,
    pub sandbox: Sandbox,
    repo: Repo,
    bundles: Arc<InMemory>,
}

/// The prerequisites and the bytes of a bundle.
type Stored = (Vec<String>, Vec<u8>);

#[derive(Default)]
struct InMemory(Mutex<HashMap<String, Stored>>);

impl BundleStore for InMemory {
    fn put<'a>(
        &'a self,
        commit: &'a str,
        mut bundle: Bundle,
        _: bool,
    ) -> BoxFuture<'a, Result<Result<(), String>, Error>> {
        let mut bytes = Vec::new();
        bundle.content.rewind().and_then(|()| bundle.content.read_to_end(&mut bytes)).unwrap();
        self.0.lock().unwrap().insert(commit.to_owned(), (bundle.prerequisites, bytes));
        ready(Ok(Ok(()))).boxed()
    }

    fn get<'a>(
        &'a self,
        commit: &'a str,
        mirror: &'a Mirror,
    ) -> BoxFuture<'a, Result<Option<Bundle>, Error>> {
        let bundle = self.0.lock().unwrap().get(commit).map(|(prerequisites, bytes)| {
            let mut bundle = mirror.empty_bundle(prerequisites.clone());
            bundle.content.write_all(bytes).map(|()| bundle).unwrap()
        });
        ready(Ok(bundle)).boxed()
    }
}

impl Bench {
    pub async fn new(files: &[(&str, &str)]) -> Self {
        let source = Source::new(files);
        let store = Store::open(&source.scratch.path().join("work"), None, u64::MAX).await.unwrap();
        let config = SandboxConfig { kind: SandboxKind::External, ..SandboxConfig::default() };
        let sandbox = Sandbox::new(&config, source.scratch.path()).await.unwrap();
        let repo = serde_json::json!({"id": RepoId::generate(), "name": "app", "url": source.path});
        Self {
            source,
            store,
            sandbox,
            repo: serde_json::from_value(repo).unwrap(),
            bundles: Arc::default(),
        }
    }

    fn archive(&self, mirror: Mirror) -> Archive {
        Archive { mirror, bundles: self.bundles.clone(), old_refs: "refs/naqsha".into() }
    }

    pub fn without_repo(&self, lease: Lease) -> Checkouts<'_> {
        let owner = Owner {
            lease,
            space_id: SpaceId::generate(),
            title: "A run".into(),
            max_file_mb: 1,
            path_rules: None,
            allowed_urls: Vec::new(),
            command_time: Duration::ZERO,
            halt: Arc::default(),
        };
        Checkouts::new(&self.store, &self.sandbox, owner)
    }

    async fn open(&self, run_id: RunId, attempt: i32) -> (Checkouts<'_>, Opened) {
        let mirror = self.store.mirror(WorkspaceId::SERVER, &self.repo, None);
        let base = mirror.base().await.unwrap();
        let (edits, secrets) = (Edits::none(&base), Ok(Default::default()));
        let archive = self.archive(mirror);
        let mut checkouts = self.without_repo(Lease {
            workspace_id: WorkspaceId::SERVER,
            run_id,
            attempt,
            claim_id: naqsha_protocol::id::ClaimId::generate(),
        });
        checkouts
            .add(Start {
                checked_from: edits.base.clone(),
                plan_start: None,
                needs_checkpoint: false,
                repo: self.repo.clone(),
                archive,
                edits,
                origin: base,
                secrets,
            })
            .await
            .unwrap();
        let opened = checkouts.open(Readiness::ForWork).await.unwrap();
        (checkouts, opened)
    }
}

#[tokio::test]
async fn the_next_run_gets_the_same_folder_with_only_what_differs_written_again() {
    let bench =
        Bench::new(&[("same", "1"), ("edited", "1"), ("moved_on", "1"), (".gitignore", "junk")])
            .await;
    let (mut first, _) = bench.open(RunId::generate(), 1).await;
    let folder = first.all()[0].folder().to_owned();
    let changed_at = || {
        folder
            .join("same")
            .metadata()
            .map(|found| (found.ino(), found.ctime(), found.ctime_nsec()))
            .unwrap()
    };
    let before = changed_at();
    first.lend_for("").await.unwrap();
    for name in ["edited", "new", "junk"] {
        fs::write(folder.join(name), "2").unwrap();
    }
    first.save().await.unwrap().unwrap();
    let (elsewhere, edits) = (bench.archive(bench.source.mirror()), &first.all()[0].edits);
    elsewhere.obtain([&edits.tip]).await.unwrap();
    let changes = elsewhere.mirror.changes(&edits.base, &edits.tip).unwrap();
    assert_eq!(
        Vec::from_iter(changes.iter().map(|change| change.path.as_path())),
        ["edited", "new"]
    );
    first.close().await;

    bench.source.commit(&[("moved_on", "3")]);
    let _second = bench.open(RunId::generate(), 1).await;
    let read = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
    assert_eq!(["edited", "moved_on", "new", "junk"].map(read), ["1", "3", "", ""]);
    assert_eq!(changed_at(), before);
}

#[tokio::test]
async fn a_folder_that_is_kept_serves_only_the_very_next_attempt_at_its_run() {
    let (bench, run) = (Bench::new(&[(".gitignore", "installed")]).await, RunId::generate());
    let (mut first, _) = bench.open(run, 1).await;
    first.lend_for("").await.unwrap();
    fs::write(first.all()[0].folder().join("installed"), "").unwrap();
    first.keep_for_next_attempt().await;
    for (run_id, attempt, is_kept) in
        [(RunId::generate(), 2, false), (run, 3, false), (run, 2, true)]
    {
        let (checkouts, opened) = bench.open(run_id, attempt).await;
        let has_file = checkouts.all()[0].folder().join("installed").exists();
        assert_eq!((matches!(opened, Opened::AsLeft), has_file), (is_kept, is_kept));
    }
}

#[tokio::test]
async fn what_a_file_tool_wrote_is_gone_for_the_next_run_even_if_git_ignores_it() {
    let bench = Bench::new(&[("a/edited", "1"), (".gitignore", "out/")]).await;
    let mut folders = Vec::new();
    // After the first run, the folder is filled without a look at all of its files.
    for written in [&["a/edited"][..], &["b/new", "a/edited"], &["b/new", "out/deep/junk"], &[]] {
        let (mut run, _) = bench.open(RunId::generate(), 1).await;
        let folder = run.all()[0].folder().to_owned();
        assert_eq!(folder.read_dir().unwrap().count(), 2, "before {written:?}");
        assert_eq!(fs::read(folder.join("a/edited")).unwrap(), b"1");
        for path in written {
            fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), "2").unwrap();
            run.all_mut()[0].touch(path.into(), true);
            let note = run.save().await.unwrap().unwrap();
            assert_eq!(
                (note.contains("ignores it: out/"), run.is_lent),
                (path.ends_with("junk"), path.ends_with("junk"))
            );
        }
        run.close().await;
        folders.push(folder);
    }
    folders.dedup();
    assert_eq!(folders.len(), 1);
}

#[tokio::test]
async fn a_commit_whose_bundle_needs_that_very_commit_comes_from_the_remote() {
    let bench = Bench::new(&[]).await;
    let mirror = bench.store.mirror(WorkspaceId::SERVER, &bench.repo, None);
    let base = mirror.base().await.unwrap();
    let bundle = mirror.bundle(&base, std::slice::from_ref(&base), &[]).await.unwrap();
    bench.bundles.put(&base, bundle, false).await.unwrap().unwrap();

    let elsewhere = bench.archive(bench.source.mirror());
    elsewhere.obtain([&base]).await.unwrap();
    assert!(elsewhere.mirror.has(&base));
}
