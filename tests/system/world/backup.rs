//! Backups, made and restored with Postgres's own programs.

use std::process::Stdio;

use naqsha_local::Postgres;
use tokio::{io::AsyncWriteExt, process::Command};

use super::empty_database;

fn program(name: &str, url: &str) -> Command {
    let mut command = Command::new(Postgres::locate().unwrap().join(name));
    command.env_clear().args(["--dbname", url]).stderr(Stdio::inherit());
    command
}

pub async fn dump(url: &str) -> String {
    let output = program("pg_dump", url).arg("--no-owner").output().await.unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// The URL of a new database that holds `dump`.
pub async fn restored(dump: &str) -> String {
    let url = empty_database().await;
    let mut psql = program("psql", &url);
    psql.args(["--no-psqlrc", "--set", "ON_ERROR_STOP=1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    let mut psql = psql.spawn().unwrap();
    psql.stdin.take().unwrap().write_all(dump.as_bytes()).await.unwrap();
    assert!(psql.wait().await.unwrap().success());
    url
}
