//! `list_files`, `grep` and `search_attachments`.

use std::{
    collections::BTreeSet,
    fs::File,
    io,
    path::{Path, PathBuf},
    rc::Rc,
};

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use ignore::{gitignore::GitignoreBuilder, overrides::OverrideBuilder};
use naqsha_protocol::tool::{Grep, ListFiles, Output, SearchAttachments};

use super::folder::Folder;

/// Of a longer line, only the text around its first matches is shown.
const WIDTH: usize = 500;
const MATCHES_IN_A_LINE: usize = 5;
/// The memory that the longest line of a file may take.
const MAX_LINE: usize = 64 * 1024 * 1024;

/// Lines, up to what one result can hold.
struct Lines {
    text: String,
    room: usize,
    is_full: bool,
}

/// Writes what is found in one file, as `grep -n` does.
struct Findings<'a> {
    name: &'a Path,
    matcher: &'a RegexMatcher,
    lines: &'a mut Lines,
}

pub fn list(folder: &Folder, call: &ListFiles, room: usize) -> Output {
    let mut lines = Lines::new(room);
    walk(folder, call.path.as_deref(), call.glob.as_deref())?
        .all(|path| lines.add(&path.to_string_lossy()));
    Ok(lines.or("No files."))
}

fn searcher_for(
    pattern: &str,
    context: Option<u8>,
    binary: BinaryDetection,
) -> Result<(RegexMatcher, Searcher), String> {
    let matcher = RegexMatcherBuilder::new().multi_line(true).crlf(true).build(pattern);
    let matcher = matcher.map_err(|error| format!("The pattern is not valid: {error}"))?;
    let context = context.unwrap_or(0).into();
    let searcher = SearcherBuilder::new()
        .binary_detection(binary)
        .line_terminator(grep_matcher::LineTerminator::crlf())
        .before_context(context)
        .after_context(context)
        .heap_limit(Some(MAX_LINE))
        .build();
    Ok((matcher, searcher))
}

/// Each of `files` has its name, and its bytes or why they cannot be had.
pub fn search_attachments(
    files: Vec<(String, Result<File, String>)>,
    call: &SearchAttachments,
    room: usize,
) -> Output {
    let (matcher, mut searcher) =
        searcher_for(&call.pattern, call.context, BinaryDetection::none())?;
    let mut lines = Lines::new(room);
    for (name, file) in files {
        let findings = Findings { name: name.as_ref(), matcher: &matcher, lines: &mut lines };
        if let Err(error) = searcher.search_reader(&matcher, file?, findings) {
            lines.add(&format!("{name}: not searched: {error}"));
        }
        if lines.is_full {
            break;
        }
    }
    Ok(lines.or("No matches."))
}

pub fn grep(folder: &Folder, call: &Grep, room: usize) -> Output {
    let (matcher, mut searcher) =
        searcher_for(&call.pattern, call.context, BinaryDetection::quit(0))?;
    let mut lines = Lines::new(room);
    for path in walk(folder, call.path.as_deref(), call.glob.as_deref())? {
        let file = folder.root.join(&path);
        let findings = Findings { name: &path, matcher: &matcher, lines: &mut lines };
        // A link may lead out of the checkout, and reading a named pipe would never end.
        if file.symlink_metadata().is_ok_and(|found| found.is_file())
            && let Err(error) = searcher.search_path(&matcher, file, findings)
        {
            lines.add(&format!("{}: not searched: {error}", path.display()));
        }
        if lines.is_full {
            break;
        }
    }
    Ok(lines.or("No matches."))
}

impl Sink for Findings<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        let name = self.name.display();
        let number = found.line_number().unwrap_or(0);
        let line = found.bytes().trim_ascii_end();
        if line.len() <= WIDTH {
            return Ok(self
                .lines
                .add(&format!("{name}:{number}:{}", String::from_utf8_lossy(line))));
        }
        let (mut from, mut pieces) = (0, Vec::new());
        while from < line.len()
            && let Ok(Some(next)) = self.matcher.find_at(line, from)
        {
            if pieces.len() == MATCHES_IN_A_LINE {
                pieces.push("[more matches follow]".to_owned());
                break;
            }
            let start = next.start().saturating_sub(WIDTH / 2).max(from);
            from = line.len().min(start + WIDTH);
            pieces.push(format!(
                "[column {}] {}",
                start + 1,
                String::from_utf8_lossy(&line[start..from])
            ));
        }
        Ok(self.lines.add(&format!("{name}:{number}:{}", pieces.join(" … "))))
    }

    fn context(&mut self, _: &Searcher, around: &SinkContext) -> io::Result<bool> {
        let name = self.name.display();
        let number = around.line_number().unwrap_or(0);
        let line = around.bytes().trim_ascii_end();
        let start = String::from_utf8_lossy(&line[..line.len().min(WIDTH)]);
        let more = if line.len() > WIDTH { " …" } else { "" };
        Ok(self.lines.add(&format!("{name}-{number}-{start}{more}")))
    }

    fn context_break(&mut self, _: &Searcher) -> io::Result<bool> {
        Ok(self.lines.add("--"))
    }
}

/// The files and links at or below `path`, in order, relative to the root. No link is followed.
fn walk(
    folder: &Folder,
    path: Option<&str>,
    glob: Option<&str>,
) -> Result<impl Iterator<Item = PathBuf>, String> {
    let path = path.unwrap_or_default();
    let start = folder.root.join(folder.resolve(path)?);
    if !start.exists() {
        return Err(format!("`{path}` does not exist."));
    }
    // A glob with a slash in front starts at the root, as one with `./` is meant to.
    let glob = glob.map(|glob| match glob.split_once("./") {
        Some((negation @ ("" | "!"), rest)) => format!("{negation}/{rest}"),
        _ => glob.to_owned(),
    });
    let mut wanted = OverrideBuilder::new(&folder.root);
    let added =
        glob.filter(|glob| !glob.is_empty()).map_or(Ok(()), |glob| wanted.add(&glob).map(drop));
    let wanted = added
        .and_then(|()| wanted.build())
        .map_err(|error| format!("The glob is not valid: {error}"))?;
    let tracked = folder.tracked_anyway.iter().map(|path| folder.root.join(path));
    let tracked = tracked.filter(|file| {
        file.starts_with(&start) && file.canonicalize().is_ok_and(|real| real == *file)
    });
    let mut files = BTreeSet::from_iter(tracked);
    add_unignored(folder, &start, &mut files);
    files.retain(|file| !wanted.matched(file, false).is_ignore());
    Ok(files.into_iter().filter_map(|file| Some(file.strip_prefix(&folder.root).ok()?.to_owned())))
}

/// Adds the files at or below `start` that git does not ignore. The walk begins at the root, so
/// that every `.gitignore` above `start` counts, unless one ignores `start` itself, which was asked
/// for by name. The `ignore` crate's own walk is not used, because it would read a `.gitignore`
/// that is a link to anywhere, or a pipe.
fn add_unignored(folder: &Folder, start: &Path, files: &mut BTreeSet<PathBuf>) {
    let (mut folders, mut heeds_rules) = (vec![(folder.root.clone(), Vec::new())], true);
    while let Some((here, mut rules)) = folders.pop() {
        let name = here.strip_prefix(&folder.root).unwrap_or(&here).join(".gitignore");
        if let Ok(text) = folder.text(&name.to_string_lossy()) {
            let mut builder = GitignoreBuilder::new(&here);
            // Git passes over a line that it cannot read, too.
            text.lines().for_each(|line| drop(builder.add_line(None, line)));
            rules.extend(builder.build().map(Rc::new));
        }
        for entry in here.read_dir().into_iter().flatten().flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            let mut verdicts = rules.iter().rev().map(|rules| rules.matched(&path, kind.is_dir()));
            let is_ignored = verdicts
                .find(|verdict| !verdict.is_none())
                .is_some_and(|verdict| verdict.is_ignore());
            heeds_rules &= !(is_ignored && start.starts_with(&path));
            if (is_ignored && heeds_rules)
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
    fn new(room: usize) -> Self {
        Self { text: String::new(), room, is_full: false }
    }

    /// Says whether there is room for more.
    fn add(&mut self, line: &str) -> bool {
        const CUT: &str = "[… truncated: narrow the search …]";
        self.is_full |= self.text.len() + line.len() + CUT.len() >= self.room;
        self.text += if self.is_full { CUT } else { line };
        self.text += if self.is_full { "" } else { "\n" };
        !self.is_full
    }

    fn or(self, nothing: &str) -> String {
        if self.text.is_empty() { nothing.to_owned() } else { self.text }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn found(files: &[(&str, &str)], call: Value) -> String {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::open(root.path().to_owned()).unwrap();
        files.iter().for_each(|(name, content)| folder.write(name, content.as_bytes()).unwrap());
        grep(&folder, &serde_json::from_value(call).unwrap(), 10_000).unwrap()
    }

    #[test]
    fn context_lines_are_marked_apart_from_matches() {
        let call = json!({"pattern": "x", "context": 1});
        assert_eq!(found(&[("f", "x\na\nb\nc\nx\n")], call), "f:1:x\nf-2-a\n--\nf-4-c\nf:5:x\n");
    }

    #[test]
    fn a_match_in_a_long_line_is_shown_with_its_column() {
        let line = format!("{0}WANTED{0}", "-".repeat(9000));
        let text = found(&[("f", &line)], json!({"pattern": "WANT"}));
        assert!(
            text.starts_with("f:1:[column 8751] ---")
                && text.contains("WANTED")
                && text.len() < 600
        );
    }

    #[test]
    fn what_git_ignores_is_searched_only_when_it_is_named() {
        let files = [
            (".gitignore", "*.log\nout/"),
            ("a.log", "y"),
            ("out/b.log", "y"),
            ("src/c", "y"),
            ("src/d.log", "y"),
        ];
        assert_eq!(found(&files, json!({"pattern": "y", "path": "src"})), "src/c:1:y\n");
        assert_eq!(found(&files, json!({"pattern": "y", "path": "a.log"})), "a.log:1:y\n");
        assert_eq!(found(&files, json!({"pattern": "y", "path": "out"})), "out/b.log:1:y\n");
        assert_eq!(found(&files, json!({"pattern": "y", "glob": "./src/*"})), "src/c:1:y\n");
    }

    #[test]
    fn a_name_in_the_other_spelling_is_the_same_file() {
        let files = [("re\u{301}s/e\u{301}", "old"), ("r\u{e9}s/\u{e9}", "new")];
        assert_eq!(found(&files, json!({"pattern": "."})), "re\u{301}s/e\u{301}:1:new\n");
    }

    #[test]
    fn a_named_pipe_in_the_place_of_a_tracked_file_is_passed_over() {
        let root = tempfile::tempdir().unwrap();
        let mut folder = Folder::open(root.path().canonicalize().unwrap()).unwrap();
        nix::unistd::mkfifo(&folder.root.join("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
        folder.tracked_anyway = vec!["pipe".into()];
        let call = serde_json::from_value(json!({"pattern": "."})).unwrap();
        assert_eq!(grep(&folder, &call, 1000).unwrap(), "No matches.");
    }
}
