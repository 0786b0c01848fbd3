//! The Postgres server that the tests share, and a database in it for each.

use std::{path::Path, sync::LazyLock};

use naqsha_local::{DataDir, Postgres};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::naqsha;

/// Lives until the tests end, when its tether stops it. The next run removes its folder.
static POSTGRES: LazyLock<(Postgres, DataDir)> = LazyLock::new(|| {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("postgres");
    std::fs::create_dir_all(&home).unwrap();
    for old in std::fs::read_dir(&home).unwrap().map(|entry| entry.unwrap().path()) {
        if old.join("postgres").exists() && DataDir::open(&old).is_ok() {
            let _ = std::fs::remove_dir_all(old);
        }
    }
    let dir = DataDir::open(&TempDir::new_in(home).unwrap().keep()).unwrap();
    (Postgres::start(&dir).unwrap(), dir)
});

pub async fn empty_database() -> String {
    copy_of("template1").await
}

/// Copying a database that has been migrated costs far less than migrating another.
pub async fn migrated_database() -> String {
    static TEMPLATE: OnceCell<String> = OnceCell::const_new();
    let template = TEMPLATE.get_or_init(async || {
        let url = empty_database().await;
        migrate(&url).await;
        url.rsplit_once('/').unwrap().1.to_owned()
    });
    copy_of(template.await).await
}

pub async fn migrate(url: &str) {
    let (mut migrate, _tether) = naqsha(&["migrate"]);
    assert!(migrate.env("NAQSHA_DATABASE_URL", url).status().await.unwrap().success());
}

async fn copy_of(template: &str) -> String {
    let (server, name) =
        (&POSTGRES.0.url, format!("test_{}", naqsha_protocol::id::RunId::generate()));
    let create = AssertSqlSafe(format!("CREATE DATABASE {name} TEMPLATE {template}"));
    let mut connection = PgConnection::connect(server).await.unwrap();
    sqlx::query(create).execute(&mut connection).await.unwrap();
    format!("{}/{name}", server.rsplit_once('/').unwrap().0)
}
