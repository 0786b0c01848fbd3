//! Traces, logs and metrics.

use std::{
    collections::BTreeSet,
    process::Stdio,
    sync::{Arc, Mutex},
};

use axum::{body::Bytes, routing::post};
use nix::sys::signal::Signal;
use opentelemetry_proto::tonic::{
    collector::trace::v1::ExportTraceServiceRequest,
    common::v1::{KeyValue, any_value::Value as Any},
    trace::v1::Span,
};
use prost::Message;
use tokio::{io::AsyncReadExt, net::TcpListener};
use tokio_util::task::AbortOnDropHandle;

use crate::world::*;

const TRACE: &str = "abababababababababababababababab";
const PARENT: &str = "00-abababababababababababababababab-cdcdcdcdcdcdcdcd-01";

fn attribute<'a>(attributes: &'a [KeyValue], key: &str) -> Option<&'a Any> {
    attributes.iter().find(|it| it.key == key)?.value.as_ref()?.value.as_ref()
}

async fn send_traced(w: &World, space: &str, message: &str) -> Value {
    let request = w
        .post("space.send")
        .header("traceparent", PARENT)
        .json(&json!({"space_id": space, "text": message}));
    w.ended(&text(&Api::answer(request).await.1["run_id"])).await
}

#[tokio::test]
async fn one_trace_follows_a_message_through_every_service_to_the_model_and_its_tools() {
    let received = Arc::<Mutex<Vec<(String, Span)>>>::default();
    let store = received.clone();
    let receive = async move |body: Bytes| {
        for batch in ExportTraceServiceRequest::decode(body).unwrap().resource_spans {
            let resource = batch.resource.unwrap();
            let Some(Any::StringValue(service)) = attribute(&resource.attributes, "service.name")
            else {
                panic!()
            };
            let spans = batch.scope_spans.into_iter().flat_map(|scope| scope.spans);
            let ours = spans.filter(|span| span.trace_id == [0xab; 16]);
            store.lock().unwrap().extend(ours.map(|span| (service.clone(), span)));
        }
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let routes = axum::Router::new().route("/v1/traces", post(receive));
    let _receiver =
        AbortOnDropHandle::new(tokio::spawn(axum::serve(listener, routes).into_future()));

    let mut w =
        World::with(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint)], Protocol::Anthropic, obedient)
            .await;
    let calls = json!([["search_memory", {"query": "private words"}]]);
    let space = w.space("agent", &[]).await;
    send_traced(&w, &space, &calls.to_string()).await;
    // A service sends what it still has when it is told to end.
    for process in [&mut w.runners[0], &mut w.memory, &mut w.planner, &mut w.gateway] {
        assert!(process.end_with(Signal::SIGTERM).await.success());
    }

    let spans = received.lock().unwrap().clone();
    let parent =
        |span: &Span| spans.iter().map(|it| &it.1).find(|it| it.span_id == span.parent_span_id);
    let roots = Vec::from_iter(spans.iter().map(|it| &it.1).filter(|span| parent(span).is_none()));
    assert_eq!(
        Vec::from_iter(roots.iter().map(|it| &it.parent_span_id[..])),
        [[0xcd; 8]],
        "{roots:#?}"
    );
    let services = BTreeSet::from_iter(spans.iter().map(|it| it.0.as_str()));
    assert_eq!(
        Vec::from_iter(services),
        ["naqsha-gateway", "naqsha-memory", "naqsha-planner", "naqsha-runner"]
    );

    let named = |name: &str| spans.iter().map(|it| &it.1).find(|span| span.name == name).unwrap();
    let lineage = |span: &Span| {
        let above = std::iter::successors(parent(span), |span| parent(span));
        Vec::from_iter(std::iter::once(span).chain(above).map(|it| it.name.clone()))
    };
    let route = "POST /api/v1/workspaces/{workspace_id}/{operation}";
    assert_eq!(
        lineage(named("chat scripted")),
        ["chat scripted", "invoke_agent Builder", "api.space.send", route]
    );
    let searching = spans.iter().filter(|it| it.0 == "naqsha-memory").map(|it| lineage(&it.1));
    assert!(searching.flatten().any(|name| name == "execute_tool search_memory"));
    let chat = &named("chat scripted").attributes;
    assert_eq!(
        attribute(chat, "gen_ai.provider.name"),
        Some(&Any::StringValue("anthropic".into()))
    );
    assert_eq!(attribute(chat, "gen_ai.conversation.id"), Some(&Any::StringValue(space)));
    assert!(matches!(attribute(chat, "gen_ai.usage.input_tokens"), Some(Any::IntValue(1..))));
    assert_has(w.model.last().headers["traceparent"].to_str().unwrap(), TRACE);
    assert!(!format!("{spans:?}").contains("private words"));
}

#[tokio::test]
async fn a_providers_error_is_logged_as_json_in_its_trace_and_counted() {
    let has_failed = Gate::default();
    let mut w = World::new(Protocol::OpenAi, move |request| match has_failed.is_open() {
        true => obedient(request),
        false => {
            has_failed.open();
            Answer::refusal(529, &[])
        }
    })
    .await;
    w.runners[0].end_with(Signal::SIGTERM).await;
    let (mut command, tether) = w.command(Service::Runner);
    command
        .envs([("NAQSHA_LOG_FORMAT", "json"), ("NAQSHA_LOG", "warn,naqsha=info")])
        .stderr(Stdio::piped());
    let mut runner = Process::serving(command, tether).await;
    w.configure(json!({"prices": {"scripted": {"input": 1.0, "output": 2.0}}})).await;
    let run = send_traced(&w, &w.space("plan", &[]).await, "Private words").await;
    w.ok("memory.recall", json!({"query": "anything", "mode": "keyword"})).await;

    let tokens = |kind: &str| run["usage"][format!("{kind}_tokens")].as_f64();
    for (process, series, value) in [
        (
            &runner,
            r#"model_calls_total{provider="openai",outcome="529",model="scripted"}"#,
            Some(1.0),
        ),
        (&runner, r#"runner_slots{pool="default"}"#, Some(8.0)),
        (&w.planner, r#"runs_ended_total{kind="turn",outcome="missing_deliverable"}"#, Some(1.0)),
        (&w.planner, r#"model_tokens_total{model="scripted",type="output"}"#, tokens("output")),
        (&w.planner, "lease_expiries_total", Some(0.0)),
        (&w.memory, r#"search_duration_seconds_count{mode="keyword"}"#, Some(1.0)),
    ] {
        assert!(value.is_some());
        eventually(series, async || process.metric(&format!("naqsha_{series}")).await == value)
            .await;
    }
    assert!(w.planner.metric(r#"naqsha_model_cost_usd_total{model="scripted"}"#).await > Some(0.0));

    runner.end_with(Signal::SIGTERM).await;
    let mut logs = String::new();
    runner.child.stderr.take().unwrap().read_to_string(&mut logs).await.unwrap();
    let lines =
        Vec::from_iter(logs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let retry = lines.iter().find(|line| line["message"] == "a model call has failed").unwrap();
    assert_eq!((&retry["trace_id"], &retry["level"]), (&json!(TRACE), &json!("WARN")));
    assert!(!logs.contains("Private words") && !logs.contains(Model::KEY));
}

#[tokio::test]
async fn what_is_stuck_shows_in_the_metrics() {
    let mut w = World::plain().await;
    w.runners[0].end_with(Signal::SIGTERM).await;
    w.approvals.end_with(Signal::SIGTERM).await;
    let run = w.send(&w.space("agent", &[]).await, "Hello").await;
    w.submit(&w.space("plan", &[]).await, graph("a")).await;
    let gauges = [
        r#"naqsha_oldest_queued_run_seconds{pool="default"}"#,
        r#"naqsha_outbox_lag_seconds{owner="planner"}"#,
    ];
    for gauge in gauges {
        eventually(gauge, async || w.planner.metric(gauge).await > Some(1.0)).await;
    }
    w.approvals = w.serve(Service::Approvals).await;
    w.add_runner().await;
    w.ended(&run).await;
    for gauge in gauges {
        eventually(gauge, async || w.planner.metric(gauge).await == Some(0.0)).await;
    }
}
