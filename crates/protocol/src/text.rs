//! Text that is safe to store: checked when a person sends it, and cut when a program prints it.

use std::{borrow::Cow, fmt, ops::Deref};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::limit;

/// Text that is not blank, holds no NUL, and is at most `MAX` bytes long.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const MAX: usize>(String);

pub type Name = Text<{ limit::NAME }>;
pub type Note = Text<{ limit::NOTE }>;
pub type RepoPath = Text<{ limit::PATH }>;
pub type MessageText = Text<{ limit::MESSAGE }>;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadText {
    #[error("is blank")]
    Blank,
    #[error("holds a NUL character")]
    Nul,
    #[error("is {length} bytes long, and the limit is {max}")]
    TooLong { length: usize, max: usize },
}

/// Applies the checks of [`Text`], for a limit that is known only at run time.
pub fn check(text: &str, max: usize) -> Result<(), BadText> {
    if text.len() > max {
        Err(BadText::TooLong { length: text.len(), max })
    } else if text.trim().is_empty() {
        Err(BadText::Blank)
    } else if text.contains('\0') {
        Err(BadText::Nul)
    } else {
        Ok(())
    }
}

/// Makes any text storable in `max` bytes. NUL becomes U+FFFD, and text that is too long loses its
/// middle to a visible mark: a log's start and its end both tend to matter.
pub fn clip(text: &str, max: usize) -> String {
    let text = text.replace('\0', "\u{fffd}");
    if text.len() <= max {
        return text;
    }
    let kept = max.saturating_sub(cut_mark(text.len() as u64).len());
    let head = text.floor_char_boundary(kept / 2);
    let tail = text.ceil_char_boundary(text.len() - kept / 2);
    format!("{}{}{}", &text[..head], cut_mark((tail - head) as u64), &text[tail..])
}

/// The text with which every [`cut_mark`] starts.
pub const CUT_MARK: &str = "\n[… truncated: ";

/// Returns the mark that is put in the place of `bytes` bytes that were left out.
pub fn cut_mark(bytes: u64) -> String {
    format!("{CUT_MARK}{bytes} bytes cut …]\n")
}

/// The length of `value` as JSON.
pub fn json_len(value: &impl Serialize) -> usize {
    to_json(value).len()
}

/// Serialises `value`. It cannot fail, because no protocol type has anything that JSON lacks, such
/// as a map whose keys are not text.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("protocol types serialise")
}

impl<const MAX: usize> TryFrom<String> for Text<MAX> {
    type Error = BadText;

    fn try_from(text: String) -> Result<Self, BadText> {
        check(&text, MAX).map(|()| Self(text))
    }
}

impl<const MAX: usize> std::str::FromStr for Text<MAX> {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, BadText> {
        text.to_owned().try_into()
    }
}

impl<const MAX: usize> Deref for Text<MAX> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<const MAX: usize> fmt::Display for Text<MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<const MAX: usize> JsonSchema for Text<MAX> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Text{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "minLength": 1, "maxLength": MAX})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_refused_by_cause() {
        assert_eq!(check(" \u{3000}\n", 9), Err(BadText::Blank));
        assert_eq!(check("a\0", 9), Err(BadText::Nul));
        assert_eq!(check("نقشہ", 7), Err(BadText::TooLong { length: 8, max: 7 }));
        assert_eq!(check("نقشہ", 8), Ok(()));
    }

    #[test]
    fn clipped_text_keeps_both_ends_and_fits_at_every_limit() {
        let text = format!("start {} end", "نقشہ\0🗺".repeat(100));
        for max in 60..200 {
            let clipped = clip(&text, max);
            assert!(clipped.len() <= max, "{} > {max}", clipped.len());
            assert!(clipped.starts_with("start") && clipped.ends_with("end"));
            assert!(clipped.contains("bytes cut") && !clipped.contains('\0'));
        }
    }
}
