//! A service's schema: its migrations, and connections that see nothing else.

use std::time::Duration;

use sqlx::{
    Connection, PgConnection, PgPool, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::StartError;

const MAX_CONNECTIONS: u32 = 16;
/// Shorter than a request's timeout, so that a caller hears why.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(8);
/// A frozen replica would otherwise hold its row locks for good.
const IDLE_IN_TRANSACTION: &str = "15s";
/// A connection that has been idle this long is tested before it is used.
const TEST_AFTER_IDLE: Duration = Duration::from_secs(1);

const SHARED_MIGRATIONS: &[&str] = &[include_str!("../migrations/0001_commit.sql")];
/// A service's own migrations are numbered after this, so that both lists can grow.
const OWN_MIGRATIONS_AFTER: i64 = 1000;

pub struct Schema {
    pub name: &'static str,
    /// In order. One that has been released is never edited.
    pub migrations: &'static [&'static str],
    /// How long a statement waits for a lock. Whoever waits holds one of the pool's connections.
    pub lock_timeout: Duration,
}

impl Schema {
    /// Applies the migrations that are missing. It is safe to run twice at once.
    pub async fn migrate(&self, url: &str) -> Result<(), StartError> {
        let mut connection = PgConnection::connect_with(&self.options(url)?).await?;
        let mut migrator = Migrator::with_migrations(self.numbered().collect());
        migrator.create_schema(self.name);
        migrator.run_direct(None, &mut connection, false).await?;
        Ok(connection.close().await?)
    }

    pub(crate) async fn open(&self, url: &str) -> Result<PgPool, StartError> {
        let options = self.options(url)?;
        // A pool would hide the cause of a failure behind its timeout.
        let mut connection = PgConnection::connect_with(&options).await?;
        let applied = applied(&mut connection).await?;
        connection.close().await?;
        if !self.numbered().all(|migration| applied.contains(&migration.version)) {
            return Err(StartError::NotMigrated(self.name));
        }
        let pool = PgPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .test_before_acquire(false)
            .before_acquire(|connection, pooled| {
                Box::pin(async move {
                    Ok(pooled.idle_for < TEST_AFTER_IDLE || connection.ping().await.is_ok())
                })
            });
        let timeout = [("idle_in_transaction_session_timeout", IDLE_IN_TRANSACTION)];
        let patience = [("lock_timeout", self.lock_timeout.as_millis())];
        Ok(pool.connect_lazy_with(options.options(timeout).options(patience)))
    }

    fn options(&self, url: &str) -> Result<PgConnectOptions, sqlx::Error> {
        let options: PgConnectOptions = url.parse()?;
        Ok(options
            .application_name(&format!("naqsha-{}", self.name))
            // No query here runs long enough to repay its compilation.
            .options([
                ("search_path", self.name),
                ("client_min_messages", "warning"),
                ("jit", "off"),
            ]))
    }

    fn numbered(&self) -> impl Iterator<Item = Migration> {
        let shared = (1..).zip(SHARED_MIGRATIONS);
        let own = (OWN_MIGRATIONS_AFTER + 1..).zip(self.migrations);
        shared.chain(own).map(|(version, sql)| {
            Migration::new(version, "".into(), MigrationType::Simple, sql.into_sql_str(), false)
        })
    }
}

async fn applied(connection: &mut PgConnection) -> Result<Vec<i64>, sqlx::Error> {
    const UNDEFINED_TABLE: &str = "42P01";
    let query = sqlx::query_scalar("SELECT version FROM _sqlx_migrations WHERE success");
    match query.fetch_all(connection).await {
        Err(sqlx::Error::Database(e)) if e.code().as_deref() == Some(UNDEFINED_TABLE) => Ok(vec![]),
        result => result,
    }
}
