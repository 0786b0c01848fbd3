//! A repository's skills.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::world::*;

const PATH: &str = ".agents/skills/release/SKILL.md";
const SKILL: &str = "---\nname: release\ndescription: Cuts a release\nallowed-tools: Bash(git push:*) bash\n---\n\
    Always bump the wombat first.\n";

#[tokio::test]
async fn the_prompt_names_a_skill_whose_body_comes_on_demand_and_lifts_no_guardrail() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    let repo = w
        .repo("app", &[(PATH, SKILL), (".claude/skills/broken/SKILL.md", "No front matter")])
        .await;
    w.configure(json!({"guardrails": [{"command": "git push", "verdict": "deny"}]})).await;
    let space = w.space("agent", &[&repo]).await;
    let told = w.tools(&space, json!([["read_file", {"path": PATH}], bash("git push")])).await;
    let first = &w.model.requests()[0];
    assert_has(&first.system, &format!("- release ({PATH}): Cuts a release"));
    assert!(!first.body.to_string().contains("wombat"));
    assert_has(told[0].as_ref().unwrap(), "bump the wombat");
    assert_has(told[1].as_ref().unwrap_err(), "Denied");

    w.turn(&space, "Again").await;
    let notices = of_type(&w.events(&space).await, "notice", "text");
    assert_eq!(notices.len(), 1);
    assert_has(text(&notices[0]), ".claude/skills/broken/SKILL.md is left out");
}

#[tokio::test]
async fn a_skill_that_was_read_outlasts_a_compaction() {
    let has_overflowed = AtomicBool::new(false);
    let w = World::new(Protocol::OpenAi, move |request| match request.results().len() {
        _ if request.tools.is_empty() || has_overflowed.load(Ordering::Relaxed) => done(),
        0 => Answer::new().call("read_file", json!({"path": PATH})),
        1 => Answer::new().say("Filler. ".repeat(2000)).call("list_files", "{}"),
        _ => {
            has_overflowed.store(true, Ordering::Relaxed);
            Answer::refusal_saying(400, "This model's maximum context length is 8192 tokens")
        }
    })
    .await;
    let repo = w.repo("app", &[(PATH, SKILL)]).await;
    w.turn(&w.space("review", &[&repo]).await, "Release it").await;
    let request = w.model.last();
    assert_has(request.prompt(), "no longer fits");
    assert_eq!(request.prompt().matches("bump the wombat").count(), 1);
}
