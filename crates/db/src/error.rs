//! How a handler fails, and what its caller is told.

use naqsha_protocol::problem::{Code, Problem};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Problem),
    #[error("Postgres: {0}")]
    Postgres(#[from] sqlx::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Bus(#[from] naqsha_bus::Error),
    #[error("cannot use Postgres: {0}")]
    Postgres(#[from] sqlx::Error),
    #[error("cannot migrate the database: {0}")]
    Migrate(#[from] sqlx::migrate::MigrateError),
    #[error("the {0} schema is missing or out of date; run `naqsha migrate`")]
    NotMigrated(&'static str),
    #[error(
        "Naqsha 0.1.0 is still connected to this database ({0}), and cannot run beside this \
         release. To upgrade:\n\
         1. Pause KEDA's scaling of the runners, if you use it.\n\
         2. Scale every service of 0.1.0 to zero, the runners first.\n\
         3. Back the database up. Going back to 0.1.0 needs that backup.\n\
         4. Migrate again, and start this release."
    )]
    OldReleaseConnected(String),
    #[error(transparent)]
    Other(#[from] Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(problem) => problem,
            Error::Postgres(error) if is_retryable(&error) => {
                tracing::warn!(%error, "Postgres is unavailable");
                Code::Unavailable.because("the database is out of reach or busy; try again")
            }
            Error::Postgres(error) => {
                tracing::error!(%error, "a query failed");
                Code::Internal.because("a query failed; the service's log has the cause")
            }
        }
    }
}

fn is_retryable(error: &sqlx::Error) -> bool {
    use sqlx::Error::{Database, Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    // By SQLSTATE: a lost connection, a standby after a failover, an idle transaction that was cut,
    // a deadlock, no resources, a lock that was not had in time, and a shutdown.
    const RETRYABLE: [&str; 7] = ["08", "25006", "25P03", "40", "53", "55P03", "57"];
    match error {
        Database(error) => error.code().is_some_and(|c| RETRYABLE.iter().any(|p| c.starts_with(p))),
        other => matches!(other, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed),
    }
}
