//! A git host over HTTP that is well, down, silent or slow, and what `repo.add` finds out about one.

use std::{path::PathBuf, process::Stdio, time::Duration};

use axum::{
    body::Bytes,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use tokio::{io::AsyncWriteExt, net::TcpListener, process::Command, sync::watch};
use tokio_util::task::AbortOnDropHandle;

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Well,
    Refusing(u16),
    Silent,
    /// Each exchange takes longer than a run waits.
    Slow,
}

/// `git http-backend` over a folder of repositories.
struct Host {
    url: String,
    folder: tempfile::TempDir,
    health: watch::Sender<Health>,
    /// The size of each push.
    pushes: Arc<Mutex<Vec<usize>>>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Host {
    async fn start() -> Self {
        let (listener, folder) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), tempfile::tempdir().unwrap());
        let (url, health) = (
            format!("http://{}", listener.local_addr().unwrap()),
            watch::Sender::new(Health::Well),
        );
        let pushes = Arc::<Mutex<Vec<usize>>>::default();
        let (root, watched, counted) =
            (folder.path().to_owned(), health.subscribe(), pushes.clone());
        let answer = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
            match *watched.clone().wait_for(|health| *health != Health::Silent).await.unwrap() {
                Health::Refusing(status) => {
                    return StatusCode::from_u16(status).unwrap().into_response();
                }
                Health::Well | Health::Silent | Health::Slow => {}
            }
            if *watched.borrow() == Health::Slow
                && method == Method::GET
                && uri.query().unwrap().ends_with("upload-pack")
            {
                tokio::time::sleep(Duration::from_secs(11)).await;
            }
            counted
                .lock()
                .unwrap()
                .extend(uri.path().ends_with("receive-pack").then_some(body.len()));
            backend(root, method, uri, headers, body).await
        };
        let routes =
            axum::Router::new().fallback(answer).layer(axum::extract::DefaultBodyLimit::disable());
        let _server =
            AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, routes).into_future()));
        Self { url, folder, health, pushes, _server }
    }

    async fn repo(&self, w: &World, files: &[(&str, &str)]) -> Repo {
        let mut repo = Repo::create(&self.folder.path().join("app"), files);
        repo.git(&["config", "http.receivepack", "true"]);
        let added =
            w.ok("repo.add", json!({"name": "app", "url": format!("{}/app", self.url)})).await;
        assert_eq!(added["warning"], Value::Null);
        repo.id = id(&added);
        repo
    }
}

async fn backend(
    root: PathBuf,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_PROJECT_ROOT", root);
    let query = uri.query().unwrap_or_default();
    git.envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REQUEST_METHOD", method.as_str()),
        ("PATH_INFO", uri.path()),
        ("QUERY_STRING", query),
    ]);
    for (header, name) in [
        ("content-type", "CONTENT_TYPE"),
        ("git-protocol", "GIT_PROTOCOL"),
        ("content-encoding", "HTTP_CONTENT_ENCODING"),
    ] {
        git.envs(headers.get(header).map(|value| (name, value.to_str().unwrap())));
    }
    let mut child = git
        .arg("http-backend")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(&body).await.unwrap();
    let output = child.wait_with_output().await.unwrap().stdout;
    let (head, body) =
        output.split_at(output.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4);
    let lines = str::from_utf8(head).unwrap().lines().filter_map(|line| line.split_once(": "));
    let response = lines.fold(Response::builder(), |response, (name, value)| match name {
        "Status" => response.status(&value[..3]),
        _ => response.header(name, value),
    });
    response.body(body.to_vec().into()).unwrap()
}

async fn delay_of(w: &World, plan: &str, key: &str) -> String {
    let waits = async || w.run_of(plan, key).await["delay"]["reason"].take();
    eventually("the wait", async || waits().await.is_string()).await;
    text(&waits().await)
}

#[tokio::test]
async fn a_delivery_is_one_push_of_only_its_new_objects() {
    let host = Host::start().await;
    let (w, script) = scripted(&[("NAQSHA_REPO_ALLOW", &host.url)]).await;
    let noise = String::from_iter((0..30_000).map(|_| format!("{:x}", rand::random::<u128>())));
    let repo = host.repo(&w, &[("large", &noise)]).await;
    ["a", "b", "c"].iter().for_each(|key| script.set(key, [write(key, "1"), write(key, "2")]));
    let plan = w.carry_out(&repo, graph("a>c b>c")).await;
    // No ref is left that points at anything which the runner has.
    repo.git(&["branch", "-D", &branch_of(&plan)]);
    repo.commit(&[]);
    script.set("More", [write("d", "")]);
    w.turn(&text(&plan["space_id"]), "More").await;
    let pushes = host.pushes.lock().unwrap().clone();
    assert!(pushes.len() == 2 && pushes.iter().all(|bytes| *bytes < 4000), "{pushes:?}");
}

#[tokio::test]
async fn runs_sit_out_a_host_that_is_down_or_silent_without_a_slot() {
    let host = Host::start().await;
    let (w, script) =
        scripted(&[("NAQSHA_REPO_ALLOW", &host.url), ("NAQSHA_RUNNER_SLOTS", "1")]).await;
    let repo = host.repo(&w, &[]).await;
    for (health, reason) in
        [(Health::Silent, "is slow to answer"), (Health::Refusing(503), "returned error: 503")]
    {
        host.health.send_replace(health);
        script.set("a", [write("a", "")]);
        let plan = w.start(&w.space("plan", &[&repo]).await, "a b").await;
        assert_has(delay_of(&w, &plan, "a").await, reason);
        assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["outcome"], "done");
        assert_has(w.notices(&w.plan(&plan).await).await, reason);
        host.health.send_replace(Health::Well);
        assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["a"]);
        assert_eq!(w.run_of(&plan, "a").await["delay"], Value::Null);
    }

    // The host goes down when the work is done, and the model is not asked again.
    let (gate, space) = (Gate::default(), w.space("agent", &[&repo]).await);
    script.set("Edit", [write("b", ""), gate.then().say("Done.")]);
    let turn = w.send(&space, "Edit").await;
    w.model.asked(|request| request.prompt() == "Edit" && request.results().len() == 1).await;
    let calls = w.model.requests().len();
    host.health.send_replace(Health::Refusing(502));
    gate.open();
    w.stream(&space, 0)
        .await
        .until(|event| event["type"] == "run_waiting" && event["reason"].is_string())
        .await;
    host.health.send_replace(Health::Well);
    assert_eq!(repo.files(&branch_of(&w.ended(&turn).await)), ["b"]);
    assert_eq!(w.model.requests().len(), calls);
}

#[tokio::test]
async fn work_gets_through_a_host_that_is_always_slow() {
    let host = Host::start().await;
    let (w, script) = scripted(&[("NAQSHA_REPO_ALLOW", &host.url)]).await;
    let repo = host.repo(&w, &[]).await;
    host.health.send_replace(Health::Slow);
    script.set("a", [write("a", "")]);
    let plan = w.carry_out(&repo, graph("a")).await;
    assert_eq!(repo.files(&branch_of(&plan)), ["a"]);
    assert_has(w.notices(&plan).await, "is slow to answer");
}

#[tokio::test]
async fn adding_a_repository_says_what_is_wrong_and_shows_no_token() {
    let (host, settings) = (Host::start().await, tempfile::tempdir().unwrap());
    let (folder, allowed) = (settings.path().to_str().unwrap(), format!("{},/", host.url));
    let (w, _) =
        scripted(&[("NAQSHA_REPO_ALLOW", &allowed), ("NAQSHA_GIT_CONFIG_DIR", folder)]).await;
    let (repo, url) = (host.repo(&w, &[("a", "1")]).await, format!("{}/app", host.url));
    let with_token = url.replace("//", "//dummy-token@");
    for (url, base, cause) in [
        (
            url.clone(),
            "mian",
            "base_branch: the repository has no branch `mian`. Among its branches are: main",
        ),
        (format!("{url}s"), "main", "url: is no repository that a runner can find"),
        (format!("{folder}/none"), "main", "does not appear to be a git repository"),
        (with_token.clone(), "main", "url: may not hold a user, a token or a query"),
        (format!("{url}?private_token=dummy-token"), "main", "url: may not hold"),
    ] {
        let refusal = w
            .expect(422, "repo.add", json!({"name": "new", "url": url, "base_branch": base}))
            .await;
        assert_has(text(&refusal["detail"]), cause);
    }
    let (code, _, errors) = run(&["plan", "Go", "--repo", &with_token], to_gateway(&w), "").await;
    assert!(
        code == 1 && errors.contains("may not hold a user") && !errors.contains("dummy-token"),
        "{errors}"
    );

    repo.commit(&[("a", "2")]);
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = settings.path().join("partial");
    repo.git(&[
        "clone",
        "--quiet",
        "--filter=blob:none",
        &format!("file://{}", repo.path.display()),
        partial.to_str().unwrap(),
    ]);
    let rule = format!("[url \"{with_token}\"]\ninsteadOf = {url}\n");
    std::fs::write(settings.path().join(format!("{}.gitconfig", w.workspace)), rule).unwrap();
    host.health.send_replace(Health::Refusing(401));
    let added = w.ok("repo.add", json!({"name": "locked", "url": url})).await;
    assert_has(text(&added["warning"]), "http://***@");
    let space = w.space("review", &[&Repo { id: id(&added), path: PathBuf::new() }]).await;
    assert_has(text(&w.turn(&space, "Look").await["error"]), "http://***@");

    let added = w.ok("repo.add", json!({"name": "partial", "url": partial})).await;
    let partial = Repo { id: id(&added), path: partial };
    let space = w.space("review", &[&partial]).await;
    assert_has(text(&w.turn(&space, "Look").await["error"]), "`git fetch --refetch --no-filter`");
    partial.git(&["fetch", "--quiet", "--refetch", "--no-filter"]);
    assert_eq!(w.turn(&space, "Look").await["outcome"], "done");
    assert!(!w.everything().await.contains("dummy-token"));
}
