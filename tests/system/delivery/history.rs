//! The commits of a branch: their shape, their base, their words and their signatures.

use std::process::Command;

use super::*;

#[tokio::test]
async fn history_is_one_commit_for_each_step_on_the_base_as_it_is_at_delivery() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("shared", "1\n2\n3\n4\n5\n"), ("old-name", "text\n")]).await;
    let gate = Gate::default();
    script.set("a", [write("a", ""), say("I've added **a**.\n\nFor later steps: use it.")]);
    script.set("b", [sh("sed -i s/1/b/ shared; echo more >> old-name")]);
    script.set("c", [sh("sed -i s/5/c/ shared")]);
    script.set(
        "d",
        [write("d", ""), gate.then().say("All set!\n```commit\nOther\n\nIt needs both.\n```")],
    );
    let (asker, approver) =
        (w.member("member", &ALL_SCOPES).await, w.member("admin", &ALL_SCOPES).await);
    let plan = asker.submit(&w.space("plan", &[&repo]).await, graph("a>b>d a>c>d idle")).await;
    approver.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    w.is_at_work_on("d", 1).await;
    repo.git(&["mv", "old-name", "new-name"]);
    repo.commit(&[("shared", "1\n2\nmain\n4\n5\n")]);
    gate.open();

    let branch = branch_of(&w.settled(&plan).await);
    assert_eq!(repo.git(&["rev-parse", &format!("{branch}~4")]), repo.git(&["rev-parse", "main"]));
    assert_eq!(repo.show(&branch, "shared"), "b\n2\nmain\n4\nc\n");
    let log =
        repo.git(&["log", "--reverse", "--format=%s:", "--name-only", &format!("main..{branch}")]);
    assert_eq!(
        Vec::from_iter(log.split_whitespace().filter(|word| !["Title", "of"].contains(word)))
            .join(" "),
        "a: a b: new-name shared c: shared d: d"
    );
    let trailers = format!("Naqsha-Plan: {plan}\nRequested-by: member\nApproved-by: admin\n");
    let message = |commit: &str| repo.git(&["show", "--no-patch", "--format=format:%B", commit]);
    assert_eq!(message(&format!("{branch}~3")), format!("Title of a\n\nAdded a.\n\n{trailers}"));
    assert_eq!(message(&branch), format!("Title of d\n\nIt needs both.\n\n{trailers}"));
    assert_eq!(repo.refs(), ["refs/heads/main".to_owned(), format!("refs/heads/{branch}")]);
    repo.git(&["fsck", "--strict"]);
}

#[tokio::test]
async fn a_base_that_moves_is_checked_again_and_a_conflict_with_it_is_repaired_once() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[("line", "base\n")]).await;
    w.configure(json!({"guardrails": [{"command": "test", "verdict": "ask"}]})).await;
    script.set("a", [write("line", "step\n")]);
    script.set("repair", [sh("sed -i '/^[<=>]/d' line")]);
    let plan =
        w.start_nodes(&w.space("plan", &[&repo]).await, checked("a", &["test ! -e broken"])).await;
    let at_next_check = async |files: &[(&str, &str)]| {
        eventually("a check", async || !w.pending().await.is_empty()).await;
        repo.commit(files);
        w.approve(&w.pending().await[0]).await;
    };
    at_next_check(&[("line", "main\n")]).await;
    at_next_check(&[("broken", "")]).await;
    at_next_check(&[]).await;
    let failed = w.settled(&plan).await;
    assert_has(text(&failed["reason"]), "a check did not pass");

    w.ok("ticket.skip", json!({"plan_id": plan})).await;
    let branch = branch_of(&w.settled(&plan).await);
    assert_eq!(
        (repo.subjects(&branch), repo.show(&branch, "line")),
        (vec!["Title of a".into()], "main\nstep\n".into())
    );
    assert_eq!(repo.git(&["rev-parse", &format!("{branch}~")]), repo.git(&["rev-parse", "main"]));
    assert_eq!(
        of_type(&w.events(&text(&failed["space_id"])).await, "repair_asked", "key").len(),
        1
    );
}

#[tokio::test]
async fn a_base_that_never_rests_does_not_hold_a_plan_back_for_ever() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    w.configure(json!({"guardrails": [{"command": "true", "verdict": "ask"}]})).await;
    script.set("a", [write("a", "")]);
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, checked("a", &["true"])).await;
    for _ in 0..5 {
        eventually("a check", async || !w.pending().await.is_empty()).await;
        repo.commit(&[]);
        w.approve(&w.pending().await[0]).await;
    }
    let plan = w.settled(&plan).await;
    assert_eq!(
        repo.git(&["rev-parse", &format!("{}~", branch_of(&plan))]),
        repo.git(&["rev-parse", "main~"])
    );
    assert_has(w.notices(&plan).await, "keeps moving");
}

#[tokio::test]
async fn a_purged_commit_returns_with_no_plan_and_no_turn() {
    let (w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    let leak = |number: u8| {
        repo.commit(&[("leak", &number.to_string())]);
        repo.git(&["rev-parse", "main", "main:leak"])
    };
    let is_back = |ids: &str| ids.lines().any(|id| repo.has_object(id));

    // After the research.
    let (space, ids) = (w.space("plan", &[&repo]).await, leak(1));
    script.set(
        "Plan",
        [Answer::new().call("submit_plan", json!({"goal": "Goal", "nodes": graph("a")}))],
    );
    script.set("a", [write("a", "")]);
    let plan = text(&w.turn(&space, "Plan").await["plan_id"]);
    repo.purge_last_commit();
    assert_has(
        text(&w.plan(&plan).await["warnings"][0]["message"]),
        "has been rewritten, and has lost 1 commit",
    );
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    assert_eq!(repo.files(&branch_of(&w.settled(&plan).await)), ["a"]);
    assert!(!is_back(&ids));

    // After a delivery, whose branch goes with it.
    for (number, is_turn) in [(2, true), (3, false)] {
        let (space, ids) = (w.space("agent", &[&repo]).await, leak(number));
        script.set("First", [write("first", "")]);
        repo.git(&["branch", "-D", &branch_of(&w.turn(&space, "First").await)]);
        repo.purge_last_commit();
        script.set("next", [write("next", "")]);
        let next = if is_turn {
            w.turn(&space, "next").await
        } else {
            w.settled(&w.start(&space, "next").await).await
        };
        assert_eq!(repo.files(&branch_of(&next)), ["first", "next"]);
        assert!(!is_back(&ids));
    }
}

#[tokio::test]
async fn a_commit_that_can_no_longer_be_had_is_named() {
    let (mut w, script) = scripted(&[]).await;
    let repo = w.repo("app", &[]).await;
    repo.commit(&[("leak", "")]);
    let pinned = repo.git(&["rev-parse", "main"]);
    script.set(
        "Plan",
        [Answer::new().call("submit_plan", json!({"goal": "Goal", "nodes": graph("a")}))],
    );
    let plan = text(&w.turn(&w.space("plan", &[&repo]).await, "Plan").await["plan_id"]);
    repo.purge_last_commit();
    w.use_cold_runner().await;
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    w.settled(&plan).await;
    assert_has(
        text(&w.run_of(&plan, "a").await["error"]),
        &format!("{}, which app no longer has", pinned.trim()),
    );
}

#[tokio::test]
async fn a_strict_host_takes_the_work_once_the_settings_fit_and_no_step_runs_again() {
    let (w, script) =
        scripted(&[("NAQSHA_GIT_NAME", "Bot"), ("NAQSHA_GIT_EMAIL", "bot@example.com")]).await;
    let repo = w.repo("app", &[]).await;
    repo.git(&["branch", "feature"]);
    repo.refuse_pushes_unless(
        "echo $ref | grep -q ^refs/heads/ && ! git log --format='%ae%n%ce' $new --not --all | grep -v @example.com \
         && ! git log --format=%s $new --not --all | grep -vE '^(feat|fix): '",
    );
    ["a", "b"].iter().for_each(|key| script.set(key, [write(key, "")]));
    let plan = w.carry_out(&repo, graph("a b")).await;
    assert_has(text(&plan["reason"]), "pre-receive hook declined");

    let templates = json!({"repo_id": repo.id, "message_template": "feat: {title} ({key})", "branch_template": "feature/{slug}"});
    w.ok("repo.update", templates).await;
    w.ok("ticket.retry", json!({"plan_id": plan["id"]})).await;
    let branch = branch_of(&w.settled(&id(&plan)).await);
    assert!(branch.starts_with("feature-"), "{branch}");
    assert_eq!(repo.subjects(&branch), ["feat: Title of a (a)", "feat: Title of b (b)"]);
    assert_eq!(w.model.requests().len(), 4);

    // Another plan with the same goal leaves that branch alone.
    w.ok("repo.update", json!({"repo_id": repo.id, "git_name": "Shop's bot"})).await;
    script.set("a", [write("a", "")]);
    let second = branch_of(&w.carry_out(&repo, graph("a")).await);
    assert_eq!(second, format!("{branch}-2"));
    assert_eq!(
        repo.git(&["log", "-1", "--format=%an %cn %ae", &second]),
        "Shop's bot Shop's bot bot@example.com\n"
    );
    for (field, value) in [
        ("branch_template", "main"),
        ("git_email", "a>b"),
        ("signing_secret", "NONE"),
        ("message_template", "{x}"),
    ] {
        let refusal = w.expect(422, "repo.update", json!({"repo_id": repo.id, field: value})).await;
        assert_has(text(&refusal["detail"]), field);
    }
}

/// A private key of this kind, with the settings under which git trusts its signatures.
pub fn new_key(folder: &std::path::Path, is_openpgp: bool) -> (String, [String; 2]) {
    let script = match is_openpgp {
        false => {
            "ssh-keygen -q -t ed25519 -N '' -f key; echo \"* $(cat key.pub)\" > signers; cat key"
        }
        true => {
            "mkdir -m 700 home; export GNUPGHOME=$PWD/home; gpg -q --batch --passphrase '' --quick-gen-key bot@example.com ed25519; \
                 printf '#!/bin/sh\\nexec gpg --homedir %s \"$@\"\\n' $GNUPGHOME > gpg; chmod +x gpg; gpg --armor --export-secret-keys"
        }
    };
    let mut shell = Command::new("sh");
    shell.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder);
    let output = shell.args(["-ec", script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let trust = [("gpg.ssh.allowedSignersFile", "signers"), ("gpg.openpgp.program", "gpg")];
    (
        String::from_utf8(output.stdout).unwrap(),
        trust.map(|(name, file)| format!("{name}={}", folder.join(file).display())),
    )
}

#[tokio::test]
async fn commits_are_signed_with_the_servers_key_or_the_repositorys() {
    let keys = tempfile::tempdir().unwrap();
    let ((ssh, trust), (openpgp, _)) = (new_key(keys.path(), false), new_key(keys.path(), true));
    // As an editor on Windows saves it.
    let file = keys.path().join("saved");
    std::fs::write(&file, format!("\u{feff}{}", ssh.trim_end().replace('\n', "\r\n"))).unwrap();
    let settings = [
        ("NAQSHA_GIT_SIGNING_KEY", file.to_str().unwrap()),
        ("NAQSHA_SECRET_KEY", &"k".repeat(32)),
    ];
    let (w, script) = scripted(&settings).await;
    let repo = w.repo("app", &[]).await;
    w.ok("secret.set", json!({"name": "signing", "value": openpgp})).await;
    for (secret, kind) in [(None, "SSH"), (Some("signing"), "PGP")] {
        w.ok("repo.update", json!({"repo_id": repo.id, "signing_secret": secret})).await;
        script.set("a", [write("a", ""), sh(&format!("cat {}; env", file.display()))]);
        script.set("b", [write("b", "")]);
        let branch = branch_of(&w.carry_out(&repo, graph("a>b")).await);
        assert_eq!(
            repo.git(&[
                "-c",
                &trust[0],
                "-c",
                &trust[1],
                "log",
                "--format=%G?",
                &format!("main..{branch}")
            ]),
            "G\nG\n"
        );
        assert_has(repo.git(&["cat-file", "commit", &branch]), &format!("BEGIN {kind} SIGNATURE"));
    }
    assert!(!format!("{:?}", w.model.requests()).contains("PRIVATE KEY"));
    w.expect(409, "secret.delete", json!({"name": "signing"})).await;
}
