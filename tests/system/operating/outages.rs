//! A cluster of three NATS servers, one of which hangs and is then killed.

use std::time::Instant;

use nix::sys::signal::Signal;

use crate::world::{servers::*, *};

#[tokio::test]
async fn a_plan_goes_on_when_the_planners_nats_server_hangs_and_when_it_is_killed() {
    let (folder, ports) =
        (tempfile::tempdir().unwrap(), [(); 3].map(|()| (free_port(), free_port())));
    std::fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o777))
        .unwrap();
    let routes = ports.map(|(_, route)| format!("nats://127.0.0.1:{route}"));
    // The servers run as another user, who may not be able to read the folder that it is installed in.
    let (installed, program) =
        (std::env::var_os("NAQSHA_CLUSTER_NATS"), folder.path().join("nats-server"));
    std::fs::copy(installed.expect("scripts/test sets NAQSHA_CLUSTER_NATS"), &program).unwrap();
    let mut nodes = Vec::new();
    for (n, (port, route)) in ports.into_iter().enumerate() {
        // The pings are those that the manual asks for.
        let config = json!({
            "server_name": format!("n{n}"), "listen": format!("127.0.0.1:{port}"), "log_file": format!("{n}.log"),
            "ping_interval": "1s", "ping_max": 2, "jetstream": {"store_dir": format!("store{n}")},
            "cluster": {"name": "naqsha", "listen": format!("127.0.0.1:{route}"), "routes": routes},
        });
        let file = format!("{n}.conf");
        std::fs::write(folder.path().join(&file), format!("{config:#}")).unwrap();
        nodes.push(
            listening(program.to_str().unwrap(), &["--config", &file], folder.path(), port).await,
        );
    }
    let urls = ports.map(|(port, _)| format!("nats://127.0.0.1:{port}"));
    let bus = naqsha_bus::Bus::connect(&urls[1], Service::Planner).await.unwrap();
    let has_formed = async || {
        bus.untaken_hints(&Default::default(), None).await.is_ok()
            && bus.puller(&Default::default()).await.is_ok_and(|queue| !queue.lacks_copies())
    };
    eventually("copies of the queue", has_formed).await;

    let gate = Gate::default();
    let held = gate.clone();
    let mut w = World::new(Protocol::OpenAi, move |_| held.then().say("Done.")).await;
    let start = async |w: &World, service, urls: &str| {
        let (mut command, tether) = w.command(service);
        command.env("NAQSHA_NATS_URL", urls);
        Process::serving(command, tether).await
    };
    w.planner = start(&w, Service::Planner, &urls[0]).await;
    w.memory = start(&w, Service::Memory, &urls[1]).await;
    w.approvals = start(&w, Service::Approvals, &urls[2]).await;
    w.gateway = start(&w, Service::Gateway, &urls[1]).await;
    w.runners = vec![start(&w, Service::Runner, &urls[2]).await];
    w.api.url = w.gateway.url.clone();
    let plan = w.start(&w.space("plan", &[]).await, "a b c d e f g h i j k l").await;
    w.model.asked_for("a").await;

    nodes[0].signal(Signal::SIGSTOP);
    let frozen = Instant::now();
    gate.open();
    let is_completed =
        async || w.call("plan.get", json!({"plan_id": plan})).await.1["status"] == "completed";
    eventually("the plan", is_completed).await;
    println!("the plan completed {:.1?} after the server hung", frozen.elapsed());
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["status"], "completed");
    println!("a new turn completed {:.1?} after it", frozen.elapsed());
    let env = w.settings().into_iter().chain([("NAQSHA_NATS_URL".into(), urls.join(","))]);
    let (_, printed, _) = run(&["doctor", "approvals"], env.collect(), "").await;
    assert_eq!(urls.each_ref().map(|url| printed.contains(url)), [true, false, false], "{printed}");

    nodes[0].end_with(Signal::SIGKILL).await;
    w.runners = vec![start(&w, Service::Runner, &urls.join(",")).await];
    assert_eq!(w.turn(&w.space("agent", &[]).await, "Hello").await["status"], "completed");
}
