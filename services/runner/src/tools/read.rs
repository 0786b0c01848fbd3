//! `read_file` and `read_attachment`. They stream, so any part of a file of any size can be read.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use naqsha_protocol::tool::ReadFile;

use super::{encoding, folder::Folder, images, result::Done};
use crate::git::Attributes;

/// A longer line is minified code or data, of which only the start is shown unless more is asked for.
const MAX_LINE: usize = 4096;
/// Room for the lines that say how to go on.
const FOR_REMARKS: usize = 384;
const NOT_UTF8: &str = "[This file is not UTF-8. What could not be read is shown as \u{fffd}.]";

pub fn read(
    folder: &Folder,
    attributes: &Attributes,
    call: &ReadFile,
    room: usize,
) -> Result<Done, String> {
    image_or_text(folder.file(&call.path)?, call, |file| {
        let mut text = decoded(file, encoding::declared(attributes));
        if text.fill_buf()?.contains(&0) {
            return Err(io::Error::other("holds NUL bytes, so it is binary and not text"));
        }
        show(text, call, room.saturating_sub(FOR_REMARKS))
    })
}

/// An attachment's kind was settled when it was uploaded, so a log with a NUL in it is still read.
pub fn read_attachment(file: File, call: &ReadFile, room: usize) -> Result<Done, String> {
    image_or_text(file, call, |file| {
        show(decoded(file, None), call, room.saturating_sub(FOR_REMARKS))
    })
}

fn image_or_text<R: Read>(
    file: R,
    call: &ReadFile,
    as_text: impl FnOnce(BufReader<R>) -> io::Result<String>,
) -> Result<Done, String> {
    let (mut file, failed) = (BufReader::new(file), |error| format!("`{}` {error}.", call.path));
    if images::is_image(file.fill_buf().map_err(failed)?) {
        let (image, words) = images::prepare(&call.path, file)?;
        return Ok(Done { output: Ok(words), images: vec![image] });
    }
    Ok(as_text(file).map_err(failed).into())
}

fn decoded(file: impl Read, declared: Option<&'static Encoding>) -> impl BufRead {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(declared).bom_override(true).utf8_passthru(true).strip_bom(true);
    BufReader::with_capacity(64 * 1024, decoder.build(file))
}

fn show(mut file: impl BufRead, call: &ReadFile, room: usize) -> io::Result<String> {
    let (first, mut number) = (call.offset.unwrap_or(1).max(1), 1);
    while number < first && file.skip_until(b'\n')? > 0 {
        number += 1;
    }
    let (mut shown, mut is_utf8) = (String::new(), true);
    while !file.fill_buf()?.is_empty() {
        let has_enough = call.limit.is_some_and(|limit| number - first == limit.get());
        if has_enough || (number > first && shown.len() + MAX_LINE.min(room / 2) > room) {
            let total = number - 1 + count_lines(&mut file)?;
            shown +=
                &format!("[… truncated: the file has {total} lines; go on with offset {number} …]");
            break;
        }
        let column = call.column.filter(|_| number == first);
        let most = if column.is_some() { room } else { MAX_LINE.min(room / 2) };
        let Piece { bytes, next_column, left } =
            piece_of_line(&mut file, column.unwrap_or(1), most)?;
        is_utf8 &= str::from_utf8(&bytes).is_ok();
        shown += &format!("{number}\t{}", String::from_utf8_lossy(&bytes));
        if left > 0 {
            shown += &format!(
                "[… {left} more bytes in this line; go on with offset {number} and column {next_column} …]"
            );
        }
        shown.push('\n');
        number += 1;
    }
    if shown.is_empty() {
        return Ok(format!("The file has {} lines.", number - 1));
    }
    Ok(if is_utf8 { shown } else { shown + NOT_UTF8 })
}

struct Piece {
    bytes: Vec<u8>,
    next_column: usize,
    /// The bytes of the line that come after it.
    left: usize,
}

/// Reads a whole line, and keeps about `most` bytes of it from `column` on, in whole characters.
fn piece_of_line(file: &mut impl BufRead, column: usize, most: usize) -> io::Result<Piece> {
    let (mut bytes, mut before) = (Vec::new(), 0);
    while before + 1 < column && !bytes.ends_with(b"\n") {
        bytes.clear();
        match file
            .by_ref()
            .take((column - 1 - before).min(most) as u64)
            .read_until(b'\n', &mut bytes)?
        {
            0 => break,
            length => before += length,
        }
    }
    if bytes.ends_with(b"\n") {
        return Ok(Piece { bytes: Vec::new(), next_column: before, left: 0 });
    }
    bytes.clear();
    file.by_ref().take(most as u64).read_until(b'\n', &mut bytes)?;
    let is_inside_character = |byte: &u8| byte & 0xc0 == 0x80;
    let mut left = 0;
    if !bytes.ends_with(b"\n") {
        while bytes.len() < most + 3
            && let Some(byte) = file.fill_buf()?.first().copied().filter(is_inside_character)
        {
            bytes.push(byte);
            file.consume(1);
        }
        let is_at_end = matches!(file.fill_buf()?, [b'\n', ..] | [b'\r', b'\n', ..]);
        left = file.skip_until(b'\n')? * usize::from(!is_at_end);
    }
    let next_column = before + bytes.len() + 1;
    let start =
        bytes.iter().take(3).take_while(|byte| before > 0 && is_inside_character(byte)).count();
    let text = bytes[start..].strip_suffix(b"\n").unwrap_or(&bytes[start..]);
    Ok(Piece { bytes: text.strip_suffix(b"\r").unwrap_or(text).to_vec(), next_column, left })
}

fn count_lines(file: &mut impl BufRead) -> io::Result<usize> {
    let mut lines = 0;
    while file.skip_until(b'\n')? > 0 {
        lines += 1;
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn shown(file: &[u8], mut call: Value, room: usize) -> String {
        call["path"] = json!("file");
        show(file, &serde_json::from_value(call).unwrap(), room).unwrap()
    }

    #[test]
    fn following_its_remarks_reads_every_character_of_a_long_line_once() {
        let line = String::from_iter((0..900).map(|n| format!("{n}نقشہ")));
        let (file, mut column, mut read) = (format!("first\n{line}\r\nlast"), 1, String::new());
        loop {
            let text =
                shown(file.as_bytes(), json!({"offset": 2, "limit": 1, "column": column}), 501);
            let piece = text.lines().next().unwrap().strip_prefix("2\t").unwrap();
            read += piece.split('[').next().unwrap();
            let Some((_, next)) = piece.split_once("column ") else { break };
            column = next.trim_end_matches(" …]").parse().unwrap();
        }
        assert_eq!(read, line);
    }

    #[test]
    fn a_place_past_the_end_is_no_error() {
        assert_eq!(shown(b"a\nb", json!({"offset": 9}), 100), "The file has 2 lines.");
        assert_eq!(shown(b"a\nb", json!({"column": 9}), 100), "1\t\n2\tb\n");
    }

    #[test]
    fn text_in_an_unknown_encoding_says_so() {
        assert_eq!(shown(b"caf\xe9\n", json!({}), 100), format!("1\tcaf\u{fffd}\n{NOT_UTF8}"));
    }
}
