//! The manual's tutorial, whose commands are run as they stand.

use std::{path::Path, process::Stdio};

use tokio::{io::AsyncWriteExt, process::Command};

use super::*;

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

/// Those marked `console` install the program, or hold a placeholder for a key.
fn commands() -> Vec<&'static str> {
    Vec::from_iter(TUTORIAL.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()))
}

#[tokio::test]
async fn it_leads_to_a_merged_pull_request() {
    let team = Team::without_forge("gitea").await;
    team.push_to_main(&[
        ("Makefile", "setup:\n\techo ready > .ready\n"),
        (".gitignore", ".ready\n"),
    ])
    .await;
    let check = "test -f .ready && grep -q Hello greeting.txt";
    let step =
        json!({"key": "greet", "title": "Greet", "description": "Say hello.", "check": check});
    let plan = json!({"goal": "Add a greeting", "nodes": [step]});
    team.script.set("Add a greeting", [Answer::new().call("submit_plan", plan)]);
    team.script.set("greet", [write("greeting.txt", "Hello\n")]);
    team.script.set("Greet in Urdu as well", [write("greeting.txt", "Hello\nسلام\n")]);

    // The reader has a home of their own, where git knows their login.
    let home = team.w.dir.path().join("home");
    let clone = Repo::create(&home.join("app"), &[]);
    clone.git(&["remote", "add", "origin", &team.url]);
    let login = team.url.replace("//", &format!("//bot:{}@", team.token));
    std::fs::write(home.join(".git-credentials"), login + "\n").unwrap();
    std::fs::write(home.join(".gitconfig"), "[credential]\nhelper = store\n").unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_naqsha")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let data = tempfile::tempdir().unwrap();
    let shell = |mut command: Command, script: &str| {
        command.args(["-e", "-o", "pipefail", "-c", script]).current_dir(&clone.path).env_clear();
        command.env("HOME", &home).env("NAQSHA_DATA_DIR", data.path()).envs(team.w.model.env());
        command.envs([("PATH", &*path), ("GITEA_TOKEN", &team.token)]);
        command.envs([("NAQSHA_LISTEN", "127.0.0.1:0"), ("NAQSHA_EMBEDDING_MODEL", "off")]);
        command.kill_on_drop(true);
        command
    };

    let commands = commands();
    let (up, rest) = commands.split_first().unwrap();
    let (command, tether) = naqsha_tether::command("bash", naqsha_tether::Signal::Kill).unwrap();
    let command = shell(command.into(), up);
    let mut server = Process::serving(command, tether).await;
    let mut command = shell(Command::new("bash"), &rest.concat());
    let mut reader = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    reader.stdin.take().unwrap().write_all(b"y\n").await.unwrap();
    let output = patiently("the tutorial", reader.wait_with_output()).await.unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}");
    for part in ["Plan: Add a greeting", "/bot/app/pulls/1", "+Hello", "Label"] {
        assert_has(&printed, part);
    }

    // A draft cannot be merged, so this needs the server to have followed it.
    let commit = team.pulled().git(&["rev-parse", &team.pulls().await[0].branch]);
    team.report_ci(&json!({"commit": commit.trim()}), "success", "").await;
    team.end(1, "merged").await;
    assert_eq!(team.pulled().show("main", "greeting.txt"), "Hello\nسلام\n");
    server.end_with(Signal::SIGTERM).await;
}
