//! `edit_file`. It works on bytes, so a byte order mark, line endings and text in another encoding
//! stay as they are everywhere but in the piece that is replaced.

use memchr::memmem;
use naqsha_protocol::tool::EditFile;

use super::{Output, folder::Folder};

pub fn edit(folder: &Folder, call: &EditFile) -> Output {
    let edited = replace(&folder.bytes(&call.path)?, &call.old, &call.new);
    folder.write(
        &call.path,
        &edited.map_err(|why| format!("{} was not changed: {why}.", call.path))?,
    )?;
    Ok(format!("Edited {}.", call.path))
}

/// Models write LF whatever the file uses, so matching ignores the difference.
fn replace(file: &[u8], old: &str, new: &str) -> Result<Vec<u8>, &'static str> {
    let (old, new) = (old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
    if old.is_empty() {
        return Err("`old` is empty; use write_file for a new file");
    } else if file.contains(&0) {
        return Err("it holds NUL bytes, so it is binary or UTF-16");
    }
    let is_kept = |at: &usize| !file[*at..].starts_with(b"\r\n");
    let plain: Vec<u8> = (0..file.len()).filter(is_kept).map(|at| file[at]).collect();
    let found = memmem::find(&plain, old.as_bytes());
    let found =
        found.ok_or("`old` does not occur in it; read it again and copy the text exactly")?;
    if memmem::find(&plain[found + 1..], old.as_bytes()).is_some() {
        return Err("`old` occurs more than once; add the lines around it, so that it occurs once");
    }

    // Where in the file the first `length` plain bytes end.
    let end_of =
        |length: usize| (0..file.len()).filter(is_kept).take(length).last().map_or(0, |at| at + 1);
    let (start, end) = (end_of(found), end_of(found + old.len()));
    let nearest_break = memchr::memchr(b'\n', &file[start..]).map(|at| start + at);
    let nearest_break = nearest_break.or_else(|| memchr::memrchr(b'\n', file));
    let uses_crlf = nearest_break.is_some_and(|at| file[..at].ends_with(b"\r"));
    let new = if uses_crlf { new.replace('\n', "\r\n") } else { new };
    Ok([&file[..start], new.as_bytes(), &file[end..]].concat())
}

#[cfg(test)]
mod tests {
    use super::replace;

    #[track_caller]
    fn check(file: &[u8], old: &str, new: &str, edited: &[u8]) {
        let result = replace(file, old, new).unwrap();
        assert_eq!(result.escape_ascii().to_string(), edited.escape_ascii().to_string());
    }

    #[test]
    fn only_the_piece_changes() {
        check(b"\xef\xbb\xbfa\r\nb\r\nc", "a\nb", "x\ny", b"\xef\xbb\xbfx\r\ny\r\nc");
        check(b"a\r\nb\r\n", "a", "x", b"x\r\nb\r\n");
        check(b"a\r\nb\r\n", "\nb\n", "\n", b"a\r\n");
        check(b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc");
        check(b"a\r\nb\nc\r\n", "b", "x\ny", b"a\r\nx\ny\nc\r\n");
        check(b"caf\xe9 x", "x", "$&", b"caf\xe9 $&");
    }

    #[test]
    fn matches_that_overlap_are_two_matches() {
        assert!(replace(b"aaa", "aa", "b").unwrap_err().contains("more than once"));
    }
}
