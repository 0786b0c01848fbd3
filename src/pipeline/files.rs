//! Templates and inputs that come from files.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use naqsha_protocol::{api::pipelines::SavePipeline, limit, text::Name};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::cli;

const QUOTES: &str =
    "\nIn YAML, a value that starts with a placeholder needs quotes: \"{{input.name}}\"";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Template {
    name: Name,
    nodes: Value,
}

/// Reads a template as YAML, which also covers JSON. The nodes are left for the server to check.
pub fn template(file: &Path) -> Result<SavePipeline> {
    let text = text_of(file)?;
    let options = serde_saphyr::options! { strict_booleans: true };
    ensure!(!text.trim().is_empty(), "{} is empty", file.display());
    let Template { name, nodes } =
        serde_saphyr::from_str_with_options(&text, options).map_err(|why| {
            anyhow!("{}: {why}{}", file.display(), if text.contains(": {{") { QUOTES } else { "" })
        })?;
    Ok(SavePipeline { name, nodes, pipeline_id: None, version: None })
}

pub fn input(args: &cli::StartRun) -> Result<Map<String, Value>> {
    let given = args.input.iter().map(|(name, text)| (name, Ok(text.clone())));
    let read = args.input_file.iter().map(|(name, file)| (name, text_of(file.as_ref())));
    let mut input = Map::new();
    for (name, text) in given.chain(read) {
        ensure!(
            input.insert(name.clone(), text?.into()).is_none(),
            "the input `{name}` is given twice"
        );
    }
    Ok(input)
}

fn text_of(file: &Path) -> Result<String> {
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
