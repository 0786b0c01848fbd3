//! A client command's use of the local stack: the one that is running, or else one of its own.

use std::{fs::File, net::SocketAddr, path::Path, time::Duration};

use anyhow::{Context, Result, bail};
use naqsha_client::Client;
use naqsha_local::DataDir;
use tokio_util::sync::CancellationToken;

use crate::{
    server::stack::{Stack, joining_variables},
    settings::Settings,
};

/// Every command that has joined a stack holds a shared lock on this.
const GUESTS_FILE: &str = "guests";
const POLL: Duration = Duration::from_millis(100);
/// How many times a command looks for a stack that is starting or stopping.
const MAX_POLLS: u32 = 600;

pub struct Connection {
    pub client: Client,
    guests: Option<File>,
    own: Option<Stack>,
}

impl Connection {
    pub fn remote(client: Client) -> Self {
        Self { client, guests: None, own: None }
    }

    /// Joins the stack that runs in `path`, or starts one with `settings`.
    pub async fn local(path: &Path, settings: impl FnOnce() -> Result<Settings>) -> Result<Self> {
        for _ in 0..MAX_POLLS {
            let dir = match DataDir::open(path) {
                Err(naqsha_local::Error::InUse(_)) => None,
                opened => Some(opened?),
            };
            let guests = File::create(path.join(GUESTS_FILE))?;
            if let Some(dir) = dir {
                let stack =
                    Stack::start(dir, settings()?, SocketAddr::from(([127, 0, 0, 1], 0)), &[])
                        .await?;
                return Ok(Self {
                    client: stack.client()?,
                    guests: Some(guests),
                    own: Some(stack),
                });
            }
            let is_open = guests.try_lock_shared().is_ok();
            let env = joining_variables(path);
            if let (true, Some(url), Some(token)) =
                (is_open, env.get("NAQSHA_URL"), env.get("NAQSHA_TOKEN"))
            {
                let client =
                    Client::new(&url.parse().context("NAQSHA_URL in the data folder")?, token)?;
                return Ok(Self { client, guests: Some(guests), own: None });
            }
            drop(guests);
            tokio::time::sleep(POLL).await;
        }
        bail!("another Naqsha is using {}, and has not become ready", path.display())
    }

    pub fn owns_stack(&self) -> bool {
        self.own.is_some()
    }

    /// Stops a stack of its own, once the commands that have joined it are done.
    pub async fn end(self, interrupted: &CancellationToken) -> Result<()> {
        let (Some(stack), Some(guests)) = (self.own, self.guests) else { return Ok(()) };
        if guests.try_lock().is_err() && !interrupted.is_cancelled() {
            eprintln!("Another command is using this one's stack. Waiting for it to finish.");
            while guests.try_lock().is_err() && !interrupted.is_cancelled() {
                tokio::time::sleep(POLL).await;
            }
        }
        let now = CancellationToken::new();
        now.cancel();
        stack.run_until(&now).await
    }
}
