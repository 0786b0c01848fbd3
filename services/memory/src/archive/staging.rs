//! Keeping the lines of an import until it is committed.

use naqsha_db::{Commit, Db, Error, Result};
use naqsha_protocol::{
    access::Caller,
    api::archive::{Record, StageImport, Staged},
    id::ImportId,
    problem::Problem,
};
use serde_json::json;

const MAX_LINES: u32 = 1_000_000;

pub async fn stage(commit: &mut Commit, caller: &Caller, request: StageImport) -> Result<Staged> {
    let (mut numbers, mut records) = (Vec::new(), Vec::new());
    for line in request.lines {
        if line.number > MAX_LINES {
            return Err(Problem::invalid(
                "lines",
                format_args!("an import may have {MAX_LINES} lines"),
            )
            .into());
        }
        records.push(naqsha_db::Json(
            Record::read(line.record).map_err(|why| on_line(line.number.into(), why))?,
        ));
        numbers.push(i64::from(line.number));
    }
    let import_id = request.import_id.unwrap_or_else(ImportId::generate);
    let query = sqlx::query(
        "INSERT INTO staged_lines (workspace_id, import_id, number, record)
         SELECT $1, $2, number, record FROM unnest($3::bigint[], $4::text[]) line (number, record)
         ON CONFLICT DO NOTHING",
    );
    let staged = query
        .bind(caller.workspace_id)
        .bind(import_id)
        .bind(&numbers)
        .bind(records)
        .execute(&mut **commit)
        .await?;
    if staged.rows_affected() != numbers.len() as u64 {
        return Err(
            Problem::invalid("lines", "one of these numbers has been used in this import").into()
        );
    }
    commit.audit(json!({"import_id": import_id, "lines": numbers.len()}));
    Ok(Staged { import_id })
}

pub async fn expire_staged(db: &Db) -> Result<()> {
    let mut commit = db.begin().await?;
    // An import expires as a whole. If only its old lines went, the rest could still be committed.
    let old = "DELETE FROM staged_lines WHERE import_id IN
        (SELECT import_id FROM staged_lines WHERE staged_at < now() - interval '1 day')";
    sqlx::query(old).execute(&mut *commit).await?;
    commit.finish().await
}

/// Adds the line's number to an error that the caller's input caused.
pub fn on_line(number: i64, error: impl Into<Error>) -> Error {
    match error.into() {
        Error::Refused(problem) if problem.status < 500 => {
            Problem::invalid(&format!("line {number}"), problem).into()
        }
        other => other,
    }
}
