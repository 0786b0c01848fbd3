//! What a command cannot reach, in the sandbox's form with namespaces.

use std::{
    io::ErrorKind,
    net::TcpListener,
    os::unix::{fs::PermissionsExt, net::UnixListener},
};

use super::{follows_steps, step};
use crate::world::{runners::*, *};

async fn a_command_reads_and_changes_only_what_is_its_own(user: User) {
    let mut w = World::with(&[("NAQSHA_REPO_ALLOW", "/")], Protocol::OpenAi, obedient).await;
    let home = Home::new(user);
    let [tools, data] = ["shared/tools", "shared/data"].map(|name| home.path.join(name));
    for folder in [&tools, &data, &home.path] {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("file"), "the content").unwrap();
    }
    let (tcp, unix) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UnixListener::bind(tools.join("socket")).unwrap(),
    );
    tcp.set_nonblocking(true).and(unix.set_nonblocking(true)).unwrap();
    let repo = w.repo_in(&home, "app", &[("README", "Hello")]).await;
    home.hand_over();
    let variables = [
        ("NAQSHA_SANDBOX_READ", home.path.join("shared").display().to_string()),
        ("NAQSHA_DATA_DIR", data.display().to_string()),
        ("NAQSHA_SANDBOX_ENV", "PASSED".into()),
        ("PASSED", "on".into()),
        ("KEPT", "back".into()),
        ("PATH", "/usr/bin:/bin".into()),
    ];
    w.replace_runner(user, &home, Machine { variables: &variables, ..Machine::default() }).await;
    let other =
        "echo mine | tee /tmp/note /dev/shm/note > ~/note; exec python3 -m http.server 8000";
    w.send(&w.space("agent", &[]).await, &json!([bash(other)]).to_string()).await;
    let (note, runner) =
        (in_home(&home.path.join("work"), "note").await, w.runners[0].child.id().unwrap());
    let (own, tools_at, port) =
        (home.path.display(), tools.display(), tcp.local_addr().unwrap().port());

    let allowed = [
        "for file in own /tmp/t /dev/shm/s ~/h $XDG_CACHE_HOME/c /dev/null; do echo x > $file || exit; done".to_owned(),
        format!("cat {tools_at}/file && git log --oneline && test \"$PASSED$KEPT\" = on"),
        "cat <(echo substituted) && cat /proc/self/status && test $(getent passwd $UID | cut -d: -f6) = ~".to_owned(),
        "python3 -c 'import socket; socket.create_server((\"\", 8000))'".to_owned(),
        "test \"$(grep -o '^ *[a-z0-9]*:' /proc/net/dev | xargs)\" = lo:".to_owned(),
        "grep -q 'CapEff:.0*$' /proc/self/status && test $(ls /proc/self/fd | wc -l) = 4".to_owned(),
    ];
    // Each mode is set to what it is already, so that a sandbox which let it through would do no harm.
    let refused = [
        format!("cat {own}/file"),
        format!("cat {}/file", data.display()),
        format!("cat {}", note.display()),
        "cat /tmp/note || cat /dev/shm/note".to_owned(),
        format!("cat /proc/{runner}/environ"),
        "cat /proc/1/environ || ls /proc/1/root/".to_owned(),
        format!("kill -0 {runner}"),
        format!("echo x > {tools_at}/file"),
        format!("chmod 755 {tools_at}/file"),
        format!("chmod 755 {}/README", repo.path.display()),
        "chmod 666 /dev/null".to_owned(),
        "chmod 444 /proc/meminfo".to_owned(),
        "chmod 500 .. || chmod 500 ../.. || touch /new || touch /dev/new".to_owned(),
        "touch $(cat .git/objects/info/alternates)/planted".to_owned(),
        "mv ../app ../moved".to_owned(),
        "mknod ~/disk b 7 0".to_owned(),
        "unshare --user --map-root-user --mount mount -t tmpfs none /tmp".to_owned(),
        format!("echo hello > /dev/tcp/127.0.0.1/{port}"),
        "echo hello > /dev/tcp/127.0.0.1/8000".to_owned(),
        format!(
            "python3 -c \"import socket; socket.socket(socket.AF_UNIX).connect('{tools_at}/socket')\""
        ),
        "python3 -c 'import socket; socket.socket(socket.AF_VSOCK)'".to_owned(),
    ];
    let calls = Vec::from_iter(allowed.iter().chain(&refused).map(|command| bash(command)));
    let told = w.tools(&w.space("agent", &[&repo]).await, json!(calls)).await;
    assert_eq!(told.len(), calls.len());
    for (command, result) in allowed.iter().zip(&told) {
        assert!(result.is_ok(), "{command}: {result:?}");
    }
    let causes = ["denied", "not permitted", "No such", "Read-only", "refused", "busy"];
    for (command, result) in refused.iter().zip(&told[allowed.len()..]) {
        let is_refused = |why: &String| causes.iter().any(|cause| why.contains(cause));
        assert!(result.as_ref().is_err_and(is_refused), "{command}: {result:?}");
    }
    assert_eq!(
        [tcp.accept().unwrap_err().kind(), unix.accept().unwrap_err().kind()],
        [ErrorKind::WouldBlock; 2]
    );
    assert_eq!(repo.path.join("README").metadata().unwrap().permissions().mode() & 0o111, 0);
    let sandbox = w.on_server("server.diagnostics", json!({})).await.1["sandbox"].take();
    assert_eq!((&sandbox["state"], &sandbox["form"]), (&json!("enforced"), &json!("namespaces")));
}

#[tokio::test]
async fn a_command_of_a_root_runner_reads_and_changes_only_what_is_its_own() {
    a_command_reads_and_changes_only_what_is_its_own(User::Root).await;
}

#[tokio::test]
async fn a_command_of_an_ordinary_runner_reads_and_changes_only_what_is_its_own() {
    a_command_reads_and_changes_only_what_is_its_own(User::Ordinary).await;
}

#[tokio::test]
async fn two_steps_listen_on_one_port_at_once() {
    let meeting = tempfile::tempdir().unwrap();
    let folder = meeting.path().to_str().unwrap();
    let w = World::with(&[("NAQSHA_SANDBOX_WRITE", folder)], Protocol::OpenAi, follows_steps).await;
    let listen = |own: &str, other: &str| {
        let script = format!(
            "import os, socket, time\nserver = socket.create_server(('127.0.0.1', 8080))\nopen('{folder}/{own}', 'w')\n\
             while not os.path.exists('{folder}/{other}'): time.sleep(0.01)"
        );
        step(
            own,
            &[],
            json!([["bash", {"command": format!("python3 -c \"{script}\""), "timeout": 80}]]),
        )
    };
    w.completed_in(&w.repo("app", &[]).await, json!([listen("a", "b"), listen("b", "a")])).await;
    assert_eq!(
        [w.told_in("a"), w.told_in("b")].concat(),
        [Ok("[exit code 0]".to_owned()), Ok("[exit code 0]".to_owned())]
    );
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
async fn what_a_setup_exports_never_reaches_a_program_outside_of_the_sandbox() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let repo = w.repo_with_setup("app", "export LD_PRELOAD=/missing.so", &[]).await;
    let told = w.tools(&w.space("agent", &[&repo]).await, json!([bash("true")])).await;
    // The loader complains once for each program that gets it, and only the shell should.
    assert_eq!(told[0].as_ref().unwrap().matches("missing.so").count(), 1, "{told:?}");
}
