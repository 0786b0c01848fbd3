//! A command's connection to a gateway. That is a remote one, the local stack that is already
//! running, or a stack that the command starts for itself.

use std::{fs::File, net::SocketAddr, path::Path, time::Duration};

use anyhow::{Context, Result, bail};
use naqsha_client::Client;
use naqsha_local::DataDir;
use tokio_util::sync::CancellationToken;

use super::lookup;
use crate::{
    server::stack::{Stack, joining_variables},
    settings::Settings,
};

/// Every command that uses another's stack holds a shared lock on this file, so the stack's owner
/// knows when it may stop.
const USERS_LOCK_FILE: &str = "guests";
const POLL: Duration = Duration::from_millis(100);
/// How many times a command looks for a stack that is starting or stopping.
const MAX_POLLS: u32 = 600;

pub struct Connection {
    pub client: Client,
    users_lock: Option<File>,
    own_stack: Option<Stack>,
}

impl Connection {
    pub fn remote(client: Client) -> Self {
        Self { client, users_lock: None, own_stack: None }
    }

    /// Joins the stack that runs in `path`, or starts one with `settings`.
    pub async fn local(path: &Path, settings: impl FnOnce() -> Result<Settings>) -> Result<Self> {
        for _ in 0..MAX_POLLS {
            let dir = match DataDir::open(path) {
                Err(naqsha_local::Error::InUse(_)) => None,
                opened => Some(opened?),
            };
            let users_lock = File::create(path.join(USERS_LOCK_FILE))?;
            if let Some(dir) = dir {
                let stack =
                    Stack::start(dir, settings()?, SocketAddr::from(([127, 0, 0, 1], 0)), &[])
                        .await?;
                return Ok(Self {
                    client: stack.client()?,
                    users_lock: Some(users_lock),
                    own_stack: Some(stack),
                });
            }
            let is_open = users_lock.try_lock_shared().is_ok();
            let env = joining_variables(path);
            if let (true, Some(url), Some(token)) =
                (is_open, env.get("NAQSHA_URL"), env.get("NAQSHA_TOKEN"))
            {
                let client =
                    Client::new(&url.parse().context("NAQSHA_URL in the data folder")?, token)?;
                return Ok(Self { client, users_lock: Some(users_lock), own_stack: None });
            }
            drop(users_lock);
            tokio::time::sleep(POLL).await;
        }
        bail!("another Naqsha is using {}, and has not become ready", path.display())
    }

    /// Returns a client for the workspace with this name or id, which must exist.
    pub async fn existing_workspace(&self, name: Option<&str>) -> Result<Client> {
        let workspace = lookup::existing_workspace(&self.client, name).await?;
        Ok(self.client.within(workspace))
    }

    /// Returns a client for the workspace with this name or id, which is created if it is missing.
    pub async fn workspace_or_new(&self, name: Option<&str>) -> Result<Client> {
        let workspace = lookup::workspace(&self.client, name).await?;
        Ok(self.client.within(workspace))
    }

    /// Returns true if this command has started the stack, which then stops with it.
    pub fn owns_stack(&self) -> bool {
        self.own_stack.is_some()
    }

    /// Disconnects. If this command started the stack, it waits for the commands that have joined,
    /// and then stops the stack.
    pub async fn end(self, interrupted: &CancellationToken) -> Result<()> {
        let (Some(stack), Some(users_lock)) = (self.own_stack, self.users_lock) else {
            return Ok(());
        };
        if users_lock.try_lock().is_err() && !interrupted.is_cancelled() {
            eprintln!("Another command is using this one's stack. Waiting for it to finish.");
            while users_lock.try_lock().is_err() && !interrupted.is_cancelled() {
                tokio::time::sleep(POLL).await;
            }
        }
        let now = CancellationToken::new();
        now.cancel();
        stack.run_until(&now).await
    }
}
