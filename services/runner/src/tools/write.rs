//! `write_file`.

use naqsha_protocol::tool::{Output, WriteFile};

use super::{encoding::Storage, folder::Folder};
use crate::git::Attributes;

pub fn write(
    folder: &Folder,
    attributes: &Attributes,
    WriteFile { path, content, .. }: &WriteFile,
) -> Output {
    let is_there = folder.has(path)?;
    // What is too large to read is replaced as a new file would be written.
    let old = is_there.then(|| folder.bytes(path).ok()).flatten();
    let stored = stored_like(old.as_deref(), attributes, content)
        .map_err(|why| format!("{path} was not written: {why}."))?;
    folder.write(path, &stored)?;
    let length = stored.len();
    Ok(match old {
        Some(old) => {
            format!("Replaced {path}, which had {} bytes, with {length} bytes.", old.len())
        }
        None if is_there => format!("Replaced {path} with {length} bytes."),
        None => format!("Wrote {length} bytes to {path}."),
    })
}

/// Models write UTF-8 and LF, whatever the file that they replace has used.
fn stored_like(
    old: Option<&[u8]>,
    attributes: &Attributes,
    content: &str,
) -> Result<Vec<u8>, String> {
    let read = old.map(|old| Storage::of(old, attributes)).filter(|(_, text)| !text.contains(&0));
    let (storage, old) = read.unwrap_or((Storage::of_new_file(attributes), Vec::new()));
    storage.admit(content)?;
    let content = match storage {
        Storage::Known { has_mark: true, .. } => content.trim_start_matches('\u{feff}'),
        Storage::Known { .. } | Storage::Unknown => content,
    };
    let with_return = memchr::memmem::find_iter(&old, b"\r\n").count();
    let uses_crlf =
        attributes.is_crlf || 2 * with_return > memchr::memchr_iter(b'\n', &old).count();
    match uses_crlf {
        true => storage.store(content.replace("\r\n", "\n").replace('\n', "\r\n").as_bytes()),
        false => storage.store(content.as_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn over(old: &[u8], content: &str) -> Result<Vec<u8>, String> {
        stored_like(Some(old), &Attributes::default(), content)
    }

    #[test]
    fn a_file_that_is_replaced_keeps_its_line_endings_its_mark_and_its_encoding() {
        assert_eq!(over(b"\xef\xbb\xbfa\r\nb\r\n", "x\ny\n").unwrap(), b"\xef\xbb\xbfx\r\ny\r\n");
        assert_eq!(over(b"\xff\xfea\0\r\0\n\0", "é\n").unwrap(), b"\xff\xfe\xe9\0\r\0\n\0");
        assert_eq!(over(b"a\nb\nc\r\n", "x\n").unwrap(), b"x\n");
        assert_eq!(over(b"\x89PNG\r\n\0", "é\n").unwrap(), "é\n".as_bytes());
        assert!(over(b"caf\xe9", "café").unwrap_err().contains("only ASCII"));
    }

    #[test]
    fn a_new_file_follows_its_attributes() {
        let attributes = Attributes { encoding: Some("UTF-16LE-BOM".into()), is_crlf: true };
        assert_eq!(stored_like(None, &attributes, "a\n").unwrap(), b"\xff\xfea\0\r\0\n\0");
    }
}
