//! The flags of `naqsha pipeline`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use naqsha_protocol::{id::PipelineRunId, text::Name};

use super::shared::InWorkspace;

const EXIT_CODES: &str = "Exit codes: 0 the run completed, 1 it or something else failed, \
    2 bad usage, 130 interrupted.";

#[derive(Args)]
pub struct Pipeline {
    #[command(subcommand)]
    pub command: PipelineCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum PipelineCommand {
    /// Store a template as a new pipeline, or as the next version of the one with its name
    Apply {
        /// YAML or JSON with `name` and `nodes`, or `-` for standard input
        file: PathBuf,
    },
    /// List the pipelines
    List,
    /// Run a pipeline and wait for its end. Ctrl-C cancels the run
    #[command(after_help = EXIT_CODES)]
    Run(StartRun),
    /// Show a run's nodes and outputs, or list the latest runs
    Status { run: Option<PipelineRunId> },
    /// End a run, and stop its agents
    Cancel { run: PipelineRunId },
    /// Run a run's failed nodes again, and wait for its end
    #[command(after_help = EXIT_CODES)]
    Retry {
        run: PipelineRunId,
        /// [default: every failed node]
        node: Option<Name>,
    },
}

#[derive(Args)]
pub struct StartRun {
    /// Its name or id
    pub pipeline: Name,
    /// What `{{input.NAME}}` stands for (repeatable)
    #[arg(long, value_name = "NAME=TEXT", value_parser = pair)]
    pub input: Vec<(String, String)>,
    /// The same, with the text of a file, or of standard input for `-` (repeatable)
    #[arg(long, value_name = "NAME=FILE", value_parser = pair)]
    pub input_file: Vec<(String, String)>,
    /// Print the run's id, and leave it running
    #[arg(long)]
    pub no_wait: bool,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("it needs a name, then `=`, then the value")?;
    Ok((name.to_owned(), value.to_owned()))
}
