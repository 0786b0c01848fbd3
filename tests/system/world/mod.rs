//! One test's own Naqsha: a database, a NATS server, a scripted model, and a process for each service.

mod api;
mod backup;
mod database;
mod gitea;
mod model;
pub mod offline;
pub mod peers;
mod people;
mod process;
mod repo;
pub mod rig;
pub mod runners;
pub mod servers;

use std::{sync::Once, time::Duration};

use naqsha_bus::Bus;
use naqsha_local::{DataDir, Nats};
pub use naqsha_protocol::message::Service;
pub use naqsha_scripted::{Answer, Protocol, Request, Said};
use naqsha_tether::Tether;
pub use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use tokio::process::Command;

pub use self::{
    api::{Api, Stream, checked, graph, id, of_type, states, text},
    backup::{dump, restored},
    database::empty_database,
    gitea::Gitea,
    model::{Gate, Model, done, obedient, write},
    people::{ALL_SCOPES, ask, bash},
    process::{Env, Process, has_ended, in_home, in_runs, naqsha, process_id_in, run, to_gateway},
    repo::Repo,
};

/// No wait in a test is longer. It catches a hang, and measures nothing.
const PATIENCE: Duration = Duration::from_secs(240);
pub const NODE_PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/node");
/// A PNG of one red pixel, in base64.
pub const PIXEL: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
const ADMIN_TOKEN: &str = "a-dummy-admin-token-for-the-system-tests";

pub struct World {
    pub api: Api,
    pub model: Model,
    pub gateway: Process,
    pub planner: Process,
    pub approvals: Process,
    pub memory: Process,
    pub runners: Vec<Process>,
    pub nats: Option<Nats>,
    pub database_url: String,
    pub dir: DataDir,
    pub env: Vec<(String, String)>,
    _folder: TempDir,
}

impl World {
    pub async fn new(
        protocol: Protocol,
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self::with(&[], protocol, script).await
    }

    /// For a test of what happens around the model, which answers "Done." to everything.
    pub async fn plain() -> Self {
        Self::new(Protocol::OpenAi, |_| done()).await
    }

    pub async fn with(
        settings: &[(&str, &str)],
        protocol: Protocol,
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        Self::start(database::migrated_database().await, settings, protocol, script).await
    }

    /// Over a database that may hold data already.
    pub async fn over(
        database_url: String,
        settings: &[(&str, &str)],
        protocol: Protocol,
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        database::migrate(&database_url).await;
        Self::start(database_url, settings, protocol, script).await
    }

    async fn start(
        database_url: String,
        settings: &[(&str, &str)],
        protocol: Protocol,
        script: impl Fn(&Request) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let folder = TempDir::new().unwrap();
        let dir = DataDir::open(folder.path()).unwrap();
        let nats = Nats::start(&dir).unwrap();
        let model = Model::start(protocol, script).await;
        let root = dir.path().to_str().unwrap();
        let own = [("NAQSHA_REPO_ALLOW", root), ("NAQSHA_WORK_DIR", root), ("HOME", root)];
        let given =
            own.iter().chain(settings).map(|(name, value)| (name.to_string(), value.to_string()));
        let env: Vec<_> = model.env().into_iter().chain(given).collect();

        let start = |service| serve(service, &env, &nats, &database_url);
        let (gateway, planner, approvals, memory) = tokio::join!(
            start(Service::Gateway),
            start(Service::Planner),
            start(Service::Approvals),
            start(Service::Memory)
        );
        let runners = vec![start(Service::Runner).await];
        let api = Api::in_new_workspace(&gateway.url, ADMIN_TOKEN).await;
        Self {
            api,
            model,
            gateway,
            planner,
            approvals,
            memory,
            runners,
            nats: Some(nats),
            database_url,
            dir,
            env,
            _folder: folder,
        }
    }

    pub async fn serve(&self, service: Service) -> Process {
        serve(service, &self.env, self.nats.as_ref().unwrap(), &self.database_url).await
    }

    /// For a test that changes how a service is started.
    pub fn command(&self, service: Service) -> (Command, Tether) {
        command(service, &self.env, self.nats.as_ref().unwrap(), &self.database_url)
    }

    /// The settings of a service, for a command that takes them.
    pub fn settings(&self) -> Env {
        let (command, _tether) = self.command(Service::Gateway);
        let given = command.as_std().get_envs().filter_map(|(name, value)| Some((name, value?)));
        given
            .map(|(name, value)| (name.display().to_string(), value.display().to_string()))
            .collect()
    }

    /// All that is stored, as text.
    pub async fn everything(&self) -> String {
        let sql = "SELECT database_to_xml(true, false, '')::text";
        sqlx::query_scalar(sql).fetch_one(&mut self.database().await).await.unwrap()
    }

    pub async fn sql(&self, statement: &'static str) {
        sqlx::raw_sql(statement).execute(&mut self.database().await).await.unwrap();
    }

    pub async fn add_runner(&mut self) {
        let runner = self.serve(Service::Runner).await;
        self.runners.push(runner);
    }

    /// A connection with the NATS user of `service`.
    pub async fn bus(&self, service: Service) -> Bus {
        Bus::connect(nats_url(self.nats.as_ref().unwrap(), service), service).await.unwrap()
    }

    pub async fn database(&self) -> PgConnection {
        PgConnection::connect(&self.database_url).await.unwrap()
    }

    /// Has an [`obedient`] model make these calls, and gives what it was told.
    pub async fn tools(&self, space: &str, calls: Value) -> Vec<Result<String, String>> {
        self.turn(space, &calls.to_string()).await;
        self.told()
    }

    /// The results in the model's last request.
    pub fn told(&self) -> Vec<Result<String, String>> {
        let owned = |result: Result<&str, &str>| result.map(str::to_owned).map_err(str::to_owned);
        self.model.last().results().into_iter().map(owned).collect()
    }

    /// A repository with one commit of `files`, which the workspace knows.
    pub async fn repo(&self, name: &str, files: &[(&str, &str)]) -> Repo {
        let mut repo = Repo::create(&self.dir.path().join(name), files);
        repo.id = id(&self.ok("repo.add", json!({"name": name, "url": repo.path})).await);
        repo
    }

    pub async fn repo_with_setup(&self, name: &str, setup: &str, files: &[(&str, &str)]) -> Repo {
        let repo = self.repo(name, files).await;
        self.ok("repo.update", json!({"repo_id": repo.id, "setup": setup})).await;
        repo
    }
}

impl std::ops::Deref for World {
    type Target = Api;

    fn deref(&self) -> &Api {
        &self.api
    }
}

async fn serve(
    service: Service,
    env: &[(String, String)],
    nats: &Nats,
    database_url: &str,
) -> Process {
    let (command, tether) = command(service, env, nats, database_url);
    Process::serving(command, tether).await
}

/// A runner is given no database credential, and only a runner's NATS user.
fn command(
    service: Service,
    env: &[(String, String)],
    nats: &Nats,
    database_url: &str,
) -> (Command, Tether) {
    let (mut command, tether) = naqsha(&["serve", &service.to_string(), "--listen", "127.0.0.1:0"]);
    command.envs(env.iter().cloned()).env("NAQSHA_NATS_URL", nats_url(nats, service));
    if service != Service::Runner {
        command.env("NAQSHA_DATABASE_URL", database_url).env("NAQSHA_ADMIN_TOKEN", ADMIN_TOKEN);
    }
    (command, tether)
}

fn nats_url(nats: &Nats, service: Service) -> &str {
    if service == Service::Runner { &nats.runner_url } else { &nats.url }
}

/// Where rustup keeps its toolchains. A runner whose home is a test's folder would not find them.
pub fn rustup_home() -> String {
    std::env::var("RUSTUP_HOME")
        .unwrap_or(format!("{}/.rustup", std::env::home_dir().unwrap().display()))
}

pub fn http() -> reqwest::Client {
    static TLS: Once = Once::new();
    #[expect(deprecated, reason = "the product uses ring")]
    TLS.call_once(|| rustls::crypto::ring::default_provider().install_default().unwrap());
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

pub async fn patiently<T>(what: &str, wait: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, wait)
        .await
        .unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

/// For the few things that no stream announces.
pub async fn eventually(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    let poll = async {
        while !has_happened().await {
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    };
    patiently(what, poll).await;
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    let text = text.as_ref();
    assert!(
        text.contains(part),
        "{part:?} is not in {:?}",
        &text[..text.floor_char_boundary(4000)]
    );
}
