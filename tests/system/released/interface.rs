//! Operations, tools, commands, flags and settings.

use std::collections::BTreeSet;

use super::{
    new_release, pin, read, releases,
    schemas::{Change, Flow},
};
use crate::world::*;

/// The schema of each tool, by where it is offered and its name.
async fn tools(w: &World) -> Value {
    let mut tools = json!({});
    for mode in ["agent", "plan", "review"] {
        w.turn(&w.space(mode, &[&w.repo(mode, &[]).await]).await, "Hello").await;
        for tool in w.model.last().body["tools"].as_array().unwrap() {
            tools[format!("{mode} {}", text(&tool["name"]))] = tool["input_schema"].clone();
        }
    }
    let request = w.post("mcp").header("Accept", "application/json, text/event-stream");
    let (_, listed) =
        Api::answer(request.json(&json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"})))
            .await;
    for tool in listed["result"]["tools"].as_array().unwrap() {
        tools[format!("mcp {}", text(&tool["name"]))] = tool["inputSchema"].clone();
    }
    tools
}

/// Each command's flags and settings, as its help gives them.
async fn command_line() -> BTreeSet<String> {
    let (mut found, mut commands) = (BTreeSet::new(), vec![String::new()]);
    while let Some(command) = commands.pop() {
        let help =
            run(&Vec::from_iter(command.split_whitespace().chain(["-h"])), Env::new(), "").await.1;
        let listed = help
            .split_once("Commands:\n")
            .map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
        let inner = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        commands.extend(
            inner
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
        let declared = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let flags = declared
            .flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
        let settings = help
            .split(|c: char| !c.is_ascii_uppercase() && c != '_')
            .filter(|word| word.starts_with("NAQSHA_"));
        found.extend(
            flags
                .chain(settings)
                .map(|word| format!("naqsha{command} {}", word.trim_end_matches(','))),
        );
    }
    found
}

fn breaks_in_api(old: &Value, new: &Value) -> Vec<String> {
    let mut breaks = Vec::new();
    for (path, methods) in old["paths"].as_object().unwrap() {
        for (method, was) in methods.as_object().unwrap() {
            let Some(is) = new["paths"][path].get(method) else {
                breaks.push(format!("{path} is gone"));
                continue;
            };
            let needs = |operation: &Value| {
                text(&operation["description"]).split_once("\n\nNeeds ").map(|it| it.1.to_owned())
            };
            breaks.extend((needs(was) != needs(is)).then(|| format!("{path} needs other access")));
            for (flow, part) in [
                (Flow::In, "/requestBody/content"),
                (Flow::Out, "/responses/200/content"),
                (Flow::Out, "/responses/default/content"),
            ] {
                for (kind, body) in
                    was.pointer(part).and_then(Value::as_object).into_iter().flatten()
                {
                    let now = &is.pointer(part).unwrap()[kind]["schema"];
                    breaks.extend(Change { old, new, flow }.breaks(path, &body["schema"], now));
                }
            }
        }
    }
    breaks
}

#[tokio::test]
async fn a_program_that_was_written_for_a_release_still_works() {
    let w = World::new(Protocol::Anthropic, |_| done()).await;
    let api: Value = serde_json::from_str(&w.gateway.get("/api/v1/openapi.json").await.1).unwrap();
    let (tools, words) = (tools(&w).await, command_line().await);
    if let Some(release) = new_release() {
        pin(&release, "openapi.json", &format!("{api}\n"));
        pin(&release, "tools.json", &format!("{tools}\n"));
        pin(
            &release,
            "commands.txt",
            &String::from_iter(words.iter().map(|line| format!("{line}\n"))),
        );
    }
    for release in releases() {
        let json = |file| serde_json::from_str::<Value>(&read(&release, file)).unwrap();
        let mut breaks = breaks_in_api(&json("openapi.json"), &api);
        for (name, old) in json("tools.json").as_object().unwrap() {
            match tools.get(name) {
                Some(new) => {
                    breaks.extend(Change { old, new, flow: Flow::In }.breaks(name, old, new))
                }
                None => breaks.push(format!("{name} is gone")),
            }
        }
        let commands = read(&release, "commands.txt");
        breaks.extend(
            commands
                .lines()
                .filter(|line| !words.contains(*line))
                .map(|line| format!("{line} is gone")),
        );
        assert!(breaks.is_empty(), "since {}: {breaks:#?}", release.display());
    }
}
