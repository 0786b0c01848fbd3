//! The sandbox's stricter form, for a machine that forbids namespaces, and a machine with no form at all.

use std::{io::ErrorKind, net::TcpListener, os::unix::net::UnixListener};

use nix::libc;

use super::Server;
use crate::world::*;

const LANDLOCK: (&str, &str) = ("NAQSHA_SANDBOX", "landlock");

#[tokio::test]
async fn a_command_reads_and_writes_only_what_is_its_own() {
    let shared = tempfile::tempdir().unwrap();
    let [tools, hidden] = ["tools", "data"].map(|name| shared.path().join(name));
    for folder in [&tools, &hidden] {
        std::fs::create_dir(folder).unwrap();
        std::fs::write(folder.join("file"), "the content").unwrap();
    }
    let settings = [
        LANDLOCK,
        ("NAQSHA_SANDBOX_READ", shared.path().to_str().unwrap()),
        ("NAQSHA_DATA_DIR", hidden.to_str().unwrap()),
        ("NAQSHA_SANDBOX_ENV", "PASSED"),
        ("PASSED", "on"),
        ("KEPT", "back"),
    ];
    let w = World::with(&settings, Protocol::OpenAi, obedient).await;
    let (repo, other) = (w.repo("app", &[("README", "Hello")]).await, w.space("agent", &[]).await);
    w.send(&other, &json!([bash("echo mine > ~/note; sleep 600")]).to_string()).await;
    let (note, runner) = (in_home(w.dir.path(), "note").await, w.runners[0].child.id().unwrap());
    let (home, tools, hidden) = (w.dir.path().display(), tools.display(), hidden.display());

    let allowed = [
        "echo x > own && echo x > $TMPDIR/t && echo x > ~/h && echo x > $XDG_CACHE_HOME/c && echo x > /dev/null".to_owned(),
        format!("cat {tools}/file && git log --oneline && test \"$PASSED$KEPT\" = on"),
        "cat <(echo substituted) && echo x > /dev/stderr".to_owned(),
    ];
    let refused = [
        format!("cat {home}/nats-password"),
        format!("ls {home}"),
        format!("cat {hidden}/file"),
        format!("ln -s {home}/nats-password ~/link; cat ~/link"),
        format!("cat {}", note.display()),
        format!("cat /proc/{runner}/environ"),
        format!("cat /proc/{runner}/cmdline"),
        format!("echo x > {tools}/file"),
        format!("truncate -s0 {tools}/file"),
        format!("touch {}/.git/hooks/post-receive", repo.path.display()),
        "touch $(cat .git/objects/info/alternates)/planted".to_owned(),
        "mv ../app ../moved".to_owned(),
        "echo x > ../../../state.json".to_owned(),
        "mknod ~/disk b 7 0".to_owned(),
        format!("prlimit --pid {runner} --core=0"),
    ];
    let calls = Vec::from_iter(allowed.iter().chain(&refused).map(|command| bash(command)));
    let told = w.tools(&w.space("agent", &[&repo]).await, json!(calls)).await;
    for (command, result) in allowed.iter().zip(&told) {
        assert!(result.is_ok(), "{command}: {result:?}");
    }
    for (command, result) in refused.iter().zip(&told[allowed.len()..]) {
        let is_refused =
            |why: &String| why.contains("Permission denied") || why.contains("not permitted");
        assert!(result.as_ref().is_err_and(is_refused), "{command}: {result:?}");
    }
    assert_eq!(
        w.on_server("server.diagnostics", json!({})).await.1["sandbox"]["state"],
        "enforced"
    );
}

#[tokio::test]
async fn the_network_needs_leave_and_unix_sockets_never_get_it() {
    let w = World::with(&[LANDLOCK], Protocol::OpenAi, obedient).await;
    let (tcp, path) = (TcpListener::bind("127.0.0.1:0").unwrap(), w.dir.path().join("socket"));
    let (unix, port) = (UnixListener::bind(&path).unwrap(), tcp.local_addr().unwrap().port());
    tcp.set_nonblocking(true).and(unix.set_nonblocking(true)).unwrap();
    let [connect, datagram] =
        ["tcp", "udp"].map(|kind| format!("echo hello > /dev/{kind}/127.0.0.1/{port}"));
    let local = format!(
        "python3 -c \"import socket; socket.socket(socket.AF_UNIX).connect('{}')\"",
        path.display()
    );
    let space = w.space("agent", &[]).await;
    for result in w.tools(&space, json!([bash(&connect), bash(&datagram), bash(&local)])).await {
        assert_has(result.as_ref().unwrap_err(), "not permitted");
        assert_has(
            result.unwrap_err(),
            "For the operator: NAQSHA_SANDBOX is `landlock`; unset it.",
        );
    }
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    w.configure(json!({"guardrails": [{"network": true, "verdict": "allow"}]})).await;
    let calls =
        [&connect, &local].map(|command| json!(["bash", {"command": command, "network": true}]));
    let told = w.tools(&space, json!(calls)).await;
    assert!(told[0].is_ok() && tcp.accept().is_ok(), "{told:?}");
    assert_has(told[1].as_ref().unwrap_err(), "not permitted");
    assert_eq!(unix.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn an_allowed_host_is_reached_through_the_proxy_and_in_no_other_way() {
    let server = Server::start().await;
    let w = World::with(
        &[LANDLOCK, ("NAQSHA_OUTBOUND_ALLOW", &server.url)],
        Protocol::OpenAi,
        obedient,
    )
    .await;
    let repo = w.repo("app", &[]).await;
    w.update(&repo, json!({"allowed_hosts": ["127.0.0.1"]})).await;
    let calls =
        json!([bash(&server.curl("proxied")), bash(&format!("curl -fsS {}/direct", server.url))]);
    w.tools(&w.space("agent", &[&repo]).await, calls).await;
    assert_eq!(server.heard(), ["GET /proxied"]);
}

#[tokio::test]
async fn neither_an_odd_signal_nor_an_odd_ignore_file_gets_past_the_runner() {
    let w = World::with(&[LANDLOCK], Protocol::OpenAi, obedient).await;
    let calls = json!([
        bash("setsid sleep 600 & echo $!; kill -34 $$"),
        bash("mkdir sub; ln -s /dev/zero sub/.gitignore"),
        ["list_files", {}]
    ]);
    let told = w.tools(&w.space("agent", &[]).await, calls).await;
    let left = told[0].as_ref().unwrap_err().lines().next().unwrap().parse().unwrap();
    assert!(nix::sys::signal::kill(nix::unistd::Pid::from_raw(left), None).is_err());
    assert_eq!(told[2].as_deref(), Ok("sub/.gitignore\n"));
}

/// Runs `test` on a machine that forbids namespaces, as stock Ubuntu and a container do, and that lacks
/// Landlock too unless `has_landlock`.
fn on_a_strict_machine(has_landlock: bool, test: impl AsyncFnOnce() + Send + 'static) {
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    // The shared Postgres must not start under the filter.
    runtime().block_on(empty_database());
    let filtered = std::thread::spawn(move || {
        let flag = libc::CLONE_NEWUSER as u64;
        let new_user =
            SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flag), flag);
        let mut calls =
            vec![(libc::SYS_clone, vec![SeccompRule::new(vec![new_user.unwrap()]).unwrap()])];
        calls.extend((!has_landlock).then_some((libc::SYS_landlock_create_ruleset, Vec::new())));
        let (refused, arch) =
            (SeccompAction::Errno(libc::EPERM as u32), std::env::consts::ARCH.try_into().unwrap());
        let filter =
            SeccompFilter::new(calls.into_iter().collect(), SeccompAction::Allow, refused, arch);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        runtime().block_on(test());
    });
    filtered.join().unwrap();
}

#[test]
fn without_namespaces_the_doctor_and_a_refused_socket_both_give_the_remedy() {
    on_a_strict_machine(true, async || {
        let w = World::new(Protocol::OpenAi, obedient).await;
        let told = w
            .tools(
                &w.space("agent", &[]).await,
                json!([bash("python3 -c 'import socket; socket.socket()'")]),
            )
            .await;
        assert_has(told[0].as_ref().unwrap_err(), "Allow user namespaces");
        assert_has(w.model.last().system, "They run in a strict sandbox.");
        let (_, printed, _) = run(&["doctor"], w.settings(), "").await;
        assert_has(&printed, "warning  sandbox    Commands run under Landlock");
        assert_has(printed, "Allow user namespaces");
    });
}

#[test]
fn without_namespaces_even_a_trusted_setup_connects_only_through_the_proxy() {
    on_a_strict_machine(true, async || {
        let server = Server::start().await;
        let allowed = [("NAQSHA_OUTBOUND_ALLOW", &*server.url)];
        let w = World::with(&allowed, Protocol::OpenAi, obedient).await;
        let setup = format!("curl -fsS {}/direct; {}", server.url, server.curl("proxied"));
        let repo = w.repo_with_setup("app", &setup, &[]).await;
        w.turn(&w.space("agent", &[&repo]).await, "Hello").await;
        assert_eq!(server.heard(), ["GET /proxied"]);
    });
}

#[test]
fn with_no_sandbox_every_command_asks_and_the_diagnostics_say_why() {
    on_a_strict_machine(false, async || {
        let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
            0 => write("file", "").call("bash", json!({"command": "true"})),
            _ => done(),
        })
        .await;
        let sandbox = w.on_server("server.diagnostics", json!({})).await.1["sandbox"].take();
        assert_eq!(sandbox["state"], "unavailable");
        assert_has(text(&sandbox["detail"]), "Landlock is missing");

        let space = w.space("plan", &[&w.repo_with_setup("app", "true", &[]).await]).await;
        let plan = w.start_nodes(&space, checked("a", &["test -e file"])).await;
        let mut inbox = w.inbox("?after=0").await;
        for tool in ["setup", "bash", "check", "check"] {
            let request = inbox
                .until(|it| it["kind"] == "tool_call" && it["status"] == "pending")
                .await
                .pop()
                .unwrap();
            assert_eq!(
                (&request["tool"], &request["why"]),
                (&json!(tool), &json!("the runner cannot sandbox commands"))
            );
            w.approve(&request).await;
        }
        assert_eq!(w.settled(&plan).await["status"], "completed");

        // A cancel withdraws the request for a setup, as it does any other.
        let other = w.repo_with_setup("other", ":", &[]).await;
        let plan = w.start(&w.space("plan", &[&other]).await, "a").await;
        let request = inbox.until(|it| it["tool"] == "setup" && it["status"] == "pending").await;
        w.ok("plan.cancel", json!({"plan_id": plan})).await;
        assert_eq!(w.status_of(request.last().unwrap()).await, "withdrawn");

        let folder = tempfile::tempdir().unwrap();
        let demo =
            run(&["demo", "--data-dir", folder.path().to_str().unwrap()], Env::new(), "").await;
        assert_eq!(demo.0, 0, "{demo:?}");
    });
}
