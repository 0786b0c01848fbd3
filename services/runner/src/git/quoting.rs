//! Writing a path into a setting that git hands to a shell.

use std::path::Path;

/// It always uses single quotes, so the result can stand inside of escaped double quotes too.
pub fn shell_quoted(path: &Path) -> String {
    format!("'{}'", path.display().to_string().replace('\'', r"'\''"))
}
