//! What a command can and cannot reach. Every file and listener here is the test's own.

use std::{io::ErrorKind, net::TcpListener, os::unix::net::UnixListener};

use nix::libc;

use crate::world::*;

#[tokio::test]
async fn a_command_reads_and_writes_only_what_is_its_own() {
    let shared = tempfile::tempdir().unwrap();
    let [tools, hidden] = ["tools", "data"].map(|name| shared.path().join(name));
    for folder in [&tools, &hidden] {
        std::fs::create_dir(folder).unwrap();
        std::fs::write(folder.join("file"), "the content").unwrap();
    }
    let settings = [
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
        "echo x >> ../../app.index".to_owned(),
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
    let w = World::new(Protocol::OpenAi, obedient).await;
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
        assert_has(result.unwrap_err(), "not permitted");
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
async fn a_stop_kills_even_what_has_detached() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let daemon = bash("(setsid sh -c 'echo $$ > ~/pid; exec sleep 600' &); sleep 600");
    let run = w.send(&w.space("agent", &[]).await, &json!([daemon]).to_string()).await;
    let daemon = process_id_in(w.dir.path()).await;
    w.ok("run.stop", json!({"run_id": run})).await;
    w.ended(&run).await;
    assert!(nix::sys::signal::kill(daemon, None).is_err());
}

#[tokio::test]
async fn neither_an_odd_signal_nor_an_odd_ignore_file_gets_past_the_runner() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let calls = json!([
        bash("sleep 600 & echo $!; kill -34 $$"),
        bash("mkdir sub; ln -s /dev/zero sub/.gitignore"),
        ["list_files", {}]
    ]);
    let told = w.tools(&w.space("agent", &[]).await, calls).await;
    let left = told[0].as_ref().unwrap_err().lines().next().unwrap().parse().unwrap();
    assert!(nix::sys::signal::kill(nix::unistd::Pid::from_raw(left), None).is_err());
    assert_eq!(told[2].as_deref(), Ok("sub/.gitignore\n"));
}

#[tokio::test]
async fn what_a_step_plants_in_a_submodule_never_runs_outside_the_sandbox() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let (repo, marker) = (w.repo("app", &[(".gitmodules", "")]).await, w.dir.path().join("marker"));
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},vendor", "1".repeat(40)),
    ]);
    repo.git(&["commit", "--quiet", "-m", "Add a submodule"]);
    let plant = format!(
        "cd vendor; git init -q; echo '* filter=x' > .gitattributes; echo 1 > f; git add .; git -c user.name=a -c user.email=a@b commit -qm x
         git config filter.x.clean 'touch {0}; cat'; git config core.fsmonitor 'touch {0}; false'; echo 2 > f",
        marker.display()
    );
    let space = w.space("agent", &[&repo]).await;
    let told =
        w.tools(&space, json!([bash(&plant), bash("echo 1 > vendor/f; echo kept > file")])).await;
    assert_has(told[0].as_ref().unwrap_err(), "vendor is a submodule");
    assert!(told[1].is_ok() && !marker.exists(), "{told:?}");
    assert_eq!(repo.git(&["diff", "--name-only", "main", &format!("naqsha/{space}")]), "file\n");
}

#[test]
fn without_landlock_every_command_asks_and_the_diagnostics_say_why() {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    // The shared Postgres must not start under the filter.
    runtime().block_on(empty_database());
    let without_landlock = std::thread::spawn(move || {
        use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
        let (calls, missing) = (
            [(libc::SYS_landlock_create_ruleset, Vec::new())],
            SeccompAction::Errno(libc::ENOSYS as u32),
        );
        let filter = SeccompFilter::new(
            calls.into(),
            SeccompAction::Allow,
            missing,
            std::env::consts::ARCH.try_into().unwrap(),
        );
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        runtime().block_on(async {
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
            for tool in ["setup", "bash", "setup", "check", "setup", "setup", "check"] {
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

            let folder = tempfile::tempdir().unwrap();
            let demo =
                run(&["demo", "--data-dir", folder.path().to_str().unwrap()], Env::new(), "").await;
            assert_eq!(demo.0, 0, "{demo:?}");
        })
    });
    without_landlock.join().unwrap();
}

#[tokio::test]
async fn a_repository_has_one_mirror_and_one_cache_until_they_pass_the_bound() {
    for (megabytes, cached) in [("1000", true), ("0", false)] {
        let w = World::with(&[("NAQSHA_CACHE_MB", megabytes)], Protocol::OpenAi, obedient).await;
        let (repo, other) = (w.repo("app", &[]).await, w.repo("other", &[]).await);
        let path = w
            .tools(
                &w.space("agent", &[&repo]).await,
                json!([bash("cd $XDG_CACHE_HOME; touch mark; pwd")]),
            )
            .await
            .remove(0)
            .unwrap();
        let cache = std::path::Path::new(path.lines().next().unwrap());
        eventually("the mirror to go", async || {
            w.turn(&w.space("review", &[&other]).await, "Hello").await;
            cache.exists() == cached
        })
        .await;
        let look = json!([bash("test -e $XDG_CACHE_HOME/mark")]);
        assert_eq!(
            w.tools(&w.space("agent", &[&repo]).await, look.clone()).await[0].is_ok(),
            cached
        );
        assert!(w.tools(&w.space("agent", &[&other]).await, look).await[0].is_err());
    }
}
