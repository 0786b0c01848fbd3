//! The flags of `naqsha spending`.

use clap::Args;
use naqsha_protocol::{api::cost::Breakdown, text::Name};

use super::shared::InWorkspace;

#[derive(Args)]
pub struct Spending {
    /// List it by `person`, `agent` or `model`
    #[arg(long, value_name = "WHAT", default_value = "model", value_parser = breakdown)]
    pub by: Breakdown,
    /// A month in UTC, such as 2027-01 [default: this one]
    #[arg(long, value_name = "MONTH")]
    pub month: Option<Name>,
    #[command(flatten)]
    pub target: InWorkspace,
}

fn breakdown(word: &str) -> serde_json::Result<Breakdown> {
    serde_json::from_value(word.into())
}
