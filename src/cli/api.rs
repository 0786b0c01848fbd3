//! The flags of `naqsha api` and `naqsha completions`.

use clap::{Args, builder::PossibleValuesParser};
use naqsha_protocol::{operations::OPERATIONS, text::Name};

use super::shared::InWorkspace;

#[derive(Args)]
pub struct Api {
    /// Such as `plan.list`. The gateway describes them all at /api/v1/openapi.json
    #[arg(
        value_parser = PossibleValuesParser::new(OPERATIONS.iter().map(|operation| operation.name)),
        hide_possible_values = true
    )]
    pub operation: String,
    /// The request. `@FILE` reads it from a file, and `-` from the standard input [default: {}]
    #[arg(value_name = "JSON")]
    pub request: Option<String>,
    /// Follow a list through all of its pages, and print each item on a line
    #[arg(long)]
    pub all: bool,
    /// For 24 hours, a change that is sent again with this key gets its first reply
    #[arg(long, value_name = "KEY", conflicts_with = "all")]
    pub idempotency_key: Option<Name>,
    #[command(flatten)]
    pub target: InWorkspace,
}

#[derive(Args)]
pub struct Completions {
    pub shell: clap_complete::Shell,
}
