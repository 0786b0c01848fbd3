//! Git content is whole: submodules, LFS files, attributes and instructions.

use std::path::Path;

use super::{Server, branch_of, follows_steps, step, with_check};
use crate::world::{runners::*, *};

const LFS_RULE: &str = "*.bin filter=lfs diff=lfs merge=lfs -text\n";

/// Records a submodule without fetching it, as a server's copy has it.
fn add_submodule(repo: &Repo, path: &str, url: &str, commit: &str) {
    for (key, value) in [("path", path), ("url", url)] {
        repo.git(&["config", "--file", ".gitmodules", &format!("submodule.{path}.{key}"), value]);
    }
    std::fs::create_dir_all(repo.path.join(path)).unwrap();
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},{path}", commit.trim()),
    ]);
    repo.commit(&[]);
}

fn with_lfs(path: &Path) -> Repo {
    let repo = Repo::create(path, &[(".gitattributes", LFS_RULE)]);
    repo.git(&["lfs", "install", "--local"]);
    repo.commit(&[("old.bin", "the old content")]);
    repo
}

async fn submodules_lfs_files_and_line_endings_are_whole(user: User) {
    let mut w = World::with(&[("NAQSHA_REPO_ALLOW", "/")], Protocol::OpenAi, follows_steps).await;
    let home = Home::new(user);
    let inner = with_lfs(&home.path.join("inner"));
    let library = Repo::create(&home.path.join("lib"), &[("lib.txt", "from the library\n")]);
    add_submodule(
        &library,
        "inner",
        inner.path.to_str().unwrap(),
        &inner.git(&["rev-parse", "HEAD"]),
    );
    let mut repo = with_lfs(&home.path.join("app"));
    repo.commit(&[
        (".gitattributes", &format!("{LFS_RULE}*.bat text eol=crlf\n")),
        ("old.bat", "echo 1\r\n"),
    ]);
    repo.commit(&[
        ("CLAUDE.md", "The rule of the root"),
        ("web/AGENTS.md", "The rule of web"),
        ("web/app.ts", ""),
    ]);
    add_submodule(&repo, "vendor/lib", "../lib", &library.git(&["rev-parse", "HEAD"]));
    library.commit(&[("lib.txt", "a later commit\n")]);
    let setup = "git submodule update --init --recursive && git lfs ls-files";
    repo.id = id(&w.ok("repo.add", json!({"name": "app", "url": repo.path, "setup": setup})).await);
    home.hand_over();
    w.replace_runner(user, &home, Machine::default()).await;

    let calls = json!([
        bash("cat vendor/lib/lib.txt vendor/lib/inner/old.bin old.bin; cat -A old.bat; touch old.b*; git status --short"),
        ["read_file", {"path": "web/app.ts"}],
        ["read_file", {"path": "web/app.ts"}],
        bash("printf 'the new content' > new.bin; printf 'echo 2\r\n' > new.bat"),
    ]);
    let later = with_check(step("b", &["a"], json!([])), "grep -x 'the new content' new.bin");
    let branch = branch_of(&w.completed_in(&repo, json!([step("a", &[], calls), later])).await);
    let told = w.told_in("a");
    assert_eq!(
        told[0].as_deref(),
        Ok("from the library\nthe old contentthe old contentecho 1^M$\n[exit code 0]")
    );
    assert_eq!(
        [1, 2].map(|n| told[n].as_ref().unwrap().contains("The rule of web")),
        [true, false]
    );
    assert_has(w.model.last().system, "# CLAUDE.md of `app`\n\nThe rule of the root");

    assert_eq!(repo.git(&["diff", "--name-only", "main", &branch]), "new.bat\nnew.bin\n");
    assert_eq!(repo.show(&branch, "new.bat"), "echo 2\n");
    assert_has(repo.show(&branch, "new.bin"), "oid sha256:");
    repo.git(&["switch", "--quiet", &branch]);
    assert_eq!(std::fs::read_to_string(repo.path.join("new.bin")).unwrap(), "the new content");
}

#[tokio::test]
async fn content_is_whole_as_root() {
    submodules_lfs_files_and_line_endings_are_whole(User::Root).await;
}

#[tokio::test]
async fn content_is_whole_as_an_ordinary_user() {
    submodules_lfs_files_and_line_endings_are_whole(User::Ordinary).await;
}

#[tokio::test]
async fn a_missing_submodule_or_lfs_object_is_named_and_can_be_done_without() {
    let w = World::new(Protocol::OpenAi, follows_steps).await;
    let mut repo = with_lfs(&w.dir.path().join("app"));
    add_submodule(&repo, "vendor", "../gone", &"1".repeat(40));
    std::fs::remove_dir_all(repo.path.join(".git/lfs/objects")).unwrap();
    repo.id = id(&w.ok("repo.add", json!({"name": "app", "url": repo.path})).await);

    let plan = id(&w
        .plan_in(
            &repo,
            json!([step("a", &[], json!([bash("head -c 7 old.bin; echo x > new.bin")]))]),
        )
        .await);
    let error = text(&w.run_of(&plan, "a").await["error"]);
    assert_has(&error, "1 could not be fetched (old.bin)");
    assert_has(&error, "The submodule `app/vendor` is left empty");
    assert_eq!(w.turn(&w.space("review", &[&repo]).await, "Look").await["outcome"], "done");
    assert_has(w.model.last().system, "The submodule `app/vendor` is left empty");

    w.update(&repo, json!({"fetch_submodules": false, "fetch_lfs": false})).await;
    w.ok("ticket.retry", json!({"plan_id": plan, "key": "a"})).await;
    assert_has(repo.show(&branch_of(&w.settled(&plan).await), "new.bin"), "oid sha256:");
    assert_eq!(w.told_in("a")[0].as_deref(), Ok("version\n[exit code 0]"));
}

#[tokio::test]
async fn a_submodule_comes_only_from_where_the_operator_allows_or_the_base_branch_names() {
    let (server, elsewhere) = (Server::start().await, tempfile::tempdir().unwrap());
    let w =
        World::with(&[("NAQSHA_OUTBOUND_ALLOW", &server.url)], Protocol::OpenAi, obedient).await;
    let (private, repo) =
        (Repo::create(elsewhere.path(), &[("plans", "")]), w.repo("app", &[]).await);
    add_submodule(
        &repo,
        "local",
        private.path.to_str().unwrap(),
        &private.git(&["rev-parse", "HEAD"]),
    );
    add_submodule(&repo, "public", &format!("{}/named", server.url), &"1".repeat(40));
    let space = w.space("agent", &[&repo]).await;
    let told = w.tools(&space, json!([bash("ls local; sed -i s/named/edited/ .gitmodules")])).await;
    assert_eq!(told[0].as_deref(), Ok("[exit code 0]"));
    assert_has(
        w.model.last().system,
        "is not under a prefix that the operator allows in NAQSHA_REPO_ALLOW",
    );

    w.turn(&space, "Again").await;
    let heard = server.heard().concat();
    assert!(heard.contains("GET /named/info/refs") && !heard.contains("edited"), "{heard}");
}

#[tokio::test]
async fn an_edit_in_a_submodule_is_refused_and_what_is_planted_there_never_runs_outside() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (library, repo) =
        (Repo::create(&w.dir.path().join("lib"), &[("f", "1\n")]), w.repo("app", &[]).await);
    add_submodule(&repo, "vendor", "../lib", &library.git(&["rev-parse", "HEAD"]));
    add_submodule(&repo, "ignored/lib [1]", "../lib", &library.git(&["rev-parse", "HEAD"]));
    repo.commit(&[(".gitignore", "ignored/")]);
    let marker = w.dir.path().join("marker");
    let plant = format!(
        "cd vendor; echo '* filter=x' > .gitattributes; git config filter.x.clean 'touch {0}; cat'; git config core.fsmonitor 'touch {0}; false'; echo 2 > f",
        marker.display()
    );
    let calls = json!([["write_file", {"path": "vendor/new", "content": ""}], bash(&plant), bash("echo 1 > vendor/f; echo kept > file")]);
    let space = w.space("agent", &[&repo]).await;
    let told = w.tools(&space, calls).await;
    told[..2]
        .iter()
        .for_each(|result| assert_has(result.as_ref().unwrap_err(), "vendor is a submodule"));
    assert!(told[2].is_ok() && !marker.exists(), "{told:?}");
    assert_eq!(repo.git(&["diff", "--name-only", "main", &format!("naqsha/{space}")]), "file\n");
}
