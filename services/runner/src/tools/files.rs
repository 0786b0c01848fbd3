//! `read_file` and `write_file`.

use naqsha_protocol::{
    limit,
    text::clip,
    tool::{ReadFile, WriteFile},
};

use super::{Output, folder::Folder};

/// A longer line is minified code or data.
const MAX_LINE: usize = 4096;
/// Leaves room for the line that says how to go on.
const MAX_TEXT: usize = limit::TOOL_OUTPUT - 2 * MAX_LINE;

pub fn read(folder: &Folder, call: &ReadFile) -> Output {
    let text = folder.text(&call.path)?;
    let (total, first) = (text.lines().count(), call.offset.unwrap_or(1).max(1));
    if first > total {
        return Ok(format!("The file has {total} lines."));
    }
    let mut shown = String::new();
    for (number, line) in (1..).zip(text.lines()).skip(first - 1) {
        if shown.len() > MAX_TEXT || call.limit.is_some_and(|limit| number - first == limit.get()) {
            shown +=
                &format!("[… truncated: the file has {total} lines; go on with offset {number} …]");
            break;
        }
        shown += &format!("{number}\t{}\n", clip(line, MAX_LINE));
    }
    Ok(shown)
}

pub fn write(folder: &Folder, call: &WriteFile) -> Output {
    folder.write(&call.path, call.content.as_bytes())?;
    Ok(format!("Wrote {} bytes to {}.", call.content.len(), call.path))
}
