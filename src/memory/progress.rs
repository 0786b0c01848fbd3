//! Showing how far the embedding model's install has come.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use naqsha_client::Client;
use naqsha_protocol::api::facts::{GetMemoryStatus, ModelState};

const POLL: Duration = Duration::from_millis(200);

/// Shows a progress bar until the embedding model is installed and every fact is embedded.
pub async fn show_install(client: &Client) -> Result<()> {
    let bar = ProgressBar::new(100)
        .with_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?);
    loop {
        let status = client.call(&GetMemoryStatus {}).await?;
        let (doing, share) = match status.state {
            ModelState::Installing => {
                ("Installing the embedding model", status.progress.unwrap_or(0.0))
            }
            ModelState::Ready if status.pending > 0 && status.error.is_none() => {
                ("Embedding facts", 1.0 - status.pending as f32 / status.facts.max(1) as f32)
            }
            ModelState::Ready | ModelState::Off | ModelState::Failed => break,
        };
        bar.set_message(doing);
        bar.set_position((100.0 * share) as u64);
        tokio::time::sleep(POLL).await;
    }
    bar.finish_and_clear();
    Ok(())
}
