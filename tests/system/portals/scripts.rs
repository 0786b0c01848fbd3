//! The command line as a script or a CI job uses it.

use std::process::Stdio;

use nix::sys::signal::Signal;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::world::*;

/// A world whose agent plans the steps `a>b`, and whose steps wait for the gate.
async fn planning() -> (World, Gate) {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::OpenAi, move |request| match request.step() {
        None => {
            Answer::new().call("submit_plan", json!({"goal": "The goal", "nodes": graph("a>b")}))
        }
        Some(_) => held.then().say("Done."),
    });
    (w.await, gate)
}

fn json_lines(printed: &str) -> Vec<Value> {
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

#[tokio::test]
async fn api_calls_any_operation_and_every_failure_is_a_line_of_json() {
    let w = World::plain().await;
    let command = async |args: &[&str], input| run(args, to_gateway(&w), input).await;
    for name in ["B", "C"] {
        let request = json!({"name": name}).to_string();
        for _ in 0..2 {
            let (code, printed, _) =
                command(&["api", "agent.create", &request, "--idempotency-key", name], "").await;
            assert_eq!((code, &json_lines(&printed)[0]["name"]), (0, &json!(name)));
        }
    }
    let agents = json_lines(
        &command(&["api", "agent.list", "-", "--all"], "\u{feff}{\"limit\": 1}\r\n").await.1,
    );
    assert_eq!(Vec::from_iter(agents.iter().map(|agent| &agent["name"])), ["Builder", "B", "C"]);
    assert_eq!(json_lines(&command(&["api", "person.get"], "").await.1)[0]["server_admin"], true);

    for (args, exit, code, cause) in [
        (
            &["api", "agent.list", "{limit: 1}"][..],
            1,
            "failed",
            "not valid JSON: key must be a string at line 1 column 2",
        ),
        (&["api", "plan.list", r#"{"owner": 1}"#], 1, "invalid_field", "`created_by`"),
        (&["api", "plan.lst"], 2, "usage", "plan.list"),
        (&["plans", "--by", "Nobody"], 1, "failed", "no member `Nobody`"),
    ] {
        let (got, printed, errors) = command(&[args, &["--json"]].concat(), "").await;
        let [line] = &json_lines(&printed)[..] else { panic!("{printed}") };
        assert_eq!((got, &line["type"], &line["code"]), (exit, &json!("error"), &json!(code)));
        assert_has(text(&line["detail"]), cause);
        assert_has(errors, cause);
    }
    for shell in ["bash", "zsh", "fish"] {
        assert_has(command(&["completions", shell], "").await.1, "detach");
    }
}

#[tokio::test]
async fn a_detached_plan_is_listed_and_followed_through_the_loss_of_its_gateway() {
    let (mut w, gate) = planning().await;
    let repo = w.repo("mono", &[("packages/app/main.py", "")]).await;
    let folder = repo.path.join("packages/app");
    let args = ["plan", "Do it", "--yes", "--detach", "--json", "--repo", folder.to_str().unwrap()];
    let (code, printed, errors) = run(&args, to_gateway(&w), "").await;
    let plan = json_lines(&printed).pop().unwrap()["plan"].take();
    assert_eq!((code, &plan["status"]), (0, &json!("running")));
    assert_has(errors, "packages/app/ is a folder of the repository");
    assert_has(
        w.model.requests()[0].prompt(),
        "the folder `packages/app/` of the repository `mono`",
    );
    let listed = run(
        &["plans", "--mine", "--repo", "mono", "--status", "running,paused"],
        to_gateway(&w),
        "",
    )
    .await;
    assert_has(listed.1, &id(&plan));

    let (mut command, _tether) = naqsha(&["follow", &id(&plan), "--json"]);
    let mut follower =
        command.envs(to_gateway(&w)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the follower", async || w.gateway.metric("naqsha_open_streams").await == Some(1.0))
        .await;
    w.gateway.end_with(Signal::SIGKILL).await;
    gate.open();
    let mut errors = BufReader::new(follower.stderr.take().unwrap()).lines();
    assert_has(patiently("a word", errors.next_line()).await.unwrap().unwrap(), "out of reach");
    let (mut gateway, tether) =
        naqsha(&["serve", "gateway", "--listen", w.url.trim_start_matches("http://")]);
    gateway.envs(w.settings());
    w.gateway = Process::serving(gateway, tether).await;

    let output = patiently("the follower", follower.wait_with_output()).await.unwrap();
    let lines = json_lines(&String::from_utf8(output.stdout).unwrap());
    let numbers = Vec::from_iter(lines.iter().filter_map(|line| line["seq"].as_u64()));
    assert!(
        numbers.len() > 5 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1),
        "{numbers:?}"
    );
    assert!(output.status.success() && lines.last().unwrap()["plan"]["status"] == "completed");
}

#[tokio::test]
async fn neither_a_closed_pipe_nor_a_closed_terminal_cancels_a_plan() {
    let (w, gate) = planning().await;
    let (mut command, _tether) = naqsha(&["plan", "Do it", "--yes", "--json"]);
    let mut closed =
        command.envs(to_gateway(&w)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(closed.stdout.take());
    let output = patiently("the command", closed.wait_with_output()).await.unwrap();
    assert_eq!(output.status.code(), Some(141));
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error"));

    for signal in [Signal::SIGHUP, Signal::SIGTERM] {
        let (mut command, tether) = naqsha(&["plan", "Do it", "--yes"]);
        command.envs(to_gateway(&w));
        let mut process = Process::spawn(command, tether);
        process.line_with("started").await;
        process.end_with(signal).await;
    }
    gate.open();
    let plans = w.list("plan.list", json!({})).await;
    assert_eq!(plans.len(), 3);
    for plan in plans {
        assert_eq!(w.settled(&id(&plan)).await["status"], "completed");
    }
}
