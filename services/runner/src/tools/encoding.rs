//! How a file's text is stored, so that a change to it is stored the same way.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::git::Attributes;

#[derive(Clone, Copy)]
pub enum Storage {
    Known {
        encoding: &'static Encoding,
        has_mark: bool,
    },
    /// It is not UTF-8, and nothing says what it is. Only ASCII is safe to add.
    Unknown,
}

impl Storage {
    /// Detects how a file is stored. Also returns its text as UTF-8 without a byte order mark, or
    /// its bytes as they are if the encoding is unknown.
    pub fn of(file: &[u8], attributes: &Attributes) -> (Self, Vec<u8>) {
        let marked = Encoding::for_bom(file);
        let (encoding, mark) = marked.unwrap_or((declared(attributes).unwrap_or(UTF_8), 0));
        let known = Self::Known { encoding, has_mark: marked.is_some() };
        let text = encoding.decode_without_bom_handling_and_without_replacement(&file[mark..]);
        // Some encodings have two ways to write one character, and an edit must not change the way.
        match text.filter(|text| known.store(text.as_bytes()).is_ok_and(|stored| stored == file)) {
            Some(text) => (known, text.into_owned().into_bytes()),
            None => (Self::Unknown, file.to_vec()),
        }
    }

    /// Refuses new text that could not be stored as the rest of the file is.
    pub fn admit(self, new: &str) -> Result<(), String> {
        match self {
            Self::Unknown if !new.is_ascii() => Err(
                "it is not UTF-8 and its encoding is not known, so only ASCII can be written to it. \
                 For other text, use `iconv` in bash, or give it a `working-tree-encoding` in .gitattributes"
                    .to_owned(),
            ),
            _ => Ok(()),
        }
    }

    pub fn store(self, text: &[u8]) -> Result<Vec<u8>, String> {
        let Self::Known { encoding, has_mark } = self else { return Ok(text.to_vec()) };
        let text =
            [if has_mark { "\u{feff}" } else { "" }, &String::from_utf8_lossy(text)].concat();
        if encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        } else if encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        match encoding.encode(&text) {
            (stored, _, false) => Ok(stored.into_owned()),
            (.., true) => Err(format!(
                "it is in {}, which lacks a character of the new text",
                encoding.name()
            )),
        }
    }

    /// For a file that does not exist yet. Git demands a mark where the name gives no byte order.
    pub fn of_new_file(attributes: &Attributes) -> Self {
        let name = attributes.encoding.as_deref().unwrap_or_default().to_ascii_uppercase();
        let has_mark = name == "UTF-16" || name.ends_with("-BOM");
        Self::Known { encoding: declared(attributes).unwrap_or(UTF_8), has_mark }
    }
}

/// The encoding that `.gitattributes` gives a file.
pub fn declared(attributes: &Attributes) -> Option<&'static Encoding> {
    let name = attributes.encoding.as_deref()?.to_ascii_lowercase();
    Encoding::for_label_no_replacement(name.trim_end_matches("-bom").as_bytes())
}
