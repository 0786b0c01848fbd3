//! What a release has promised: its interface keeps working, and its data opens.
//!
//! Each folder in `tests/releases` is one release. `PIN_RELEASE=name` makes these tests write a new
//! one. One that exists is never changed.

mod data;
mod interface;
mod memory;
mod remote;
mod schemas;
mod upgrade;

use std::path::{Path, PathBuf};

const RELEASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases");

fn releases() -> Vec<PathBuf> {
    let folders =
        Vec::from_iter(std::fs::read_dir(RELEASES).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!folders.is_empty());
    folders
}

fn read(release: &Path, file: &str) -> String {
    std::fs::read_to_string(release.join(file)).unwrap()
}

/// The folder of the release that is being pinned, if one is.
fn new_release() -> Option<PathBuf> {
    let folder = Path::new(RELEASES).join(std::env::var_os("PIN_RELEASE")?);
    std::fs::create_dir_all(&folder).unwrap();
    Some(folder)
}

fn pin(release: &Path, file: &str, text: &str) {
    let mut file = std::fs::File::create_new(release.join(file)).expect("a release is pinned once");
    std::io::Write::write_all(&mut file, text.as_bytes()).unwrap();
}

async fn pin_database(release: &Path, file: &str, url: &str) {
    let dump = crate::world::dump(url).await;
    // These lines are for one version of psql.
    let is_left_out = |line: &str| {
        line.is_empty()
            || ["--", "\\restrict", "\\unrestrict"].iter().any(|it| line.starts_with(it))
    };
    let lines = dump.lines().filter(|line| !is_left_out(line));
    pin(release, file, &String::from_iter(lines.map(|line| format!("{line}\n"))));
}
