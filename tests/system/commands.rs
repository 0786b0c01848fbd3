//! The commands, as a person runs them.

use std::{collections::HashMap, os::unix::fs::PermissionsExt, path::Path, process::Stdio};

use nix::sys::signal::Signal;
use sqlx::Connection;
use tokio::process::Command;

use crate::world::*;

async fn up(dir: &Path, more: &[&str], env: Env) -> Process {
    let (mut command, tether) =
        naqsha(&["up", "--listen", "127.0.0.1:0", "--data-dir", dir.to_str().unwrap()]);
    command.args(more).envs(env);
    Process::serving(command, tether).await
}

fn env_file(dir: &Path) -> HashMap<String, String> {
    let text = std::fs::read_to_string(dir.join("env")).unwrap();
    text.lines()
        .map(|line| line.split_once('=').unwrap())
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

fn servers_are_gone(dir: &Path) -> bool {
    let port = |server| {
        std::fs::read_to_string(dir.join(format!("{server}-port"))).unwrap().trim().parse().unwrap()
    };
    ["postgres", "nats"]
        .into_iter()
        .all(|server| std::net::TcpStream::connect(("127.0.0.1", port(server))).is_err())
}

/// Plans two steps, or three if it is asked for more. Each step writes a file.
fn engineer(request: &Request) -> Answer {
    match (request.step(), request.results().len()) {
        (None, _) => {
            let nodes = graph(if request.prompt().ends_with("more") { "a>c b>c" } else { "a b" });
            Answer::new()
                .say("\u{1b}[2JPlanning")
                .call("submit_plan", json!({"goal": "The goal", "nodes": nodes}))
        }
        (Some(key), 0) => write(key, key),
        (Some(key), _) => Answer::new().say(format!("Wrote {key}.")),
    }
}

#[tokio::test]
async fn the_demo_needs_no_key_and_its_branch_works() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path().join("my data é");
    let (code, output, errors) =
        run(&["demo", "--data-dir", dir.to_str().unwrap()], Env::new(), "").await;
    assert_eq!(code, 0, "{output}{errors}");
    assert_has(errors, "its model is scripted");
    assert!(servers_are_gone(&dir));

    let repo = Repo { id: String::new(), path: dir.join("greeter") };
    repo.git(&["switch", "--quiet", output.split_whitespace().next_back().unwrap()]);
    let greeting = Command::new("sh")
        .args(["greet.sh", "--shout", "--lang", "es", "you"])
        .current_dir(&repo.path)
        .output();
    assert_eq!(greeting.await.unwrap().stdout, b"HOLA, YOU!\n");
}

#[tokio::test]
async fn plan_starts_its_own_stack_takes_feedback_and_names_a_branch() {
    let (folder, model) =
        (tempfile::tempdir().unwrap(), Model::start(Protocol::Anthropic, engineer).await);
    let (repo, dir) =
        (Repo::create(&folder.path().join("app"), &[("src/x", "")]), folder.path().join("data"));
    let inside = repo.path.join("src");
    let args =
        ["plan", "Do it", "--repo", inside.to_str().unwrap(), "--data-dir", dir.to_str().unwrap()];
    let (code, output, errors) = run(&args, model.env(), "one more\ny\n").await;
    assert_eq!(code, 0, "{output}{errors}");
    for part in [
        "(revision 1)",
        "(revision 2)",
        "Description of c.",
        "after: a, b",
        "[c] Wrote c.",
        "[c] done (3/3 settled)",
    ] {
        assert_has(&output, part);
    }
    assert!(!output.contains('\u{1b}') && servers_are_gone(&dir));
    assert_eq!(
        repo.files(output.split_whitespace().next_back().unwrap()),
        ["a", "b", "c", "src/x"]
    );
}

#[tokio::test]
async fn plan_runs_nothing_without_a_yes_and_can_be_resumed() {
    let w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some("b") if !request.prompt().contains("retry") => Answer::refusal(400, &[]),
        _ => engineer(request),
    })
    .await;
    let last_line = |output: &str| {
        serde_json::from_str::<Value>(output.lines().last().unwrap()).unwrap()["plan"].take()
    };
    let (code, output, _) = run(&["plan", "Do it", "--json"], to_gateway(&w), "n\n").await;
    assert_eq!((code, &last_line(&output)["status"]), (3, &json!("rejected")));
    let (code, output, _) = run(&["plan", "Do it", "--json"], to_gateway(&w), "").await;
    assert!(
        output.lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["type"].is_string())
    );
    assert_eq!(
        (code, &last_line(&output)["status"], w.model.requests().len()),
        (3, &json!("proposed"), 2)
    );

    let plan = id(&last_line(&output));
    let (code, output, _) = run(&["plan", "--resume", &plan, "--yes"], to_gateway(&w), "").await;
    assert_eq!(code, 1);
    assert_has(output, &format!("--resume {plan} --retry STEP"));
    let (code, output, _) =
        run(&["plan", "--resume", &plan, "--retry", "b", "--json"], to_gateway(&w), "").await;
    assert_eq!((code, states(&last_line(&output))), (0, "a:done b:done".into()));
}

#[tokio::test]
async fn ctrl_c_cancels_the_plan_and_leaves_nothing_running() {
    let script = |request: &Request| match request.step() {
        Some(_) => Answer::new().call("bash", json!({"command": "echo $$ >> ~/pid; sleep 600"})),
        None => engineer(request),
    };
    let (folder, model) =
        (tempfile::tempdir().unwrap(), Model::start(Protocol::OpenAi, script).await);
    let (dir, work) = (folder.path().join("data"), folder.path().join("work"));
    let (mut command, tether) =
        naqsha(&["plan", "Do it", "--yes", "--data-dir", dir.to_str().unwrap()]);
    command
        .envs(model.env())
        .env("HOME", folder.path())
        .env("NAQSHA_WORK_DIR", &work)
        .stderr(Stdio::null());
    let mut plan = Process::spawn(command, tether);
    let shell = process_id_in(&work).await;
    assert_eq!(plan.end_with(Signal::SIGINT).await.code(), Some(130));
    has_ended(shell).await;
    assert!(servers_are_gone(&dir));

    let again = up(&dir, &[], model.env()).await;
    let token = env_file(&dir)["NAQSHA_TOKEN"].clone();
    let mut api = Api {
        url: again.url.clone(),
        token,
        workspace: String::new(),
        agent: String::new(),
        http: http(),
    };
    api.workspace = id(&api.on_server("workspace.list", json!({})).await.1["items"][0]);
    assert_eq!(api.list("plan.list", json!({})).await[0]["status"], "cancelled");
}

#[tokio::test]
async fn up_can_be_joined_and_keeps_its_data_however_it_ends() {
    let (folder, model) =
        (tempfile::tempdir().unwrap(), Model::start(Protocol::OpenAi, |_| done()).await);
    let dir = folder.path();
    let mut first = up(dir, &["--without", "runner"], model.env()).await;
    let env = env_file(dir);
    for file in ["env", "admin-token"] {
        assert_eq!(dir.join(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let without_password = |url: &str| {
        format!("{}:wrong@{}", url.rsplitn(3, ':').last().unwrap(), url.rsplit('@').next().unwrap())
    };
    let refusal = sqlx::PgConnection::connect(&without_password(&env["NAQSHA_DATABASE_URL"]))
        .await
        .unwrap_err();
    assert_has(refusal.to_string(), "password authentication failed");
    let refusal =
        naqsha_bus::Bus::connect(&without_password(&env["NAQSHA_NATS_URL"]), Service::Gateway)
            .await
            .err();
    assert_has(refusal.unwrap().to_string(), "authorization violation");
    assert_has(
        run(&["up", "--data-dir", dir.to_str().unwrap()], Env::new(), "").await.2,
        "another Naqsha is using",
    );

    let token = std::fs::read_to_string(dir.join("admin-token")).unwrap();
    let mut api = Api::in_new_workspace(&first.url, token.trim()).await;
    let space = api.space("agent", &[]).await;
    let (mut command, tether) = naqsha(&["serve", "runner"]);
    command.envs(&env).env("NAQSHA_WORK_DIR", dir);
    let _runner = Process::serving(command, tether).await;
    assert_eq!(api.turn(&space, "Hello").await["outcome"], "done");
    let events = api.events(&space).await;

    // Its supervisor brings Postgres back.
    let postgres = std::fs::read_to_string(dir.join("postgres/data/postmaster.pid")).unwrap();
    let postgres = nix::unistd::Pid::from_raw(postgres.lines().next().unwrap().parse().unwrap());
    nix::sys::signal::kill(postgres, Signal::SIGQUIT).unwrap();
    has_ended(postgres).await;
    eventually("Postgres", async || first.get("/readyz").await.0 == 200).await;

    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        assert_eq!(first.end_with(signal).await.success(), signal == Signal::SIGTERM);
        eventually("the servers to end", async || servers_are_gone(dir)).await;
        first = up(dir, &["--without", "runner"], model.env()).await;
        api.url = first.url.clone();
        assert_eq!(api.events(&space).await, events);
    }
    assert_eq!(api.turn(&space, "Still there?").await["outcome"], "done");
    first.end_with(Signal::SIGTERM).await;
}

#[tokio::test]
async fn with_no_model_up_offers_the_demo_and_anything_else_says_what_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, flag) = (folder.path(), folder.path().to_str().unwrap());
    let (code, _, errors) = run(&["plan", "Do it", "--data-dir", flag], Env::new(), "").await;
    assert_eq!(code, 1);
    assert_has(errors, "no model is configured. To connect one, set ANTHROPIC_API_KEY");

    let mut stack = up(dir, &[], Env::new()).await;
    stack.line_with("No model is configured").await;
    stack.line_with("whose model is scripted").await;
    assert_eq!(run(&["demo", "--json", "--data-dir", flag], Env::new(), "").await.0, 0);
    assert_has(
        run(&["plan", "Do it", "--data-dir", flag], Env::new(), "").await.2,
        "no model is configured",
    );
    let nats = vec![("NAQSHA_NATS_URL".to_owned(), env_file(dir)["NAQSHA_NATS_URL"].clone())];
    assert_has(run(&["serve", "runner"], nats.clone(), "").await.2, "no model is configured");
    assert_has(
        run(&["serve", "planner"], nats.clone(), "").await.2,
        "NAQSHA_DATABASE_URL is not set",
    );
    let database = empty_database().await;
    assert_has(
        run(&["serve", "planner", "--database-url", &database], nats, "").await.2,
        "run `naqsha migrate`",
    );
    for (repo, cause) in [("nowhere", "no such folder"), (flag, "not a git repository")] {
        assert_has(run(&["plan", "Do it", "--repo", repo], Env::new(), "").await.2, cause);
    }
    stack.end_with(Signal::SIGTERM).await;
}

#[tokio::test]
async fn a_command_keeps_its_stack_up_for_another_that_has_joined_it() {
    let (first_gate, second_gate) = (Gate::default(), Gate::default());
    let gates = (first_gate.clone(), second_gate.clone());
    let script = move |request: &Request| {
        let gate = if request.prompt() == "First" { &gates.0 } else { &gates.1 };
        match request.step() {
            Some(_) => done(),
            None => gate.then().call("submit_plan", json!({"goal": "Goal", "nodes": graph("a")})),
        }
    };
    let (folder, model) =
        (tempfile::tempdir().unwrap(), Model::start(Protocol::OpenAi, script).await);
    let mut commands = Vec::new();
    for request in ["First", "Second"] {
        let (mut command, tether) =
            naqsha(&["plan", request, "--yes", "--data-dir", folder.path().to_str().unwrap()]);
        command.envs(model.env()).stderr(Stdio::null());
        commands.push(Process::spawn(command, tether));
        model.asked(|asked| asked.prompt() == request).await;
    }
    for (command, gate) in commands.iter_mut().zip([first_gate, second_gate]) {
        gate.open();
        command.line_with("1 of 1 steps are done").await;
    }
    for mut command in commands {
        assert!(patiently("a command to end", command.child.wait()).await.unwrap().success());
    }
}
