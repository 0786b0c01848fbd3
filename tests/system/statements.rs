//! Every SQL statement fits the migrated schema, and keeps working when a table gains a column.
//!
//! The previous release runs beside a migration, with its statements prepared. Postgres refuses a
//! prepared statement whose result has changed shape, so every statement must name its columns.

mod source;

use std::{path::Path, sync::LazyLock};

use regex::Regex;
use sqlx::{
    AssertSqlSafe, Connection, Executor, PgConnection, SqlSafeStr,
    postgres::{PgConnectOptions, PgTypeInfo, types::Oid},
};

use crate::world::*;

/// Each folder of source that is checked, the schema that its statements run in, and the fewest
/// statements that the scanner must find there.
const FOLDERS: &[(&str, &str, usize)] = &[
    ("services/gateway/src", "gateway", 25),
    ("services/approvals/src", "approvals", 8),
    ("services/memory/src", "memory", 55),
    ("services/planner/src", "planner", 55),
    ("crates/db/src", "planner", 10),
];

/// The files that put SQL together at run time. [`composed`] must supply what they build.
const COMPOSING_FILES: &[&str] = &[
    "services/planner/src/listings/mod.rs",
    "services/planner/src/listings/statement.rs",
    "services/planner/src/storage/compose.rs",
    "services/planner/src/storage/needs.rs",
    "services/planner/src/storage/writer.rs",
];

/// The statements that [`COMPOSING_FILES`] build, each after the name of its schema.
fn composed() -> Vec<(&'static str, String)> {
    naqsha_planner::composed_statements().map(|sql| ("planner", sql)).collect()
}

struct Statement {
    origin: String,
    schema: &'static str,
    sql: String,
}

#[tokio::test]
async fn every_statement_names_its_columns_and_fits_the_schema() {
    let (statements, mut failures) = find_statements();
    let url = empty_database().await;
    let (code, _, errors) =
        run(&["migrate"], vec![("NAQSHA_DATABASE_URL".into(), url.clone())], "").await;
    assert_eq!(code, 0, "{errors}");

    for of_schema in statements.chunk_by(|a, b| a.schema == b.schema) {
        let options: PgConnectOptions = url.parse().unwrap();
        let options = options.options([("search_path", of_schema[0].schema)]);
        let mut db = PgConnection::connect_with(&options).await.unwrap();
        for Statement { origin, sql, .. } in of_schema {
            failures.extend(unnamed_columns(sql).map(|why| format!("{origin}: {why}")));
            if let Err(error) = prepare(&mut db, sql).await {
                let why = error.as_database_error().expect("Postgres answers").message();
                failures.push(format!("{origin}: {why}"));
            }
        }
    }
    println!("{} statements were checked", statements.len());
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}

/// Returns the statements, and a complaint for each place where some may have been missed.
fn find_statements() -> (Vec<Statement>, Vec<String>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut statements, mut failures) = (Vec::new(), Vec::new());
    for &(folder, schema, fewest) in FOLDERS {
        let before = statements.len();
        let files = source::read(&root.join(folder));
        let results = source::scan(files.iter().map(|(_, text)| text.as_str()));
        for ((path, _), mut found) in files.iter().zip(results) {
            let path = path.strip_prefix(root).unwrap().to_str().unwrap();
            // In a composing file, a string that no query runs as it stands is only a fragment.
            if !COMPOSING_FILES.contains(&path) {
                found.queries.extend(found.strings);
                failures.extend(found.unresolved.iter().map(|function| {
                    format!(
                        "{path}, in {function}: a query's SQL cannot be worked out from the source"
                    )
                }));
            }
            for (sql, function) in found.queries {
                statements.push(Statement {
                    origin: format!("{path}, in {function}"),
                    schema,
                    sql,
                });
            }
        }
        let count = statements.len() - before;
        if count < fewest {
            failures.push(format!("{folder}: only {count} statements were found, of {fewest}"));
        }
    }
    for (number, (schema, sql)) in composed().into_iter().enumerate() {
        statements.push(Statement { origin: format!("composed()[{number}]"), schema, sql });
    }
    (statements, failures)
}

/// Has Postgres parse `sql` and resolve its names and types, without running it.
///
/// Postgres must infer each parameter's type, so one such as `$1 IS NULL` needs a cast. A parameter
/// that only another variant of the statement uses cannot be inferred, and is declared as text.
async fn prepare(db: &mut PgConnection, sql: &str) -> sqlx::Result<()> {
    const INFERRED: Oid = Oid(0);
    const TEXT: Oid = Oid(25);
    let used: Vec<usize> =
        tokens(sql).iter().filter_map(|token| token.strip_prefix('$')?.parse().ok()).collect();
    let types = (1..=used.iter().copied().max().unwrap_or(0))
        .map(|number| PgTypeInfo::with_oid(if used.contains(&number) { INFERRED } else { TEXT }));
    db.prepare_with(AssertSqlSafe(sql).into_sql_str(), &Vec::from_iter(types)).await.map(drop)
}

/// Says how `sql` depends on the number or the order of a table's columns, if it does.
fn unnamed_columns(sql: &str) -> Option<&'static str> {
    let tokens = tokens(sql);
    let tokens = Vec::from_iter(tokens.iter().map(String::as_str));
    (0..tokens.len()).find_map(|at| match tokens.split_at(at) {
        ([.., "("], ["*", ")", ..]) => None,
        ([.., "SELECT" | "DISTINCT" | "ALL" | "RETURNING" | "," | "."], ["*", ..])
        | (_, ["*", "FROM" | ",", ..]) => Some("`*` stands for columns; name them"),
        ([.., "ALTER" | "CREATE" | "DROP" | "LOCK" | "TRUNCATE"], ["TABLE", ..]) => None,
        (_, ["TABLE", ..]) => Some("`TABLE` reads every column; name them"),
        (_, ["INSERT", "INTO", _, "AS", _, rest @ ..] | ["INSERT", "INTO", _, rest @ ..]) => {
            let has_list = matches!(rest, ["(", first, ..] if !["SELECT", "WITH"].contains(first));
            (!has_list).then_some("`INSERT` has no list of columns")
        }
        _ => None,
    })
}

/// The words, quoted strings and punctuation of `sql`, in upper case and without its comments.
fn tokens(sql: &str) -> Vec<String> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"--.*|/\*(?s:.*?)\*/|'[^']*'|"[^"]*"|[\w$]+|\S"#).unwrap());
    let tokens = TOKEN.find_iter(sql).map(|token| token.as_str().to_uppercase());
    tokens.filter(|token| !token.starts_with("--") && !token.starts_with("/*")).collect()
}

#[test]
fn a_star_may_only_count_or_multiply_and_an_insert_lists_its_columns() {
    for sql in [
        "SELECT * FROM t",
        "select a, t.* from t",
        "SELECT DISTINCT ON (a) * FROM t",
        "DELETE FROM t RETURNING *",
        "SELECT a FROM (TABLE t) t",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO t AS old (SELECT 1)",
    ] {
        assert!(unnamed_columns(sql).is_some(), "{sql}");
    }
    for sql in [
        "SELECT count(*), 2 * (a + 1) * $1, ', *' FROM t -- , *",
        "INSERT INTO t AS old (a) VALUES (1)",
        "LOCK TABLE t",
    ] {
        assert_eq!(unnamed_columns(sql), None, "{sql}");
    }
}

#[tokio::test]
async fn running_services_keep_working_when_every_table_gains_a_column() {
    // With so few connections, a statement soon meets one on which it was prepared before.
    let w = World::with(&[("NAQSHA_DATABASE_CONNECTIONS", "2")], Protocol::OpenAi, obedient).await;
    for round in 0..2 {
        use_every_service(&w, round).await;
    }

    let mut db = w.database().await;
    let alterations = sqlx::query_scalar(
        "SELECT format('ALTER TABLE %I.%I ADD COLUMN added_later text', schemaname, tablename)
         FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')",
    );
    let alterations: Vec<String> = alterations.fetch_all(&mut db).await.unwrap();
    assert!(alterations.len() > 40, "{alterations:?}");
    for alteration in alterations {
        db.execute(AssertSqlSafe(alteration)).await.unwrap();
    }

    for round in 2..4 {
        use_every_service(&w, round).await;
    }
}

/// Goes through turns, a question, an approval, a plan, a pipeline, memory and the audit log.
async fn use_every_service(w: &World, round: u32) {
    let space = w.space("agent", &[]).await;
    let (turn, requests) = w.send_and_wait(&space, json!([ask(&["Why?"])])).await;
    let (status, reply) = w.reply_to(&requests[0], json!([{"text": "Because"}])).await;
    assert_eq!(status, 200, "{reply}");
    assert_eq!(w.ended(&turn).await["outcome"], "done");
    assert_has(w.told()[0].as_ref().unwrap(), "Because");

    let command = json!([["bash", {"command": "echo approved", "network": true}]]);
    let (turn, requests) = w.send_and_wait(&space, command).await;
    w.approve(&requests[0]).await;
    assert_eq!(w.ended(&turn).await["outcome"], "done");
    assert_has(w.told()[0].as_ref().unwrap(), "approved");

    let plan = w.submit(&w.space("plan", &[]).await, graph("a>b a>c")).await;
    w.approve(&w.pending().await[0]).await;
    assert_eq!(states(&w.settled(&plan).await), "a:done b:done c:done");

    let nodes = json!([
        {"key": "space", "type": "messaging.createSpace", "dependsOn": [], "config": {"agentId": "Builder"}},
        {"key": "ask", "type": "promptAgent", "dependsOn": ["space"],
         "config": {"agentId": "Builder", "prompt": "Hello", "spaceId": "{{space.space_id}}"}},
    ]);
    let template = json!({"name": format!("Round {round}"), "nodes": nodes});
    let pipeline = id(&w.ok("pipeline.save", template).await);
    let started = w.ok("pipeline.start", json!({"pipeline_id": pipeline, "input": {}})).await;
    assert_eq!(states(&w.outcome(&id(&started)).await), "space:done ask:done");

    let grant = json!({"role": "general", "domain": "ops", "permission": "write"});
    w.ok("memory_access_grant.upsert", grant).await;
    let fact = format!("It listens on 844{round}");
    let calls = json!([
        ["propose_fact", {"domain": "ops", "topic": "ports", "content": fact}],
        ["propose_policy", {"domain": "ops", "rule": format!("Keep rule {round}")}],
        ["remember", {"content": format!("Item {round}"), "importance": 0.9}],
        ["consolidate_memory", {}],
        ["update_my_notes", {"content": format!("Note {round}")}],
        ["search_memory", {"query": format!("844{round}")}],
    ]);
    let results: Result<Vec<_>, _> = w.tools(&space, calls).await.into_iter().collect();
    assert_has(&results.unwrap()[5], &fact);

    assert!(!w.list("audit.list", json!({})).await.is_empty());
}
