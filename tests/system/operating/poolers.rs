//! Postgres through Debian's PgBouncer with its usual settings, and with a password that changes.

use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;
use url::Url;

use crate::world::{servers::*, *};

async fn plans_run_through_pgbouncer(mode: &str) {
    let (direct, folder, port) =
        (empty_database().await, tempfile::tempdir().unwrap(), free_port());
    let mut url = Url::parse(&direct).unwrap();
    let settings = format!(
        "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
         unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\npool_mode = {mode}\n{}",
        url.port().unwrap(),
        // Sharing few server processes is what transaction mode is for. A session needs one of its own.
        if mode == "session" { "default_pool_size = 64" } else { "default_pool_size = 8" },
    );
    std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
    std::fs::write(
        folder.path().join("users"),
        format!("\"{}\" \"{}\"\n", url.username(), url.password().unwrap()),
    )
    .unwrap();
    let _pooler = listening("pgbouncer", &["--quiet", "pgbouncer.ini"], folder.path(), port).await;
    url.set_port(Some(port)).unwrap();

    let edit = |request: &Request| match (request.step(), request.results().len()) {
        (Some(key), 0) => write(key, key),
        _ => obedient(request),
    };
    let mut w = World::over(url.to_string(), &[], Protocol::OpenAi, edit).await;
    w.database_url = direct;
    let repo = w.repo("app", &[]).await;
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>e b>e c>e d>e").await;
    let space = w.space("agent", &[]).await;
    let fact =
        json!(["propose_fact", {"domain": "ops", "topic": "pools", "content": "The pooler is on"}]);
    let (turn, asked) = w.send_and_wait(&space, json!([fact, ask(&["Why?"])])).await;
    w.reply_to(&asked[0], json!([{"text": "Because"}])).await;
    assert_eq!(w.ended(&turn).await["status"], "completed");
    assert_eq!(w.settled(&plan).await["status"], "completed");
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["a", "b", "c", "d", "e"]);
    assert_eq!(w.list("memory_fact.search", json!({"query": "pooler"})).await.len(), 1);

    let strays = sqlx::query_scalar("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'");
    assert_eq!(strays.fetch_one(&mut w.database().await).await.ok(), Some(0_i64));
    let env = w.settings().into_iter().chain([("NAQSHA_DATABASE_URL".into(), url.to_string())]);
    let (code, printed, _) = run(&["doctor", "planner"], env.collect(), "").await;
    assert!(code == 0 && printed.contains("through a pooler"), "{printed}");
}

#[tokio::test]
async fn plans_run_through_pgbouncer_in_session_mode() {
    plans_run_through_pgbouncer("session").await;
}

#[tokio::test]
async fn plans_run_through_pgbouncer_in_transaction_mode() {
    plans_run_through_pgbouncer("transaction").await;
}

#[tokio::test]
async fn a_new_password_is_picked_up_from_its_file() {
    let mut w = World::plain().await;
    let (role, file) = (format!("role_{}", w.workspace), w.dir.path().join("url"));
    let mut url = Url::parse(&w.database_url).unwrap();
    url.set_username(&role).unwrap();
    let mut rotate = async |w: &World, verb: &str, password: &str| {
        let sql = format!(
            "{verb} ROLE {role} LOGIN SUPERUSER PASSWORD '{password}';
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '{role}'"
        );
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut w.database().await).await.unwrap();
        url.set_password(Some(password)).unwrap();
        std::fs::write(&file, format!("\u{feff}{url}\r\n")).unwrap();
    };
    rotate(&w, "CREATE", "first").await;
    w.planner.end_with(Signal::SIGTERM).await;
    let (mut command, tether) = w.command(Service::Planner);
    command.env_remove("NAQSHA_DATABASE_URL").env("NAQSHA_DATABASE_URL_FILE", &file);
    w.planner = Process::serving(command, tether).await;

    rotate(&w, "ALTER", "second").await;
    eventually("the planner", async || {
        w.call("space.create", json!({"agent_id": w.agent})).await.0 == 200
    })
    .await;
}
