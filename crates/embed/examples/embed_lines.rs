//! Embeds each line of its input with the model in a folder, for `bench/embedding.py`.
//!
//! A line is `["query", text]` or `["passage", text]`, and is answered by a line with its vector.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use naqsha_embed::{Embedder, Purpose, Source};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("give the model's folder")?;
    let embedder = Embedder::open(&Source::Folder(folder.into()), &|_, _| {}).await?;
    for line in io::stdin().lines() {
        let (purpose, text): (String, String) = serde_json::from_str(&line?)?;
        let purpose = match purpose.as_str() {
            "query" => Purpose::Query,
            "passage" => Purpose::Passage,
            other => bail!("{other} is neither query nor passage"),
        };
        let vectors = embedder.embed(purpose, &[&text]).await?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&vectors[0])?)?;
    }
    Ok(())
}
