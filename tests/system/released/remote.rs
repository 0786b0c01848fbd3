//! Unfinished work in git, as a release left it: its database, and every ref of its remote.

use std::path::Path;

use super::{new_release, pin, pin_database, read, releases};
use crate::{
    delivery::{branch_of, sh},
    world::*,
};

/// The runners' git settings send this to the test's own repository.
const URL: &str = "https://dummy-url-token@git.example/shop.git";
const SETTINGS: [(&str, &str); 3] = [
    ("NAQSHA_LEASE_SECONDS", "2"),
    ("NAQSHA_QUESTION_SECONDS", "4000000000"),
    ("NAQSHA_REPO_ALLOW", "https://git.example,https://dummy-url-token@git.example"),
];

fn serve_at_url(home: &Path, repo: &Repo) {
    let rule = format!("[url \"{}\"]\ninsteadOf = {URL}\n", repo.path.display());
    std::fs::write(home.join(".gitconfig"), rule).unwrap();
}

/// Each run writes a file that is named after it, and then ends as its name says.
fn unfinished(request: &Request) -> Answer {
    let name = request.step().unwrap_or(request.prompt());
    match (name, request.results().len()) {
        (_, 0) => write(name, name),
        ("held", _) => Gate::default().then(),
        ("failed", _) => Answer::new().call("report_blocked", json!({"reason": "It is late"})),
        ("asking" | "stopped", _) => {
            Answer::new().call("ask_user", json!({"questions": [{"question": "Which?"}]}))
        }
        _ => done(),
    }
}

async fn record(release: &Path) {
    let w = World::with(&SETTINGS, Protocol::Anthropic, unfinished).await;
    let mut repo = Repo::create(&w.dir.path().join("shop"), &[("base", "base")]);
    serve_at_url(w.dir.path(), &repo);
    repo.id = id(&w.ok("repo.add", json!({"name": "shop", "url": URL})).await);
    let space = async || w.space("agent", &[&repo]).await;
    let (delivered, deleted, asking, stopped) =
        (space().await, space().await, space().await, space().await);

    let (on_branch, off_branch) = (w.start(&delivered, "a b").await, w.start(&deleted, "a").await);
    w.settled(&on_branch).await;
    w.settled(&off_branch).await;
    repo.git(&["branch", "--delete", "--force", &format!("naqsha/{off_branch}")]);
    let running = w.start(&space().await, "left>held>last right>held").await;
    w.model.asked(|request| request.step() == Some("held") && !request.results().is_empty()).await;
    let failed = w.start(&space().await, "first>failed").await;
    w.settled(&failed).await;
    let (question, _) = w.send_and_wait(&asking, "asking").await;
    w.ok("run.stop", json!({"run_id": w.send_and_wait(&stopped, "stopped").await.0})).await;

    let state = json!({
        "workspace": w.workspace, "delivered": [delivered, on_branch], "deleted": deleted,
        "stopped": stopped, "question": question, "running": running, "failed": failed,
    });
    pin_database(release, "remote.sql", &w.database_url).await;
    pin(release, "remote.json", &format!("{state}\n"));
    repo.git(&["bundle", "create", release.join("remote.bundle").to_str().unwrap(), "--all"]);
}

#[tokio::test]
async fn the_unfinished_work_that_a_release_left_in_git_is_delivered() {
    if let Some(release) = new_release() {
        record(&release).await;
    }
    for release in releases() {
        let state: Value = serde_json::from_str(&read(&release, "remote.json")).unwrap();
        // The paths that a step was approved with must still count after the upgrade.
        let with_paths = r#"{"key":"last","paths":[".circleci/"],"#;
        let dump = read(&release, "remote.sql").replace(r#"{"key":"last","#, with_paths);
        let (url, scratch) = (restored(&dump).await, tempfile::tempdir().unwrap());
        let repo = Repo { id: String::new(), path: scratch.path().to_owned() };
        repo.git(&[
            "clone",
            "--quiet",
            "--mirror",
            release.join("remote.bundle").to_str().unwrap(),
            ".",
        ]);
        let home = tempfile::tempdir().unwrap();
        serve_at_url(home.path(), &repo);
        let settings = [&SETTINGS[..], &[("HOME", home.path().to_str().unwrap())]].concat();
        // The steps that were under way have made their edits, so only a new run writes one.
        let script =
            |request: &Request| match request.step().or(request.prompt().lines().next_back()) {
                Some("last") if request.results().is_empty() => {
                    sh("mkdir .circleci; touch .circleci/ci last")
                }
                Some("more") if request.results().is_empty() => write("more", ""),
                _ => done(),
            };
        let w = World::over(url, &settings, Protocol::Anthropic, script).await;
        let api = Api { workspace: text(&state["workspace"]), ..w.clone() };
        let (refs_before, name) = (repo.refs(), |name: &str| text(&state[name]));
        let files = |delivered: Value| repo.files(&branch_of(&delivered)).join(" ");

        let running = api.settled(&name("running")).await;
        assert_eq!(
            repo.subjects(&branch_of(&running)),
            ["left", "right", "held", "last"].map(|key| format!("Title of {key}"))
        );
        assert_eq!(running["nodes"][2]["evidence"]["outside_paths"], json!(["last"]));
        assert_eq!(files(running), ".circleci/ci base held last left right");
        api.ok("ticket.retry", json!({"plan_id": name("failed"), "key": "failed"})).await;
        assert_eq!(files(api.settled(&name("failed")).await), "base failed first");
        api.reply_to(&api.pending().await[0], json!([{"text": "This"}])).await;
        assert_eq!(files(api.ended(&name("question")).await), "asking base");
        assert_eq!(files(api.turn(&name("stopped"), "more").await), "base more stopped");
        assert_eq!(files(api.turn(&name("deleted"), "more").await), "a base more");
        let follow_up = api.turn(&text(&state["delivered"][0]), "more").await;
        assert_eq!(branch_of(&follow_up), format!("naqsha/{}", text(&state["delivered"][1])));
        assert_eq!(files(follow_up), "a b base more");

        assert!(
            repo.refs()
                .iter()
                .all(|name| refs_before.contains(name) || name.starts_with("refs/heads/"))
        );
        let shown = json!([
            api.list("repo.list", json!({})).await,
            api.list("audit.list", json!({})).await
        ])
        .to_string();
        assert!(shown.contains("https://***@git.example") && !shown.contains("dummy-url-token"));
    }
}
