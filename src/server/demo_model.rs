//! The demo's scripted model. `demo_model.json` holds its replies, in order, for the plan and for
//! each step.

use std::{collections::HashMap, sync::LazyLock, time::Duration};

use naqsha_scripted::{Answer, Request};
use serde::Deserialize;
use serde_json::Value;

/// The pause between words, so that a person can watch them arrive.
const WORD: Duration = Duration::from_millis(35);
const ONLY_PLANS: &str = "I am a scripted model. All I can do is plan one change to the sample \
    repository, in plan mode, and carry it out.";

static REPLIES: LazyLock<HashMap<String, Vec<Reply>>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("demo_model.json")).expect("the script is valid")
});

#[derive(Deserialize)]
struct Reply {
    say: String,
    #[serde(default)]
    calls: Vec<(String, Value)>,
}

pub fn script(request: &Request) -> Answer {
    let results = request.results();
    // The script cannot react to a failure, and must not claim success after one.
    if results.iter().any(Result::is_err) {
        return Answer::refusal(400, &[]);
    }
    let can_plan = request.tools.iter().any(|tool| tool == "submit_plan");
    let part = request.step().or(can_plan.then_some("plan")).and_then(|part| REPLIES.get(part));
    let mut calls_before = 0;
    let next = part.into_iter().flatten().find(|reply| {
        let is_next = calls_before == results.len();
        calls_before += reply.calls.len();
        is_next
    });
    let words = next.map_or(ONLY_PLANS, |reply| &reply.say).split_inclusive(' ');
    let said = words.fold(Answer::new(), |answer, word| {
        answer.say(word).wait(async { tokio::time::sleep(WORD).await })
    });
    let calls = next.into_iter().flat_map(|reply| &reply.calls);
    calls.fold(said, |answer, (tool, arguments)| answer.call(tool, arguments))
}
