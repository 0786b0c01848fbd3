//! The state that every HTTP handler shares.

use std::sync::Arc;

use naqsha_db::Db;
use tokio_util::sync::CancellationToken;

use super::{quotas::Quotas, site::Site, tails::Tails};
use crate::identity::Authenticator;

#[derive(Clone)]
pub struct AppState {
    pub db: Db,
    pub authenticator: Arc<Authenticator>,
    pub site: Arc<Site>,
    pub quotas: Arc<Quotas>,
    pub tails: Arc<Tails>,
    pub shutdown: CancellationToken,
}
