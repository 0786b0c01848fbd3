//! Bringing the schema of every service up to date.

use anyhow::Result;

pub async fn migrate(url: &str) -> Result<()> {
    naqsha_gateway::SCHEMA.migrate(url).await?;
    naqsha_approvals::SCHEMA.migrate(url).await?;
    naqsha_memory::SCHEMA.migrate(url).await?;
    Ok(naqsha_planner::SCHEMA.migrate(url).await?)
}
