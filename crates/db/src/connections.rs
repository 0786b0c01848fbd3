//! A service's connections: straight to Postgres, or through a pooler such as PgBouncer.
//!
//! A pooler passes on none of our settings, and may give each transaction another server process.
//! So through one, every use of a connection is a transaction, which begins by making the settings
//! and by forgetting the statements that anyone has prepared there.

use std::{
    ops::{Deref, DerefMut},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use sqlx::{
    AssertSqlSafe, Connection as _, PgConnection, PgPool, Postgres, Row, Transaction,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::warm::{TEST_AFTER_IDLE, WarmConnection};

/// Shorter than a request's timeout, so that a caller hears why.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(8);
/// A setting of our own, by which a connection shows that it has got those that were sent with it.
const MARK: &str = "naqsha.direct";

/// It has no `Debug`, because a URL holds a password.
#[derive(Clone)]
pub enum Address {
    Url(String),
    /// It holds a URL, and is read again so that a new password needs no restart.
    File(PathBuf),
}

/// How to connect, for one schema.
pub struct Route {
    address: Address,
    application: String,
    settings: Vec<(&'static str, String)>,
    pub has_pooler: bool,
}

#[derive(Clone)]
pub struct Connections {
    pool: PgPool,
    route: Arc<Route>,
    warm: Arc<WarmConnection>,
}

/// A connection whose statements take effect with no commit.
pub struct Connection(Option<Held>);

enum Held {
    Direct(PoolConnection<Postgres>),
    /// It is committed when it is dropped.
    Pinned(Transaction<'static, Postgres>),
}

impl Address {
    pub fn url(&self) -> std::io::Result<String> {
        match self {
            Self::Url(url) => Ok(url.clone()),
            Self::File(path) => match std::fs::read(path) {
                Ok(bytes) => Ok(encoding_rs::UTF_8.decode(&bytes).0.trim().to_owned()),
                Err(error) => Err(std::io::Error::other(format!("{}: {error}", path.display()))),
            },
        }
    }
}

impl Route {
    /// Finds out whether there is a pooler, and gives the connection that it has made for that. A
    /// pool would hide the cause of a failure behind its timeout.
    pub async fn find(
        address: &Address,
        application: String,
        settings: Vec<(&'static str, String)>,
    ) -> sqlx::Result<(Self, PgConnection)> {
        let mut route = Self { address: address.clone(), application, settings, has_pooler: false };
        match PgConnection::connect_with(&route.options()?).await {
            Ok(mut connection) => {
                let sql = "SELECT current_setting('naqsha.direct', true) IS NOT DISTINCT FROM 'on'";
                if sqlx::raw_sql(sql).fetch_one(&mut connection).await?.try_get(0)? {
                    return Ok((route, connection));
                }
                connection.close().await?;
            }
            Err(sqlx::Error::Database(error)) if error.message().contains("startup parameter") => {}
            Err(error) => return Err(error),
        }
        route.has_pooler = true;
        let connection = PgConnection::connect_with(&route.options()?).await?;
        Ok((route, connection))
    }

    /// Begins a transaction on the connection that [`Route::find`] gave.
    pub async fn begin<'c>(
        &self,
        db: &'c mut PgConnection,
    ) -> sqlx::Result<Transaction<'c, Postgres>> {
        let mut transaction = db.begin_with(self.opening("BEGIN")).await?;
        self.forget_statements(&mut transaction).await.map(|()| transaction)
    }

    fn options(&self) -> sqlx::Result<PgConnectOptions> {
        let options: PgConnectOptions = self.address.url()?.parse()?;
        let options = options.application_name(&self.application).extra_float_digits(None);
        Ok(match self.has_pooler {
            true => options,
            false => options.options(self.settings.iter().cloned()).options([(MARK, "on")]),
        })
    }

    /// The settings are constants of the services, so they need no quoting.
    fn opening(&self, begin: &str) -> AssertSqlSafe<String> {
        let mut sql = begin.to_owned();
        if self.has_pooler {
            sql += "; DEALLOCATE ALL";
            sql.extend(
                self.settings.iter().map(|(name, value)| format!("; SET LOCAL {name} = '{value}'")),
            );
        }
        AssertSqlSafe(sql)
    }

    async fn forget_statements(&self, db: &mut PgConnection) -> sqlx::Result<()> {
        if self.has_pooler { db.clear_cached_statements().await } else { Ok(()) }
    }
}

impl Connections {
    pub fn new(route: Route, most: u32) -> sqlx::Result<Self> {
        let pool = PgPoolOptions::new()
            .max_connections(most)
            .acquire_timeout(ACQUIRE_TIMEOUT)
            .test_before_acquire(false)
            .before_acquire(|connection, pooled| {
                Box::pin(async move {
                    Ok(pooled.idle_for < TEST_AFTER_IDLE || connection.ping().await.is_ok())
                })
            });
        let pool = pool.connect_lazy_with(route.options()?);
        Ok(Self { pool, route: Arc::new(route), warm: Arc::default() })
    }

    /// Has new connections use what the address's file holds now.
    pub fn read_address_again(&self) -> sqlx::Result<()> {
        if matches!(self.route.address, Address::File(_)) {
            self.pool.set_connect_options(self.route.options()?);
        }
        Ok(())
    }

    pub async fn begin(&self, statement: &str) -> sqlx::Result<Transaction<'static, Postgres>> {
        // The pool's future is some 27 KiB, which every caller's would otherwise hold and copy.
        let mut transaction = Box::pin(self.pool.begin_with(self.route.opening(statement))).await?;
        self.route.forget_statements(&mut transaction).await.map(|()| transaction)
    }

    pub async fn acquire(&self) -> sqlx::Result<Connection> {
        Ok(Connection(Some(match self.route.has_pooler {
            true => Held::Pinned(self.begin("BEGIN").await?),
            false => Held::Direct(Box::pin(self.pool.acquire()).await?),
        })))
    }

    /// Prefers the connection that was last given to [`Connections::finish`].
    pub async fn acquire_warm(&self) -> sqlx::Result<Connection> {
        match self.warm.take() {
            Some(connection) => Ok(Connection(Some(Held::Direct(connection)))),
            None => self.acquire().await,
        }
    }

    /// Returns once all that the connection has written is durable.
    pub async fn finish(&self, mut connection: Connection) -> sqlx::Result<()> {
        match connection.0.take() {
            Some(Held::Pinned(transaction)) => transaction.commit().await?,
            Some(Held::Direct(connection)) => self.warm.put_back(connection, &self.pool),
            None => {}
        }
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(Held::Pinned(transaction)) = self.0.take() {
            tokio::spawn(transaction.commit());
        }
    }
}

impl Deref for Connection {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        match self.0.as_ref().expect("it is held until it is dropped") {
            Held::Direct(connection) => connection,
            Held::Pinned(transaction) => transaction,
        }
    }
}

impl DerefMut for Connection {
    fn deref_mut(&mut self) -> &mut PgConnection {
        match self.0.as_mut().expect("it is held until it is dropped") {
            Held::Direct(connection) => connection,
            Held::Pinned(transaction) => transaction,
        }
    }
}
