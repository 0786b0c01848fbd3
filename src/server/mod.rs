//! The commands that run services.

mod doctor;
mod embeddings;
mod gateway;
mod models;
mod planner;
mod process;
mod runner;
mod settings;
mod stack;
mod visit;

use std::net::SocketAddr;

use anyhow::{Result, bail};
use naqsha_protocol::message::Service;
use serde_json::json;

pub use self::{
    doctor::doctor,
    models::{DEMO_MODEL, HOW_TO_CONNECT},
    settings::Settings,
    visit::Visit,
};
use self::{process::Process, stack::Stack};
use crate::{cli, client, demo, signals};

pub async fn migrate(url: &str) -> Result<()> {
    naqsha_gateway::SCHEMA.migrate(url).await?;
    naqsha_approvals::SCHEMA.migrate(url).await?;
    naqsha_memory::SCHEMA.migrate(url).await?;
    Ok(naqsha_planner::SCHEMA.migrate(url).await?)
}

pub async fn serve(cli::Serve { service, listen, settings }: cli::Serve) -> Result<()> {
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

pub async fn sign_in(args: cli::Client) -> Result<()> {
    let visit = client::visit(&args, || {
        bail!("Naqsha is not running; `naqsha up` starts it and prints a link")
    })
    .await?;
    let link = visit.client.sign_in_link().await?;
    println!("{}", if args.json { json!({"sign_in_url": link}).to_string() } else { link });
    Ok(())
}

pub async fn up(args: cli::Up) -> Result<()> {
    let interrupted = signals::interrupted()?;
    let dir = naqsha_local::DataDir::open(&args.data.path()?)?;
    let model = args.settings.models.default_name()?;
    let stack = Stack::start(dir, args.settings, args.listen, &args.without).await?;
    let offers_demo = model.is_none()
        && args
            .without
            .iter()
            .all(|left_out| ![Service::Gateway, Service::Planner].contains(left_out));
    if offers_demo {
        let (client, agent, repo) = demo::set_up(&stack.client()?, stack.path()).await?;
        if args.without.is_empty() {
            demo::seed(&client, agent, repo.id).await?;
        }
    }
    let link = match args.without.contains(&Service::Gateway) {
        true => None,
        false => Some(stack.client()?.sign_in_link().await?),
    };

    let (url, dir) = (stack.url(), stack.path().display());
    if args.json {
        println!(
            "{}",
            json!({"url": url, "data_dir": dir.to_string(), "model": model, "sign_in_url": link})
        );
    } else {
        println!("Naqsha is ready at {url}");
        link.iter().for_each(|link| println!("  Sign in:      {link}"));
        println!("  API:          {url}/api/v1/openapi.json");
        println!("  Admin token:  {dir}/admin-token");
        println!("  To join it:   {dir}/env");
        match model {
            Some(model) => println!("  Model:        {model}"),
            None => println!("\nNo model is configured. {HOW_TO_CONNECT}"),
        }
        if offers_demo {
            let flag = args.data.as_flag();
            println!(
                "Until then there is the workspace `demo`, whose model is scripted: naqsha demo{flag}"
            );
        }
    }
    stack.run_until(&interrupted).await
}
