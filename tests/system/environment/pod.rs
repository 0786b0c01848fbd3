//! The sandbox's form for a pod, under containerd's seccomp profile.

use super::{Server, branch_of, follows_steps, step};
use crate::world::{offline::is_offline, runners::*, *};

async fn pod(
    script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    variables: &[(&str, String)],
) -> (World, Home, Repo) {
    let mut w = World::with(&[("NAQSHA_REPO_ALLOW", "/")], Protocol::OpenAi, script).await;
    let home = Home::new(User::InPod);
    let repo = w.repo_in(&home, "app", &[("README", "Hello")]).await;
    std::fs::write(home.path.join("file"), "the content").unwrap();
    home.hand_over();
    let variables = [variables, &[("PATH", "/usr/bin:/bin".into())]].concat();
    w.replace_runner(User::InPod, &home, Machine { variables: &variables, ..Machine::default() })
        .await;
    (w, home, repo)
}

fn python(code: &str) -> String {
    format!("python3 -c \"from socket import *; {code}\"")
}

#[tokio::test]
async fn a_command_reads_and_changes_only_what_is_its_own() {
    let (w, home, repo) = pod(obedient, &[]).await;
    let (own, runner) = (home.path.display(), w.runners[0].child.id().unwrap());
    let allowed = [
        "for file in own /tmp/t /dev/shm/s ~/kept $TMPDIR/u /dev/null; do echo x > $file || exit; done".to_owned(),
        "mkdir -p /tmp/a/b && chmod 0 /tmp/a && ipcmk --shmem 64".to_owned(),
        "test -z \"$(ls -A /tmp)$(ls -A /dev/shm)$(tail -n +2 /proc/sysvipc/shm)\" && cat ~/kept".to_owned(),
        "cat <(echo substituted) && grep -q 'CapEff:.0*$' /proc/self/status".to_owned(),
        python("s = socket(type=SOCK_STREAM | SOCK_NONBLOCK); import os; assert not os.get_blocking(s.fileno())"),
        "test $(ls /proc/self/fd | wc -l) = 4".to_owned(),
        "env -u GIT_CONFIG_NOSYSTEM git log".to_owned(),
    ];
    let refused = [
        format!("cat {own}/file"),
        "ls /mnt".to_owned(),
        format!("cat /proc/{runner}/environ"),
        format!("cat /proc/{runner}/root{own}/file"),
        "cat /proc/$PPID/environ || cat /proc/$PPID/mem".to_owned(),
        "touch $(cat .git/objects/info/alternates)/planted".to_owned(),
        "unshare --user true".to_owned(),
        python("socket(type=SOCK_DGRAM)"),
        python("socket(type=SOCK_RAW, proto=1)"),
        python("socket(proto=262)"),
        python("socket(AF_INET6)"),
        python("socket(AF_PACKET)"),
        python("socket().setsockopt(SOL_SOCKET, SO_BINDTODEVICE, b'')"),
    ];
    let calls = Vec::from_iter(allowed.iter().chain(&refused).map(|command| bash(command)));
    let told = w.tools(&w.space("agent", &[&repo]).await, json!(calls)).await;
    assert_eq!(told.len(), calls.len());
    for (command, result) in allowed.iter().zip(&told) {
        assert!(result.is_ok(), "{command}: {result:?}");
    }
    let causes = ["denied", "not permitted", "not supported"];
    for (command, result) in refused.iter().zip(&told[allowed.len()..]) {
        let is_refused = |why: &String| causes.iter().any(|cause| why.contains(cause));
        assert!(result.as_ref().is_err_and(is_refused), "{command}: {result:?}");
    }
    let sandbox = w.on_server("server.diagnostics", json!({})).await.1["sandbox"].take();
    assert_eq!((&sandbox["state"], &sandbox["form"]), (&json!("enforced"), &json!("pod")));
}

#[tokio::test]
async fn no_packet_of_a_command_leaves_the_pod() {
    if !is_offline().await {
        return;
    }
    // The pod's own address is 192.0.2.1. Its one neighbour is a cable's loose end.
    let wire = "PATH=$PATH:/usr/sbin; ip link add eth0 type veth peer name far; \
        for it in eth0 far; do ip link set $it addrgenmode none || true; ip link set $it up; done; \
        ip address add 192.0.2.1/24 dev eth0; ip neighbour add 192.0.2.2 lladdr 02:00:00:00:00:02 dev eth0";
    assert!(std::process::Command::new("sh").args(["-ec", wire]).status().unwrap().success());
    let sent = || {
        let table = std::fs::read_to_string("/proc/net/dev").unwrap();
        let row = table.lines().find_map(|row| row.trim().strip_prefix("eth0:")).unwrap();
        row.split_whitespace().nth(9).unwrap().parse::<u32>().unwrap()
    };
    let (w, _home, repo) = pod(obedient, &[]).await;
    let outward = python("create_connection(('192.0.2.2', 80), 1)");
    let calls = [
        python(
            "s = create_server(('', 0)); create_connection(('192.0.2.1', s.getsockname()[1]), 5)",
        ),
        outward.clone(),
        python(
            "s = socket(); s.settimeout(1); s.bind(('192.0.2.1', 0)); s.connect(('192.0.2.2', 80))",
        ),
    ];
    let told = w.tools(&w.space("agent", &[&repo]).await, json!(calls.map(|it| bash(&it)))).await;
    assert!(told[0].is_ok() && told[1].is_err() && told[2].is_err(), "{told:?}");
    assert_eq!(sent(), 0);

    std::process::Command::new("sh").args(["-c", &outward]).output().unwrap();
    assert!(sent() > 0);
}

#[tokio::test]
async fn steps_take_turns_with_a_port_and_with_tmp() {
    let (w, _home, repo) = pod(follows_steps, &[]).await;
    let listen = python("s = create_server(('127.0.0.1', 28080)); import time; time.sleep(0.5)");
    let calls = json!([bash(&format!(
        "mkdir /tmp/mine && {listen} && rmdir /tmp/mine && mkdir /tmp/mine"
    ))]);
    let keys = ["a", "b", "c"];
    w.completed_in(&repo, json!(keys.map(|key| step(key, &[], calls.clone())))).await;
    for key in keys {
        assert_eq!(w.told_in(key), [Ok("[exit code 0]".to_owned())]);
    }
}

#[tokio::test]
async fn a_run_that_waits_for_its_turn_can_be_stopped_and_so_can_the_one_that_has_it() {
    let (w, home, _) = pod(obedient, &[]).await;
    let send = async |command| {
        w.send(&w.space("agent", &[]).await, &json!([bash(command)]).to_string()).await
    };
    let first = send("(setsid sh -c 'echo $$ > ~/pid; exec sleep 600' &); sleep 600").await;
    let daemon = std::fs::read_to_string(in_home(&home.path.join("work"), "pid").await).unwrap();
    let second = send("echo second").await;
    let space = text(&w.ok("run.get", json!({"run_id": second})).await["space_id"]);
    eventually("its call", async || {
        json!(w.events(&space).await).to_string().contains("tool_call")
    })
    .await;
    for run in [&second, &first] {
        w.ok("run.stop", json!({"run_id": run})).await;
        assert_eq!(w.ended(run).await["status"], "stopped");
    }
    let is_gone = bash(&format!("test ! -e /proc/{}", daemon.trim()));
    assert!(w.tools(&w.space("agent", &[]).await, json!([is_gone])).await[0].is_ok());
}

#[tokio::test]
async fn the_proxy_lets_a_command_reach_only_allowed_hosts() {
    let server = Server::start().await;
    let (w, _home, repo) = pod(obedient, &[("NAQSHA_OUTBOUND_ALLOW", server.url.clone())]).await;
    let (space, calls) = (w.space("agent", &[&repo]).await, json!([bash(&server.curl("x"))]));
    assert_has(w.tools(&space, calls.clone()).await.remove(0).unwrap_err(), "which is not allowed");
    w.update(&repo, json!({"allowed_hosts": [format!("127.0.0.1:{}", server.port)]})).await;
    assert_has(w.tools(&space, calls).await.remove(0).unwrap(), "Served");
}

#[tokio::test]
async fn gpgs_agent_lives_only_while_no_command_runs() {
    let keys = Home::new(User::InPod);
    let generate = "export GNUPGHOME=$PWD/gpg; mkdir -m 700 gpg; \
        gpg -q --batch --passphrase '' --quick-generate-key test@example.com ed25519; \
        gpg --armor --export-secret-keys > key; chmod 644 key; gpgconf --kill all";
    let made =
        std::process::Command::new("sh").args(["-ec", generate]).current_dir(&keys.path).output();
    assert!(made.unwrap().status.success());
    let key = [("NAQSHA_GIT_SIGNING_KEY", keys.path.join("key").display().to_string())];
    let (w, home, repo) = pod(follows_steps, &key).await;

    let watch = "echo x > ~/watching; for i in $(seq 300); do ! grep /mnt/.*gpg-agent /proc/net/unix || exit; sleep 0.01; done";
    let watcher = w.send(&w.space("agent", &[]).await, &json!([bash(watch)]).to_string()).await;
    in_home(&home.path.join("work"), "watching").await;
    let edit = json!([["write_file", {"path": "new", "content": "x"}]]);
    let plan = w.completed_in(&repo, json!([step("a", &[], edit)])).await;
    let space = text(&w.ended(&watcher).await["space_id"]);
    assert_eq!(of_type(&w.events(&space).await, "tool_result", "output"), ["[exit code 0]"]);
    let commit = repo.git(&["-c", "safe.directory=*", "cat-file", "commit", &branch_of(&plan)]);
    assert_has(commit, "BEGIN PGP SIGNATURE");
}

#[tokio::test]
async fn a_machine_that_is_no_pod_is_refused_and_loses_nothing() {
    let (precious, home) = (tempfile::tempdir_in("/tmp").unwrap(), Home::new(User::InPod));
    let (inside, outside) = (precious.path().to_str().unwrap(), home.path.to_str().unwrap());
    for (temporary, work, why) in [
        ("/tmp", outside, "set TMPDIR"),
        (outside, inside, "must not be in a folder that commands get"),
        (outside, outside, "would be deleted"),
    ] {
        let env = [
            ("NAQSHA_SANDBOX", "pod"),
            ("TMPDIR", temporary),
            ("NAQSHA_WORK_DIR", work),
            ("HOME", outside),
        ];
        let env = env.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let (code, printed, _) = run(&["doctor", "runner"], env.into(), "").await;
        assert_eq!(code, 1);
        assert_has(printed, why);
    }
    assert!(precious.path().exists());
}
