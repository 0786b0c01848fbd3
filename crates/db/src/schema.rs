//! A service's schema: its migrations, and connections that see nothing else.

use std::time::Duration;

use sqlx::{
    Connection, PgConnection, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

use crate::{
    StartError,
    connections::{Address, Connections, Route},
};

/// A frozen replica would otherwise hold its row locks for good.
const IDLE_IN_TRANSACTION: &str = "15s";

const SHARED_MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_commit.sql"),
    include_str!("../migrations/0002_stop_old_release.sql"),
];
/// The table that lists a schema's applied migrations.
const LEDGER: &str = "migrations";
/// A service's own migrations are numbered after this, so that both lists can grow.
const OWN_MIGRATIONS_AFTER: i64 = 1000;

pub struct Database {
    pub address: Address,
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
    #[sqlx(skip)]
    pub has_pooler: bool,
}

impl Schema {
    /// Applies the migrations that are missing. It is safe to run twice at once.
    pub async fn migrate(&self, address: &Address) -> Result<(), StartError> {
        let (route, mut connection) = self.connect(address, []).await?;
        let mut migrator = Migrator::with_migrations(self.numbered().collect());
        migrator.create_schema(self.name);
        migrator.dangerous_set_table_name(LEDGER);
        // A release that is rolled back finds the migrations of the one after it.
        migrator.set_ignore_missing(true);
        // A pooler keeps no lock past a transaction, so through one they all share this one and its lock.
        migrator.set_locking(!route.has_pooler);
        let mut transaction = route.begin(&mut connection).await?;
        self.take_over_from_first_release(&mut transaction).await?;
        if route.has_pooler {
            migrator.run_direct(None, &mut *transaction, false).await?;
            transaction.commit().await?;
        } else {
            transaction.commit().await?;
            migrator.run_direct(None, &mut connection, false).await?;
        }
        Ok(connection.close().await?)
    }

    /// 0.1.0 cannot run beside a later release, so a schema of its is migrated only while none of its
    /// services is connected. Its ledger is renamed, which keeps it from starting again.
    async fn take_over_from_first_release(&self, db: &mut PgConnection) -> Result<(), StartError> {
        sqlx::query("SELECT pg_advisory_xact_lock(hashtext('naqsha migrate'))")
            .execute(&mut *db)
            .await?;
        let sql = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = '_sqlx_migrations')";
        if sqlx::query_scalar(sql).bind(self.name).fetch_one(&mut *db).await? {
            // Later releases add their version to the name of a connection.
            let query = sqlx::query_scalar(
                "SELECT DISTINCT application_name FROM pg_stat_activity WHERE datname = current_database()
                 AND application_name ~ '^naqsha-(gateway|planner|approvals|memory)$' ORDER BY 1",
            );
            let connected: Vec<String> = query.fetch_all(&mut *db).await?;
            if !connected.is_empty() {
                return Err(StartError::OldReleaseConnected(connected.join(", ")));
            }
            sqlx::query("ALTER TABLE _sqlx_migrations RENAME TO migrations")
                .execute(&mut *db)
                .await?;
        }
        Ok(())
    }

    /// Refuses a database that lacks a migration, and otherwise describes its server.
    pub async fn check(&self, address: &Address) -> Result<Server, StartError> {
        let (route, connection) = self.connect(address, []).await?;
        self.examine(&route, connection).await
    }

    async fn examine(
        &self,
        route: &Route,
        mut connection: PgConnection,
    ) -> Result<Server, StartError> {
        let mut transaction = route.begin(&mut connection).await?;
        let applied = applied(&mut transaction).await?;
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
        let server = server.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        connection.close().await?;
        Ok(Server { has_pooler: route.has_pooler, ..server })
    }

    pub(crate) async fn open(&self, database: &Database) -> Result<Connections, StartError> {
        let limits = [
            ("idle_in_transaction_session_timeout", IDLE_IN_TRANSACTION.to_owned()),
            ("lock_timeout", self.lock_timeout.as_millis().to_string()),
        ];
        let of_service = self.settings.iter().map(|(name, value)| (*name, (*value).to_owned()));
        let (route, connection) =
            self.connect(&database.address, Vec::from_iter(of_service.chain(limits))).await?;
        self.examine(&route, connection).await?;
        Ok(Connections::new(route, database.connections)?)
    }

    async fn connect(
        &self,
        address: &Address,
        more: impl IntoIterator<Item = (&'static str, String)>,
    ) -> sqlx::Result<(Route, PgConnection)> {
        // No query here runs long enough to repay its compilation.
        let usual =
            [("search_path", self.name), ("client_min_messages", "warning"), ("jit", "off")];
        let mut settings = Vec::from(usual.map(|(name, value)| (name, value.to_owned())));
        settings.extend(more);
        let application = format!("naqsha-{}/{}", self.name, env!("CARGO_PKG_VERSION"));
        Route::find(address, application, settings).await
    }

    fn numbered(&self) -> impl Iterator<Item = Migration> {
        let shared = (1..).zip(SHARED_MIGRATIONS);
        let of_service = (OWN_MIGRATIONS_AFTER + 1..).zip(self.migrations);
        shared.chain(of_service).map(|(version, sql)| {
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
