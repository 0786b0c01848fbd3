//! A GitHub App. Its API is the stand-in's, and its git host is a real Gitea that takes the installation's token.

use std::process::Command;

use super::*;

#[tokio::test]
async fn an_app_serves_the_api_and_git_with_tokens_that_can_do_no_more() {
    let (gitea, fake, folder) =
        (Gitea::start().await, Fake::start(false).await, tempfile::tempdir().unwrap());
    let key_file = folder.path().join("key.pem");
    let openssl =
        |arguments: &[&str]| Command::new("openssl").args(arguments).output().unwrap().stdout;
    let key = String::from_utf8(openssl(&["genrsa", "-traditional", "2048"])).unwrap();
    std::fs::write(&key_file, &key).unwrap();
    let public = openssl(&[
        "rsa",
        "-in",
        key_file.to_str().unwrap(),
        "-RSAPublicKey_out",
        "-outform",
        "DER",
    ]);
    gitea.api("user/repos", json!({"name": "app", "private": true, "auto_init": true})).await;
    let token = text(
        &gitea
            .api("users/bot/tokens", json!({"name": "app", "scopes": ["write:repository"]}))
            .await["sha1"],
    );
    fake.held.lock().unwrap().app = Some((public, token.clone()));

    let secret_key = "k".repeat(32);
    let settings = [
        ("NAQSHA_SECRET_KEY", &*secret_key),
        ("NAQSHA_OUTBOUND_ALLOW", &fake.url),
        ("NAQSHA_REPO_ALLOW", &gitea.url),
    ];
    let (w, script) = scripted(&settings).await;
    w.ok(
        "secret.set",
        json!({"name": "key", "value": format!("\u{feff}{}", key.replace('\n', "\r\n"))}),
    )
    .await;
    w.ok("secret.set", json!({"name": "other", "value": "not a key"})).await;
    let add = |name: &str, id: &str, key: &str| {
        let forge =
            json!({"kind": "github", "api_url": fake.url, "app": {"id": id, "key_secret": key}});
        json!({"name": name, "url": format!("{}/bot/app.git", gitea.url), "forge": forge})
    };
    assert_has(
        text(&w.expect(422, "repo.add", add("app", "42", "other")).await["detail"]),
        "not a private RSA key",
    );
    assert_has(
        text(&w.ok("repo.add", add("wrong", "43", "key")).await["warning"]),
        "its id or its key is wrong",
    );
    let added = w.ok("repo.add", add("app", "42", "key")).await;
    assert_eq!(added["warning"], Value::Null);

    script.set("a", [write("a", "")]);
    let plan = id(&w
        .carry_out(&Repo { id: id(&added), path: folder.path().to_owned() }, graph("a"))
        .await);
    eventually("the pull request", async || {
        w.plan(&plan).await["branches"][0]["pull_request"]["state"] == "draft"
    })
    .await;
    gitea.api(&format!("repos/bot/app/branches/naqsha/{plan}"), Value::Null).await;

    let exchanges = fake.held.lock().unwrap().exchanges.clone();
    let mut asked_for = Vec::from_iter(
        exchanges
            .iter()
            .filter(|it| text(&it["path"]).ends_with("/access_tokens"))
            .map(|it| it["body"].clone()),
    );
    asked_for.dedup();
    let narrowed =
        |permissions: Value| json!({"repositories": ["app"], "permissions": permissions});
    let write = json!({"contents": "write", "workflows": "write"});
    assert_eq!(
        asked_for,
        [narrowed(json!({"contents": "read"})), narrowed(write), json!({"repositories": ["app"]})]
    );
    assert_has(node("github_api.mjs", &exchanges).await, "apps/create-installation-access-token");
    assert!(!w.everything().await.contains(&token));
    w.expect(409, "secret.delete", json!({"name": "key"})).await;
}
