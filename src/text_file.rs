//! Reading a file that a person has written.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use naqsha_protocol::limit;
use serde::de::DeserializeOwned;

const QUOTES: &str =
    "\nIn YAML, a value that starts with a placeholder needs quotes: \"{{input.name}}\"";

/// Reads YAML or JSON.
pub fn read_yaml<T: DeserializeOwned>(file: &Path) -> Result<T> {
    from_yaml(&file.display().to_string(), &read(file)?)
}

/// `-` is the standard input.
pub fn read(file: &Path) -> Result<String> {
    let name = file.display().to_string();
    let bytes = read_bytes(file, limit::BODY).context(name.clone())?;
    ensure!(bytes.len() <= limit::BODY, "{name} is longer than {} bytes", limit::BODY);
    decode(&name, &bytes)
}

/// Reads a file, or the standard input for `-`. It stops one byte past `most`, which shows that there are more.
pub fn read_bytes(file: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(std::io::stdin()),
        false => Box::new(File::open(file)?),
    };
    let mut bytes = Vec::new();
    source.take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// A byte order mark says what the encoding is, and without one it is UTF-8.
fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_damaged && !text.contains('\0'), "{name} is not UTF-8 text; save it as UTF-8");
    Ok(text.replace("\r\n", "\n"))
}

fn from_yaml<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    // JSON allows a few characters that YAML refuses, such as U+007F.
    if let Ok(value) = serde_json::from_str(text) {
        return Ok(value);
    }
    let options = serde_saphyr::options! { strict_booleans: true };
    ensure!(!text.trim().is_empty(), "{name} is empty");
    let advice = if text.contains(": {{") { QUOTES } else { "" };
    serde_saphyr::from_str_with_options(text, options)
        .map_err(|why| anyhow!("{name}: {why}{advice}"))
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;
    use serde_json::{Value, json};

    use super::*;

    const TOKENS: &[&str] = &[
        "a",
        "1",
        "é",
        ": ",
        "- ",
        "? ",
        "\n",
        "\n  ",
        "\t",
        "[",
        "]",
        "{",
        "}",
        ",",
        "'",
        "\"",
        "\\",
        "#",
        "|",
        ">",
        "&a ",
        "*a",
        "<<: ",
        "!!binary ",
        "---",
        "{{input.a}}",
        ".nan",
    ];

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_text_is_the_same_as_windows_saves_it(text in "a[^\0\r]{0,20}(\n[a-z]{0,3}){0,3}") {
            let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            let in_utf16 = Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes));
            for bytes in [text.as_bytes(), saved.as_bytes(), &in_utf16] {
                prop_assert_eq!(&decode("file", bytes).unwrap(), &text);
            }
        }

        #[test]
        fn any_text_is_yaml_or_is_refused_with_the_files_name(text in text_from(TOKENS, 16)) {
            let refusal = from_yaml::<Value>("file", &text).err();
            prop_assert!(refusal.is_none_or(|why| why.to_string().starts_with("file")));
        }

        /// `naqsha amend` reads the JSON that it has printed.
        #[test]
        fn json_is_read_as_json(text in text_from(TOKENS, 8)) {
            let value = json!({"revision": 1, "nodes": [{"title": text, "check": null, "review": true}]});
            let read = from_yaml::<Value>("file", &format!("{value:#}"));
            prop_assert_eq!(read.map_err(|why| why.to_string()), Ok(value));
        }
    }
}
