//! A planner's settings.

use std::{collections::BTreeSet, num::NonZeroU32};

use anyhow::{Context, Result, anyhow};
use clap::{Args, value_parser};
use naqsha_db::Database;
use naqsha_planner::{Config, Offer};
use naqsha_protocol::{host::Host, pool::Pool};
use url::Url;

use super::{
    models::Models,
    values::{given, listed, seconds, variable},
};

#[derive(Args)]
#[command(next_help_heading = "Planner (its key for secrets comes from NAQSHA_SECRET_KEY)")]
pub struct Planner {
    /// URL prefixes that repositories may have, each as `[workspace id=]prefix`; `/` allows local paths
    #[arg(long, env = "NAQSHA_REPO_ALLOW", value_name = "PREFIX", value_delimiter = ',')]
    pub repo_allow: Vec<String>,
    #[arg(skip = variable("NAQSHA_SECRET_KEY"))]
    pub secret_key: Option<String>,
    /// The pools of runners that a repository may name, beside `default`
    #[arg(long, env = "NAQSHA_POOLS", value_name = "POOL", value_delimiter = ',')]
    pub pools: Vec<String>,
    /// How long a run stays with a runner that has gone silent
    #[arg(long, env = "NAQSHA_LEASE_SECONDS", value_name = "N", default_value = "8")]
    lease_seconds: NonZeroU32,
    /// Copies of the run queue [default: 3 in a NATS cluster, or else 1]
    #[arg(
        long,
        env = "NAQSHA_QUEUE_REPLICAS",
        value_name = "N",
        value_parser = value_parser!(u8).range(1..=5)
    )]
    queue_replicas: Option<u8>,
    /// The longest that any workspace keeps an idle conversation [default: for ever]
    #[arg(
        long,
        env = "NAQSHA_RETENTION_DAYS",
        value_name = "N",
        value_parser = value_parser!(i32).range(1..=36500)
    )]
    retention_days: Option<i32>,
    /// Megabytes of unfinished work, such as checkpoints, that each workspace may store
    #[arg(long, env = "NAQSHA_BUNDLE_QUOTA_MB", value_name = "N", default_value = "10000")]
    bundle_quota_mb: NonZeroU32,

    /// The megabytes of attachments that each workspace may store
    #[arg(long, env = "NAQSHA_ATTACHMENT_QUOTA_MB", value_name = "N", default_value = "10000")]
    attachment_quota_mb: NonZeroU32,
}

impl Planner {
    pub fn config(
        &self,
        database: Database,
        models: &Models,
        private_hosts: Vec<Host>,
        public_url: Option<Url>,
    ) -> Result<Config> {
        let grants: Result<_, String> = listed(&self.repo_allow).map(str::parse).collect();
        let pools = listed(&self.pools).map(str::parse).chain([Ok(Pool::default())]);
        let pools: BTreeSet<Pool> = pools.collect::<Result<_, _>>().context("NAQSHA_POOLS")?;
        let keys = given(&self.secret_key).map(str::parse).transpose();
        Ok(Config {
            secret_keys: keys
                .map_err(|why| anyhow!("NAQSHA_SECRET_KEY {why}"))?
                .unwrap_or_default(),
            database,
            private_hosts,
            public_url,
            lease: seconds(self.lease_seconds),
            offer: Offer {
                repo_grants: grants.map_err(|why| anyhow!("NAQSHA_REPO_ALLOW: {why}"))?,
                pools: Vec::from_iter(pools),
            },
            models: models.for_planner()?,
            queue_replicas: self.queue_replicas.map(usize::from),
            retention_days: self.retention_days,
            attachment_quota: u64::from(self.attachment_quota_mb.get()) * 1_000_000,
            bundle_quota: u64::from(self.bundle_quota_mb.get()) * 1_000_000,
        })
    }
}
