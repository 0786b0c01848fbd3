//! A gateway's settings.

use std::{num::NonZeroU32, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, value_parser};
use naqsha_db::Database;
use naqsha_gateway::{Authenticator, Config, Oidc, Provider, Site};

use super::values::{given, listed, seconds, variable, web_url};

#[derive(Args)]
#[command(
    next_help_heading = "Gateway (its secrets come from NAQSHA_ADMIN_TOKEN and NAQSHA_OIDC_CLIENT_SECRET)"
)]
pub struct Gateway {
    #[arg(skip = variable("NAQSHA_ADMIN_TOKEN"))]
    pub admin_token: Option<String>,
    /// Where people reach the gateway, if that is not on loopback
    #[arg(long, env = "NAQSHA_PUBLIC_URL", value_name = "URL")]
    pub public_url: Option<String>,
    /// The origins of other front ends whose pages may call the gateway
    #[arg(long, env = "NAQSHA_ALLOWED_ORIGINS", value_name = "ORIGIN", value_delimiter = ',')]
    allowed_origins: Vec<String>,
    /// The longest that a token lasts
    #[arg(
        long,
        env = "NAQSHA_TOKEN_DAYS",
        value_name = "N",
        default_value = "90",
        value_parser = value_parser!(u64).range(1..=3650)
    )]
    token_days: u64,
    /// Requests a second from one person to one replica. Ten seconds' worth may come at once
    #[arg(long, env = "NAQSHA_RATE_LIMIT", value_name = "N", default_value = "100")]
    rate_limit: NonZeroU32,
    /// The OpenID Connect provider, exactly as its tokens name it
    #[arg(long, env = "NAQSHA_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: Option<String>,
    /// What that provider calls Naqsha
    #[arg(long, env = "NAQSHA_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// The scopes to ask for, beside `openid`
    #[arg(
        long,
        env = "NAQSHA_OIDC_SCOPES",
        value_name = "SCOPE",
        value_delimiter = ',',
        default_value = "profile"
    )]
    oidc_scopes: Vec<String>,
    /// The claim that lists a person's groups, or a path to it such as realm_access.roles
    #[arg(long, env = "NAQSHA_OIDC_GROUPS_CLAIM", value_name = "CLAIM", default_value = "groups")]
    oidc_groups_claim: String,
    /// The groups whose members are server admins
    #[arg(long, env = "NAQSHA_OIDC_ADMIN_GROUPS", value_name = "GROUP", value_delimiter = ',')]
    oidc_admin_groups: Vec<String>,
    /// How long a sign-in counts. After that, the person's sessions and tokens wait for another
    #[arg(long, env = "NAQSHA_OIDC_SIGN_IN_SECONDS", value_name = "N", default_value = "86400")]
    oidc_sign_in_seconds: NonZeroU32,
}

impl Gateway {
    pub fn config(&self, database: Database) -> Result<Config> {
        let token = given(&self.admin_token).map(str::parse).transpose();
        let admin_token = token.map_err(|why| anyhow!("NAQSHA_ADMIN_TOKEN {why}"))?;
        let provider = given(&self.oidc_issuer).map(|issuer| self.provider(issuer)).transpose()?;
        let public_url = given(&self.public_url).map(|url| web_url("NAQSHA_PUBLIC_URL", url));
        let origins =
            listed(&self.allowed_origins).map(|url| web_url("NAQSHA_ALLOWED_ORIGINS", url));
        Ok(Config {
            database,
            authenticator: Authenticator { admin_token, provider },
            site: Site {
                public_url: public_url.transpose()?,
                allowed_origins: origins.collect::<Result<_>>()?,
            },
            token_life: Duration::from_hours(24 * self.token_days),
            rate_limit: self.rate_limit,
        })
    }

    fn provider(&self, issuer: &str) -> Result<Provider> {
        let url = web_url("NAQSHA_OIDC_ISSUER", issuer)?;
        let is_loopback = matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
        ensure!(
            url.scheme() == "https" || is_loopback,
            "NAQSHA_OIDC_ISSUER must start with https://"
        );
        let client_id = given(&self.oidc_client_id).context("NAQSHA_OIDC_CLIENT_ID is not set")?;
        let scopes = listed(&self.oidc_scopes).flat_map(str::split_whitespace);
        Ok(Provider::new(Oidc {
            issuer: issuer.to_owned(),
            client_id: client_id.to_owned(),
            client_secret: variable("NAQSHA_OIDC_CLIENT_SECRET"),
            scopes: scopes.filter(|scope| *scope != "openid").map(str::to_owned).collect(),
            groups_claim: self.oidc_groups_claim.trim().to_owned(),
            admin_groups: listed(&self.oidc_admin_groups).map(str::to_owned).collect(),
            sign_in_life: seconds(self.oidc_sign_in_seconds),
        })?)
    }
}
