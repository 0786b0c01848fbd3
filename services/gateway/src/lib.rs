//! The gateway: who is calling, and the HTTP and SSE front of every other service. It holds no
//! rule about plans or runs.
//!
//! - [`people`]: workspaces, members and tokens
//! - [`audit`]: the record of every service's commits
//! - [`http`]: authentication, the route that all operations share, streams, MCP, OpenAPI
//!   and the web app

mod audit;
mod http;
mod people;

use std::time::Duration;

use naqsha_bus::Bus;
use naqsha_db::{Db, Routes, Schema, StartError};
use tokio_util::sync::CancellationToken;

pub use self::{
    http::Site,
    people::{AdminToken, new_secret},
};

pub const SCHEMA: Schema = Schema {
    name: "gateway",
    migrations: &[include_str!("../migrations/0001_gateway.sql")],
    lock_timeout: Duration::from_secs(10),
};

pub struct Config {
    pub database_url: String,
    pub admin_token: Option<AdminToken>,
    pub site: Site,
}

/// Connects and subscribes. The routes are for an HTTP server, and the future answers the
/// gateway's own operations until `shutdown`, which also ends every stream.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<(axum::Router, impl Future<Output = ()>), StartError> {
    let db = Db::open(&config.database_url, &SCHEMA, &bus).await?;
    let requests = Routes::new(&db)
        .command(people::create_workspace)
        .query(people::list_workspaces)
        .query(people::get_person)
        .command(people::add_member)
        .query(people::list_members)
        .command(people::create_token)
        .query(people::list_tokens)
        .command(people::revoke_token)
        .message(audit::append)
        .query(audit::list)
        .listen(shutdown.clone())
        .await?;
    Ok((
        http::routes(http::Front {
            db,
            admin_token: config.admin_token,
            site: config.site,
            shutdown,
        }),
        requests,
    ))
}
