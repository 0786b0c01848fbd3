//! `list_files` and `grep`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    rc::Rc,
};

use grep_regex::RegexMatcherBuilder;
use grep_searcher::{BinaryDetection, SearcherBuilder, sinks::Lossy};
use ignore::{gitignore::GitignoreBuilder, overrides::OverrideBuilder};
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
    add_unignored(folder, &start, &mut files);
    files.retain(|file| !wanted.matched(file, false).is_ignore());
    Ok(files.into_iter().filter_map(|file| Some(file.strip_prefix(&folder.root).ok()?.to_owned())))
}

/// Goes from the root, so that every ignore file of the repository counts. The library's own walk
/// would read one that is a link to anywhere, or a pipe.
fn add_unignored(folder: &Folder, start: &Path, files: &mut BTreeSet<PathBuf>) {
    let mut folders = vec![(folder.root.clone(), Vec::new())];
    while let Some((here, mut rules)) = folders.pop() {
        let name = here.strip_prefix(&folder.root).unwrap_or(&here).join(".gitignore");
        if let Ok(text) = folder.text(&name.to_string_lossy()) {
            let mut own = GitignoreBuilder::new(&here);
            // Git passes over a line that it cannot read, too.
            text.lines().for_each(|line| drop(own.add_line(None, line)));
            rules.extend(own.build().map(Rc::new));
        }
        for entry in here.read_dir().into_iter().flatten().flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            let mut verdicts = rules.iter().rev().map(|rules| rules.matched(&path, kind.is_dir()));
            let is_ignored = verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore());
            if is_ignored
                || entry.file_name() == ".git"
                || !(path.starts_with(start) || start.starts_with(&path))
            {
                continue;
            } else if kind.is_dir() {
                folders.push((path, rules.clone()));
            } else if kind.is_file() || kind.is_symlink() {
                files.insert(path);
            }
        }
    }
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
