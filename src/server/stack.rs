//! The local stack: a data folder, its servers, and the services over them.

use std::{collections::HashMap, net::SocketAddr, path::Path, sync::Arc};

use anyhow::Result;
use naqsha_client::Client;
use naqsha_local::{DataDir, Nats, Postgres};
use naqsha_protocol::message::Service;
use tokio::task::block_in_place;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{
    demo_model,
    migrate::migrate,
    process::{self, Process},
};
use crate::settings::{Settings, given};

const ENV_FILE: &str = "env";
const SECRET_KEY_FILE: &str = "secret-key";
const TOKEN_FILE: &str = "admin-token";

type Task = AbortOnDropHandle<std::io::Result<()>>;

/// A running local stack. Fields are dropped in order, so the services stop before the servers that
/// they use.
pub struct Stack {
    process: Process,
    url: String,
    token: String,
    _demo_model: Task,
    _qdrant: Option<Task>,
    _servers: (Option<Nats>, Option<Postgres>),
    dir: DataDir,
}

impl Stack {
    pub async fn start(
        dir: DataDir,
        mut settings: Settings,
        listen: SocketAddr,
        without: &[Service],
    ) -> Result<Self> {
        // The file is emptied first, so that a command which waits to join cannot read the address
        // of an earlier stack.
        dir.write(ENV_FILE, "")?;
        let listener = process::bind(listen).await?;
        let url = process::url_of(&listener)?;

        let local_postgres = settings.database_address().is_err();
        let postgres =
            block_in_place(|| local_postgres.then(|| Postgres::start(&dir)).transpose())?;
        let local_nats = given(&settings.nats_url).is_none();
        let nats = block_in_place(|| local_nats.then(|| Nats::start(&dir)).transpose())?;
        if let Some(postgres) = &postgres {
            settings.database_url = Some(postgres.url.clone());
        }
        if let Some(nats) = &nats {
            settings.nats_url = Some(nats.url.clone());
            settings.runner_nats_url = Some(nats.runner_url.clone());
        }
        migrate(&settings.database_address()?).await?;

        if let Some(token) = given(&settings.gateway.admin_token) {
            settings.gateway()?;
            dir.write(TOKEN_FILE, &format!("{token}\n"))?;
        }
        let token = dir.remembered(TOKEN_FILE, naqsha_gateway::new_secret)?;
        settings.gateway.admin_token = Some(token.clone());
        if settings.planner.repo_allow.iter().all(|prefix| prefix.trim().is_empty()) {
            settings.planner.repo_allow = vec!["/".to_owned()];
        }
        if given(&settings.planner.secret_key).is_none() {
            settings.planner.secret_key = Some(dir.password(SECRET_KEY_FILE)?);
        }
        settings.runner.work_dir.get_or_insert_with(|| dir.path().join("work"));
        settings.runner.drain_seconds.get_or_insert(0);
        settings.runner.stack_dir = Some(dir.path().to_owned());

        let demo_listener = process::bind(SocketAddr::from(([127, 0, 0, 1], 0))).await?;
        settings.models.demo_model_url = Some(process::url_of(&demo_listener)?.parse()?);
        let serving = naqsha_scripted::serve(demo_listener, Arc::new(demo_model::script));
        let _demo_model = AbortOnDropHandle::new(tokio::spawn(serving));

        let _qdrant = local_qdrant(&dir, &mut settings).await?;

        dir.write(ENV_FILE, &env_file(&settings, &url)?)?;
        let mut services = Service::ALL.to_vec();
        services.retain(|service| !without.contains(service));
        let process = Process::start(&services, &settings, listener).await?;
        Ok(Self { process, url, token, _demo_model, _qdrant, _servers: (nats, postgres), dir })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    pub fn client(&self) -> Result<Client> {
        Ok(Client::new(&self.url.parse()?, &self.token)?)
    }

    pub async fn run_until(self, interrupted: &CancellationToken) -> Result<()> {
        self.process.run_until(interrupted).await
    }
}

/// Serves a Qdrant from the data folder, unless the settings name one.
#[cfg(feature = "local-qdrant")]
async fn local_qdrant(dir: &DataDir, settings: &mut Settings) -> Result<Option<Task>> {
    if settings.embeddings.qdrant()?.is_some() {
        return Ok(None);
    }
    let listener = process::bind(SocketAddr::from(([127, 0, 0, 1], dir.port("qdrant")?))).await?;
    let folder = dir.path().join("qdrant");
    let key = dir.password("qdrant-key")?;
    settings.embeddings.qdrant_url = Some(process::url_of(&listener)?);
    settings.embeddings.qdrant_api_key = Some(key.clone());
    let serving = async move { naqsha_edge::serve(listener, &folder, &key).await };
    Ok(Some(AbortOnDropHandle::new(tokio::spawn(serving))))
}

#[cfg(not(feature = "local-qdrant"))]
async fn local_qdrant(_: &DataDir, _: &mut Settings) -> Result<Option<Task>> {
    Ok(None)
}

/// Reads the variables with which other processes can join the stack in `dir`. There are none while
/// the stack is starting.
pub fn joining_variables(dir: &Path) -> HashMap<String, String> {
    let text = std::fs::read_to_string(dir.join(ENV_FILE)).unwrap_or_default();
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Formats the variables for joining this stack. The model's key is left out, so a runner that
/// joins needs its own.
fn env_file(settings: &Settings, url: &str) -> Result<String> {
    let variables = [
        ("NAQSHA_URL", Some(url.to_owned())),
        ("NAQSHA_TOKEN", settings.gateway.admin_token.clone()),
        ("NAQSHA_ADMIN_TOKEN", settings.gateway.admin_token.clone()),
        ("NAQSHA_SECRET_KEY", settings.planner.secret_key.clone()),
        ("NAQSHA_DATABASE_URL", settings.database_address()?.url().ok()),
        ("NAQSHA_NATS_URL", settings.nats_url.clone()),
        ("NAQSHA_RUNNER_NATS_URL", settings.runner_nats_url.clone()),
        ("NAQSHA_REPO_ALLOW", Some(settings.planner.repo_allow.join(","))),
        ("NAQSHA_POOLS", Some(settings.planner.pools.join(",")).filter(|pools| !pools.is_empty())),
    ];
    let variables = variables
        .into_iter()
        .chain(settings.models.variables()?)
        .chain(settings.embeddings.variables());
    Ok(variables.filter_map(|(name, value)| Some(format!("{name}={}\n", value?))).collect())
}
