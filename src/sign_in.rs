//! `naqsha sign-in`: prints a link that signs a browser in to the web app.

use anyhow::{Result, bail};
use serde_json::json;

use crate::{cli, client};

pub async fn run(args: cli::Client) -> Result<()> {
    let connection = client::connect(&args, || {
        bail!("Naqsha is not running; `naqsha up` starts it and prints a link")
    })
    .await?;
    let link = connection.client.sign_in_link().await?;
    crate::terminal::print(&if args.json {
        json!({"sign_in_url": link}).to_string()
    } else {
        link
    });
    Ok(())
}
