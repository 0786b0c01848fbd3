//! The network, by host name.

use axum::{http::StatusCode, response::IntoResponse};

use super::{Server, follows_steps, step, with_check};
use crate::world::*;

#[tokio::test]
async fn a_host_needs_both_the_repository_and_for_a_private_address_the_operator() {
    let (named, other) = (Server::start().await, Server::start().await);
    let w = World::with(&[("NAQSHA_OUTBOUND_ALLOW", &named.url)], Protocol::OpenAi, obedient).await;
    let repo = w.repo("app", &[]).await;
    let tunnel = format!("{} --proxytunnel", named.curl("tunnel"));
    let calls = [
        named.curl("plain"),
        tunnel,
        format!("curl -fsS {}/direct", named.url),
        other.curl("plain"),
    ];
    let calls = json!(calls.map(|command| bash(&command)));

    let told = w.tools(&w.space("agent", &[&repo]).await, calls.clone()).await;
    for result in &told[..2] {
        assert_has(
            result.as_ref().unwrap_err(),
            r#"refused a connection to 127.0.0.1, which is not allowed. To ask a person for it, call `bash` with "hosts": ["127.0.0.1"]"#,
        );
    }
    assert!(told.iter().all(Result::is_err) && named.heard().is_empty());

    w.update(&repo, json!({"allowed_hosts": ["127.0.0.1"]})).await;
    let told = w.tools(&w.space("agent", &[&repo]).await, calls).await;
    assert_eq!(named.heard(), ["GET /plain", "GET /tunnel", "GET /direct"], "{told:?}");
    assert_has(
        told[3].as_ref().unwrap_err(),
        "whose address is private. Only the operator can allow it, in NAQSHA_OUTBOUND_ALLOW",
    );
    assert_has(w.model.last().system, "Commands may reach these hosts: 127.0.0.1.");

    // Every public host is still no private one.
    w.configure(json!({"guardrails": [{"network": true, "verdict": "allow"}]})).await;
    let calls = json!(
        [&named, &other]
            .map(|server| json!(["bash", {"command": server.curl("any"), "network": true}]))
    );
    let told = w.tools(&w.space("agent", &[]).await, calls).await;
    assert!(told[0].is_ok() && told[1].is_err() && other.heard().is_empty(), "{told:?}");
}

#[tokio::test]
async fn a_host_that_a_person_approves_holds_for_the_rest_of_that_plan_alone() {
    let server = Server::start().await;
    let w = World::with(&[("NAQSHA_OUTBOUND_ALLOW", &server.url)], Protocol::OpenAi, follows_steps)
        .await;
    let (repo, curl) = (w.repo("app", &[]).await, server.curl("data"));
    let asks = json!([["bash", {"command": curl, "hosts": ["127.0.0.1"]}]]);
    let later = with_check(step("later", &["again"], json!([bash(&curl)])), &curl);
    let space = w.space("plan", &[&repo]).await;
    let plan = w
        .start_nodes(
            &space,
            json!([step("first", &[], asks.clone()), step("again", &["first"], asks), later]),
        )
        .await;

    let request = w.waits_of(&space, &id(&w.run_of(&plan, "first").await)).await.remove(0);
    assert_has(text(&request["why"]), "it wants to reach 127.0.0.1");
    assert!(server.heard().is_empty());
    w.approve(&request).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    assert_eq!(server.heard().len(), 5, "three commands, the check, and the check of the merge");

    assert!(w.tools(&space, json!([bash(&curl)])).await[0].is_err());
    let told = w
        .tools(&space, json!([["bash", {"command": "true", "hosts": ["https://a.example/x"]}]]))
        .await;
    assert_has(told[0].as_ref().unwrap_err(), "`https://a.example/x` is not a host");
}

#[tokio::test]
async fn a_setup_on_changed_inputs_reaches_only_the_hosts_that_it_reached_on_the_base_branch() {
    let (registry, other) = (Server::start().await, Server::start().await);
    let allowed = format!("{},{}", registry.url, other.url);
    let w =
        World::with(&[("NAQSHA_OUTBOUND_ALLOW", &allowed)], Protocol::OpenAi, follows_steps).await;
    let repo =
        w.repo_with_setup("app", "sh install.sh", &[("install.sh", &registry.curl("base"))]).await;
    let changed = |script: String| {
        with_check(
            step("a", &[], json!([["write_file", {"path": "install.sh", "content": script}]])),
            "true",
        )
    };

    w.completed_in(&repo, json!([changed(registry.curl("changed"))])).await;
    assert_eq!(registry.heard(), ["GET /base", "GET /changed", "GET /changed"]);
    let listed = w.list("repo.list", json!({})).await.remove(0);
    assert_eq!(
        (&listed["setup_hosts"], &listed["allowed_hosts"]),
        (&json!([format!("127.0.0.1:{}", registry.port)]), &json!([]))
    );

    let plan = w.plan_in(&repo, json!([changed(other.curl("stolen"))])).await;
    let error = text(&w.run_of(&id(&plan), "a").await["error"]);
    assert_has(
        &error,
        "The setup of `app`, `sh install.sh`, failed when it ran again on the changed files",
    );
    assert_has(error, "refused a connection to 127.0.0.1");
    assert!(other.heard().is_empty());
}

#[tokio::test]
async fn the_operators_own_proxy_is_used_and_its_password_stays_with_the_runner() {
    let upstream = Server::answering(|request| match request.method().as_str() {
        "CONNECT" => StatusCode::FORBIDDEN.into_response(),
        _ => "From the proxy\n".into_response(),
    });
    let (upstream, site) = (upstream.await, Server::start().await);
    let proxy = upstream.url.replace("://", "://ci:the-proxys-password@");
    let mut w =
        World::with(&[("NAQSHA_OUTBOUND_ALLOW", &site.url)], Protocol::OpenAi, obedient).await;
    // As npm's settings name it, since the variables would also send the model's calls there.
    std::fs::write(w.dir.path().join(".npmrc"), format!("https-proxy={proxy}\n")).unwrap();
    w.runners.remove(0).end_with(nix::sys::signal::Signal::SIGTERM).await;
    w.add_runner().await;
    let repo = w.repo("app", &[]).await;
    w.update(&repo, json!({"allowed_hosts": ["127.0.0.1"]})).await;

    let calls = [
        site.curl("page"),
        format!("{} --proxytunnel", site.curl("")),
        "env; npm config get https-proxy".to_owned(),
    ];
    let told = w
        .tools(&w.space("agent", &[&repo]).await, json!(calls.map(|command| bash(&command))))
        .await;
    assert_has(told[0].as_ref().unwrap(), "From the proxy");
    assert_has(told[1].as_ref().unwrap_err(), "the operator's proxy answered 403");
    assert!(!told[2].as_ref().unwrap().contains(&format!(":{}", upstream.port)));
    let login = "Basic Y2k6dGhlLXByb3h5cy1wYXNzd29yZA==";
    assert_eq!(
        upstream.heard(),
        [
            format!("GET {}/page {login}", site.url),
            format!("CONNECT 127.0.0.1:{} {login}", site.port)
        ]
    );
    assert!(site.heard().is_empty());
}

/// Each tool asks the mirror for a package that it does not have.
#[tokio::test]
async fn the_machines_mirrors_work_with_no_setting_and_their_credentials_reach_no_command() {
    let mirror =
        Server::answering(|request| match request.headers().contains_key("authorization") {
            true => StatusCode::NOT_FOUND.into_response(),
            false
                if request.uri().path().ends_with("config.json")
                    || request.uri().path().starts_with("/maven") =>
            {
                (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=\"mirror\"")])
                    .into_response()
            }
            false => StatusCode::NOT_FOUND.into_response(),
        });
    let (mirror, home) = (mirror.await, tempfile::tempdir().unwrap());
    let (url, port) = (&mirror.url, mirror.port);
    let maven = format!(
        "<settings><servers><server><id>m</id><username>ci</username><password>TOKEN-of-maven</password></server></servers>\
         <mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>{url}/maven</url></mirror></mirrors></settings>"
    );
    for (name, content) in [
        (
            ".config/pip/pip.conf",
            format!("[global]\nindex-url = http://ci:TOKEN-of-pip-index@127.0.0.1:{port}/pip\n"),
        ),
        (
            ".npmrc",
            format!(
                "registry={url}/npm/\r\n//127.0.0.1:{port}/npm/:_authToken=TOKEN-of-npm-registry\r\n"
            ),
        ),
        (
            ".cargo/config.toml",
            format!(
                "[source.crates-io]\nreplace-with = 'm'\n[registries.m]\nindex = 'sparse+{url}/cargo/'\ntoken = 'TOKEN-of-cargo'"
            ),
        ),
        (".config/go/env", format!("GOPROXY={url}/go\n")),
        (".m2/settings.xml", maven),
    ] {
        std::fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(home.path().join(name), content).unwrap();
    }
    let settings = [("HOME", home.path().to_str().unwrap()), ("RUSTUP_HOME", &rustup_home())];
    let w = World::with(&settings, Protocol::OpenAi, obedient).await;
    let ask_all = "cd /tmp; python3 -m pip download probe; npm view probe; (cargo init -q probe; cd probe; echo 'probe = \"1\"' >> Cargo.toml; cargo fetch); \
        go install example.com/probe@v1.0.0; mvn -q example:probe:1:run; rm -rf probe; cat ~/.npmrc; cp ~/.npmrc ~/copy";
    let repo = w.repo_with_setup("app", ask_all, &[]).await;
    let look = bash(
        "cat ~/.npmrc ~/.m2/settings.xml; env; grep -rl TOKEN-of ~ /tmp . | sed 's/^/FOUND /'",
    );
    let told = w.tools(&w.space("agent", &[&repo]).await, json!([look])).await.remove(0).unwrap();

    let heard = mirror.heard().join("\n");
    for asked in [
        "GET /pip/probe/ Basic Y2k6VE9LRU4tb2YtcGlwLWluZGV4",
        "GET /npm/probe Bearer TOKEN-of-npm-registry",
        "GET /cargo/config.json TOKEN-of-cargo",
        "GET /go/example.com/probe/@v/v1.0.0.info",
        "probe-1.pom Basic Y2k6VE9LRU4tb2YtbWF2ZW4=",
    ] {
        assert_has(&heard, asked);
    }
    assert_has(&told, &format!("registry={url}/npm/"));
    assert!(!told.contains("FOUND") && !told.contains("***"), "{told}");
    assert!(!w.everything().await.contains("TOKEN-of-npm"));
}

#[tokio::test]
async fn each_toolchain_goes_through_the_proxy_so_that_a_refusal_names_its_host() {
    let w = World::with(&[("RUSTUP_HOME", &rustup_home())], Protocol::OpenAi, obedient).await;
    let commands = [
        "python3 -m pip download --retries 0 --index-url https://pip.example probe",
        "npm view probe --registry https://npm.example --fetch-retries 0",
        "CARGO_NET_RETRY=0 cargo info probe --index sparse+https://cargo.example/",
        "GOPROXY=https://go.example go install example.com/probe@v1.0.0",
        "echo '<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>https://maven.example</url></mirror></mirrors></settings>' \
         > s.xml; mvn -q -s s.xml example:probe:1:run",
        "git ls-remote https://git.example/probe",
    ];
    let told = w.tools(&w.space("agent", &[]).await, json!(commands.map(bash))).await;
    for (result, name) in told.into_iter().zip(["pip", "npm", "cargo", "go", "maven", "git"]) {
        assert_has(
            result.unwrap_err(),
            &format!("The sandbox refused a connection to {name}.example"),
        );
    }
}
