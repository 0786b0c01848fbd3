//! `naqsha up`: runs the local stack until it is interrupted.

use anyhow::Result;
use naqsha_protocol::message::Service;
use serde_json::json;

use crate::{cli, demo, server::stack::Stack, settings::HOW_TO_CONNECT, signals};

pub async fn run(args: cli::Up) -> Result<()> {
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

    let url = stack.url();
    let dir = stack.path().display();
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
