//! The error of all that has to do with search by meaning.

/// Why search by meaning is not available just now.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Database(#[from] naqsha_db::Error),
    #[error(transparent)]
    Model(#[from] naqsha_embed::Error),
    #[error("the vector index failed: {0}")]
    Index(String),
    #[error("{0}")]
    Other(String),
}

impl From<sqlx::Error> for Fault {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error.into())
    }
}
