//! A workspace's memory as a JSON Lines file.

use std::{
    fs,
    io::{self, BufWriter, Read, Write},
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

const IMPORT_TIME: Duration = Duration::from_secs(30 * 60);

/// Reads and checks every record of a file, or of standard input for `-`. Each record keeps the
/// number of its line.
pub fn read(file: &Path) -> Result<Vec<Line>> {
    let mut bytes = Vec::new();
    let loaded = if file == "-" {
        io::stdin().read_to_end(&mut bytes)
    } else {
        fs::File::open(file).and_then(|mut it| it.read_to_end(&mut bytes))
    };
    loaded.with_context(|| file.display().to_string())?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(
        |(number, line)| {
            let parse = || {
                ensure!(
                    !(is_damaged && line.contains('\u{fffd}')),
                    "is not UTF-8; save the file as UTF-8"
                );
                let record: Value = decode(line.trim_start_matches('\u{feff}').as_bytes())
                    .map_err(|why| {
                        let why = why.detail.replace(" at line 1 ", " at ");
                        anyhow!("{why}; each line must be one whole JSON object")
                    })?;
                Record::read(record.clone())?;
                Ok(Line { number, record })
            };
            parse().map_err(|why| {
                anyhow!("{}, line {number}: {why}. Nothing was imported.", file.display())
            })
        },
    );
    let lines = lines.collect::<Result<Vec<Line>>>()?;
    ensure!(!lines.is_empty(), "{} is empty", file.display());
    Ok(lines)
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
