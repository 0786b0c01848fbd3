//! `list_files` and `grep`.

use std::{collections::BTreeSet, path::PathBuf};

use grep_regex::RegexMatcherBuilder;
use grep_searcher::{BinaryDetection, SearcherBuilder, sinks::Lossy};
use ignore::{DirEntry, WalkBuilder, overrides::OverrideBuilder};
use naqsha_protocol::{
    limit,
    text::clip,
    tool::{Grep, ListFiles},
};

use super::{Output, folder::Folder};

const MAX_MATCH: usize = 500;
/// The memory that the longest line of a file may take.
const MAX_LINE: usize = 16 * 1024 * 1024;

/// Lines, up to what one result can hold.
#[derive(Default)]
struct Lines {
    text: String,
    is_full: bool,
}

pub fn list(folder: &Folder, tracked_anyway: Vec<PathBuf>, call: &ListFiles) -> Output {
    let mut lines = Lines::default();
    walk(folder, tracked_anyway, call.path.as_deref(), call.glob.as_deref())?
        .all(|path| lines.add(&path.to_string_lossy()));
    Ok(lines.or("No files."))
}

pub fn grep(folder: &Folder, tracked_anyway: Vec<PathBuf>, call: &Grep) -> Output {
    let matcher = RegexMatcherBuilder::new().multi_line(true).crlf(true).build(&call.pattern);
    let matcher = matcher.map_err(|error| format!("The pattern is not valid: {error}"))?;
    let mut searcher = SearcherBuilder::new()
        .binary_detection(BinaryDetection::quit(0))
        .line_terminator(grep_matcher::LineTerminator::crlf())
        .heap_limit(Some(MAX_LINE))
        .build();
    let mut lines = Lines::default();
    for path in walk(folder, tracked_anyway, call.path.as_deref(), call.glob.as_deref())? {
        let (name, file) = (path.display(), folder.root.join(&path));
        let found = Lossy(|number, line: &str| {
            Ok(lines.add(&format!("{name}:{number}:{}", clip(line.trim_end(), MAX_MATCH))))
        });
        if !file.is_symlink()
            && let Err(error) = searcher.search_path(&matcher, file, found)
        {
            lines.add(&format!("{name}: not searched: {error}"));
        }
        if lines.is_full {
            break;
        }
    }
    Ok(lines.or("No matches."))
}

/// The files and links at or below `path`, in order, relative to the root. No link is followed.
fn walk(
    folder: &Folder,
    tracked_anyway: Vec<PathBuf>,
    path: Option<&str>,
    glob: Option<&str>,
) -> Result<impl Iterator<Item = PathBuf>, String> {
    let path = path.unwrap_or_default();
    let start = folder.root.join(folder.resolve(path)?);
    if !start.exists() {
        return Err(format!("`{path}` does not exist."));
    }
    let mut wanted = OverrideBuilder::new(&folder.root);
    let added =
        glob.filter(|glob| !glob.is_empty()).map_or(Ok(()), |glob| wanted.add(glob).map(drop));
    let wanted = added
        .and_then(|()| wanted.build())
        .map_err(|error| format!("The glob is not valid: {error}"))?;
    let tracked = tracked_anyway.iter().map(|path| folder.root.join(path));
    let tracked = tracked.filter(|file| {
        file.starts_with(&start) && file.canonicalize().is_ok_and(|real| real == *file)
    });
    let mut files = BTreeSet::from_iter(tracked);
    // From the root, so that every ignore file of the repository counts and none from outside does.
    let entries = WalkBuilder::new(&folder.root)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .filter_entry(move |entry| {
            let on_the_way = entry.path().starts_with(&start) || start.starts_with(entry.path());
            on_the_way && entry.file_name() != ".git"
        })
        .build();
    let is_file = |entry: &DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink())
    };
    files.extend(entries.flatten().filter(is_file).map(DirEntry::into_path));
    files.retain(|file| !wanted.matched(file, false).is_ignore());
    Ok(files.into_iter().filter_map(|file| Some(file.strip_prefix(&folder.root).ok()?.to_owned())))
}

impl Lines {
    /// Says whether there is room for more.
    fn add(&mut self, line: &str) -> bool {
        const CUT: &str = "[… truncated: narrow the search with `path` or `glob` …]";
        self.is_full |= self.text.len() + line.len() + CUT.len() >= limit::TOOL_OUTPUT;
        self.text += if self.is_full { CUT } else { line };
        self.text += if self.is_full { "" } else { "\n" };
        !self.is_full
    }

    fn or(self, nothing: &str) -> String {
        if self.text.is_empty() { nothing.to_owned() } else { self.text }
    }
}
