//! Which facts a reader may find, and that as SQL.

use naqsha_protocol::id::{RepoId, WorkspaceId};
use sqlx::{Postgres, postgres::PgArguments, query::QueryAs};

use crate::grants::DomainFilter;

/// The facts that a search may find.
pub struct SearchScope {
    pub workspace: WorkspaceId,
    pub filter: DomainFilter,
    /// The repositories whose facts count, beside those of the whole workspace. None means all.
    pub repos: Option<Vec<RepoId>>,
}

/// The SQL condition for a fact to be in a [`SearchScope`]. The statement must also check that the
/// fact is in the workspace `$1`.
macro_rules! in_scope {
    () => {
        " superseded_at IS NULL AND (domain_key = ANY($2)) = $3
          AND ($4::uuid[] IS NULL OR repo_id IS NULL OR repo_id = ANY($4)) "
    };
}
pub(crate) use in_scope;

impl SearchScope {
    pub fn of(workspace: WorkspaceId) -> Self {
        Self { workspace, filter: DomainFilter::default(), repos: None }
    }

    /// Starts a query with `$1` to `$4` bound as [`in_scope`] expects.
    pub fn scoped_query<Row: for<'r> sqlx::FromRow<'r, sqlx::postgres::PgRow>>(
        &self,
        sql: &'static str,
    ) -> QueryAs<'_, Postgres, Row, PgArguments> {
        sqlx::query_as(sql)
            .bind(self.workspace)
            .bind(&self.filter.domains)
            .bind(self.filter.only_those)
            .bind(&self.repos)
    }
}
