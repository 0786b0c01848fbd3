//! The flags of `naqsha memory`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use naqsha_protocol::{
    api::facts::{Query, SearchMode},
    text::Name,
};

use super::shared::{InWorkspace, word};

#[derive(Args)]
pub struct Memory {
    #[command(subcommand)]
    pub command: MemoryCommand,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Subcommand)]
pub enum MemoryCommand {
    /// Search as an agent does, and see each voice's share of every hit
    Search(Search),
    /// Add the records of a file: all of them, or none if one is bad
    ///
    /// A line is what `export` writes, or simply {"domain": …, "topic": …, "content": …}.
    Import {
        /// A JSON Lines file, or `-` for standard input
        file: PathBuf,
    },
    /// Write every fact, policy, grant and note, superseded ones included
    Export {
        /// [default: standard output]
        file: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Search {
    pub query: Query,
    /// Which voices search
    #[arg(
        long,
        default_value = "hybrid",
        value_parser = word::<SearchMode>(&["keyword", "semantic", "hybrid"])
    )]
    pub mode: SearchMode,
    /// How many facts, up to 100
    #[arg(long, default_value = "10")]
    pub limit: u32,
    /// See only what this agent's role may read
    #[arg(long)]
    pub agent: Option<Name>,
}
