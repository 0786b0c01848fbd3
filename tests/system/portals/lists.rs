//! Lists that answer a team's questions, and logs that are read from their end.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::world::*;

async fn titled(api: &Api, title: &str, repos: &[&Repo]) -> String {
    let repo_ids = Vec::from_iter(repos.iter().map(|repo| &repo.id));
    id(&api
        .ok("space.create", json!({"agent_id": api.agent, "title": title, "repo_ids": repo_ids}))
        .await)
}

async fn ids(api: &Api, operation: &str, mut filter: Value) -> Vec<String> {
    filter["limit"] = json!(2);
    api.list(operation, filter).await.iter().map(id).collect()
}

#[tokio::test]
async fn spaces_and_plans_are_found_by_person_status_repository_and_words() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::OpenAi, move |request| match request.prompt() {
        "Plan it" => Answer::new()
            .call("submit_plan", json!({"goal": "Retire the Wombat", "nodes": graph("a")})),
        _ if request.step().is_some() => held.then().say("Done."),
        _ => obedient(request),
    })
    .await;
    let (member, shop, docs) = (
        w.member("member", &ALL_SCOPES).await,
        w.repo("shop", &[]).await,
        w.repo("docs", &[]).await,
    );
    let person = member.user_id().await;
    let ledger = titled(&w, "Migrate invoices to the new ledger", &[&shop]).await;
    let both = titled(&member, "ÉCRAN: «نقشہ» 100%", &[&shop, &docs]).await;
    let planned = titled(&w, "Chores", &[]).await;
    let spaces = async |filter| ids(&w, "space.list", filter).await;

    w.set_mode(&planned, "plan").await;
    let plan = text(&member.turn(&planned, "Plan it").await["plan_id"]);
    let other = w.start(&ledger, "a").await;
    w.model.asked_for("a").await;
    for (filter, expected) in [
        (json!({}), vec![&planned, &both, &ledger]),
        (json!({"sort": "updated"}), vec![&ledger, &planned, &both]),
        (json!({"created_by": person}), vec![&both]),
        (json!({"repo_id": shop.id, "sort": "updated"}), vec![&ledger, &both]),
        (json!({"repo_id": docs.id}), vec![&both]),
        (json!({"status": "waiting"}), vec![&planned]),
        (json!({"status": ["running", "idle", "idle"]}), vec![&both, &ledger]),
        (json!({"query": "LEDGER invoi"}), vec![&ledger]),
        (json!({"query": "wombat chores", "sort": "updated"}), vec![&planned]),
        (json!({"query": "نقشه écran"}), vec![&both]),
        (json!({"query": "ledger wombat"}), vec![]),
        (json!({"query": "%"}), vec![]),
    ] {
        assert_eq!(Vec::from_iter(&spaces(filter.clone()).await), expected, "{filter}");
    }
    for (filter, expected) in [
        (json!({"sort": "updated"}), vec![&other, &plan]),
        (json!({"created_by": person, "status": "proposed"}), vec![&plan]),
        (json!({"status": ["running", "failed"], "repo_id": shop.id}), vec![&other]),
        (json!({"space_id": planned, "status": "running"}), vec![]),
    ] {
        assert_eq!(
            Vec::from_iter(&ids(&w, "plan.list", filter.clone()).await),
            expected,
            "{filter}"
        );
    }
    let active = w.list("run.active", json!({})).await;
    assert_eq!((active.len(), &active[0]["space_id"]), (1, &json!(ledger)));
    assert!(w.list("run.active", json!({"created_by": person})).await.is_empty());

    let before = w.plan(&other).await;
    gate.open();
    assert!(text(&w.settled(&other).await["updated_at"]) > text(&before["updated_at"]));
    w.ok("plan.reject", json!({"plan_id": plan, "revision": 1})).await;
    eventually("all is idle", async || spaces(json!({"status": "idle"})).await.len() == 3).await;
    let (_, requests) = w.send_and_wait(&both, json!([ask(&["Why?"])])).await;
    assert_eq!(spaces(json!({"status": "waiting"})).await, [&*both]);
    w.reply_to(&requests[0], json!([{"text": "So"}])).await;
    eventually("it is idle again", async || spaces(json!({"status": "idle"})).await.len() == 3)
        .await;
    w.ok("space.update", json!({"space_id": ledger, "title": "Renamed", "archived": true})).await;
    assert!(spaces(json!({"query": "ledger", "archived": true})).await.is_empty());
    assert_eq!(spaces(json!({"query": "renamed", "archived": true})).await, [ledger]);
}

#[tokio::test]
async fn paging_by_activity_misses_and_repeats_nothing_while_things_move_up() {
    let (w, mut random) = (World::plain().await, StdRng::seed_from_u64(23));
    let mut all = Vec::new();
    for _ in 0..30 {
        all.push(titled(&w, "Some work", &[]).await);
    }
    let mut renames = 0;
    let mut stir = async |spaces: &[String], times| {
        for _ in 0..times {
            renames += 1;
            let space = &spaces[random.random_range(..spaces.len())];
            w.ok(
                "space.update",
                json!({"space_id": space, "title": format!("Some work {renames}")}),
            )
            .await;
        }
    };
    for filter in [json!({}), json!({"query": "work"}), json!({"status": "idle"})] {
        let mut request = filter.clone();
        request["sort"] = json!("updated");
        let (order, mut seen) = (
            Vec::from_iter(w.list("space.list", request.clone()).await.iter().map(id)),
            Vec::new(),
        );
        request["limit"] = json!(4);
        while request.get("after") != Some(&Value::Null) {
            let page = w.ok("space.list", request.clone()).await;
            seen.extend(page["items"].as_array().unwrap().iter().map(id));
            request["after"] = page["next"].clone();
            stir(&all, 5).await;
        }
        assert_eq!(seen, order, "{filter}");
        assert_eq!(BTreeSet::from_iter(&seen), BTreeSet::from_iter(&all));
    }

    let cursor = w.ok("space.list", json!({"sort": "updated", "limit": 1})).await["next"].take();
    let elsewhere = Api::in_new_workspace(&w.url, &w.token).await;
    for (api, operation, request, cause) in [
        (
            &*w,
            "plan.list",
            json!({"sort": "updated", "after": cursor}),
            "not a cursor of this list",
        ),
        (&*w, "space.list", json!({"after": cursor}), "not a cursor of this list"),
        (
            &*w,
            "space.list",
            json!({"sort": "updated", "after": cursor, "query": "a"}),
            "same filters",
        ),
        (&elsewhere, "space.list", json!({"sort": "updated", "after": cursor}), "leave it out"),
        (&*w, "plan.list", json!({"after": all[0]}), "not a cursor of this list"),
        (&*w, "plan.list", json!({"owner": "me"}), "`created_by`"),
        (&*w, "plan.list", json!({"status": "stuck"}), "`paused`"),
    ] {
        assert_has(text(&api.expect(422, operation, request).await["detail"]), cause);
    }
    stir(&all[..1], 101).await;
    let refusal = w.expect(422, "space.list", json!({"sort": "updated", "after": cursor})).await;
    assert_has(text(&refusal["detail"]), "has expired");
}

#[tokio::test]
async fn a_log_is_read_backwards_from_its_end_beside_the_state_of_its_space() {
    let w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some(_) => Answer::new().call("ask_user", &ask(&["Which?"])[1]),
        None => Answer::new().say("x".repeat(120_000)),
    })
    .await;
    let space = w.space("agent", &[]).await;
    for _ in 0..6 {
        w.turn(&space, "More").await;
    }
    let plan = w.start(&space, "a").await;
    w.stream(&space, 0).await.until(|event| event["type"] == "run_waiting").await;
    let (log, state) =
        (w.events(&space).await, w.ok("space.state", json!({"space_id": space})).await);
    assert_eq!((&state["seq"], &state["space"]["status"]), (&json!(log.len()), &json!("waiting")));
    assert_eq!(state["plans"][0]["id"], plan);
    assert_eq!(state["runs"][0]["step"], json!({"plan_id": plan, "key": "a"}));
    assert_eq!(state["requests"][0]["run_id"], state["runs"][0]["id"]);

    for last in [3, 1000] {
        let (mut read, mut pages): (Vec<Value>, _) = (Vec::new(), 0);
        while read.first().is_none_or(|first| first["seq"] != 1) {
            let before = read.first().map(|first| &first["seq"]);
            let page = w
                .ok("space.events", json!({"space_id": space, "last": last, "before": before}))
                .await;
            (read, pages) = ([page["items"].as_array().unwrap().clone(), read].concat(), pages + 1);
        }
        assert!(read == log && pages > 1, "{pages} pages of {last}");
    }
    w.expect(422, "space.events", json!({"space_id": space, "last": 1, "after": 1})).await;
}
