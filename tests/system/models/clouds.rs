//! Bedrock, Vertex and Azure: their addresses, and the identities that they give a pod. One server of our own
//! stands for their hosts and their token services.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    body::Body,
    http::{HeaderMap, Uri},
    response::{IntoResponse, Response},
};
use tokio_util::task::AbortOnDropHandle;

use super::*;

const IN_2100: u64 = 4_102_444_800;

async fn host(model: String, uri: Uri, body: String) -> Response {
    let token = match uri.path() {
        "/pod-identity" => json!({
            "AccessKeyId": "DUMMYID", "SecretAccessKey": "dummy", "Token": "dummy-aws", "Expiration": "2100-01-01T00:00:00Z",
        }),
        "/entra" => json!({
            "access_token": "dummy-entra", "expires_on": IN_2100.to_string(), "resource": "https://ai.azure.com",
            "token_type": "Bearer",
        }),
        path if path.ends_with("/token") => {
            json!({"access_token": "dummy-google", "expires_in": 3600})
        }
        path if path.starts_with("/computeMetadata") => return "dummy@example.com".into_response(),
        path => {
            let known =
                ["responses", "chat/completions"].into_iter().find(|end| path.ends_with(end));
            let request = http().post(format!("{model}/v1/{}", known.unwrap_or("messages")));
            let reply = request.header("content-type", "application/json").body(body).send().await;
            return Body::from(reply.unwrap().bytes().await.unwrap()).into_response();
        }
    };
    Json(token).into_response()
}

#[tokio::test]
async fn each_cloud_is_asked_at_its_own_path_with_a_key_or_the_pods_identity() {
    let (model, asked) =
        (Model::start(Protocol::Anthropic, |_| done()).await, Arc::new(Mutex::new(Vec::new())));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (address, record, behind) =
        (listener.local_addr().unwrap().to_string(), asked.clone(), model.url.clone());
    let routes = Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: String| {
        record.lock().unwrap().push((uri.clone(), headers));
        host(behind, uri, body).await
    });
    let _server = AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, routes).into_future()));
    let vertex = "/v1/projects/shop/locations/global";
    let cases = [
        (
            "bedrock",
            "anthropic",
            "/anthropic",
            false,
            "/anthropic/v1/messages".to_owned(),
            "authorization",
            "/eu-west-1/bedrock-mantle/aws4_request",
        ),
        (
            "bedrock",
            "openai_responses",
            "/openai/v1",
            false,
            "/openai/v1/responses".into(),
            "x-amz-security-token",
            "dummy-aws",
        ),
        (
            "bedrock",
            "anthropic",
            "/anthropic",
            true,
            "/anthropic/v1/messages".into(),
            "authorization",
            "Bearer dummy-key",
        ),
        (
            "vertex",
            "openai",
            "/v1",
            false,
            format!("{vertex}/endpoints/openapi/chat/completions"),
            "authorization",
            "Bearer dummy-google",
        ),
        (
            "azure",
            "anthropic",
            "/anthropic/",
            true,
            "/anthropic/v1/messages".into(),
            "x-api-key",
            "dummy-key",
        ),
        (
            "azure",
            "openai_responses",
            "/openai/v1",
            true,
            "/openai/v1/responses".into(),
            "api-key",
            "dummy-key",
        ),
        (
            "azure",
            "openai_responses",
            "/openai/v1",
            false,
            "/openai/v1/responses".into(),
            "authorization",
            "Bearer dummy-entra",
        ),
        (
            "vertex",
            "anthropic",
            "/v1",
            false,
            format!("{vertex}/publishers/anthropic/models/m@1:streamRawPredict"),
            "authorization",
            "Bearer dummy-google",
        ),
    ];
    let models = cases.iter().enumerate().map(|(number, (cloud, protocol, root, has_key, ..))| {
        let entry = json!({
            "cloud": cloud, "protocol": protocol, "model": "m@1", "url": format!("http://{address}{root}"), "project": "shop",
            "region": (*cloud == "vertex").then_some("global"), "key_variable": has_key.then_some("CLOUD_KEY"),
        });
        (format!("m{number}"), entry)
    });
    let identities = [
        ("CLOUD_KEY", "dummy-key"),
        ("AWS_REGION", "eu-west-1"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
        ("AWS_CONTAINER_CREDENTIALS_FULL_URI", &format!("http://{address}/pod-identity")),
        ("GCE_METADATA_HOST", &address),
        ("IDENTITY_ENDPOINT", &format!("http://{address}/entra")),
        ("IDENTITY_HEADER", "dummy"),
    ];
    let catalogue = json!({"default": "m0", "models": serde_json::Map::from_iter(models)});
    let (w, _folder) = with_catalogue(&identities, &[], catalogue).await;
    for (number, (.., path, header, value)) in cases.iter().enumerate() {
        let run = w.turn(&space_with(&w, &format!("m{number}")).await, "Hello").await;
        assert_eq!(run["summary"], "Done.", "{run}");
        let (uri, headers) = asked.lock().unwrap().pop().unwrap();
        assert_eq!(uri.path(), path);
        assert_has(headers[*header].to_str().unwrap(), value);
    }
    let body = model.last().body;
    assert_eq!(
        (body.get("model"), &body["anthropic_version"]),
        (None, &json!("vertex-2023-10-16"))
    );
}
