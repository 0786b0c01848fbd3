//! A real Gitea, whose branches take only signed commits, over HTTP with a token and over SSH.

use std::path::Path;

use super::{history::new_key, *};

fn shell(folder: &Path, script: &str) -> String {
    let output = std::process::Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn a_gitea_that_requires_signatures_takes_the_work_by_token_and_by_ssh() {
    let (gitea, keys) =
        (Gitea::start().await, tempfile::Builder::new().prefix("git keys").tempdir().unwrap());
    let (openpgp, _) = new_key(tempfile::tempdir().unwrap().path(), true);
    let ssh_url = format!("ssh://git@127.0.0.1:{}", gitea.ssh_port);
    let (w, script) = scripted(&[
        ("NAQSHA_REPO_ALLOW", &format!("{},{ssh_url}", gitea.url)),
        ("NAQSHA_GIT_CONFIG_DIR", keys.path().to_str().unwrap()),
        ("NAQSHA_GIT_EMAIL", "bot@example.com"),
        ("NAQSHA_SECRET_KEY", &"k".repeat(32)),
    ])
    .await;
    let (workspace, port) = (&w.workspace, gitea.ssh_port);
    std::fs::write(keys.path().join("private"), &openpgp).unwrap();
    let public = shell(
        keys.path(),
        "export GNUPGHOME=$(mktemp -d); gpg -q --import private; gpg --armor --export; \
         rm -r $GNUPGHOME private",
    );
    gitea.api("user/gpg_keys", json!({"armored_public_key": public})).await;
    eventually("Gitea's SSH server", async || {
        std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
    })
    .await;
    // The key lacks its last line break, and the token is saved as Windows would.
    let login = format!(
        "ssh-keygen -q -t ed25519 -N '' -f {workspace}.key; \
         ssh-keyscan -p {port} 127.0.0.1 > known_hosts; \
         truncate -s -1 {workspace}.key; cat {workspace}.key.pub"
    );
    gitea
        .api("user/keys", json!({"title": "runner", "key": shell(keys.path(), &login).trim()}))
        .await;
    let token = gitea
        .api("users/bot/tokens", json!({"name": "runner", "scopes": ["write:repository"]}))
        .await;
    let line = gitea.url.replace("//", &format!("//bot:{}@", text(&token["sha1"])));
    std::fs::write(
        keys.path().join(format!("{workspace}.credentials")),
        format!("\u{feff}{line}\r\n"),
    )
    .unwrap();
    w.ok("secret.set", json!({"name": "signing", "value": openpgp})).await;

    for (name, host) in [("token", &gitea.url), ("ssh", &ssh_url)] {
        gitea.api("user/repos", json!({"name": name, "private": true, "auto_init": true})).await;
        let rule = json!({"rule_name": "**", "enable_push": true, "require_signed_commits": true});
        gitea.api(&format!("repos/bot/{name}/branch_protections"), rule).await;
        let missing = w
            .expect(422, "repo.add", json!({"name": name, "url": format!("{host}/bot/typo.git")}))
            .await;
        assert_has(text(&missing["detail"]), "is no repository");
        let added =
            w.ok("repo.add", json!({"name": name, "url": format!("{host}/bot/{name}.git")})).await;
        assert_eq!(added["warning"], Value::Null);
        let repo = Repo { id: id(&added), path: keys.path().to_owned() };
        ["a", "b", "More"].iter().for_each(|key| script.set(key, [write(key, "")]));
        let plan = w.carry_out(&repo, graph("a b")).await;
        assert_has(text(&plan["reason"]), "unverified commit");

        w.ok("repo.update", json!({"repo_id": repo.id, "signing_secret": "signing"})).await;
        w.ok("ticket.retry", json!({"plan_id": plan["id"]})).await;
        let branch = branch_of(&w.settled(&id(&plan)).await);
        assert_eq!(branch_of(&w.turn(&text(&plan["space_id"]), "More").await), branch);
        let commits = gitea
            .api(&format!("repos/bot/{name}/commits?sha={branch}&not=main"), Value::Null)
            .await;
        let verified = commits
            .as_array()
            .unwrap()
            .iter()
            .map(|commit| &commit["commit"]["verification"]["verified"]);
        assert_eq!(Vec::from_iter(verified), [true; 3].map(Value::from).iter().collect::<Vec<_>>());
    }
}
