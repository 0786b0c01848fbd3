//! The OpenAPI document, made from the table of operations.

mod plain;

use naqsha_protocol::{
    access::Access,
    api::{approvals::Approval, attachments::Attachment, pipelines::PipelineRun},
    event::{Frame, WorkspaceEvent},
    id::{AttachmentId, PipelineRunId, RepoId, SpaceId, TriggerId, WorkspaceId},
    internal::outside::{FORGE_ROUTE, TRIGGER_ROUTE},
    operations::{Declaration, OPERATIONS},
    problem::Problem,
    text::Name,
};
use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};

use super::{
    approvals_stream, attachments, operations::IDEMPOTENCY_KEY, pipeline_stream, space_stream,
    workspace_stream,
};

/// A schema for a reply is stricter than one for a request: a field that is always written is required.
struct Schemas {
    requests: SchemaGenerator,
    replies: SchemaGenerator,
}

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.definitions_path = "/components/schemas".into();
    });
    let requests = settings.clone().into_generator();
    let mut both = Schemas { requests, replies: settings.for_serialize().into_generator() };
    let mut paths: Map<String, Value> =
        OPERATIONS.iter().map(|declaration| operation(declaration, &mut both)).collect();
    let Schemas { mut requests, replies: mut schemas } = both;
    paths.insert(space_stream::ROUTE.to_owned(), space_stream(&mut schemas));
    paths.insert(workspace_stream::ROUTE.to_owned(), workspace_stream(&mut schemas));
    paths.insert(approvals_stream::ROUTE.to_owned(), approvals_stream(&mut schemas));
    paths.insert(pipeline_stream::ROUTE.to_owned(), pipeline_stream(&mut schemas));
    paths.insert(attachments::UPLOAD_ROUTE.to_owned(), upload(&mut schemas));
    paths.insert(attachments::DOWNLOAD_ROUTE.to_owned(), download(&mut schemas));
    paths.insert(
        FORGE_ROUTE.to_owned(),
        webhook::<RepoId>("repo", "Has the repository's forge read now.", &mut schemas),
    );
    paths.insert(
        TRIGGER_ROUTE.to_owned(),
        webhook::<TriggerId>("trigger", "Sets the trigger off.", &mut schemas),
    );
    paths
        .values_mut()
        .filter_map(Value::as_object_mut)
        .flat_map(Map::values_mut)
        .for_each(add_summary);
    // A type that goes both ways keeps the form in which it can be sent.
    let mut definitions = schemas.take_definitions(true);
    definitions.extend(requests.take_definitions(true));
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Naqsha", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": plain::rewrite(definitions),
        },
    })
}

/// Generators name a function by the summary or the id, and put it in the module of its tag.
fn add_summary(operation: &mut Value) {
    let text = |key: &str| operation[key].as_str().unwrap_or_default().to_owned();
    let (description, name) = (text("description").replace('\n', " "), text("operationId"));
    operation["summary"] = json!(description.split(". ").next().unwrap_or_default());
    operation["tags"] = json!([name.split('.').next()]);
}

fn operation(declaration: &Declaration, both: &mut Schemas) -> (String, Value) {
    let Schemas { requests, replies: schemas } = both;
    let Declaration { name, access, request, reply, .. } = declaration;
    let mut parameters = vec![json!({
        "name": IDEMPOTENCY_KEY, "in": "header", "schema": {"type": "string"},
        "description": "For 24 hours, a change that is sent again with this key gets its first reply.",
    })];
    let (route, needs) = match access {
        Access::Workspace(role, scope) => {
            parameters.push(in_path::<WorkspaceId>("workspace_id", schemas));
            let needs = format!("the `{role}` role and the `{scope}` scope");
            (format!("/api/v1/workspaces/{{workspace_id}}/{name}"), needs)
        }
        Access::Server(scope) => (format!("/api/v1/{name}"), format!("the `{scope}` scope")),
        Access::ServerAdmin => (format!("/api/v1/{name}"), "a server admin".to_owned()),
    };
    let request = request(requests);
    let reply = reply(schemas);
    let type_name = request.as_value()["$ref"].as_str().and_then(|path| path.rsplit('/').next());
    let definition = type_name.and_then(|name| requests.definitions().get(name));
    let what = definition.and_then(|schema| schema["description"].as_str()).unwrap_or_default();
    let post = json!({
        "operationId": name,
        "description": format!("{what}\n\nNeeds {needs}."),
        "parameters": parameters,
        "requestBody": {"required": true, "content": {"application/json": {"schema": request}}},
        "responses": responses("application/json", json!(reply), schemas),
    });
    (route, json!({"post": post}))
}

fn space_stream(schemas: &mut SchemaGenerator) -> Value {
    let what = "The space's log from a cursor on, then live. The data of each server-sent event is \
        one frame. A durable event has its `seq` as its id, and a delta has none.";
    let space = in_path::<SpaceId>("space_id", schemas);
    events::<Frame>("space.stream", what, [&cursors()[..], &[space]].concat(), schemas)
}

fn workspace_stream(schemas: &mut SchemaGenerator) -> Value {
    let what = "The events of all of the workspace's spaces from a cursor on, then live. The id of \
        each server-sent event is its `seq`. `after=now` starts at the present end. It has no deltas.";
    let [mut after, last_event_id] = cursors();
    after["schema"] = json!({"oneOf": [after["schema"], {"type": "string", "const": "now"}]});
    events::<WorkspaceEvent>("workspace.stream", what, vec![after, last_event_id], schemas)
}

fn approvals_stream(schemas: &mut SchemaGenerator) -> Value {
    let what = "The requests that are pending, or with a cursor all that have changed since, and \
        then each one whenever it changes. The id of each server-sent event is its `seq`.";
    events::<Approval>("approval.stream", what, cursors().into(), schemas)
}

fn pipeline_stream(schemas: &mut SchemaGenerator) -> Value {
    let what = "The whole run as it is now, and again whenever it has changed.";
    let run = in_path::<PipelineRunId>("pipeline_run_id", schemas);
    events::<PipelineRun>("pipeline_run.stream", what, vec![run], schemas)
}

fn upload(schemas: &mut SchemaGenerator) -> Value {
    let reply = json!(schemas.subschema_for::<Attachment>());
    let name = json!({"name": "name", "in": "query", "required": true, "schema": schemas.subschema_for::<Name>()});
    let post = json!({
        "operationId": "attachment.upload",
        "description": "Uploads text or an image of up to 32 MiB, for a message to take by its id.\n\n\
            Needs the `member` role and the `write` scope.",
        "parameters": [in_path::<WorkspaceId>("workspace_id", schemas), name],
        "requestBody": {"required": true, "content": {"application/octet-stream": {"schema": bytes()}}},
        "responses": responses("application/json", reply, schemas),
    });
    json!({"post": post})
}

fn download(schemas: &mut SchemaGenerator) -> Value {
    let get = json!({
        "operationId": "attachment.download",
        "description": "Gives an attachment's bytes.\n\nNeeds the `viewer` role and the `read` scope.",
        "parameters": [
            in_path::<WorkspaceId>("workspace_id", schemas),
            in_path::<AttachmentId>("attachment_id", schemas),
        ],
        "responses": responses("application/octet-stream", bytes(), schemas),
    });
    json!({"get": get})
}

fn bytes() -> Value {
    json!({"type": "string", "format": "binary"})
}

fn webhook<Id: JsonSchema>(receiver: &str, what: &str, schemas: &mut SchemaGenerator) -> Value {
    let mut responses = problems(schemas);
    responses["202"] = json!({"description": "Accepted"});
    let post = json!({
        "operationId": format!("{receiver}.webhook"),
        "description": format!("{what} It needs a signature, and no token."),
        "security": [],
        "parameters": [
            in_path::<WorkspaceId>("workspace_id", schemas),
            in_path::<Id>(&format!("{receiver}_id"), schemas),
        ],
        "requestBody": {"required": true, "content": {"application/json": {"schema": {"type": "object"}}}},
        "responses": responses,
    });
    json!({"post": post})
}

fn cursors() -> [Value; 2] {
    [
        json!({"name": "after", "in": "query", "schema": {"type": "integer", "minimum": 0}}),
        json!({"name": "Last-Event-ID", "in": "header", "schema": {"type": "string"}}),
    ]
}

fn events<Data: JsonSchema>(
    name: &str,
    what: &str,
    mut parameters: Vec<Value>,
    schemas: &mut SchemaGenerator,
) -> Value {
    parameters.insert(0, in_path::<WorkspaceId>("workspace_id", schemas));
    let data = json!({
        "type": "string", "contentMediaType": "application/json",
        "contentSchema": schemas.subschema_for::<Data>(),
    });
    let event = json!({"type": "object", "properties": {"id": {"type": "string"}, "data": data}});
    let responses = responses("text/event-stream", event, schemas);
    let get = json!({
        "operationId": name,
        "description": what,
        "parameters": parameters,
        "responses": responses,
    });
    json!({"get": get})
}

fn in_path<Id: JsonSchema>(name: &str, schemas: &mut SchemaGenerator) -> Value {
    json!({"name": name, "in": "path", "required": true, "schema": schemas.subschema_for::<Id>()})
}

fn responses(media_type: &str, reply: Value, schemas: &mut SchemaGenerator) -> Value {
    let mut responses = problems(schemas);
    responses["200"] =
        json!({"description": "Success", "content": {media_type: {"schema": reply}}});
    responses.sort_all_objects();
    responses
}

fn problems(schemas: &mut SchemaGenerator) -> Value {
    let content =
        json!({"application/problem+json": {"schema": schemas.subschema_for::<Problem>()}});
    let meanings = [
        ("400", "The request cannot be read"),
        ("401", "The credential is missing or does not count"),
        ("403", "The caller's role or scopes do not allow it"),
        ("404", "Something that it names is not in this workspace"),
        ("409", "It does not fit the present state"),
        ("413", "It is too large"),
        ("422", "A field is wrong"),
        ("429", "Too much has been asked; try again later"),
        ("503", "A service is away; send it again with the same idempotency key"),
        ("default", "Any other problem"),
    ];
    let response =
        |(status, meaning)| (status, json!({"description": meaning, "content": content}));
    meanings.into_iter().map(response).collect()
}
