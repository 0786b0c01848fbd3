//! A workspace's memory as a JSON Lines file.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use naqsha_client::Client;
use naqsha_protocol::{
    api::archive::{CommitImport, ExportMemory, ImportDone, Line, Record, StageImport},
    limit,
    problem::{Code, decode},
    text::{json_len, to_json},
};
use serde_json::Value;

use crate::text_file;

/// A file is checked as a whole before anything is sent, so it is held in memory.
const MAX_FILE_GIB: usize = 4;
const IMPORT_TIME: Duration = Duration::from_secs(30 * 60);

/// Reads and checks every record of a file, or of standard input for `-`. Each record keeps the
/// number of its line.
pub fn read(file: &Path) -> Result<Vec<Line>> {
    let (name, most) = (file.display().to_string(), MAX_FILE_GIB << 30);
    let bytes = text_file::read_bytes(file, most).context(name.clone())?;
    ensure!(bytes.len() <= most, "{name} is larger than {MAX_FILE_GIB} GiB; import it in parts");
    records_in(&name, &bytes)
}

fn records_in(name: &str, bytes: &[u8]) -> Result<Vec<Line>> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let record = match is_damaged && line.contains('\u{fffd}') {
            true => Err(anyhow!("is not UTF-8; save the file as UTF-8")),
            false => record_on(line),
        };
        let refuse = |why| anyhow!("{name}, line {number}: {why}. Nothing was imported.");
        lines.push(Line { number, record: record.map_err(refuse)? });
    }
    ensure!(!lines.is_empty(), "{name} is empty");
    Ok(lines)
}

fn record_on(line: &str) -> Result<Value> {
    let record: Value = decode(line.trim_start_matches('\u{feff}').as_bytes()).map_err(|why| {
        let why = why.detail.replace(" at line 1 ", " at ");
        anyhow!("{why}; each line must be one whole JSON object")
    })?;
    Record::read(record.clone())?;
    Ok(record)
}

pub async fn import(client: &Client, lines: Vec<Line>, json: bool) -> Result<()> {
    let records = lines.len() as u32;
    let mut lines = lines.into_iter().peekable();
    let mut import_id = None;
    while lines.peek().is_some() {
        let mut bytes = 0;
        let part = std::iter::from_fn(|| {
            lines.next_if(|_| bytes < limit::PAGE).inspect(|line| bytes += json_len(line))
        });
        let staged = client.call(&StageImport { import_id, lines: part.collect() }).await;
        import_id = Some(staged.context("nothing was imported")?.import_id);
    }
    let commit = CommitImport { import_id: import_id.context("there is nothing to import")? };
    let started = Instant::now();
    let mut was_busy = false;
    // A large import takes longer than a request may, and goes on in the server after the request
    // has timed out. Only a successful commit removes the staged lines, so "not found" after a
    // timeout means that it succeeded.
    let done = loop {
        match client.call(&commit).await {
            Ok(done) => break done,
            Err(error) if was_busy && error.is(Code::NotFound) => break ImportDone { records },
            Err(error) if !error.is_transient() => {
                return Err(error).context("nothing was imported");
            }
            Err(error) if started.elapsed() > IMPORT_TIME => {
                return Err(error).context("the import may still be running");
            }
            Err(_) => was_busy = true,
        }
    };
    crate::terminal::print(&if json {
        to_json(&done)
    } else {
        format!("Imported {} records.", done.records)
    });
    Ok(())
}

/// Exports to a file, or to standard output. An existing file is replaced only once the export is
/// complete.
pub async fn export(client: &Client, file: Option<&Path>) -> Result<()> {
    let Some(file) = file.filter(|file| *file != "-") else {
        return write(client, io::stdout()).await;
    };
    let folder = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let new =
        tempfile::NamedTempFile::new_in(folder).with_context(|| file.display().to_string())?;
    write(client, &new).await?;
    new.persist(file).map(drop).with_context(|| file.display().to_string())
}

async fn write(client: &Client, to: impl Write) -> Result<()> {
    let mut to = BufWriter::new(to);
    let mut request = ExportMemory { limit: Default::default(), after: None };
    loop {
        let page = client.call(&request).await?;
        page.items.iter().try_for_each(|record| writeln!(to, "{}", to_json(record)))?;
        request.after = page.next;
        if request.after.is_none() {
            return Ok(to.flush()?);
        }
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn each_record_keeps_its_line_and_a_bad_line_is_named(
            content in "a[^\0\u{fffd}]{0,10}",
            end in select(&["\n", "\r\n", "\r"][..]),
            blank_lines in 0..3_usize,
            junk in prop::collection::vec(any::<u8>(), 0..8),
        ) {
            let fact = json!({"domain": "d", "topic": "t", "content": content});
            let file = format!("\u{feff}{fact}{}{fact}{end}", end.repeat(1 + blank_lines));
            let lines = records_in("file", file.as_bytes()).unwrap();
            prop_assert!(lines.iter().all(|line| line.record == fact));
            prop_assert_eq!([lines[0].number, lines[1].number], [1, 2 + blank_lines as u32]);

            let refusal = records_in("file", &[file.as_bytes(), b"{", &junk].concat()).unwrap_err();
            let place = format!("file, line {}: ", 3 + blank_lines);
            prop_assert!(refusal.to_string().starts_with(&place), "{}", refusal);
        }
    }
}
