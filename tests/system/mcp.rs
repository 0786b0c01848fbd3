//! The gateway's MCP endpoint, through the official client and the official conformance suite.

use std::collections::BTreeSet;

use crate::world::*;

const REVISIONS: [&str; 2] = ["2025-11-25", "2026-07-28"];

fn endpoint(api: &Api) -> String {
    format!("{}/api/v1/workspaces/{}/mcp", api.url, api.workspace)
}

async fn node(script: &str, api: &Api, args: [&str; 2]) -> Value {
    let mut node = peers::peer("node");
    node.args([script, &endpoint(api), &api.token]).args(args);
    peers::output_of(&mut node).await.parse().unwrap()
}

/// The names of the tools, and the result of each call.
async fn client(api: &Api, revision: &str, calls: Value) -> (String, Vec<Result<String, String>>) {
    let seen = node("client.js", api, [revision, &calls.to_string()]).await;
    assert_eq!(seen["revision"], revision);
    let names = seen["tools"].as_array().unwrap().iter().map(|tool| text(&tool["name"]));
    let results =
        seen["results"].as_array().unwrap().iter().map(|result| match result["content"][0]["text"]
            .as_str()
        {
            Some(why) if result["isError"] == true => Err(why.to_owned()),
            Some(text) => Ok(text.to_owned()),
            None => Err(format!("JSON-RPC error {}", result["code"])),
        });
    (Vec::from_iter(names).join(" "), results.collect())
}

#[tokio::test]
async fn the_official_client_decides_plan_exits_and_nothing_else() {
    let w = World::new(Protocol::OpenAi, obedient).await;
    for revision in REVISIONS {
        let space = w.space("plan", &[]).await;
        w.submit(&space, graph("a")).await;
        w.send_and_wait(&space, json!([["exit_plan_mode", {}], ask(&["Why?"])])).await;
        w.send_and_wait(
            &w.space("agent", &[]).await,
            json!([["bash", {"command": "true", "network": true}]]),
        )
        .await;
        let pending = w.pending().await;
        let requests = &pending[pending.len() - 4..];
        let approve = |n: usize| json!(["decide_approval", {"approval_id": id(&requests[n]), "decision": "approve"}]);

        let (tools, results) = client(
            &w.member("member", &["read"]).await,
            revision,
            json!([approve(1), ["list_approvals", {"kind": "plan_exit"}]]),
        )
        .await;
        assert_eq!(tools, "search_memory list_policies list_memory_domains list_approvals");
        assert_has(results[0].as_ref().unwrap_err(), "the approve scope");
        assert_has(results[1].as_ref().unwrap(), &id(&requests[1]));

        let calls = json!([approve(0), approve(2), approve(3), approve(1), approve(1), ["decide_approval", {"decision": "maybe"}], ["bash", {}]]);
        let (tools, results) =
            client(&w.member("member", &ALL_SCOPES).await, revision, calls).await;
        assert!(tools.ends_with("propose_fact propose_policy supersede_fact supersede_policy list_approvals decide_approval"));
        results[..3]
            .iter()
            .for_each(|result| assert_has(result.as_ref().unwrap_err(), "only a `plan_exit` one"));
        assert_has(results[3].as_ref().unwrap(), r#""status":"approved""#);
        assert_has(results[4].as_ref().unwrap_err(), "already approved");
        assert_has(results[5].as_ref().unwrap_err(), "decision: unknown variant");
        assert_eq!(results[6], Err("JSON-RPC error -32602".into()));
        assert_eq!(w.pending().await.len(), pending.len() - 1);
    }
}

#[tokio::test]
async fn a_persons_agent_uses_memory_under_the_role_of_its_token() {
    let w = World::plain().await;
    for (role, domain, permission) in
        [("sre", "deploys", "write"), ("sre", "pay", "none"), ("general", "style", "write")]
    {
        w.ok(
            "memory_access_grant.upsert",
            json!({"role": role, "domain": domain, "permission": permission}),
        )
        .await;
    }
    let (general, repo) = (w.member("member", &["read", "write"]).await, w.repo("app", &[]).await);
    general.expect(403, "token.create", json!({"scopes": ["read"], "agent_role": "sre"})).await;
    let token = json!({"user_id": general.user_id().await, "scopes": ["read", "write"], "agent_role": "sre"});
    let sre = Api { token: text(&w.ok("token.create", token).await["token"]), ..w.api.clone() };
    assert_eq!(sre.ok("token.create", json!({"scopes": ["read"]})).await["agent_role"], "sre");
    sre.expect(403, "memory_fact.search", json!({"query": "salary"})).await;

    let calls = json!([
        ["propose_fact", {"domain": "pay", "topic": "bands", "content": "Salary bands are secret", "repo": "app"}],
        ["search_memory", {"query": "salary"}],
        ["propose_policy", {"domain": "deploys", "rule": "Never on Friday"}],
        ["propose_policy", {"domain": "style", "rule": "Short lines"}],
        ["propose_policy", {"domain": "deploys", "rule": "Any day", "agent_role": "other"}],
    ]);
    for (api, revision, stored, finds) in
        [(&general, REVISIONS[0], [false, true], true), (&sre, REVISIONS[1], [true, false], false)]
    {
        let (_, results) = client(api, revision, calls.clone()).await;
        assert_eq!(results[1].as_ref().unwrap().contains("Salary bands"), finds);
        assert_eq!([results[2].is_ok(), results[3].is_ok()], stored);
        assert_has(results[4].as_ref().unwrap_err(), "cannot act in another");
    }
    let fact = w.list("memory_fact.list", json!({})).await.remove(0);
    assert_eq!(
        (&fact["author"]["user_id"], &fact["repo_id"]),
        (&general.user_id().await, &json!(repo.id))
    );
    eventually("the audit entry", async || {
        w.list("audit.list", json!({}))
            .await
            .iter()
            .any(|entry| entry["operation"] == "mcp.propose_fact")
    })
    .await;
}

#[tokio::test]
async fn a_missing_token_is_challenged_and_a_foreign_origin_is_refused() {
    let w =
        World::with(&[("NAQSHA_ALLOWED_ORIGINS", "https://ui.example")], Protocol::OpenAi, |_| {
            done()
        })
        .await;
    let ping = || {
        let request =
            w.http.post(endpoint(&w)).header("Accept", "application/json, text/event-stream");
        request.json(&json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}))
    };
    let refusal = ping().send().await.unwrap();
    assert_eq!(refusal.status(), 401);
    let metadata =
        refusal.headers()["www-authenticate"].to_str().unwrap().split('"').nth(1).unwrap();
    assert_eq!(Api::answer(w.http.get(metadata)).await.1["resource"], endpoint(&w));
    for (origin, status) in [
        ("https://ui.example", 200),
        (&*w.url, 200),
        ("https://ui.example:444", 403),
        ("null", 403),
    ] {
        assert_eq!(
            Api::answer(ping().bearer_auth(&w.token).header("Origin", origin)).await.0,
            status,
            "{origin}"
        );
    }
}

#[tokio::test]
async fn the_conformance_suite_passes_wherever_it_applies() {
    let w = World::plain().await;
    /// These need the suite's own fixture tools, or a capability that we do not declare.
    const NOT_FOR_US: [&str; 10] = [
        "completion-",
        "elicitation-",
        "http-custom-header-",
        "input-required-",
        "json-schema-",
        "logging-",
        "prompts-",
        "resources-",
        "sep-2164-resource-",
        "tools-call-",
    ];
    let expected = [
        "dns-rebinding-protection ping server-initialize tools-list",
        "caching dns-rebinding-protection http-header-validation server-sse-multiple-streams server-stateless tools-list",
    ];
    for (revision, expected) in REVISIONS.into_iter().zip(expected) {
        let folder = w.dir.path().join(revision);
        let checks = node("conformance.js", &w, [revision, folder.to_str().unwrap()]).await;
        let mut passed = BTreeSet::new();
        for check in checks.as_array().unwrap() {
            let (scenario, why) = (text(&check["scenario"]), check["errorMessage"].to_string());
            if NOT_FOR_US.iter().any(|prefix| scenario.starts_with(prefix)) {
                continue;
            }
            let needs_more = ["Not testable", "prompts/list returned", "resources/"];
            let is_excused = needs_more.iter().any(|excuse| why.contains(excuse));
            assert!(check["status"] != "FAILURE" || is_excused, "{revision}: {check}");
            if check["status"] == "SUCCESS" {
                passed.insert(scenario);
            }
        }
        assert_eq!(Vec::from_iter(passed).join(" "), expected);
    }
}
