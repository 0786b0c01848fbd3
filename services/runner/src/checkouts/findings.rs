//! What must not be delivered unless a person lets it pass: a secret, a conflict marker, or a file over
//! the size limit. Only what a change brings in counts, so a file may keep, or
//! be moved with, what it already had.

use std::{
    collections::{BTreeMap, HashSet},
    fmt,
    path::PathBuf,
    sync::LazyLock,
};

use naqsha_protocol::{internal::code::FileConflict, paths::Guard};
use regex::bytes::Regex;

use crate::{
    digest,
    git::{Error, File, Mirror},
};

/// No larger file is read.
const MAX_READ: u64 = 100_000_000;

/// An attribute can make markers longer than seven characters.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?mR-u)^(?:(?:<{7,}|>{7,}|\|{7,})(?: .*)?|={7,})$").expect("the pattern is valid")
});

#[derive(Debug)]
pub struct Finding {
    pub path: String,
    pub flaw: Flaw,
    /// What a person's pass is recorded under. Another value in the same place has another id.
    pub id: String,
}

#[derive(Debug, PartialEq)]
pub enum Flaw {
    Secret {
        rule: String,
        line: usize,
    },
    Marker {
        line: usize,
    },
    TooLarge {
        most_mb: u32,
    },
    /// It has a conflict with no markers. Not even a person can let this pass.
    NeedsChoice,
    Guarded(Guard),
}

/// One flaw in one version of a file, with the bytes by which it is known in another version.
type Sighting = (Flaw, Vec<u8>);

/// The findings that the tree `to` has and `from` does not. `conflicts` are those that merges have put in
/// either. This can take long.
pub fn examine(
    mirror: &Mirror,
    (from, to): (&str, &str),
    conflicts: &BTreeMap<String, FileConflict>,
    most_mb: u32,
) -> Result<Vec<Finding>, Error> {
    let (mut earlier, mut present) = (Vec::<(PathBuf, File)>::new(), BTreeMap::new());
    for change in mirror.changes(from, to)? {
        let is_marked = conflicts.contains_key(&*change.path.to_string_lossy());
        earlier.extend(change.old.filter(|_| !is_marked).map(|old| (change.path.clone(), old)));
        present.extend(change.new.map(|new| (change.path, new)));
    }
    for (path, conflict) in conflicts {
        for side in conflict.sides.iter().flatten().map(File::from_parts) {
            earlier.push((path.into(), side?));
        }
        present.extend(mirror.file_at(to, path.as_ref())?.map(|file| (path.into(), file)));
    }
    // A side may itself be the result of a conflict, so it cannot vouch for a marker of ours.
    let unchanged = HashSet::<String>::from_iter(
        earlier.iter().filter(|_| conflicts.is_empty()).map(|(_, file)| file.parts().1),
    );

    let look = |path: &PathBuf, file| {
        sightings(mirror, &path.to_string_lossy(), file, !conflicts.is_empty(), most_mb)
    };
    let mut found = Vec::new();
    for (path, file) in present.iter().filter(|(_, file)| !unchanged.contains(&file.parts().1)) {
        found.extend(look(path, *file)?.into_iter().map(|sighting| (path, sighting)));
    }
    for (path, file) in &earlier {
        if !found.is_empty() && mirror.has(&file.parts().1) {
            let known = HashSet::<Vec<u8>>::from_iter(
                look(path, *file)?.into_iter().map(|(_, bytes)| bytes),
            );
            let is_ours = |flaw: &Flaw, bytes: &[u8]| {
                !conflicts.is_empty()
                    && matches!(flaw, Flaw::Marker { .. })
                    && names_a_commit(bytes)
            };
            found.retain(|(_, (flaw, bytes))| !known.contains(bytes) || is_ours(flaw, bytes));
        }
    }
    let findings = found.into_iter().map(|(path, (flaw, bytes))| Finding {
        id: digest::of([path.as_os_str().as_encoded_bytes(), &bytes]),
        path: path.to_string_lossy().into_owned(),
        flaw,
    });
    let unchosen = conflicts.iter().filter(|(_, conflict)| conflict.needs_choice);
    let unchosen = unchosen.map(|(path, _)| Finding {
        path: path.clone(),
        flaw: Flaw::NeedsChoice,
        id: String::new(),
    });
    Ok(findings.chain(unchosen).collect())
}

fn sightings(
    mirror: &Mirror,
    path: &str,
    file: File,
    has_conflicts: bool,
    most_mb: u32,
) -> Result<Vec<Sighting>, Error> {
    let size = if file.is_regular() { mirror.size_of(file)? } else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    if size > u64::from(most_mb) * 1_000_000 {
        found.push((Flaw::TooLarge { most_mb }, path.as_bytes().to_vec()));
    }
    if size <= MAX_READ {
        let bytes = mirror.content_of(file)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let content = text.as_bytes();
        if !content.contains(&0) {
            found.extend(markers(content, has_conflicts));
        }
        for secret in naqsha_leaks::find(path, content) {
            let value =
                content.get(secret.place).filter(|value| !value.is_empty()).unwrap_or(content);
            found.push((Flaw::Secret { rule: secret.rule, line: secret.line }, value.to_vec()));
        }
    }
    Ok(found)
}

/// A line of `=` also underlines a heading. So it counts only where there has been a conflict, and is
/// known by the line above it.
fn markers(content: &[u8], has_conflicts: bool) -> Vec<Sighting> {
    let (mut found, mut line, mut counted) = (Vec::new(), 1, 0);
    for marker in MARKER.find_iter(content) {
        line += memchr::memchr_iter(b'\n', &content[counted..marker.start()]).count();
        counted = marker.start();
        let above = memchr::memrchr(b'\n', &content[..marker.start().saturating_sub(1)])
            .map_or(0, |at| at + 1);
        let start = match marker.as_bytes() {
            b"=======" if has_conflicts => above,
            [b'=', ..] => continue,
            // A row of one character is also a common ornament.
            text if text.get(7) == Some(&b' ') => marker.start(),
            text if names_a_commit(text) || (has_conflicts && text.len() == 7) => marker.start(),
            _ => continue,
        };
        found.push((Flaw::Marker { line }, content[start..marker.end()].to_vec()));
    }
    found
}

/// Git labels a marker with what it was given to merge, which for us is a commit's id.
fn names_a_commit(marker: &[u8]) -> bool {
    let label = marker.split(|byte| b" :".contains(byte)).nth(1).unwrap_or_default();
    label.len() == 40 && label.iter().all(u8::is_ascii_hexdigit)
}

impl Finding {
    pub fn is_conflict(&self) -> bool {
        matches!(self.flaw, Flaw::Marker { .. } | Flaw::NeedsChoice)
    }

    /// Whether a person can let it be delivered.
    pub fn can_pass(&self) -> bool {
        !matches!(self.flaw, Flaw::NeedsChoice | Flaw::Guarded(Guard::Denies))
    }

    /// The agent has done nothing wrong, so the runner itself asks a person about it.
    pub fn is_for_the_runner_to_ask(&self) -> bool {
        matches!(self.flaw, Flaw::Guarded(Guard::Asks | Guard::UnnamedCi))
    }

    /// Whether one of these lines, which a person has been shown, is this finding as it is listed.
    pub fn is_among(&self, lines: &[impl AsRef<str>]) -> bool {
        let listed = self.to_string();
        lines.iter().any(|line| line.as_ref().trim().trim_start_matches("- ") == listed)
    }

    /// A line for each of the first findings. None of them quotes a value.
    pub fn listed(findings: &[Self]) -> String {
        const MOST: usize = 20;
        let lines = findings.iter().take(MOST).map(|finding| format!("- {finding}"));
        let rest =
            findings.len().checked_sub(MOST + 1).map(|more| format!("- and {} more", more + 1));
        Vec::from_iter(lines.chain(rest)).join("\n")
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match &self.flaw {
            Flaw::Secret { rule, line } => {
                write!(f, "{path}, line {line}: what looks like a secret ({rule})")
            }
            Flaw::Marker { line } => write!(f, "{path}, line {line}: a conflict marker"),
            Flaw::TooLarge { most_mb } => {
                write!(f, "{path}: over this repository's limit of {most_mb} MB for a file")
            }
            Flaw::Guarded(Guard::Denies) => {
                write!(f, "{path}: a guardrail denies changes to it, so they must be undone")
            }
            Flaw::Guarded(Guard::Asks) => write!(f, "{path}: a guardrail asks about changes to it"),
            Flaw::Guarded(Guard::UnnamedCi) => {
                write!(f, "{path}: CI configuration that no approved plan has named")
            }
            Flaw::NeedsChoice => {
                write!(f, "{path}: a conflict with no markers, which needs `resolve_conflict`")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `text`, each of `<`, `=` and `>` stands for seven of it.
    #[track_caller]
    fn check(text: &str, has_conflicts: bool, lines: &[usize]) {
        let text = ["<", "=", ">"]
            .iter()
            .fold(text.to_owned(), |text, sign| text.replace(sign, &sign.repeat(7)));
        let found = markers(text.as_bytes(), has_conflicts).into_iter().map(|(flaw, _)| flaw);
        assert_eq!(
            Vec::from_iter(found),
            Vec::from_iter(lines.iter().map(|line| Flaw::Marker { line: *line }))
        );
    }

    #[test]
    fn markers_are_found_with_any_label_and_line_ending() {
        check("< HEAD\r\na\r\n=\r\nb\r\n> stash\r\n", false, &[1, 5]);
        check("a\n=\nb\n", true, &[2]);
        check("<\na\n>\n", true, &[1, 3]);
    }

    #[test]
    fn a_heading_or_an_ornament_is_no_marker() {
        check("License\n=\n\n<<\n>\n a < b", false, &[]);
        check("A long heading\n==\n", true, &[]);
    }
}
