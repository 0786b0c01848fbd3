//! `edit_file`. A byte order mark, line endings and text in another encoding stay as they are
//! everywhere but in the pieces that are replaced, which are stored as their surroundings are.

use memchr::memmem;
use naqsha_protocol::tool::{EditFile, Output};

use super::{
    encoding::Storage,
    folder::{Folder, MAX_FILE},
};
use crate::git::Attributes;

pub fn edit(folder: &Folder, attributes: &Attributes, call: &EditFile) -> Output {
    let (path, everywhere) = (&call.path, call.replace_all == Some(true));
    let edited = edited(&folder.bytes(path)?, attributes, (&call.old, &call.new), everywhere);
    let (content, count) = edited.map_err(|why| format!("{path} was not changed: {why}."))?;
    folder.write(path, &content)?;
    Ok(if everywhere {
        format!("Edited {path}. Occurrences replaced: {count}.")
    } else {
        format!("Edited {path}.")
    })
}

/// Returns the edited file, and how many pieces were replaced. Models write LF whatever the file
/// uses, so matching ignores the difference.
fn edited(
    file: &[u8],
    attributes: &Attributes,
    (old, new): (&str, &str),
    everywhere: bool,
) -> Result<(Vec<u8>, usize), String> {
    let (old, new) = (old.replace("\r\n", "\n"), new.replace("\r\n", "\n"));
    let (storage, text) = Storage::of(file, attributes);
    if old.is_empty() {
        return Err("`old` is empty; use write_file for a new file".into());
    } else if text.contains(&0) {
        return Err("it holds NUL bytes, so it is binary".into());
    }
    storage.admit(&old).and(storage.admit(&new))?;

    // Where in the plain text a carriage return has been taken out.
    let returns = Vec::from_iter(
        memmem::find_iter(&text, b"\r\n").enumerate().map(|(before, at)| at - before),
    );
    let plain =
        Vec::from_iter(text.split_inclusive(|byte| *byte == b'\n').map(without_return)).concat();
    let found = Vec::from_iter(memmem::find_iter(&plain, &old));
    let Some(first) = found.first() else {
        return Err("`old` does not occur in it; read it again and copy the text exactly".into());
    };
    if !everywhere && memmem::find(&plain[first + 1..], old.as_bytes()).is_some() {
        return Err(
            "`old` occurs more than once; add the lines around it, or set `replace_all`".into()
        );
    }
    // In Shift JIS, GBK and Big5, the second byte of a character can be an ASCII letter or digit.
    let follows_half = |at: &usize| {
        plain[..*at].last().is_some_and(|before| !before.is_ascii()) && plain[*at] >= b'0'
    };
    if matches!(storage, Storage::Unknown) && found.iter().any(follows_half) {
        return Err("its encoding is not known, and `old` may start inside of a character; start it at a space".into());
    }

    let growth = found.len().saturating_mul(new.len().saturating_sub(old.len()));
    if text.len().saturating_add(growth) as u64 > MAX_FILE {
        return Err(format!("it would have more than {MAX_FILE} bytes"));
    }
    let last_break = memchr::memrchr(b'\n', &text);
    let in_text = |at: usize| at + returns.partition_point(|taken| *taken < at);
    let (mut result, mut done, mut next_break) = (Vec::new(), 0, None);
    for at in &found {
        let (start, end) = (in_text(*at), in_text(at + old.len()));
        if next_break.is_none_or(|known| known < start) {
            next_break =
                Some(memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |at| start + at));
        }
        let nearest_break = next_break.filter(|at| *at < text.len()).or(last_break);
        let uses_crlf = nearest_break.map_or(attributes.is_crlf, |at| text[..at].ends_with(b"\r"));
        result.extend(&text[done..start]);
        result.extend(if uses_crlf { new.replace('\n', "\r\n") } else { new.clone() }.bytes());
        done = end;
    }
    result.extend(&text[done..]);
    Ok((storage.store(&result)?, found.len()))
}

fn without_return(line: &[u8]) -> Vec<u8> {
    line.strip_suffix(b"\r\n").map_or_else(|| line.to_vec(), |text| [text, b"\n"].concat())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn once(file: &[u8], old: &str, new: &str) -> Result<Vec<u8>, String> {
        edited(file, &Attributes::default(), (old, new), false).map(|(content, _)| content)
    }

    #[track_caller]
    fn check(file: &[u8], old: &str, new: &str, expected: &[u8]) {
        assert_eq!(
            once(file, old, new).unwrap().escape_ascii().to_string(),
            expected.escape_ascii().to_string()
        );
    }

    #[test]
    fn only_the_piece_changes() {
        check(b"\xef\xbb\xbfa\r\nb\r\nc", "a\nb", "x\ny", b"\xef\xbb\xbfx\r\ny\r\nc");
        check(b"a\r\nb\r\n", "a", "x", b"x\r\nb\r\n");
        check(b"a\r\nb\r\n", "\nb\n", "\n", b"a\r\n");
        check(b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc");
        check(b"a\r\nb\nc\r\n", "b", "x\ny", b"a\r\nx\ny\nc\r\n");
        check(b"caf\xe9 x", "x", "$&", b"caf\xe9 $&");
        check(b"\xfe\xff\0a\0b", "b", "é", b"\xfe\xff\0a\0\xe9");
    }

    #[test]
    fn matches_that_overlap_are_two_matches() {
        assert!(once(b"aaa", "aa", "b").unwrap_err().contains("more than once"));
    }

    #[test]
    fn every_occurrence_is_replaced_with_the_line_endings_of_its_own_place() {
        let result = edited(b"a\r\na\naa", &Attributes::default(), ("a", "b\n"), true).unwrap();
        assert_eq!(result, (b"b\r\n\r\nb\n\nb\nb\n".to_vec(), 4));
    }

    #[test]
    fn encodings_are_never_mixed() {
        let file = b"# \x90\xdd\x92\xe8 \x83\x41\nport=1\n";
        assert!(once(file, "port=1", "日本").unwrap_err().contains("only ASCII"));
        assert!(once(file, "A\nport", "B").unwrap_err().contains("inside of a character"));

        let attributes = Attributes { encoding: Some("SHIFT_JIS".into()), is_crlf: false };
        let (content, _) = edited(file, &attributes, ("設定", "日本"), false).unwrap();
        assert_eq!(content, b"# \x93\xfa\x96\x7b \x83\x41\nport=1\n");
        assert!(
            edited(file, &attributes, ("1", "نقشہ"), false)
                .unwrap_err()
                .contains("lacks a character")
        );
    }

    #[test]
    fn replacing_every_occurrence_cannot_fill_the_memory() {
        let piece = "a".repeat(100_000);
        let result = edited(piece.as_bytes(), &Attributes::default(), ("a", &piece), true);
        assert!(result.unwrap_err().contains("would have more than"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn an_edit_agrees_with_plain_replacement_whatever_the_line_endings(
            text in "[abé\n]{0,20}\n[abé]{0,3}",
            old in "[abé\n]{1,3}",
            new in "[cé\n]{0,3}",
            ending in prop::sample::select(vec!["\n", "\r\n"]),
        ) {
            let file = text.replace('\n', ending);
            let result = edited(file.as_bytes(), &Attributes::default(), (&old, &new), true);
            let expected = text.replace(&old, &new).replace('\n', ending).into_bytes();
            let expected = text.contains(&old).then_some(expected);
            prop_assert_eq!(result.ok().map(|(content, _)| content), expected);
        }
    }
}
