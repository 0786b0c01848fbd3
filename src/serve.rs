//! `naqsha serve`: runs one service until it is interrupted.

use std::net::SocketAddr;

use anyhow::Result;
use naqsha_protocol::message::Service;

use crate::{
    cli,
    server::process::{self, Process},
    signals,
};

pub async fn run(cli::Serve { service, listen, settings }: cli::Serve) -> Result<()> {
    let interrupted = signals::interrupted()?;
    let port = if service == Service::Gateway { 8470 } else { 0 };
    let listener =
        process::bind(listen.unwrap_or(SocketAddr::from(([127, 0, 0, 1], port)))).await?;
    let url = process::url_of(&listener)?;
    let services = [service];
    let started = interrupted.run_until_cancelled(Process::start(&services, &settings, listener));
    let Some(process) = started.await.transpose()? else { return Ok(()) };
    println!("The {service} is serving at {url}");
    process.run_until(&interrupted).await
}
