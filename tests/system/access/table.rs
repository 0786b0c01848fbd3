//! Every route in the OpenAPI document, against callers who must be refused. Nothing here lists
//! operations, so a new one is covered as soon as it is declared.

use std::collections::HashMap;

use naqsha_protocol::{access::Access, operations::OPERATIONS};
use reqwest::RequestBuilder;

use crate::world::*;

const ROLES: [&str; 3] = ["viewer", "member", "admin"];

/// One thing of every kind, by the name of its id's schema.
type Ids = HashMap<&'static str, String>;

async fn furnish(w: &World, api: &Api) -> Ids {
    let path = Repo::create(&w.dir.path().join(&api.workspace), &[]).path;
    let (space, idle) = (api.space("agent", &[]).await, api.space("plan", &[]).await);
    let grant = json!({"role": "general", "domain": "ops", "permission": "write"});
    api.ok("memory_access_grant.upsert", grant).await;
    let policy = json!(["propose_policy", {"domain": "ops", "rule": "Be careful"}]);
    let (run, requests) = api.send_and_wait(&space, json!([policy, ask(&["Why?"])])).await;
    let node =
        json!({"key": "a", "type": "messaging.createSpace", "config": {"agentId": api.agent}});
    let pipeline = id(&api.ok("pipeline.save", json!({"name": "Own", "nodes": [node]})).await);
    let facts = json!({"facts": [{"domain": "ops", "topic": "a", "content": "A fact"}]});
    api.ok("secret.set", json!({"name": "a", "value": "http://127.0.0.1:9/never-allowed"})).await;
    let channel = json!({"name": "Own", "to": {"kind": "slack", "secret": "a"}});
    let channel = id(&api.ok("channel.save", channel).await);
    let on = json!({"kind": "webhook", "secret": "a"});
    let trigger =
        json!({"name": "Own", "on": on, "starts": {"kind": "plan", "agent_id": api.agent}});
    let forge = json!({"kind": "gitea", "api_url": "http://127.0.0.1:9/never-allowed"});
    Ids::from([
        ("AttachmentId", id(&api.upload("a.txt", "A file").await.1)),
        ("TriggerId", id(&api.ok("trigger.save", trigger).await)),
        ("NotificationId", id(&api.ok("channel.test", json!({"channel_id": channel})).await)),
        ("ChannelId", channel),
        ("AgentId", api.agent.clone()),
        ("ApprovalId", id(&requests[0])),
        ("FactId", text(&api.ok("memory_fact.import", facts).await["ids"][0])),
        ("PipelineRunId", id(&api.ok("pipeline.start", json!({"pipeline_id": pipeline})).await)),
        ("PipelineId", pipeline),
        ("PlanId", api.submit(&idle, graph("a")).await),
        ("PolicyId", id(&api.list("memory_policy.list", json!({})).await[0])),
        (
            "RepoId",
            id(&api.ok("repo.add", json!({"name": "app", "url": path, "forge": forge})).await),
        ),
        ("RunId", run),
        ("SpaceId", idle),
        ("TeamId", id(&api.ok("team.save", json!({"name": "Own", "leader_id": api.agent})).await)),
        ("TokenId", id(&api.ok("token.create", json!({"scopes": ["read"]})).await)),
        (
            "UserId",
            text(&api.ok("member.add", json!({"name": "A", "role": "viewer"})).await["user_id"]),
        ),
    ])
}

async fn document(w: &World) -> Value {
    serde_json::from_str(&w.gateway.get("/api/v1/openapi.json").await.1).unwrap()
}

fn request(api: &Api, path: &str, is_stream: bool, ids: &Ids) -> RequestBuilder {
    let path =
        path.replace("{workspace_id}", &api.workspace).replace("{space_id}", &ids["SpaceId"]);
    let path = path.replace("{repo_id}", &ids["RepoId"]).replace("{trigger_id}", &ids["TriggerId"]);
    let path = path.replace("{attachment_id}", &ids["AttachmentId"]);
    let url = api.url.clone() + &path.replace("{pipeline_run_id}", &ids["PipelineRunId"]);
    if is_stream { api.http.get(url) } else { api.http.post(url) }
}

#[tokio::test]
async fn no_token_too_low_a_role_a_missing_scope_and_a_stranger_are_refused_everywhere() {
    let w =
        World::with(&[("NAQSHA_SECRET_KEY", &"k".repeat(32))], Protocol::OpenAi, obedient).await;
    let (ids, document) = (furnish(&w, &w).await, document(&w).await);
    let stranger = Api::in_new_workspace(&w.url, &w.token).await.member("admin", &ALL_SCOPES).await;
    let (mut with_role, mut without_scope) = (Vec::new(), HashMap::new());
    for role in ROLES {
        with_role.push(w.member(role, &ALL_SCOPES).await.token);
    }
    for scope in ALL_SCOPES {
        let others = Vec::from_iter(ALL_SCOPES.into_iter().filter(|other| *other != scope));
        without_scope.insert(scope.to_owned(), w.member("admin", &others).await.token);
    }

    let paths = document["paths"].as_object().unwrap();
    assert!(paths.len() > OPERATIONS.len());
    assert!(paths["/api/v1/workspaces/{workspace_id}/events"].get("get").is_some());
    let mcp = ("/api/v1/workspaces/{workspace_id}/mcp", &json!({}));
    for (path, methods) in paths.iter().map(|(path, methods)| (path.as_str(), methods)).chain([mcp])
    {
        let is_stream = methods.get("get").is_some();
        let declared = OPERATIONS.iter().find(|it| methods["post"]["operationId"] == it.name);
        let mut refusals = vec![("nq_wrong", 401)];
        match declared.map(|it| it.access).or(is_stream.then_some(naqsha_protocol::api::READ)) {
            Some(Access::Workspace(role, scope)) => {
                refusals.extend(with_role[..role as usize].iter().map(|token| (&**token, 403)));
                refusals
                    .extend([(&*without_scope[&scope.to_string()], 403), (&stranger.token, 404)]);
            }
            Some(Access::Server(scope)) => refusals.push((&without_scope[&scope.to_string()], 403)),
            Some(Access::ServerAdmin) => {
                refusals.extend(with_role.iter().map(|token| (&**token, 403)))
            }
            // A token is of no use to a webhook.
            None if path.ends_with("/webhook") => refusals.push((&w.token, 401)),
            None => refusals.push((&stranger.token, 404)),
        }
        assert_eq!(Api::answer(request(&w, path, is_stream, &ids)).await.0, 401, "{path}");
        for (token, status) in refusals {
            assert_eq!(
                Api::answer(request(&w, path, is_stream, &ids).bearer_auth(token)).await.0,
                status,
                "{path}"
            );
        }
    }
    let (_, visible) = stranger.on_server("workspace.list", json!({})).await;
    assert_eq!(
        visible["items"],
        json!([{"id": stranger.workspace, "name": "Test", "role": "admin"}])
    );
}

/// Makes requests from their schemas.
struct Maker<'a> {
    document: &'a Value,
    own: &'a Ids,
    /// The one field that holds another workspace's id, and that workspace's ids.
    foreign: Option<(&'a str, &'a Ids)>,
    /// The fields that have been given an id.
    fields: Vec<String>,
}

impl Maker<'_> {
    /// It has every id that it can have, and otherwise only what it must.
    fn make(&mut self, schema: &Value, field: &str) -> Value {
        if let Some(reference) = schema["$ref"].as_str() {
            let kind = reference.rsplit('/').next().unwrap();
            if !self.own.contains_key(kind) {
                assert!(!kind.ends_with("Id") || kind == "ImportId", "`furnish` makes no {kind}");
                return self.make(self.document.pointer(&reference[1..]).unwrap(), field);
            }
            self.fields.push(field.to_owned());
            let foreign = self.foreign.filter(|(chosen, _)| *chosen == field);
            return json!(foreign.map_or(self.own, |(_, ids)| ids)[kind]);
        }
        let first = |key: &str| schema[key].get(0).or(schema.get(key));
        if let Some(variant) = first("anyOf").or(first("oneOf")) {
            return self.make(variant, field);
        }
        match (first("enum").or(first("const")), first("type").and_then(Value::as_str)) {
            (Some(word), _) => word.clone(),
            (_, Some("object")) => {
                let mut object = json!({});
                for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
                    let is_required =
                        schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
                    let before = self.fields.len();
                    if name != "after" {
                        let value = self.make(inner, &format!("{field}.{name}"));
                        if is_required || self.fields.len() > before {
                            object[name] = value;
                        }
                    }
                }
                object
            }
            (_, Some("array")) => json!([self.make(&schema["items"], field)]),
            (_, Some("integer" | "number")) => json!(1),
            (_, Some("boolean")) => json!(true),
            _ if schema["format"] == "date-time" => json!("2026-01-01T00:00:00Z"),
            _ => json!("a"),
        }
    }
}

#[tokio::test]
async fn another_workspaces_ids_lead_nowhere() {
    let w =
        World::with(&[("NAQSHA_SECRET_KEY", &"k".repeat(32))], Protocol::OpenAi, obedient).await;
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    let (own, foreign, document) =
        (furnish(&w, &w).await, furnish(&w, &other).await, document(&w).await);
    let (mut tried, mut leaks) = (0, Vec::new());
    for (path, methods) in
        document["paths"].as_object().unwrap().iter().filter(|it| it.0.contains("{workspace_id}"))
    {
        if methods.get("get").is_some() && path.matches('{').count() > 1 {
            let status = async |ids| {
                request(&w, path, true, ids).bearer_auth(&w.token).send().await.unwrap().status()
            };
            assert_eq!([status(&own).await, status(&foreign).await], [200, 404], "{path}");
        }
        let Some(name) = methods["post"]["operationId"].as_str() else { continue };
        let schema = &methods["post"]["requestBody"]["content"]["application/json"]["schema"];
        let maker = |foreign| Maker { document: &document, own: &own, foreign, fields: Vec::new() };
        let mut survey = maker(None);
        survey.make(schema, "");
        // An import's records come from another workspace, and keep its ids as labels.
        for field in survey.fields.iter().filter(|field| !field.contains(".record.")) {
            let body = Maker { foreign: Some((field, &foreign)), ..maker(None) }.make(schema, "");
            let (status, reply) = w.call(name, body.clone()).await;
            tried += 1;
            // A filter may as well match nothing.
            if status != 404 && reply["items"] != json!([]) {
                leaks.push(format!("{name} {field}: {body} gave {reply}"));
            }
        }
    }
    assert!(leaks.is_empty() && tried > 50, "{tried} were tried:\n{}", leaks.join("\n"));
}
