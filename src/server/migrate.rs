//! Bringing the schema of every service up to date.

use anyhow::Result;
use naqsha_db::Address;

pub async fn migrate(address: &Address) -> Result<()> {
    naqsha_gateway::SCHEMA.migrate(address).await?;
    naqsha_approvals::SCHEMA.migrate(address).await?;
    naqsha_memory::SCHEMA.migrate(address).await?;
    Ok(naqsha_planner::SCHEMA.migrate(address).await?)
}
