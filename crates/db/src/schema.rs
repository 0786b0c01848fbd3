//! A service's schema: its migrations, and connections that see nothing else.

use std::time::Duration;

use sqlx::{
    Connection, PgConnection, PgPool, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::StartError;

/// Shorter than a request's timeout, so that a caller hears why.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(8);
/// A frozen replica would otherwise hold its row locks for good.
const IDLE_IN_TRANSACTION: &str = "15s";
/// A connection that has been idle this long is tested before it is used.
pub(crate) const TEST_AFTER_IDLE: Duration = Duration::from_secs(1);

const SHARED_MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_commit.sql"),
    include_str!("../migrations/0002_stop_old_release.sql"),
];
/// The table that lists a schema's applied migrations.
const LEDGER: &str = "migrations";
/// A service's own migrations are numbered after this, so that both lists can grow.
const OWN_MIGRATIONS_AFTER: i64 = 1000;

/// It has no `Debug`, because its URL holds a password.
pub struct Database {
    pub url: String,
    /// The most that one replica opens.
    pub connections: u32,
}

pub struct Schema {
    pub name: &'static str,
    /// In order. One that has been released is never edited.
    pub migrations: &'static [&'static str],
    /// How long a statement waits for a lock. Whoever waits holds one of the pool's connections.
    pub lock_timeout: Duration,
    /// More of Postgres's settings, for its connections.
    pub settings: &'static [(&'static str, &'static str)],
}

#[derive(sqlx::FromRow)]
pub struct Server {
    pub version: String,
    /// False if a crash can lose commits that it has acknowledged.
    pub is_durable: bool,
    pub is_encrypted: bool,
    pub connections: i64,
    pub max_connections: i64,
}

impl Schema {
    /// Applies the migrations that are missing. It is safe to run twice at once.
    pub async fn migrate(&self, url: &str) -> Result<(), StartError> {
        let mut connection = PgConnection::connect_with(&self.options(url)?).await?;
        self.take_over_from_first_release(&mut connection).await?;
        let mut migrator = Migrator::with_migrations(self.numbered().collect());
        migrator.create_schema(self.name);
        migrator.dangerous_set_table_name(LEDGER);
        // A release that is rolled back finds the migrations of the one after it.
        migrator.set_ignore_missing(true);
        migrator.run_direct(None, &mut connection, false).await?;
        Ok(connection.close().await?)
    }

    /// 0.1.0 cannot run beside a later release, so a schema of its is migrated only while none of its
    /// services is connected. Its ledger is renamed, which keeps it from starting again.
    async fn take_over_from_first_release(&self, db: &mut PgConnection) -> Result<(), StartError> {
        let mut transaction = db.begin().await?;
        sqlx::query("SELECT pg_advisory_xact_lock(hashtext('naqsha migrate'))")
            .execute(&mut *transaction)
            .await?;
        let sql = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = '_sqlx_migrations')";
        if sqlx::query_scalar(sql).bind(self.name).fetch_one(&mut *transaction).await? {
            // Later releases add their version to the name of a connection.
            let query = sqlx::query_scalar(
                "SELECT DISTINCT application_name FROM pg_stat_activity WHERE datname = current_database()
                 AND application_name ~ '^naqsha-(gateway|planner|approvals|memory)$' ORDER BY 1",
            );
            let connected: Vec<String> = query.fetch_all(&mut *transaction).await?;
            if !connected.is_empty() {
                return Err(StartError::OldReleaseConnected(connected.join(", ")));
            }
            sqlx::query("ALTER TABLE _sqlx_migrations RENAME TO migrations")
                .execute(&mut *transaction)
                .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Refuses a database that lacks a migration, and otherwise describes its server.
    pub async fn check(&self, url: &str) -> Result<Server, StartError> {
        // A pool would hide the cause of a failure behind its timeout.
        let mut connection = PgConnection::connect_with(&self.options(url)?).await?;
        let applied = applied(&mut connection).await?;
        if !self.numbered().all(|migration| applied.contains(&migration.version)) {
            return Err(StartError::NotMigrated(self.name));
        }
        let server = sqlx::query_as(
            "SELECT current_setting('server_version') AS version,
                 current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS is_durable,
                 (SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()) IS TRUE AS is_encrypted,
                 (SELECT count(*) FROM pg_stat_activity WHERE datid IS NOT NULL) AS connections,
                 current_setting('max_connections')::bigint AS max_connections",
        );
        let server = server.fetch_one(&mut connection).await?;
        connection.close().await?;
        Ok(server)
    }

    pub(crate) async fn open(&self, database: &Database) -> Result<PgPool, StartError> {
        self.check(&database.url).await?;
        let options = self.options(&database.url)?.options(self.settings.iter().copied());
        let pool = PgPoolOptions::new()
            .max_connections(database.connections)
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
            .application_name(&format!("naqsha-{}/{}", self.name, env!("CARGO_PKG_VERSION")))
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
    let query = sqlx::query_scalar("SELECT version FROM migrations WHERE success");
    match query.fetch_all(connection).await {
        Err(sqlx::Error::Database(e)) if e.code().as_deref() == Some(UNDEFINED_TABLE) => Ok(vec![]),
        result => result,
    }
}
