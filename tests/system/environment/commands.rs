//! `naqsha repo` and `naqsha secret`.

use crate::world::*;

#[tokio::test]
async fn a_repository_is_given_a_secret_a_variable_and_a_host_from_the_command_line() {
    let w =
        World::with(&[("NAQSHA_SECRET_KEY", &"k".repeat(32))], Protocol::OpenAi, obedient).await;
    let mut repo = Repo::create(&w.dir.path().join("shop"), &[]);
    let naqsha = async |line: &str, input| {
        run(&Vec::from_iter(line.split(' ')), to_gateway(&w), input).await
    };
    assert_eq!(naqsha("secret set TOKEN", "\u{feff}a dummy value\r\n").await.0, 0);
    let set = format!(
        "repo set {} --command-secret TOKEN --env A=b=c --allow-host a.example --json",
        repo.path.display()
    );
    repo.id = id(&serde_json::from_str(&naqsha(&set, "").await.1).unwrap());
    naqsha("repo set shop --allow-host *.b.example --env OLD=1", "").await;
    naqsha("repo set shop --remove OLD --remove a.example", "").await;

    let listed = naqsha("repo list", "").await.1;
    assert!(listed.ends_with("Variables:         A=b=c\n  Commands' secrets: TOKEN\n  Allowed hosts:     *.b.example\n"), "{listed}");
    let told =
        w.tools(&w.space("agent", &[&repo]).await, json!([bash("echo $A ${#TOKEN} $TOKEN")])).await;
    assert_has(told[0].as_ref().unwrap(), "b=c 13 ***\n");
    assert!(naqsha("secret list", "").await.1.starts_with("TOKEN  set 20"));
    for (line, cause) in [
        ("secret delete TOKEN", "used by the repository shop"),
        ("repo set shop --secret NONE", "no secret named NONE"),
        ("repo set shop --remove NONE", "has no variable, secret, host or input `NONE`"),
        ("repo set shoop --env A=1", "no repository `shoop`"),
        ("secret set EMPTY", "the value: is blank"),
    ] {
        let (code, _, errors) = naqsha(line, "").await;
        assert_eq!(code, 1, "{line}");
        assert_has(errors, cause);
    }
}
