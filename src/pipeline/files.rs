//! Templates and inputs that come from files.

use std::path::Path;

use anyhow::{Result, ensure};
use naqsha_protocol::{api::pipelines::SavePipeline, text::Name};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{cli, text_file};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Template {
    name: Name,
    nodes: Value,
}

/// Reads a template as YAML or JSON. The nodes are left for the server to check.
pub fn template(file: &Path) -> Result<SavePipeline> {
    let Template { name, nodes } = text_file::read_yaml(file)?;
    Ok(SavePipeline { name, nodes, pipeline_id: None, version: None })
}

pub fn input(args: &cli::StartRun) -> Result<Map<String, Value>> {
    let given = args.input.iter().map(|(name, text)| (name, Ok(text.clone())));
    let read = args.input_file.iter().map(|(name, file)| (name, text_file::read(file.as_ref())));
    let mut input = Map::new();
    for (name, text) in given.chain(read) {
        ensure!(
            input.insert(name.clone(), text?.into()).is_none(),
            "the input `{name}` is given twice"
        );
    }
    Ok(input)
}
