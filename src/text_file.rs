//! Reading a file that a person has written.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use naqsha_protocol::limit;
use serde::de::DeserializeOwned;

const QUOTES: &str =
    "\nIn YAML, a value that starts with a placeholder needs quotes: \"{{input.name}}\"";

/// YAML also covers JSON.
pub fn read_yaml<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let text = read(file)?;
    let options = serde_saphyr::options! { strict_booleans: true };
    ensure!(!text.trim().is_empty(), "{} is empty", file.display());
    serde_saphyr::from_str_with_options(&text, options).map_err(|why| {
        anyhow!("{}: {why}{}", file.display(), if text.contains(": {{") { QUOTES } else { "" })
    })
}

/// `-` is the standard input.
pub fn read(file: &Path) -> Result<String> {
    let name = file.display();
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(std::io::stdin()),
        false => Box::new(File::open(file).with_context(|| name.to_string())?),
    };
    source
        .take(limit::BODY as u64 + 1)
        .read_to_end(&mut bytes)
        .with_context(|| name.to_string())?;
    ensure!(bytes.len() <= limit::BODY, "{name} is longer than {} bytes", limit::BODY);
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_damaged && !text.contains('\0'), "{name} is not UTF-8 text; save it as UTF-8");
    Ok(text.replace("\r\n", "\n"))
}
