//! The tools, on a real checkout.

use std::os::unix::fs::symlink;

use crate::world::*;

#[tokio::test]
async fn an_edit_changes_only_its_own_words() {
    let w = World::new(Protocol::Anthropic, obedient).await;
    let repo = w.repo("app", &[("a.txt", "\u{feff}one\r\ntwo\r\nsame\r\nsame\r\nlast")]).await;
    let space = w.space("agent", &[&repo]).await;
    let calls = json!([
        ["edit_file", {"path": "a.txt", "old": "one\ntwo", "new": "$& $1\n\\2"}],
        ["edit_file", {"path": "a.txt", "old": "same", "new": "x"}],
        ["edit_file", {"path": "a.txt", "old": "absent", "new": "x"}],
        ["read_file", {"path": "a.txt", "limit": 2}],
        ["grep", {"pattern": "^same$"}],
    ]);
    let results = w.tools(&space, calls).await;
    assert_has(results[1].as_ref().unwrap_err(), "more than once");
    assert_has(results[2].as_ref().unwrap_err(), "does not occur");
    assert_has(
        results[3].as_ref().unwrap(),
        "1\t$& $1\n2\t\\2\n[… truncated: the file has 5 lines; go on with offset 3",
    );
    assert_eq!(results[4].as_deref(), Ok("a.txt:3:same\na.txt:4:same\n"));
    assert_eq!(
        repo.show(&format!("naqsha/{space}"), "a.txt"),
        "\u{feff}$& $1\r\n\\2\r\nsame\r\nsame\r\nlast"
    );
}

#[tokio::test]
async fn no_path_leads_out_of_the_checkout_or_into_git() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (repo, secret) = (w.repo("app", &[("a.txt", "inside")]).await, w.dir.path().join("secret"));
    std::fs::write(&secret, "outside").unwrap();
    let links = [
        ("out", secret.to_str().unwrap()),
        ("up", ".."),
        ("meta", ".git"),
        ("hook", ".git/new"),
        ("in", "a.txt"),
    ];
    links.iter().for_each(|(name, target)| symlink(target, repo.path.join(name)).unwrap());
    repo.commit(&[]);
    let space = w.space("agent", &[&repo]).await;

    let paths = [
        "../x",
        "a/../../x",
        secret.to_str().unwrap(),
        "out",
        "up/x",
        ".git/HEAD",
        "./.GIT/x",
        "a/.git/x",
        "meta/HEAD",
        "hook",
    ];
    let tools = |path: &&str| {
        [
            json!(["read_file", {"path": path}]),
            json!(["write_file", {"path": path, "content": "x"}]),
            json!(["edit_file", {"path": path, "old": "e", "new": "x"}]),
            json!(["grep", {"path": path, "pattern": "."}]),
            json!(["list_files", {"path": path}]),
        ]
    };
    let refusals = w.tools(&space, paths.iter().flat_map(tools).collect()).await;
    assert_eq!(refusals.len(), 50);
    refusals.into_iter().for_each(|result| assert_has(result.unwrap_err(), "is refused"));
    assert_eq!(std::fs::read_to_string(&secret).unwrap(), "outside");
    assert_eq!(repo.refs(), ["refs/heads/main"]);

    let allowed = w
        .tools(&space, json!([["read_file", {"path": "./in"}], ["grep", {"pattern": "side"}]]))
        .await;
    assert_eq!(allowed, [Ok("1\tinside\n".into()), Ok("a.txt:1:inside\n".into())]);
}

#[tokio::test]
async fn reading_tools_see_the_repository_as_git_does() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let files = [
        (".gitignore", "*.log\n"),
        ("src/a.rs", "fn a() {}\n"),
        ("AGENTS.md", "\u{feff}Use tabs.\r\n"),
        ("bin", "a\0"),
    ];
    let repo = w.repo("app", &files).await;
    std::fs::write(repo.path.join("wide.txt"), b"\xff\xfeh\0i\0").unwrap();
    repo.commit(&[]);
    let calls = json!([
        ["bash", {"command": "echo 'fn b' > src/b.log; echo 'fn c' > src/c.rs; git status --short"}],
        ["list_files", {"path": "src"}],
        ["list_files", {"glob": "*.md"}],
        ["grep", {"pattern": "fn \\w", "path": "src"}],
        ["read_file", {"path": "wide.txt"}],
        ["todo_write", {"todos": [{"content": "Look", "status": "in_progress"}]}],
        ["git_log", {"path": "src"}],
        ["grep", {"pattern": "("}],
        ["read_file", {"path": "bin"}],
        ["read_file", {"path": "src"}],
        ["read_file", {"path": "gone"}],
        ["list_files", {"repo": "other"}],
    ]);
    let space = w.space("agent", &[&repo]).await;
    let results = w.tools(&space, calls).await;
    let expected = [
        "?? src/c.rs\n[exit code 0]\n\n[Not delivered, because git ignores it: src/b.log. Use `git add -f` for any \
         that is part of the work.]",
        "src/a.rs\nsrc/c.rs\n",
        "AGENTS.md\n",
        "src/a.rs:1:fn a() {}\nsrc/c.rs:1:fn c\n",
        "1\thi\n",
        "The todo list is updated.",
    ];
    assert_eq!(results[..6], expected.map(|text| Ok(text.to_owned())));
    assert_eq!(results[6].as_ref().unwrap().matches("Test: A person's commit").count(), 1);
    let causes = ["not valid", "binary", "use list_files", "No such file", "must be one of: app"];
    results[7..]
        .iter()
        .zip(causes)
        .for_each(|(result, cause)| assert_has(result.as_ref().unwrap_err(), cause));
    assert_has(w.model.last().system, "# AGENTS.md of `app`\n\nUse tabs.\n");
    assert_eq!(of_type(&w.events(&space).await, "todos_changed", "todos")[0][0]["content"], "Look");
}

#[tokio::test]
async fn a_command_is_bounded_and_gets_none_of_the_runners_settings() {
    let w = World::with(&[("NAQSHA_COMMAND_SECONDS", "3")], Protocol::Anthropic, obedient).await;
    let calls = json!([
        ["bash", {"command": "echo first; yes | head -c 5000000; echo last >&2; exit 3"}],
        ["bash", {"command": "env; cat"}],
        ["bash", {"command": "printf '\\r1%%\\r2%%\\n'; sleep 600", "timeout": 1}],
        ["bash", {"command": "echo started; sleep 600", "timeout": 600}],
    ]);
    let results = w.tools(&w.space("agent", &[]).await, calls).await;
    let long = results[0].as_ref().unwrap_err();
    assert!(
        long.len() <= 64 * 1024
            && long.starts_with("first\n")
            && long.ends_with("last\n[exit code 3]")
    );
    let (kept, rest) = long.split_once("\n[… truncated: ").unwrap();
    let (cut, tail) = rest.split_once(" bytes cut …]\n").unwrap();
    let printed = kept.len() + cut.parse::<usize>().unwrap() + tail.len() - "[exit code 3]".len();
    assert_eq!(printed, "first\nlast\n".len() + 5_000_000);
    let environment = results[1].as_ref().unwrap();
    assert!(environment.contains("PATH=") && !environment.contains("NAQSHA_"), "{environment}");
    assert_eq!(results[2], Err("2%\n[killed at the time limit of 1 seconds]".into()));
    assert_eq!(results[3], Err("started\n[killed at the time limit of 3 seconds]".into()));
}

#[tokio::test]
async fn what_a_command_does_to_git_neither_runs_later_nor_loses_work() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (repo, marker) = (w.repo("app", &[]).await, w.dir.path().join("marker"));
    let plant =
        format!("git config core.fsmonitor 'touch {}; true'; echo 1 > one", marker.display());
    let nest = "git init -q lib && cd lib && echo 2 > two && git add . && git -c user.name=a -c user.email=a@b commit -qm x";
    let calls =
        [&plant, nest, "rm -rf lib/.git .git"].map(|command| json!(["bash", {"command": command}]));
    let space = w.space("agent", &[&repo]).await;
    let results = w.tools(&space, json!(calls)).await;
    assert_has(results[1].as_ref().unwrap_err(), "remove that `.git`");
    assert_eq!(repo.files(&format!("naqsha/{space}")), ["lib/two", "one"]);
    assert!(!marker.exists());
}

#[tokio::test]
async fn a_commit_holds_the_agents_edits_and_nothing_else() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let repo =
        w.repo("app", &[("src/data.json", "{}"), ("dos.txt", "a\r\n"), (".gitmodules", "")]).await;
    std::fs::create_dir(repo.path.join("vendor")).unwrap();
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},vendor", "1".repeat(40)),
    ]);
    std::fs::write(repo.path.join(".gitattributes"), "* text\n").unwrap();
    std::fs::write(repo.path.join(".gitignore"), "*.json\n").unwrap();
    repo.git(&["add", ".gitattributes", ".gitignore"]);
    repo.git(&["commit", "--quiet", "-m", "Rules that came late"]);
    let calls = json!([
        ["grep", {"pattern": "\\{"}],
        ["write_file", {"path": "vendor/patch", "content": "x"}],
        ["bash", {"command": "rm vendor/patch; mkdir out; cd out; seq 5001 | xargs touch"}],
        ["bash", {"command": "touch out/CACHEDIR.TAG dos.txt; git mv src lib"}],
    ]);
    let space = w.space("agent", &[&repo]).await;
    let results = w.tools(&space, calls).await;
    assert_eq!(results[0].as_deref(), Ok("src/data.json:1:{}\n"));
    assert_has(results[1].as_ref().unwrap_err(), "vendor is a submodule");
    assert_has(results[2].as_ref().unwrap_err(), "5001 files are new");
    let changes = repo.git(&["diff", "--name-status", "main", &format!("naqsha/{space}")]);
    assert_eq!(changes, "R100\tsrc/data.json\tlib/data.json\n");
}

#[tokio::test]
async fn a_planning_agent_reads_a_commits_diff() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let repo = w.repo("app", &[("a", "one\n")]).await;
    repo.git(&["tag", "v1"]);
    repo.commit(&[("a", "two\n"), ("b", "other\n")]);
    let calls = ["HEAD", "v1", "HEAD~1", "--output=x"]
        .map(|commit| json!(["git_show", {"commit": commit, "path": "a"}]));
    let told = w.tools(&w.space("review", &[&repo]).await, json!(calls)).await;
    let last = told[0].as_ref().unwrap();
    assert!(
        last.contains("A person's commit")
            && last.ends_with("-one\n+two\n")
            && !last.contains("other"),
        "{last}"
    );
    assert!(told[1] == told[2] && told[1].as_ref().unwrap().ends_with("+one\n"));
    assert_eq!(told[3], Err("There is no commit `--output=x`.".into()));
}

#[tokio::test]
async fn the_end_of_a_file_of_any_size_can_be_read_and_a_write_says_what_it_replaced() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let calls = json!([
        bash("yes $(seq -s. 200) | head -n 60000 > big; echo last >> big"),
        ["read_file", {"path": "big", "offset": 60001}],
        ["write_file", {"path": "new", "content": "a a"}],
        ["edit_file", {"path": "new", "old": "a", "new": "b", "replace_all": true}],
        ["write_file", {"path": "new", "content": "c"}],
        bash("echo 'Your edits cannot be saved until you fix this: '; false"),
    ]);
    let run = w.turn(&w.space("agent", &[]).await, &calls.to_string()).await;
    let expected = [
        "60001\tlast\n",
        "Wrote 3 bytes to new.",
        "Edited new. Occurrences replaced: 2.",
        "Replaced new, which had 3 bytes, with 1 bytes.",
    ];
    assert_eq!(w.told()[1..5], expected.map(|text| Ok(text.to_owned())));
    assert_eq!(
        run["outcome"], "done",
        "a command's output is not mistaken for the runner's own words"
    );
}
