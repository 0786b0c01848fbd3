//! `naqsha secret`: a workspace's secrets.

use std::{
    io::{IsTerminal, Read},
    process::ExitCode,
};

use anyhow::{Context, Result};
use naqsha_protocol::{
    api::secrets::{DeleteSecret, ListSecrets, Secret, SecretValue, SetSecret},
    limit,
    text::to_json,
};

use crate::{
    cli::{self, SecretCommand},
    client::{all, in_workspace, with_connection},
    settings::Settings,
    terminal,
};

pub async fn run(cli::Secret { command, target }: cli::Secret) -> Result<ExitCode> {
    let show = |secret: &Secret| {
        let line = format!("{}  set {}", secret.name, secret.updated_at.format("%FT%TZ"));
        terminal::print(&if target.client.json { to_json(secret) } else { line })
    };
    match command {
        SecretCommand::Set { name } => {
            let request = SetSecret { value: read_value(&name)?, name };
            with_connection(&target.client, Settings::for_one_command, async |connection| {
                let client = connection.workspace_or_new(target.workspace.as_deref()).await?;
                show(&client.call(&request).await?);
                Ok(())
            })
            .await
        }
        SecretCommand::List => {
            in_workspace(&target, async |client| {
                all(&client, |limit, after| ListSecrets { limit, after }).await?.iter().all(show);
                Ok(())
            })
            .await
        }
        SecretCommand::Delete { name } => {
            in_workspace(&target, async |client| {
                Ok(client.call(&DeleteSecret { name }).await.map(drop)?)
            })
            .await
        }
    }
}

/// Reads a secret's value from the terminal or from standard input. It is never a flag, which other
/// users and the shell's history would see. A final line break, as `echo` leaves, is dropped.
fn read_value(name: &str) -> Result<SecretValue> {
    let text = if std::io::stdin().is_terminal() {
        eprint!("The value of {name}: ");
        console::Term::stderr().read_secure_line()?
    } else {
        let mut bytes = Vec::new();
        std::io::stdin().take(4 * limit::SECRET as u64).read_to_end(&mut bytes)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        anyhow::ensure!(!is_malformed, "the value is not text; encode it first, as with `base64`");
        text.into_owned()
    };
    let text =
        text.strip_suffix('\n').map_or(&*text, |text| text.strip_suffix('\r').unwrap_or(text));
    text.parse().map(SecretValue).context("the value")
}
