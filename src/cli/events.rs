//! The flags of `naqsha events`.

use clap::Args;
use naqsha_protocol::event::StreamStart;

use super::shared::InWorkspace;

#[derive(Args)]
pub struct Events {
    /// Start after the event with this number, or with `now` after the latest one
    #[arg(long, value_name = "N", default_value = "0")]
    pub after: StreamStart,
    /// Go on printing events as they happen, until Ctrl-C
    #[arg(short, long)]
    pub follow: bool,
    #[command(flatten)]
    pub target: InWorkspace,
}
