//! A client that behaves as the API asks: it repeats a call, under one key, until it is answered.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use crate::world::*;

const TIMEOUT: Duration = Duration::from_secs(3);
pub const PAUSE: Duration = Duration::from_millis(150);

#[derive(Clone)]
pub struct Client {
    api: Api,
    pub gateways: Arc<Mutex<[String; 2]>>,
}

impl Client {
    pub fn new(api: &Api) -> Self {
        Self {
            api: api.clone(),
            gateways: Arc::new(Mutex::new([api.url.clone(), api.url.clone()])),
        }
    }

    pub fn api(&self, gateway: usize) -> Api {
        Api { url: self.gateways.lock().unwrap()[gateway % 2].clone(), ..self.api.clone() }
    }

    pub async fn call(&self, operation: &str, body: Value) -> (u16, Value) {
        let key: u64 = rand::random();
        let tries = async {
            for gateway in (key % 2) as usize.. {
                let request =
                    self.api(gateway).post(operation).header("Idempotency-Key", key).json(&body);
                if let Ok(response) = request.timeout(TIMEOUT).send().await
                    && let status = response.status().as_u16()
                    && let Ok(reply) = response.json().await
                    && status != 503
                {
                    return (status, reply);
                }
                tokio::time::sleep(PAUSE).await;
            }
            unreachable!()
        };
        patiently(operation, tries).await
    }

    pub async fn ok(&self, operation: &str, body: Value) -> Value {
        let (status, reply) = self.call(operation, body).await;
        assert_eq!(status, 200, "{operation}: {reply}");
        reply
    }

    /// Asks until the reply is `wanted`.
    pub async fn until(
        &self,
        operation: &str,
        body: Value,
        wanted: impl Fn(&Value) -> bool,
    ) -> Value {
        let polls = async {
            loop {
                match self.ok(operation, body.clone()).await {
                    reply if wanted(&reply) => return reply,
                    _ => tokio::time::sleep(PAUSE).await,
                }
            }
        };
        patiently(&format!("{operation} {body}"), polls).await
    }

    /// Two people send these at once. Gives the position of the only one who is heard.
    pub async fn race(&self, operation: &str, [first, second]: [Value; 2]) -> usize {
        let (first, second) =
            tokio::join!(self.call(operation, first), self.call(operation, second));
        assert!(
            matches!((first.0, second.0), (200, 409) | (409, 200)),
            "{operation}: {first:?} {second:?}"
        );
        usize::from(second.0 == 200)
    }

    pub async fn space(&self, mode: &str, repo: Option<&Repo>) -> String {
        let repo_ids = Vec::from_iter(repo.map(|repo| &repo.id));
        id(&self
            .ok(
                "space.create",
                json!({"agent_id": self.api.agent, "mode": mode, "repo_ids": repo_ids}),
            )
            .await)
    }
}
