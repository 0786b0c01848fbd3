//! The flags of the commands that run and check services.

use std::{net::SocketAddr, path::PathBuf};

use clap::{Args, builder::TypedValueParser};
use naqsha_protocol::message::Service;

use super::shared::{Data, word};
use crate::settings::Settings;

#[derive(Args)]
pub struct Up {
    #[command(flatten)]
    pub data: Data,
    /// Where the API is served
    #[arg(long, env = "NAQSHA_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8470")]
    pub listen: SocketAddr,
    /// Leave a service out, to run it with `naqsha serve` (repeatable)
    #[arg(long, value_name = "SERVICE", value_parser = service())]
    pub without: Vec<Service>,
    /// Once it is ready, print one line of JSON in place of the usual text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Serve {
    #[arg(value_parser = service())]
    pub service: Service,
    /// Where the probes are served, and a gateway's API [default: 127.0.0.1:8470 for a gateway,
    /// or else a free loopback port]
    #[arg(long, env = "NAQSHA_LISTEN", value_name = "ADDR")]
    pub listen: Option<SocketAddr>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Migrate {
    /// The Postgres database
    #[arg(long, env = "NAQSHA_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: Option<String>,
    /// A file that holds that URL
    #[arg(long, env = "NAQSHA_DATABASE_URL_FILE", value_name = "FILE")]
    pub database_url_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Doctor {
    /// Check only what these need [default: the service whose NATS user is given, or else all five]
    #[arg(value_parser = service())]
    pub services: Vec<Service>,
    /// Also send each model one short request, which its provider may charge for
    #[arg(long)]
    pub ask_model: bool,
    /// Print JSON Lines in place of text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub settings: Settings,
}

fn service() -> impl TypedValueParser<Value = Service> {
    word(&["gateway", "planner", "approvals", "memory", "runner"])
}
