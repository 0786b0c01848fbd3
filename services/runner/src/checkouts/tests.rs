//! Checkouts over git and a disk, with no planner and no command.

use std::{fs, os::unix::fs::MetadataExt};

use naqsha_protocol::{
    api::repos::Repo,
    id::{RepoId, RunId, WorkspaceId},
    internal::attempt::Edits,
};

use super::*;
use crate::{
    git::tests::Source,
    sandbox::{SandboxConfig, SandboxKind},
};

/// What a runner has, over a folder of the test's.
pub struct Bench {
    pub source: Source,
    pub store: Arc<Store>,
    pub sandbox: Sandbox,
    repo: Repo,
}

impl Bench {
    pub async fn new(files: &[(&str, &str)]) -> Self {
        let source = Source::new(files);
        let store = Store::open(&source.scratch.path().join("work"), None, u64::MAX).await.unwrap();
        let sandbox = Sandbox::new(&SandboxConfig {
            kind: SandboxKind::External,
            ..SandboxConfig::default()
        })
        .await;
        let repo = serde_json::json!({"id": RepoId::generate(), "name": "app", "url": source.path});
        Self { source, store, sandbox, repo: serde_json::from_value(repo).unwrap() }
    }

    pub fn without_repo(&self, lease: Lease) -> Checkouts<'_> {
        let owner = Owner {
            lease,
            space_id: SpaceId::generate(),
            title: "A run".into(),
            checkpoint_ref: format!("refs/naqsha/{}", lease.run_id),
            space_refs: "refs/naqsha".into(),
            allowed_urls: Vec::new(),
            command_time: Duration::ZERO,
            halt: Arc::default(),
        };
        Checkouts::new(&self.store, &self.sandbox, owner)
    }

    async fn open(&self, run_id: RunId, attempt: i32) -> (Checkouts<'_>, Opened) {
        let mirror = self.store.mirror(WorkspaceId::SERVER, &self.repo);
        let base = mirror.base().await.unwrap();
        let (edits, secrets) =
            (Edits { tip: base.clone(), base, start: None }, Ok(Default::default()));
        let mut checkouts =
            self.without_repo(Lease { workspace_id: WorkspaceId::SERVER, run_id, attempt });
        checkouts
            .add(Start { repo: self.repo.clone(), mirror, edits, conflicted: None, secrets })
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
        folder.join("same").metadata().map(|it| (it.ino(), it.ctime(), it.ctime_nsec())).unwrap()
    };
    let before = changed_at();
    for name in ["edited", "new", "junk"] {
        fs::write(folder.join(name), "2").unwrap();
    }
    first.save().await.unwrap().unwrap();
    assert_eq!(
        bench.source.git(&["diff", "--name-only", "HEAD", &first.all()[0].edits.tip]),
        "edited\nnew"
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
