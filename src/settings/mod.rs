//! The operator's settings, and each service's share of them.

mod embeddings;
mod gateway;
mod models;
mod planner;
mod runner;
mod values;

use std::{net::SocketAddr, num::NonZeroU32, path::PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::{Args, Command, FromArgMatches, value_parser};
use naqsha_bus::Bus;
use naqsha_db::{Address, Database};
use naqsha_protocol::message::Service;

use self::{
    embeddings::Embeddings,
    gateway::Gateway,
    models::Models,
    planner::Planner,
    runner::Runner,
    values::{seconds, web_url},
};
pub use self::{
    models::{DEMO_MODEL, HOW_TO_CONNECT},
    values::{default_data_dir, given},
};

#[derive(Args)]
pub struct Settings {
    /// The Postgres database. A runner needs none
    #[arg(
        long,
        env = "NAQSHA_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true,
        help_heading = "Servers"
    )]
    pub database_url: Option<String>,
    /// A file that holds that URL. It is read again, so a new password needs no restart
    #[arg(long, env = "NAQSHA_DATABASE_URL_FILE", value_name = "FILE", help_heading = "Servers")]
    pub database_url_file: Option<PathBuf>,
    /// The NATS server, with JetStream, or several of a cluster with commas between
    #[arg(
        long,
        env = "NAQSHA_NATS_URL",
        value_name = "URL",
        hide_env_values = true,
        help_heading = "Servers"
    )]
    pub nats_url: Option<String>,
    /// NATS as a user that may use only a runner's subjects [default: --nats-url]
    #[arg(
        long,
        env = "NAQSHA_RUNNER_NATS_URL",
        value_name = "URL",
        hide_env_values = true,
        help_heading = "Servers"
    )]
    pub runner_nats_url: Option<String>,
    /// The most connections that each service opens to Postgres
    #[arg(
        long,
        env = "NAQSHA_DATABASE_CONNECTIONS",
        value_name = "N",
        default_value = "16",
        value_parser = value_parser!(u32).range(2..),
        help_heading = "Servers"
    )]
    database_connections: u32,
    /// Serve /metrics here, and not beside the API and the probes
    #[arg(long, env = "NAQSHA_METRICS_LISTEN", value_name = "ADDR", help_heading = "Servers")]
    pub metrics_listen: Option<SocketAddr>,

    /// How long a question, or a request to leave plan mode, waits for a person
    #[arg(
        long,
        env = "NAQSHA_QUESTION_SECONDS",
        value_name = "N",
        default_value = "604800",
        help_heading = "Approvals"
    )]
    question_seconds: NonZeroU32,
    /// How long a blocked tool call waits for a person
    #[arg(
        long,
        env = "NAQSHA_BLOCKED_CALL_SECONDS",
        value_name = "N",
        default_value = "3600",
        help_heading = "Approvals"
    )]
    blocked_call_seconds: NonZeroU32,

    #[command(flatten)]
    pub gateway: Gateway,
    #[command(flatten)]
    pub planner: Planner,
    #[command(flatten)]
    pub runner: Runner,
    #[command(flatten)]
    pub models: Models,
    #[command(flatten)]
    pub embeddings: Embeddings,
}

impl Settings {
    /// Reads the settings from the environment alone, for a command that starts a stack but has no
    /// flags for them.
    pub fn from_env() -> Result<Self> {
        let matches = Self::augment_args(Command::new("naqsha")).try_get_matches_from(["naqsha"]);
        let settings = matches.and_then(|matches| Self::from_arg_matches(&matches));
        settings.map_err(|error| {
            let text = error.to_string();
            anyhow!(
                "a NAQSHA_ setting has an {}",
                text.lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        })
    }

    /// Reads the settings for a stack that lasts only as long as one command, which downloads no
    /// model.
    pub fn for_one_command() -> Result<Self> {
        let mut settings = Self::from_env()?;
        settings.embeddings.without_download();
        // Whoever starts such a stack is its operator, and may name any of their own folders.
        settings.planner.repo_allow.push("/".to_owned());
        Ok(settings)
    }

    /// Allows the repositories that a command names, since whoever starts a stack for one command
    /// is its operator. It allows each one's parent folder, because that is where relative
    /// submodules are.
    pub fn allow_repos(&mut self, urls: &[String]) {
        for url in urls.iter().filter(|url| !url.starts_with('/')) {
            let url = url.trim_end_matches('/');
            let folder = url
                .rfind(['/', ':'])
                .map(|at| &url[..=at])
                .filter(|folder| !folder.ends_with("//"));
            self.planner.repo_allow.push(folder.unwrap_or(url).to_owned());
        }
    }

    pub fn nats_url(&self, service: Service) -> Result<&str> {
        let runner_url = given(&self.runner_nats_url).filter(|_| service == Service::Runner);
        runner_url.or(given(&self.nats_url)).context("NAQSHA_NATS_URL is not set")
    }

    pub fn database_address(&self) -> Result<Address> {
        database_address(&self.database_url, &self.database_url_file)
    }

    pub async fn connect_bus(&self, service: Service) -> Result<Bus> {
        Ok(Bus::connect_in(&self.runner.runner_pool, self.nats_url(service)?, service).await?)
    }

    fn database(&self) -> Result<Database> {
        Ok(Database { address: self.database_address()?, connections: self.database_connections })
    }

    pub fn gateway(&self) -> Result<naqsha_gateway::Config> {
        self.gateway.config(self.database()?)
    }

    pub fn planner(&self) -> Result<naqsha_planner::Config> {
        let public_url =
            given(&self.gateway.public_url).map(|url| web_url("NAQSHA_PUBLIC_URL", url));
        let private_hosts = self.runner.outbound_allow.clone();
        self.planner.config(self.database()?, &self.models, private_hosts, public_url.transpose()?)
    }

    pub fn approvals(&self) -> Result<naqsha_approvals::Config> {
        let question = seconds(self.question_seconds);
        let tool_call = seconds(self.blocked_call_seconds);
        let patience = naqsha_approvals::Patience { question, tool_call };
        Ok(naqsha_approvals::Config { database: self.database()?, patience })
    }

    pub fn memory(&self) -> Result<naqsha_memory::Config> {
        Ok(naqsha_memory::Config {
            database: self.database()?,
            embeddings: self.embeddings.source()?,
            qdrant: self.embeddings.qdrant()?,
        })
    }

    pub fn runner(&self) -> Result<naqsha_runner::Config> {
        self.runner.config(&self.models)
    }
}

/// A URL that is given comes before a file.
pub fn database_address(url: &Option<String>, file: &Option<PathBuf>) -> Result<Address> {
    let url = given(url).map(|url| Address::Url(url.to_owned()));
    url.or(file.clone().map(Address::File)).context("NAQSHA_DATABASE_URL is not set")
}
