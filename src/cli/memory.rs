//! The flags of `naqsha memory`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use naqsha_protocol::{
    api::{
        facts::{Query, SearchMode},
        policies::Command,
    },
    id::{FactId, PolicyId},
    text::{Name, RepoPath},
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
    /// List the facts whose code has changed since they were written
    Stale,
    /// Make a superseded fact current again
    Restore { fact: FactId },
    /// List the policies, with their paths and their checks
    Policies,
    /// Show or change a policy's check, which runs on all work that changes its paths
    Check(Check),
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
    /// Show only the facts that a run with this request would start with
    #[arg(long, conflicts_with_all = ["mode", "limit"])]
    pub unasked: bool,
}

#[derive(Args)]
pub struct Check {
    pub policy: PolicyId,
    /// The command, which runs from now on
    #[arg(long)]
    pub run: Option<Command>,
    /// A file, a folder or a pattern that it is for; give it once for each [default: as they are]
    #[arg(long = "path", requires = "run")]
    pub paths: Vec<RepoPath>,
    /// Stop running it
    #[arg(long, conflicts_with = "run")]
    pub off: bool,
}
