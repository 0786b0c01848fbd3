//! The facts that a run starts with.

use super::*;
use crate::world::rig::{ENGLISH, Rig};

const FACTS: [&str; 4] = [
    "The firmware must stay on GCC 11",
    "Salaries go out on the 25th",
    "The office cat is called Biscuit",
    "Invoices are rounded with banker's rounding in src/billing/round.py",
];

/// What each message of the model's last request was given from memory.
fn given(request: &Request) -> Vec<&str> {
    let texts = request.said.iter().filter_map(|said| match said {
        Said::User(text) => text.split_once("<facts>")?.1.split("</facts>").next(),
        Said::Assistant(_) | Said::Call(_) | Said::Result(_) => None,
    });
    texts.collect()
}

async fn check_that_only_what_bears_is_given(w: &World) {
    let ids = w.learn(&FACTS).await;
    if w.status().await["state"] != "off" {
        w.caught_up().await;
    }
    let space = w.space("agent", &[]).await;
    let run = w.turn(&space, "Which GCC does the firmware need?").await;
    let first = w.model.last();
    assert_has(given(&first).concat(), FACTS[0]);
    assert!(first.prompt().ends_with("Which GCC does the firmware need?"));
    assert_eq!(run["fact_ids"], json!([ids[0]]));
    assert_eq!(of_type(&w.events(&space).await, "facts_given", "fact_ids"), [json!([ids[0]])]);

    // The second request starts with the whole of the first, so the prompt's cache holds.
    let run = w.turn(&space, "Rename the variable in the parser").await;
    let second = w.model.last();
    assert_eq!((&run["fact_ids"], given(&second).len()), (&json!([]), 1));
    assert!(second.system == first.system && second.said.starts_with(&first.said));
}

#[tokio::test]
async fn a_turn_starts_with_the_facts_that_bear_on_it_and_no_others() {
    check_that_only_what_bears_is_given(&world().await).await;
}

#[tokio::test]
async fn search_by_meaning_gives_no_more_when_nothing_bears() {
    check_that_only_what_bears_is_given(&Rig::with_model(ENGLISH).await.world).await;
}

#[tokio::test]
async fn a_plan_shows_what_its_planning_and_each_step_were_given() {
    let (w, script) = scripted(&[]).await;
    let ids = w.learn(&FACTS).await;
    let nodes = json!([
        {"key": "round", "title": "Round invoices to cents", "description": "Do it.", "paths": ["src/billing/round.py"]},
        {"key": "docs", "title": "Write the guide", "description": "Do it."},
    ]);
    let request = "Build the firmware with a newer GCC";
    script.set(request, [Answer::new().call("submit_plan", json!({"goal": "G", "nodes": nodes}))]);
    w.turn(&w.space("plan", &[]).await, request).await;
    let plan = id(&w.list("plan.list", json!({})).await[0]);
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    w.settled(&plan).await;
    assert_eq!(
        w.ok("plan.facts", json!({"plan_id": plan})).await,
        json!({"planning": [ids[0]], "steps": {"round": [ids[3]]}})
    );
    assert_has(given(&w.model.for_step("round")[0]).concat(), "banker's rounding");
}

#[tokio::test]
async fn what_is_given_keeps_to_grants_and_to_its_budget() {
    let w = world().await;
    let long =
        |n| fact("build", &format!("The firmware needs GCC {n}. {}", "Mind it. ".repeat(1500)));
    w.import((0..9).map(long)).await;
    w.import((0..40).map(|n| fact("other", &format!("Unrelated thing number {n}")))).await;
    w.import([fact("Hidden", "The firmware needs GCC under embargo")]).await;
    w.grant("General", "hidden", "none").await;
    let run = w.turn(&w.space("agent", &[]).await, "Which GCC does the firmware need?").await;
    let request = w.model.last();
    let text = given(&request).concat();
    assert!((1..=5).contains(&run["fact_ids"].as_array().unwrap().len()), "{run}");
    assert!(text.len() <= 4 * 1024 && !text.contains("embargo"), "{text}");
    assert_has(cli(&w, &["search", "--unasked", "GCC for the firmware"]).await, "firmware needs");
}

#[tokio::test]
async fn an_outdated_fact_comes_after_its_successor() {
    let w = world().await;
    let on = |year: u32, content: &str| json!({"domain": "ops", "topic": "ssh", "content": content, "observed_at": format!("{year}-01-01T00:00:00Z")});
    let ids = w
        .import([
            on(2024, "The jump host's SSH port is 22"),
            on(2025, "SSH has moved to port 2202"),
        ])
        .await;
    let run =
        w.turn(&w.space("agent", &[]).await, "Put the jump host's SSH port in the guide").await;
    assert_eq!(run["fact_ids"], json!([ids[1], ids[0]]));
}
