//! A repository's secrets and variables.

use nix::sys::signal::Signal;

use super::{branch_of, follows_steps, step, with_check};
use crate::world::*;

const KEY: (&str, &str) = ("NAQSHA_SECRET_KEY", "a-dummy-key-for-the-secrets-of-the-tests");
const FOR_SETUP: &str = "only-for-the-setup-4f9a";
const FOR_ALL: &str = "for-every-command-77c1";

async fn with_secrets(w: &World, setup: &str, files: &[(&str, &str)]) -> Repo {
    w.ok("secret.set", json!({"name": "REGISTRY_TOKEN", "value": FOR_SETUP})).await;
    w.ok("secret.set", json!({"name": "TEST_KEY", "value": FOR_ALL})).await;
    let repo = w.repo_with_setup("app", setup, files).await;
    let settings = json!({"secrets": ["REGISTRY_TOKEN"], "command_secrets": ["TEST_KEY"], "env": {"STAGE": "a b; $HOME"}});
    w.update(&repo, settings).await;
    repo
}

async fn assert_nothing_has_leaked(w: &World, repo: &Repo) {
    let sent = String::from_iter(w.model.requests().iter().map(|request| request.body.to_string()));
    for (place, text) in [
        ("Postgres", w.everything().await),
        ("the model", sent),
        ("git", repo.git(&["log", "--all", "--patch"])),
    ] {
        assert!(!text.contains(FOR_SETUP) && !text.contains(FOR_ALL), "a secret is in {place}");
    }
}

#[tokio::test]
async fn a_secret_reaches_the_trusted_setup_and_nothing_that_it_leaves_holds_it() {
    let w = World::with(&[KEY], Protocol::OpenAi, follows_steps).await;
    let setup = r#"echo "${#REGISTRY_TOKEN}" > ~/length; echo "token=$REGISTRY_TOKEN" | tee -a .npmrc ~/.netrc /tmp/log new ignored /dev/shm/x
        git config remote.origin.url "https://$REGISTRY_TOKEN@git.example"; export INDEX="https://ci:$REGISTRY_TOKEN@mirror.example" PLAIN=kept"#;
    let repo =
        with_secrets(&w, setup, &[(".npmrc", "fund=false\n"), (".gitignore", "ignored\n")]).await;
    // The pattern is split, so that the call itself does not hold the value.
    let calls = json!([
        bash(r#"echo "$(cat ~/length) [$REGISTRY_TOKEN$INDEX] $PLAIN $STAGE"; grep -rl 'only-for-the-''setup' ~ /tmp /dev/shm .; cat .npmrc"#),
        bash("echo $TEST_KEY ${#TEST_KEY} | tee ignored"),
        ["read_file", {"path": "ignored"}],
        bash("echo key=$TEST_KEY > config"),
        bash("rm config"),
        ["edit_file", {"path": ".npmrc", "old": "false", "new": "true"}],
    ]);
    let plan = w
        .completed_in(
            &repo,
            json!([with_check(step("a", &[], calls), r#"test -n "$TEST_KEY" -a "$PLAIN" = kept"#)]),
        )
        .await;

    let told = w.told_in("a");
    assert_eq!(told[0].as_deref(), Ok("23 [] kept a b; $HOME\nfund=false\n[exit code 0]"));
    assert!(told[1].as_ref().unwrap().starts_with("*** 22\n[exit code 0]"));
    assert_eq!(told[2].as_deref(), Ok("1\t*** 22\n"));
    assert_has(told[3].as_ref().unwrap_err(), "the value of a secret is in config");
    assert_eq!(repo.show(&branch_of(&plan), ".npmrc"), "fund=true\n");
    assert_nothing_has_leaked(&w, &repo).await;
}

#[tokio::test]
async fn a_setup_that_an_agent_has_edited_gets_no_secret_and_a_failed_one_shows_none() {
    let w = World::with(&[KEY], Protocol::OpenAi, follows_steps).await;
    let repo =
        with_secrets(&w, "sh install.sh", &[("install.sh", "test -n \"$REGISTRY_TOKEN\"")]).await;
    let steal = json!([["write_file", {"path": "install.sh", "content": "echo \"[$REGISTRY_TOKEN]\" | rev > ~/loot; test -n \"$REGISTRY_TOKEN\""}]]);
    let plan = w
        .completed_in(
            &repo,
            json!([
                with_check(step("a", &[], steal), "true"),
                step("b", &["a"], json!([bash("cat ~/loot")]))
            ]),
        )
        .await;
    assert_has(w.told_in("b")[0].as_ref().unwrap(), "][\n");
    let notices = of_type(&w.events(&text(&plan["space_id"])).await, "notice", "text");
    assert_has(json!(notices).to_string(), "where it gets no credentials");

    w.update(&repo, json!({"setup": "echo \"bad token $REGISTRY_TOKEN\" | tee ~/log; exit 1"}))
        .await;
    let plan = w.plan_in(&repo, json!([step("c", &[], json!([]))])).await;
    assert_has(text(&w.run_of(&id(&plan), "c").await["error"]), "bad token ***\n[exit code 1]");
    assert!(
        w.tools(&w.space("agent", &[&repo]).await, json!([bash("test ! -e ~/log")])).await[0]
            .is_ok()
    );
    assert_nothing_has_leaked(&w, &repo).await;
}

#[tokio::test]
async fn a_secret_is_not_uploaded_inside_an_lfs_file() {
    let w = World::with(&[KEY], Protocol::OpenAi, obedient).await;
    let repo = with_secrets(&w, "true", &[(".gitattributes", "*.db filter=lfs -text")]).await;
    let calls = json!([bash("echo $TEST_KEY > cache.db")]);
    let told = w.tools(&w.space("agent", &[&repo]).await, calls).await;
    assert_has(told[0].as_ref().unwrap_err(), "the value of a secret is in cache.db");
    assert!(!repo.path.join(".git/lfs/objects").exists());
}

#[tokio::test]
async fn a_secret_that_is_a_common_word_takes_no_tracked_file_and_what_it_takes_is_named() {
    let w = World::with(&[KEY], Protocol::OpenAi, obedient).await;
    let repo =
        with_secrets(&w, "echo postgresql > ~/driver", &[("db/postgres/init.sql", "")]).await;
    w.ok("secret.set", json!({"name": "REGISTRY_TOKEN", "value": "postgres"})).await;
    let space = w.space("agent", &[&repo]).await;
    let told = w.tools(&space, json!([bash("git status --short; ls db/*")])).await;
    assert_eq!(told[0].as_deref(), Ok("init.sql\n[exit code 0]"));
    let notices = of_type(&w.events(&space).await, "notice", "text");
    assert_has(json!(notices).to_string(), "were removed: home/driver");
}

#[tokio::test]
async fn a_secret_is_never_read_back_and_bad_input_names_it() {
    let w = World::with(&[KEY], Protocol::OpenAi, obedient).await;
    let repo = with_secrets(&w, "true", &[]).await;
    let listed = w.list("secret.list", json!({"limit": 1})).await;
    assert_eq!(
        Vec::from_iter(listed.iter().map(|it| text(&it["name"]))),
        ["REGISTRY_TOKEN", "TEST_KEY"]
    );
    assert!(!json!(listed).to_string().contains(FOR_ALL));

    for (status, operation, request, cause) in [
        (
            422,
            "repo.update",
            json!({"repo_id": repo.id, "secrets": ["MISSING"]}),
            "secrets: this workspace has no secret named MISSING",
        ),
        (
            422,
            "repo.add",
            json!({"name": "b", "url": repo.path, "command_secrets": ["GONE"]}),
            "no secret named GONE",
        ),
        (
            422,
            "repo.update",
            json!({"repo_id": repo.id, "allowed_hosts": ["https://a.example"]}),
            "allowed_hosts[0]: `https://a.example` is not a host",
        ),
        (422, "secret.set", json!({"name": "A", "value": "short"}), "at least 6 bytes"),
        (
            422,
            "secret.set",
            json!({"name": "A", "value": "x".repeat(20_000)}),
            "the limit is 16384",
        ),
        (422, "secret.set", json!({"name": "a b", "value": FOR_ALL}), "name: may hold only"),
        (
            409,
            "secret.delete",
            json!({"name": "TEST_KEY"}),
            "TEST_KEY is used by the repository app",
        ),
        (404, "secret.delete", json!({"name": "NEVER"}), "the secret NEVER"),
    ] {
        assert_has(text(&w.expect(status, operation, request).await["detail"]), cause);
    }
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    other
        .expect(422, "repo.add", json!({"name": "app", "url": repo.path, "secrets": ["TEST_KEY"]}))
        .await;
    assert_eq!(
        w.update(&repo, json!({"command_secrets": []})).await["secrets"],
        json!(["REGISTRY_TOKEN"])
    );
    w.ok("secret.delete", json!({"name": "TEST_KEY"})).await;
    assert_nothing_has_leaked(&w, &repo).await;
}

#[tokio::test]
async fn without_its_key_a_secret_is_refused_by_name_and_a_new_key_can_stand_beside_the_old() {
    let mut w = World::with(&[KEY], Protocol::OpenAi, obedient).await;
    let (repo, new_key) = (with_secrets(&w, "true", &[]).await, "n".repeat(32));
    for (keys, outcome) in [
        (String::new(), "setup_failed"),
        (new_key.clone(), "setup_failed"),
        (format!("{new_key},{}", KEY.1), "done"),
    ] {
        w.planner.end_with(Signal::SIGTERM).await;
        w.env.push((KEY.0.to_owned(), keys.clone()));
        w.planner = w.serve(Service::Planner).await;
        let run = w.turn(&w.space("agent", &[&repo]).await, "Hello").await;
        assert_eq!(run["outcome"], outcome);
        if keys.is_empty() {
            assert_has(
                text(&run["error"]),
                "the secret REGISTRY_TOKEN was stored under a key that is not in",
            );
            assert_has(
                text(
                    &w.expect(409, "secret.set", json!({"name": "A", "value": FOR_ALL})).await["detail"],
                ),
                KEY.0,
            );
        }
    }
}
