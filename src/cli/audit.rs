//! The flags of `naqsha audit`.

use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use clap::Args;
use naqsha_protocol::{id::UserId, text::Name};

use super::shared::InWorkspace;

#[derive(Args)]
pub struct Audit {
    /// Every workspace, and sign-ins. It needs a server admin
    #[arg(long)]
    pub server: bool,
    /// Only what this person did
    #[arg(long, value_name = "ID")]
    pub user: Option<UserId>,
    /// An operation's name, or its start, such as `plan.`
    #[arg(long, value_name = "NAME")]
    pub operation: Option<Name>,
    /// Only entries about this, such as a plan
    #[arg(long, value_name = "ID")]
    pub about: Option<Name>,
    /// From this time on
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub since: Option<DateTime<Utc>>,
    /// Before this time
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub until: Option<DateTime<Utc>>,
    #[command(flatten)]
    pub target: InWorkspace,
}

fn time(text: &str) -> Result<DateTime<Utc>, &'static str> {
    let day = |_| text.parse().map(|day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc());
    text.parse().or_else(day).map_err(|_| "it must be like 2026-03-01 or 2026-03-01T09:30:00Z")
}
