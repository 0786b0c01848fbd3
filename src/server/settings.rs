//! The operator's settings, and each service's share of them.

use std::{num::NonZeroU32, time::Duration};

use anyhow::{Context, Result, anyhow};
use clap::{Args, Command, FromArgMatches};
use naqsha_protocol::message::Service;
use url::Url;

use super::{embeddings::Embeddings, models::Models, runner::Runner};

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
    /// The NATS server, with JetStream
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
    /// The server admin's token, of at least 32 characters
    #[arg(
        long,
        env = "NAQSHA_ADMIN_TOKEN",
        value_name = "TOKEN",
        hide_env_values = true,
        help_heading = "Gateway"
    )]
    pub admin_token: Option<String>,
    /// Where people reach the gateway, if that is not on loopback
    #[arg(long, env = "NAQSHA_PUBLIC_URL", value_name = "URL", help_heading = "Gateway")]
    public_url: Option<String>,
    /// The origins of other front ends whose pages may call the gateway
    #[arg(
        long,
        env = "NAQSHA_ALLOWED_ORIGINS",
        value_name = "ORIGIN",
        value_delimiter = ',',
        help_heading = "Gateway"
    )]
    allowed_origins: Vec<String>,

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

    /// URL prefixes that repositories may have, each as `[workspace id=]prefix`; `/` allows local paths
    #[arg(
        long,
        env = "NAQSHA_REPO_ALLOW",
        value_name = "PREFIX",
        value_delimiter = ',',
        help_heading = "Planner"
    )]
    pub repo_allow: Vec<String>,
    /// How long a run stays with a runner that has gone silent
    #[arg(
        long,
        env = "NAQSHA_LEASE_SECONDS",
        value_name = "N",
        default_value = "8",
        help_heading = "Planner"
    )]
    lease_seconds: NonZeroU32,

    #[command(flatten)]
    pub runner: Runner,
    #[command(flatten)]
    pub models: Models,
    #[command(flatten)]
    pub embeddings: Embeddings,
}

impl Settings {
    /// For a command that starts a stack without having these as flags.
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

    pub fn for_one_command() -> Result<Self> {
        let mut settings = Self::from_env()?;
        settings.embeddings.without_download();
        Ok(settings)
    }

    pub fn nats_url(&self, service: Service) -> Result<&str> {
        let own = given(&self.runner_nats_url).filter(|_| service == Service::Runner);
        own.or(given(&self.nats_url)).context("NAQSHA_NATS_URL is not set")
    }

    pub fn database_url(&self) -> Result<&str> {
        given(&self.database_url).context("NAQSHA_DATABASE_URL is not set")
    }

    pub fn gateway(&self) -> Result<naqsha_gateway::Config> {
        let token = given(&self.admin_token).map(str::parse).transpose();
        let origins = self.allowed_origins.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        let site = naqsha_gateway::Site {
            public_url: given(&self.public_url)
                .map(|it| web_url("NAQSHA_PUBLIC_URL", it))
                .transpose()?,
            allowed_origins: origins
                .map(|it| web_url("NAQSHA_ALLOWED_ORIGINS", it))
                .collect::<Result<_>>()?,
        };
        Ok(naqsha_gateway::Config {
            site,
            database_url: self.database_url()?.to_owned(),
            admin_token: token.map_err(|why| anyhow!("NAQSHA_ADMIN_TOKEN {why}"))?,
        })
    }

    pub fn planner(&self) -> Result<naqsha_planner::Config> {
        let grants = self.repo_allow.iter().filter(|grant| !grant.trim().is_empty());
        let grants: Result<_, String> = grants.map(|grant| grant.parse()).collect();
        Ok(naqsha_planner::Config {
            database_url: self.database_url()?.to_owned(),
            lease: seconds(self.lease_seconds),
            repo_grants: grants.map_err(|why| anyhow!("NAQSHA_REPO_ALLOW: {why}"))?,
            models: naqsha_planner::Models {
                default: self.models.default_for_planner(),
                names: self.models.names(),
            },
        })
    }

    pub fn approvals(&self) -> Result<naqsha_approvals::Config> {
        let (question, tool_call) =
            (seconds(self.question_seconds), seconds(self.blocked_call_seconds));
        let patience = naqsha_approvals::Patience { question, tool_call };
        Ok(naqsha_approvals::Config { database_url: self.database_url()?.to_owned(), patience })
    }

    pub fn memory(&self) -> Result<naqsha_memory::Config> {
        Ok(naqsha_memory::Config {
            database_url: self.database_url()?.to_owned(),
            embeddings: self.embeddings.source()?,
            qdrant: self.embeddings.qdrant()?,
        })
    }

    pub fn runner(&self) -> Result<naqsha_runner::Config> {
        self.runner.config(&self.models)
    }
}

fn seconds(count: NonZeroU32) -> Duration {
    Duration::from_secs(count.get().into())
}

pub fn web_url(setting: &str, text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    url.with_context(|| format!("{setting} must be a URL that starts with http:// or https://"))
}

/// A variable that is set to nothing is not set.
pub fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

pub fn variable(name: &str) -> Option<String> {
    given(&std::env::var(name).ok()).map(str::to_owned)
}
