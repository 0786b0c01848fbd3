//! The scripted model, with a record of all that it was sent.

use std::sync::Arc;

use tokio::{net::TcpListener, sync::watch};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{Answer, Protocol, Request, Value, json, patiently};

pub struct Model {
    protocol: Protocol,
    pub url: String,
    requests: watch::Receiver<Vec<Request>>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

/// Holds a model's answer back until the test opens it.
#[derive(Clone, Default)]
pub struct Gate(CancellationToken);

impl Model {
    pub const KEY: &str = "dummy-model-key";

    pub async fn start(
        protocol: Protocol,
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (record, requests) = watch::channel(Vec::new());
        let script = Arc::new(move |request: &Request| {
            let answer = script(request);
            record.send_modify(|requests| requests.push(request.clone()));
            answer
        });
        let _server =
            AbortOnDropHandle::new(tokio::spawn(naqsha_scripted::serve(listener, script)));
        Self { protocol, url, requests, _server }
    }

    /// The protocol's name, and the URL that goes with it.
    fn server(&self) -> (&str, String) {
        match self.protocol {
            Protocol::Anthropic => ("anthropic", self.url.clone()),
            Protocol::OpenAi => ("openai", format!("{}/v1", self.url)),
            Protocol::Responses => ("openai_responses", format!("{}/v1", self.url)),
        }
    }

    /// Its entry in a catalogue.
    pub fn entry(&self) -> Value {
        let (protocol, url) = self.server();
        json!({"protocol": protocol, "url": url})
    }

    pub fn env(&self) -> Vec<(String, String)> {
        let (provider, url) = self.server();
        let settings =
            [("_PROVIDER", provider), ("_URL", &url), ("", "scripted"), ("_API_KEY", Self::KEY)];
        settings.map(|(name, value)| (format!("NAQSHA_MODEL{name}"), value.to_owned())).into()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.borrow().clone()
    }

    pub fn last(&self) -> Request {
        self.requests.borrow().last().unwrap().clone()
    }

    pub fn for_step(&self, key: &str) -> Vec<Request> {
        self.requests
            .borrow()
            .iter()
            .filter(|request| request.step() == Some(key))
            .cloned()
            .collect()
    }

    /// Waits for the first request that is `wanted`.
    pub async fn asked(&self, wanted: impl Fn(&Request) -> bool) -> Request {
        let mut requests = self.requests.clone();
        let all = patiently("a model call", requests.wait_for(|all| all.iter().any(&wanted)))
            .await
            .unwrap();
        all.iter().find(|request| wanted(request)).unwrap().clone()
    }

    pub async fn asked_for(&self, step: &str) -> Request {
        self.asked(|request| request.step() == Some(step)).await
    }
}

impl Gate {
    pub fn open(&self) {
        self.0.cancel();
    }

    pub fn is_open(&self) -> bool {
        self.0.is_cancelled()
    }

    pub fn opened(&self) -> impl Future<Output = ()> + use<> {
        self.0.clone().cancelled_owned()
    }

    /// An answer that begins once the gate is open.
    pub fn then(&self) -> Answer {
        Answer::new().wait(self.opened())
    }
}

pub fn done() -> Answer {
    Answer::new().say("Done.")
}

pub fn write(path: &str, content: &str) -> Answer {
    Answer::new().call("write_file", json!({"path": path, "content": content}))
}

/// Makes the calls that the prompt lists as JSON, one reply for all of them.
pub fn obedient(request: &Request) -> Answer {
    let last_line = request.prompt().lines().next_back().unwrap_or_default();
    let calls: Vec<(String, Value)> = serde_json::from_str(last_line).unwrap_or_default();
    if calls.is_empty() || !request.results().is_empty() {
        return done();
    }
    calls.iter().fold(Answer::new(), |answer, (tool, arguments)| answer.call(tool, arguments))
}
