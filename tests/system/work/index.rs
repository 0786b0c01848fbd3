//! The code index, as an agent uses it.

use crate::world::*;

#[tokio::test]
async fn definitions_and_uses_follow_the_checkout() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let core = w
        .repo(
            "core",
            &[
                (".gitignore", "build/\n"),
                ("src/cfg.rs", "// parse_config is here\npub fn parse_config() {}\n"),
                ("src/main.rs", "\u{feff}fn main() {\r\n    cfg::parse_config();\r\n}\r\n"),
                ("src/broken.rs", "fn (((\n"),
                ("empty.py", ""),
                ("notes.txt", "fn parse_config() {}"),
            ],
        )
        .await;
    let web = w.repo("web", &[("نقشہ.ts", "export function parseConfig() {}\n")]).await;
    let space = w.space("plan", &[&core, &web]).await;
    let (search, uses) = (
        json!(["search_code", {"query": "parse config"}]),
        json!(["code_references", {"name": "parse_config", "repo": "core"}]),
    );
    w.set_mode(&space, "review").await;
    let told = w.tools(&space, json!([search, uses, ["search_code", {"query": "absent"}]])).await;
    let definition = "[core] src/cfg.rs:2 (definition): pub fn parse_config() {}";
    assert_eq!(
        told[0],
        Ok(format!(
            "[web] نقشہ.ts:1 (definition): export function parseConfig() {{}}\n{definition}"
        ))
    );
    assert_eq!(told[1], Ok(format!("{definition}\n[core] src/main.rs:2: cfg::parse_config();")));
    assert_has(told[2].as_ref().unwrap(), "Nothing in the index");

    w.set_mode(&space, "agent").await;
    let edit = json!(["bash", {"repo": "core", "command": "mkdir build; cp src/main.rs build; git mv src/main.rs src/app.rs"}]);
    let told = w.tools(&space, json!([uses, edit, uses])).await;
    assert_eq!(told[2], Ok(format!("{definition}\n[core] src/app.rs:2: cfg::parse_config();")));
}
