//! The gateway: it identifies callers, and serves the operations and streams of every other service
//! over HTTP. It holds no rule about plans or runs.
//!
//! - [`people`]: workspaces, members and groups
//! - [`tokens`]: creating and revoking bearer tokens
//! - [`identity`]: who holds a token or a session, and the identity provider
//! - [`membership`], [`secret`]: a person's role and the hashing of secrets, which those three share
//! - [`audit`]: the record of every service's commits
//! - [`http`]: the route that all operations share, sign-in, streams, MCP, OpenAPI and the web app

mod audit;
mod http;
mod identity;
mod membership;
mod people;
mod secret;
mod tokens;

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use naqsha_bus::Bus;
use naqsha_db::{Database, Db, Routes, Schema, StartError, With};
use tokio_util::sync::CancellationToken;

pub use self::{
    http::Site,
    identity::{Authenticator, Oidc, Provider},
    secret::{AdminToken, new_secret},
};

pub const SCHEMA: Schema = Schema {
    name: "gateway",
    migrations: &[
        include_str!("../migrations/0001_gateway.sql"),
        include_str!("../migrations/0002_principals.sql"),
        include_str!("../migrations/0003_token_makers.sql"),
    ],
    lock_timeout: Duration::from_secs(10),
    settings: &[],
};

pub struct Config {
    pub database: Database,
    pub authenticator: Authenticator,
    pub site: Site,
    /// The longest lifetime that a new token may have.
    pub token_life: Duration,
    /// How many requests a second one person may send to one replica.
    pub rate_limit: NonZeroU32,
}

/// Connects to the database and subscribes to the gateway's subjects. Returns the routes for an
/// HTTP server, and a future that answers the gateway's own operations until `shutdown`, which also
/// ends every stream.
pub async fn start(
    config: Config,
    bus: Bus,
    shutdown: CancellationToken,
) -> Result<(axum::Router, impl Future<Output = ()>), StartError> {
    let db = Db::open(&config.database, &SCHEMA, &bus).await?;
    let requests = Routes::new(&db)
        .command(people::workspaces::create)
        .command(people::workspaces::update)
        .command(people::workspaces::delete)
        .request(people::workspaces::find)
        .query(people::workspaces::list)
        .query(people::get_person)
        .request(people::names)
        .command(people::add_member)
        .query(people::list_members)
        .command(people::update_member)
        .command(people::remove_member)
        .command(people::groups::set)
        .query(people::groups::list)
        .command(people::groups::remove)
        .command(With(config.token_life, tokens::create))
        .query(tokens::list)
        .command(tokens::revoke)
        .messages(|_| (), audit::append)
        .query(audit::list)
        .query(audit::list_all)
        .listen(shutdown.clone())
        .await?;
    let state = http::AppState {
        db,
        authenticator: Arc::new(config.authenticator),
        site: Arc::new(config.site),
        quotas: Arc::new(http::Quotas::new(config.rate_limit)),
        tails: Arc::default(),
        shutdown,
    };
    Ok((http::routes(state, config.rate_limit), requests))
}
