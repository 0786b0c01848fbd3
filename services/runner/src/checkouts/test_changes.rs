//! Tells a step's changes to tests from its other changes, by the conventions of common test runners.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use naqsha_index::RustFile;
use regex::Regex;

use crate::git::{Error, File, FileChange, Mirror};

/// No larger file is read. A change to one counts as a rewrite.
const MAX_READ: u64 = 4_000_000;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Tests, and the data that they read.
static TEST_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
          (^|/) ( (?i: (unit|integration|e2e|functional)?[_-]?tests? ) | spec | e2e | cypress | testdata | test[_-]data
                | __(tests|snapshots|mocks|fixtures)__ | [\w.]+\.Tests | [a-z]+Test | testFixtures ) /
        | (^|/) ( test[_-][^/]+ | [^/]+[._-](test|tests|spec|unittest) | [^/]+\.(test|spec|test-d)\.[\w.]+ | tests | conftest ) \.\w+$
        | (Test|Tests|[a-z]IT|Spec) \. (java|kt|scala|cs|php|swift|groovy)$
        | ^test\.\w+$
        | \.snap$",
    )
});
/// Prose is no test, whatever it is called, unless it lies among a test's data.
static PROSE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^docs?/|^[^/]+\.(md|rst)$|^\.git(hub|ea|lab)/"));
/// What keeps a test from running, or all of its neighbours.
static SWITCHED_OFF: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\.(skip|only|todo|xfail|Skip|SkipNow|skipTest)\b|\bx(it|describe|test)\(|#\[ignore|@(Disabled|Ignore)\b",
    )
});
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(import|from|use|using|#include)\b|\brequire\("));

#[derive(Default)]
pub struct TestChanges {
    /// Every path that has changed.
    pub all: Vec<String>,
    pub new: Vec<String>,
    pub changed: Vec<String>,
    pub deleted: Vec<String>,
    /// The files as they are with the test changes alone.
    files: Vec<(PathBuf, Option<File>)>,
    pub has_other_changes: bool,
    /// The files that it has added, apart from tests and Rust.
    pub other_new_files: Vec<String>,
}

impl TestChanges {
    /// This can take long.
    pub fn between(mirror: &Mirror, base: &str, tip: &str) -> Result<Self, Error> {
        let (changes, mut this) = (mirror.changes(base, tip)?, Self::default());
        let is_moved = |change: &FileChange| {
            changes.iter().any(|other| {
                let is_pair = other.old == change.new && other.new == change.old;
                is_pair && other.path != change.path && is_test(&other.path)
            })
        };
        let mut rust_files = Vec::new();
        for change in &changes {
            let name = change.path.to_string_lossy().into_owned();
            if is_test(&change.path) {
                this.files.push((change.path.clone(), change.new));
                if change.old.and(change.new).is_some() || !is_moved(change) {
                    this.note(&name, text_of(mirror, change.old)?, text_of(mirror, change.new)?);
                }
            } else if change.path.extension().is_some_and(|extension| extension == "rs") {
                rust_files.push(change);
            } else {
                this.has_other_changes = true;
                this.other_new_files.extend(change.old.is_none().then(|| name.clone()));
            }
            this.all.push(name);
        }
        this.split_rust(mirror, &rust_files)?;
        Ok(this)
    }

    pub fn has_new_tests(&self) -> bool {
        !self.new.is_empty() || !self.changed.is_empty()
    }

    /// The tree of `base`, with the test changes and no others.
    pub fn alone_on(&self, mirror: &Mirror, base: &str) -> Result<String, Error> {
        mirror.with_files(base, self.files.iter().map(|(path, file)| (&**path, *file)))
    }

    /// Each side is None where there are no tests.
    fn note(&mut self, name: &str, old: Option<String>, new: Option<String>) {
        let list = match (old, new) {
            (Some(_), None) => &mut self.deleted,
            (Some(old), Some(new)) if !has_only_grown(&old, &new) => &mut self.changed,
            (_, Some(_)) => &mut self.new,
            (None, None) => return,
        };
        list.push(name.to_owned());
    }

    /// Each file keeps its old code, and gets its new tests.
    fn split_rust(&mut self, mirror: &Mirror, changes: &[&FileChange]) -> Result<(), Error> {
        let parsed =
            |file| Ok::<_, Error>(RustFile::parse(&text_of(mirror, file)?.unwrap_or_default()));
        let mut files = Vec::new();
        for change in changes {
            files.push((change, parsed(change.old)?, parsed(change.new)?));
        }
        // The tests of a new file are compiled only if the modules that lead to it are declared.
        let needs_modules =
            files.iter().any(|(change, _, new)| change.old.is_none() && !new.tests.is_empty());
        for (change, old, new) in files {
            self.has_other_changes |= old.code != new.code;
            let has_test_changes = old.tests.trim() != new.tests.trim();
            if has_test_changes {
                let tests =
                    |file: &RustFile| Some(file.tests.clone()).filter(|tests| !tests.is_empty());
                self.note(&change.path.to_string_lossy(), tests(&old), tests(&new));
            }
            let modules =
                new.modules.iter().filter(|module| needs_modules && !old.modules.contains(module));
            let modules = String::from_iter(modules.map(|module| format!("\n{module}")));
            let is_new_module =
                needs_modules && change.old.is_none() && !new.code.contains("fn main(");
            let is_needed = has_test_changes || is_new_module || !modules.is_empty();
            if let Some(like) = change.new.filter(|file| is_needed && file.is_regular()) {
                let text = format!("{}{modules}{}\n", old.code, new.tests);
                self.files
                    .push((change.path.clone(), Some(mirror.write_file(like, text.as_bytes())?)));
            }
        }
        Ok(())
    }
}

fn is_test(path: &Path) -> bool {
    let path = path.to_string_lossy();
    TEST_PATH.is_match(&path) && !PROSE.is_match(&path)
}

/// What cannot be read as lines is stood for by its object's id.
fn text_of(mirror: &Mirror, file: Option<File>) -> Result<Option<String>, Error> {
    let Some(file) = file else { return Ok(None) };
    Ok(Some(match file.is_regular() && mirror.size_of(file)? <= MAX_READ {
        true => String::from_utf8_lossy(&mirror.content_of(file)?).into_owned(),
        false => file.parts().1,
    }))
}

/// True if all the old lines are still there in their order, apart from imports, and no test has been
/// switched off.
fn has_only_grown(old: &str, new: &str) -> bool {
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        let lines = text
            .trim_start_matches('\u{feff}')
            .lines()
            .map(|line| line.trim().trim_end_matches(','));
        lines.filter(|line| !line.is_empty() && !IMPORT.is_match(line))
    }
    let mut remaining = lines(new);
    lines(old).all(|line| remaining.any(|other| other == line))
        && SWITCHED_OFF.find_iter(new).count() <= SWITCHED_OFF.find_iter(old).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_known_by_their_folder_or_their_name() {
        let tests = "tests/a.py test/x/data.json pkg/a_test.go src/a.test.tsx a.spec.js test_a.py test.sh \
            src/test/java/A.java app/ATest.kt src/a/tests.rs conftest.py x/testdata/a.md src/__tests__/a.js \
            spec/a_spec.rb src/snapshots/a.snap Shop.Tests/A.cs src/androidTest/A.kt a_unittest.cc";
        assert_eq!(tests.split_whitespace().find(|path| !is_test(path.as_ref())), None);
        let others = "src/contest.py src/latest/a.rs src/app/test.py src/testing.py docs/test_guide.rst \
            attestation.go .github/workflows/tests.yml src/Latest.java tests.md src/AUDIT.java";
        assert_eq!(others.split_whitespace().find(|path| is_test(path.as_ref())), None);
    }

    #[test]
    fn a_file_that_gains_a_test_is_not_one_whose_tests_were_changed() {
        let old = "from a import f\n\ndef test_f():\n    assert f(1) == 2\n";
        let grown = "from a import f, g\r\n\r\ndef test_f():\r\n    assert f(1) == 2\r\n\r\ndef test_g():\r\n    assert g()\r\n";
        assert!(has_only_grown(old, grown));
        assert!(!has_only_grown(old, &old.replace("== 2", "== 3")));
        assert!(!has_only_grown(old, &old.replace("def", "@pytest.mark.skip\ndef")));
    }
}
