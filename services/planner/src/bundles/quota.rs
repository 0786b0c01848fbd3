//! The bytes of bundles that a workspace may store. A counter in Postgres would make parallel steps wait
//! for each other's commits, so each replica counts for itself between two sums. Several replicas can
//! therefore pass the quota by what they store in that time.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use naqsha_db::Result;
use naqsha_protocol::id::WorkspaceId;
use sqlx::PgConnection;

const SUM_LASTS: Duration = Duration::from_secs(10);

pub struct Quota {
    bytes: u64,
    /// What each workspace uses, and when that was summed.
    used: Mutex<HashMap<WorkspaceId, (u64, Instant)>>,
}

impl Quota {
    pub fn new(bytes: u64) -> Self {
        Self { bytes, used: Mutex::default() }
    }

    /// Counts `bytes` as used, if there is room for them and for those that are `to_come`.
    pub(super) async fn take(
        &self,
        db: &mut PgConnection,
        workspace: WorkspaceId,
        bytes: u64,
        to_come: u64,
    ) -> Result<Result<(), String>> {
        let fits = |used: u64| used + bytes + to_come <= self.bytes;
        if let Some((used, summed)) = self.used().get_mut(&workspace)
            && summed.elapsed() < SUM_LASTS
            && fits(*used)
        {
            *used += bytes;
            return Ok(Ok(()));
        }
        let sql = "SELECT coalesce(sum(size), 0) FROM bundle_chunks WHERE workspace_id = $1";
        let used = sqlx::query_scalar::<_, i64>(sql).bind(workspace).fetch_one(db).await? as u64;
        if !fits(used) {
            let [wanted, used, most] = [bytes + to_come, used, self.bytes].map(|n| n as f64 / 1e6);
            return Ok(Err(format!(
                "they take {wanted:.1} MB, and the workspace already stores {used:.1} of the \
                 {most:.0} MB of unfinished work that NAQSHA_BUNDLE_QUOTA_MB allows"
            )));
        }
        self.used().insert(workspace, (used + bytes, Instant::now()));
        Ok(Ok(()))
    }

    fn used(&self) -> MutexGuard<'_, HashMap<WorkspaceId, (u64, Instant)>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
