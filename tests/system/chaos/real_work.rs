//! Plans as a team has them: their steps run commands, conflict, fail a check, are amended and reach their cap.
//! Each is delivered as a pull request, whose review is answered.

use std::{collections::BTreeMap, sync::Mutex};

use rand::{RngExt, rngs::StdRng};

use super::{client::Client, forge::Forge};
use crate::world::*;

/// A whole reply has ten tokens, so at this price each call that the model takes on costs a dollar.
pub const PRICE: u32 = 100_000;
const GOAL: &str = "Real work number ";
const RESOLVE: &str = "grep -x '[a-z]' notes | sort > sorted && mv sorted notes";

/// The calls that the model has taken on for each plan's steps, by the plan's number.
pub type Bills = Mutex<BTreeMap<usize, u32>>;

/// What the people who asked for a plan know of it.
pub struct Ordered {
    plan: String,
    number: usize,
    keys: Vec<&'static str>,
    pub approvals: usize,
    /// At each pause and at the end: the cap, and what the model had billed.
    caps: Vec<(u32, u32)>,
}

/// What can be seen of a plan from outside of Naqsha, once the faults are over.
#[derive(Debug, Clone)]
struct Seen {
    files: BTreeMap<String, String>,
    pull_requests: usize,
    replies: usize,
    caps: Vec<(u32, u32)>,
}

/// None for a request that belongs to other work. Each command can be run again after a retry.
pub fn model(request: &Request, bills: &Bills) -> Option<Answer> {
    let said = request
        .said
        .iter()
        .filter_map(|it| if let Said::User(text) = it { Some(&**text) } else { None });
    let (said, is_done) =
        (String::from_iter(said), matches!(request.results().last(), Some(Ok(_))));
    if !request.system.contains("the repository `shop`") {
        return None;
    }
    let key = said.split_once("# Your step (").map(|(_, rest)| &rest[..1]);
    if let Some((_, rest)) = said.split_once(GOAL).filter(|_| key.is_some()) {
        let number = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        *bills.lock().unwrap().entry(number).or_default() += 1;
    }
    let command = match key {
        _ if request.prompt().contains("You are not done") && said.contains("false") => {
            return Some(
                Answer::new().call("report_blocked", json!({"reason": "The check is wrong"})),
            );
        }
        _ if said.contains("Please add the answer") => "echo 42 > answer".to_owned(),
        _ if said.contains("one short try") => RESOLVE.to_owned(),
        Some(key) => format!("test -f {key} || {{ echo {key} >> notes && echo {key} > {key}; }}"),
        None => return None,
    };
    Some(match is_done {
        true => Answer::new().say("Done.\n```reply 1\nIt is added.\n```"),
        false => Answer::new().call("bash", json!({"command": command})),
    })
}

pub async fn order(
    client: &Client,
    forge: &Forge,
    repo: &Repo,
    bills: &Bills,
    number: usize,
    random: &mut StdRng,
) -> Ordered {
    let shapes =
        [("a b", "a b"), ("a>c b>c", "a c b"), ("a>b>c", "a b c"), ("a>d b>d c>d", "a d b c")];
    let (edges, keys) = shapes[random.random_range(..shapes.len())];
    let (keys, mut nodes) = (Vec::from_iter(keys.split(' ')), graph(edges));
    keys.iter()
        .enumerate()
        .for_each(|(n, key)| nodes[n]["check"] = json!(format!("grep -qx {key} notes")));
    let (mended, mut cap) = (nodes.clone(), random.random_range(3..12));
    let mut needs_amendment = random.random_bool(0.5) || number == 0;
    let approvals = 1 + usize::from(needs_amendment);
    if needs_amendment {
        nodes[random.random_range(..keys.len())]["check"] = json!("false");
    }
    let space = client.space("plan", Some(repo)).await;
    let submitted = json!({"space_id": space, "goal": format!("{GOAL}{number}"), "nodes": nodes});
    let plan = id(&client.ok("plan.submit", submitted).await);
    client.ok("plan.approve", json!({"plan_id": plan, "revision": 1, "max_cost_usd": cap})).await;

    let (this, mut caps) = (json!({"plan_id": plan}), Vec::new());
    loop {
        let now = client.until("plan.get", this.clone(), |plan| plan["status"] != "running").await;
        caps.push((cap, bills.lock().unwrap().get(&number).copied().unwrap_or(0)));
        match now["status"].as_str() {
            Some("completed") => break,
            Some("paused") => {
                cap += 6;
                client.call("plan.set_cap", json!({"plan_id": plan, "max_cost_usd": cap})).await;
            }
            _ if std::mem::take(&mut needs_amendment) => {
                let amendment =
                    json!({"plan_id": plan, "revision": now["revision"], "nodes": mended});
                let revision =
                    client.ok("plan.amend", amendment).await["amendment"]["revision"].take();
                client.ok("plan.approve", json!({"plan_id": plan, "revision": revision})).await;
            }
            _ => {
                println!("{plan} is retried: {}", now["reason"]);
                assert!(caps.len() < 30, "{now}");
                client.ok("ticket.retry", this.clone()).await;
            }
        }
    }
    let has_pull_request = |plan: &Value| plan["branches"][0]["pull_request"].is_object();
    let opened = client.until("plan.get", this, has_pull_request).await;
    forge.review(&opened["branches"][0]["pull_request"]["number"]).await;
    Ordered { plan, number, keys, approvals, caps }
}

pub async fn check(api: &Api, forge: &Forge, clone: &Repo, all: &[Ordered]) {
    let mut branches = Vec::new();
    for Ordered { plan, .. } in all {
        let branch = api.plan(plan).await["branches"][0].take();
        eventually("a reply", async || {
            // The answer to the review counts against the cap too.
            if !api.plan(plan).await["paused_by"].is_null() {
                api.call("plan.set_cap", json!({"plan_id": plan, "max_cost_usd": null})).await;
            }
            forge.replies_on(&branch["pull_request"]["number"]).await > 0
        })
        .await;
        branches.push(branch);
    }
    clone.git(&["fetch", "--quiet", "origin"]);
    let pulled = forge.pulled_branches().await;
    assert_eq!(pulled.len(), all.len(), "there is a pull request that nobody has asked for");
    for (ordered, branch) in all.iter().zip(branches) {
        let (name, tip) = (text(&branch["branch"]), format!("origin/{}", text(&branch["branch"])));
        let seen = Seen {
            files: clone
                .files(&tip)
                .into_iter()
                .map(|file| (file.clone(), clone.show(&tip, &file)))
                .collect(),
            pull_requests: pulled.iter().filter(|other| **other == name).count(),
            replies: forge.replies_on(&branch["pull_request"]["number"]).await,
            caps: ordered.caps.clone(),
        };
        assert_eq!(fault_in(&seen, &ordered.keys), None, "{GOAL}{}: {seen:?}", ordered.number);
    }
}

fn fault_in(seen: &Seen, keys: &[&str]) -> Option<&'static str> {
    let lines = |text: &str| {
        let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
        lines.sort();
        lines
    };
    let own = keys.iter().map(|key| (*key, lines(key)));
    let approved = BTreeMap::from_iter(
        own.chain([("notes", lines(&keys.join("\n"))), ("answer", lines("42"))]),
    );
    let delivered = seen.files.iter().filter(|(name, _)| *name != "README.md");
    if approved != delivered.map(|(name, text)| (&**name, lines(text))).collect() {
        Some("the tree is not the approved work")
    } else if seen.pull_requests != 1 {
        Some("there is not one pull request")
    } else if seen.replies != 1 {
        Some("there is not one reply")
    } else if seen.caps.iter().any(|(cap, billed)| billed > cap)
        || seen.caps.last().is_none_or(|it| it.1 == 0)
    {
        Some("a cap was passed, or nothing was billed")
    } else {
        None
    }
}

#[test]
fn each_check_of_a_delivery_can_fail() {
    let files = [("a", "a\n"), ("b", "b\n"), ("notes", "b\na\n"), ("answer", "42\n")];
    let files = BTreeMap::from(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    let right = Seen { files, pull_requests: 1, replies: 1, caps: vec![(4, 4)] };
    assert_eq!(fault_in(&right, &["a", "b"]), None);
    let faults: [fn(&mut Seen); 7] = [
        |seen| _ = seen.files.remove("b"),
        |seen| _ = seen.files.insert("stray".into(), String::new()),
        |seen| _ = seen.files.insert("notes".into(), "a\nb\nb\n".into()),
        |seen| seen.pull_requests = 2,
        |seen| seen.replies = 2,
        |seen| seen.caps.insert(0, (3, 4)),
        |seen| seen.caps = vec![(4, 0)],
    ];
    for spoil in faults {
        let mut seen = right.clone();
        spoil(&mut seen);
        assert!(fault_in(&seen, &["a", "b"]).is_some(), "{seen:?}");
    }
}
