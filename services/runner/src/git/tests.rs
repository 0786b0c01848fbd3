//! The git layer, with git alone.

use std::{collections::BTreeSet, fs, path::PathBuf, process::Command};

use tempfile::TempDir;

use super::*;

/// A person's repository, beside a folder for whatever works on it.
pub struct Source {
    pub path: PathBuf,
    pub scratch: TempDir,
}

impl Source {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let source = Self { path: scratch.path().join("source"), scratch };
        fs::create_dir(&source.path).unwrap();
        source.git(&["init", "--quiet"]);
        source.commit(files);
        source
    }

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&self.path);
        let output = git
            .args(["-c", "user.name=T", "-c", "user.email=t@localhost"])
            .args(args)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        for (name, content) in files {
            fs::create_dir_all(self.path.join(name).parent().unwrap()).unwrap();
            fs::write(self.path.join(name), content).unwrap();
            self.git(&["add", "--force", name]);
        }
        self.git(&["commit", "--quiet", "--allow-empty", "-m", "A commit"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn mirror(&self) -> Mirror {
        let (name, url) = ("app".to_owned(), self.path.display().to_string());
        let credentials = Credentials::Operator(None);
        let remote =
            Remote { name, url, base_branch: None, lfs_url: None, credentials, token: None };
        Mirror::new(self.scratch.path().join("mirror"), remote)
    }

    /// The tip, in one folder that every call uses again.
    pub async fn checked_out(&self, setup: Option<&TreeChange>) -> WorkTree {
        let mirror = self.mirror();
        let mut tree = WorkTree::plan(mirror.clone(), &mirror.base().await.unwrap()).await.unwrap();
        tree.place(self.scratch.path().join("files"), self.scratch.path().join("index"));
        tree.check_out(setup, None).await.unwrap();
        tree
    }
}

/// The files of the next commit that differ from the last, each with its content.
async fn edits(tree: &mut WorkTree) -> Vec<(String, String)> {
    let touched = Touched::Anything { command: String::new() };
    let (snapshot, mut edits) = (tree.snapshot(&touched).await.unwrap().unwrap(), Vec::new());
    for change in tree.mirror.changes(&tree.tree, &snapshot.tree).unwrap() {
        let blob = tree.mirror.content_of(change.new.unwrap()).unwrap();
        edits.push((change.path.display().to_string(), String::from_utf8(blob).unwrap()));
    }
    edits
}

#[tokio::test]
async fn files_follow_their_attributes_in_both_directions() {
    let source = Source::new(&[("old.txt", "committed\r\nbefore the rules\r\n"), ("a.bat", "a\n")]);
    let rules = "*.txt text\n*.bat text eol=crlf\n*.ini working-tree-encoding=ISO-8859-1\n";
    source.commit(&[(".gitattributes", rules)]);
    let mut tree = source.checked_out(None).await;
    assert_eq!(fs::read(tree.folder.join("a.bat")).unwrap(), b"a\r\n");
    assert!(tree.attributes_of("new.bat".as_ref()).await.unwrap().is_crlf);

    fs::remove_file(tree.folder.join("old.txt")).unwrap();
    fs::write(tree.folder.join("old.txt"), "committed\r\nbefore the rules\r\n").unwrap();
    fs::write(tree.folder.join("b.bat"), "b\r\n").unwrap();
    fs::write(tree.folder.join("c.ini"), b"caf\xe9").unwrap();
    assert_eq!(
        edits(&mut tree).await,
        [("b.bat".into(), "b\n".into()), ("c.ini".into(), "café".into())]
    );
}

#[tokio::test]
async fn what_a_setup_made_follows_to_another_commit_but_never_hides_that_commits_own_change() {
    let source = Source::new(&[("patched", "1"), ("both", "1")]);
    let mut tree = source.checked_out(None).await;
    for name in ["patched", "both", "made", "later_a_folder"] {
        fs::write(tree.folder.join(name), "setup").unwrap();
    }
    tree.reset_baseline().await.unwrap();
    let stamps = tree.stamps_of_setup().await.unwrap();
    let setup = TreeChange { from: tree.tree, to: tree.baseline.tree, stamps };

    source.commit(&[("both", "2"), ("later_a_folder/file", "2")]);
    let mut tree = source.checked_out(Some(&setup)).await;
    let read = |name| fs::read_to_string(tree.folder.join(name)).unwrap();
    assert_eq!(
        ["patched", "made", "both", "later_a_folder/file"].map(read),
        ["setup", "setup", "2", "2"]
    );
    assert_eq!(edits(&mut tree).await, []);
}

#[tokio::test]
async fn no_folder_is_made_through_a_link() {
    let source = Source::new(&[]);
    let (mut tree, outside) = (source.checked_out(None).await, tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(outside.path(), tree.folder.join("link")).unwrap();
    tree.place(tree.folder.join("link/module"), source.scratch.path().join("other-index"));
    assert!(tree.check_out(None, None).await.is_err());
    assert_eq!(outside.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn tags_are_as_the_remote_has_them_now() {
    let source = Source::new(&[]);
    let mirror = source.mirror();
    source.git(&["tag", "v1"]);
    mirror.base().await.unwrap();
    assert!(mirror.tags().await.unwrap().ends_with(" refs/tags/v1\n"));
    source.git(&["tag", "--delete", "v1"]);
    mirror.base().await.unwrap();
    assert_eq!(mirror.tags().await.unwrap(), "");
}

#[tokio::test]
async fn a_lock_that_a_killed_runner_left_does_not_stop_the_next() {
    let source = Source::new(&[]);
    source.mirror().base().await.unwrap();
    fs::write(
        source
            .mirror()
            .git_dir()
            .join(format!("refs/fetched/{}.lock", crate::digest::of(["HEAD"]))),
        "",
    )
    .unwrap();
    let tip = source.commit(&[("a", "")]);
    assert_eq!(source.mirror().base().await.unwrap(), tip);
}

/// Each step of a random plan joins some earlier ones, in any order, and adds a file of its own.
#[tokio::test]
async fn a_join_holds_the_work_of_every_commit_whatever_their_order() {
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};

    let source = Source::new(&[("base", "")]);
    let mirror = source.mirror();
    let base = mirror.base().await.unwrap();
    let file = mirror.file_at(&base, "base".as_ref()).unwrap();
    let mut dice = StdRng::seed_from_u64(1);
    for plan in 0..20 {
        let mut steps: Vec<(String, BTreeSet<PathBuf>)> = Vec::new();
        for step in 0..8 {
            let mut before = Vec::from_iter(steps.iter().filter(|_| dice.random_bool(0.5)));
            before.shuffle(&mut dice);
            let mut commits = Vec::from_iter(before.iter().map(|(commit, _)| commit.clone()));
            commits.extend(commits.is_empty().then(|| base.clone()));
            let (merged, parents) = mirror.join(&commits, &base).await.unwrap();
            let changes = mirror.changes(&base, &merged.tree).unwrap();
            let mut files = BTreeSet::from_iter(changes.into_iter().map(|change| change.path));
            assert_eq!(files, before.iter().flat_map(|(_, files)| files.clone()).collect());

            let own = PathBuf::from(format!("{plan}-{step}"));
            let tree = mirror.with_files(&merged.tree, [(&*own, file)]).unwrap();
            files.insert(own);
            steps.push((mirror.write_commit(&Commit::new(&tree, &parents, "")).unwrap(), files));
        }
    }
}

#[tokio::test]
async fn a_named_pipe_that_a_file_tool_has_refused_is_not_read() {
    let source = Source::new(&[]);
    let mut tree = source.checked_out(None).await;
    nix::unistd::mkfifo(&tree.folder.join("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let touched = Touched::File { path: "pipe".into(), is_whole: false };
    assert!(tree.snapshot_of_file(&touched).await.unwrap().is_none());
}
