//! `naqsha api`: any operation, with JSON in and JSON out.

use std::{path::Path, process::ExitCode};

use anyhow::{Context, Result, ensure};
use naqsha_protocol::{access::Access, operations::OPERATIONS};
use serde_json::Value;

use crate::{cli, client::with_connection, settings::Settings, terminal, text_file};

pub async fn run(args: cli::Api) -> Result<ExitCode> {
    let operation = OPERATIONS.iter().find(|known| known.name == args.operation);
    let operation = operation.context("there is no such operation")?;
    let mut request = request_of(args.request.as_deref())?;
    with_connection(&args.target.client, Settings::for_one_command, async |connection| {
        let client = match operation.access {
            Access::Workspace(..) => {
                connection.existing_workspace(args.target.workspace.as_deref()).await?
            }
            Access::Server(_) | Access::ServerAdmin => connection.client.clone(),
        };
        loop {
            let key = args.idempotency_key.as_deref();
            let reply: Value =
                client.call_by_name(operation.name, operation.access, &request, key).await?;
            let Some(items) = reply["items"].as_array().filter(|_| args.all) else {
                terminal::print(&reply.to_string());
                return Ok(());
            };
            if !items.iter().all(|item| terminal::print(&item.to_string()))
                || reply["next"].is_null()
            {
                return Ok(());
            }
            request["after"] = reply["next"].clone();
        }
    })
    .await
}

fn request_of(given: Option<&str>) -> Result<Value> {
    let text = match given.unwrap_or("{}") {
        "-" => text_file::read(Path::new("-"))?,
        given => match given.strip_prefix('@') {
            Some(file) => text_file::read(Path::new(file))?,
            None => given.to_owned(),
        },
    };
    let advice = r#"give one object, in single quotes for the shell, such as '{"limit": 10}'"#;
    let request: Value = serde_json::from_str(&text)
        .map_err(|why| anyhow::anyhow!("the request is not valid JSON: {why}; {advice}"))?;
    ensure!(request.is_object(), "the request is not a JSON object; {advice}");
    Ok(request)
}
