//! What a repository asks of agents, in `AGENTS.md` and `CLAUDE.md`.
//!
//! Those at its root are part of the system prompt. One in a folder below comes with the first result
//! that touches that folder, which leaves the prompt's cache whole.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use naqsha_protocol::{text::clip, tool::Action};

use super::folder::Folder;
use crate::checkouts::{Checkout, Checkouts};

/// A folder has the first of each list that exists.
const NAMES: [&[&str]; 2] =
    [&["AGENTS.override.md", "AGENTS.md"], &["CLAUDE.md", ".claude/CLAUDE.md"]];
const MAX_LISTED: usize = 50;

/// The nested files that the model has been given in its present context.
#[derive(Default)]
pub struct Shown(BTreeSet<PathBuf>);

/// Sections for the system prompt, of at most `room` bytes together.
pub fn at_root(checkout: &Checkout, room: usize) -> Vec<String> {
    let name = &checkout.repo.name;
    let files = Folder::of(checkout).map(|folder| in_folder(&folder, "".as_ref()));
    let files = files.unwrap_or_default();
    let section = |(path, text): &(PathBuf, String)| {
        format!("# {} of `{name}`\n\n{}", path.display(), clip(text, room / files.len()))
    };
    let is_nested = |path: &&Path| NAMES.concat().iter().all(|at_root| path != at_root);
    let all = checkout.instruction_files.iter().map(PathBuf::as_path);
    let nested = Vec::from_iter(all.filter(is_nested).take(MAX_LISTED).map(Path::to_string_lossy));
    let list = format!(
        "# More instructions in `{name}`\n\nThese hold for their own folders, where the nearest wins. \
         You are shown one when you first read or edit a file there: {}.",
        nested.join(", ")
    );
    files.iter().map(section).chain((!nested.is_empty()).then_some(list)).collect()
}

impl Shown {
    /// What to add to the result of a call, in at most `room` bytes. The nearest file comes last.
    pub fn new_for(&mut self, action: &Action, checkouts: &Checkouts, room: usize) -> String {
        let (repo, path) = match action {
            Action::ReadFile(call) => (&call.repo, Some(&call.path)),
            Action::WriteFile(call) => (&call.repo, Some(&call.path)),
            Action::EditFile(call) => (&call.repo, Some(&call.path)),
            Action::ListFiles(call) => (&call.repo, call.path.as_ref()),
            Action::Grep(call) => (&call.repo, call.path.as_ref()),
            _ => return String::new(),
        };
        let folder =
            checkouts.position(repo.as_deref()).and_then(|at| Folder::of(&checkouts.all()[at]));
        let Some((folder, path)) = folder.ok().zip(path) else { return String::new() };
        let path = folder.resolve(path).unwrap_or_default();
        let mut files = Vec::from_iter(
            path.ancestors().filter(|above| *above != "").map(|above| in_folder(&folder, above)),
        );
        files.reverse();
        let mut files = files.concat();
        files.retain(|(file, _)| self.0.insert(folder.root.join(file)) && *file != path);
        let section = |(file, text): &(PathBuf, String)| {
            let text = clip(text, room / files.len());
            format!(
                "\n\n<instructions from {}, for the files of its folder>\n{text}\n</instructions>",
                file.display()
            )
        };
        files.iter().map(section).collect()
    }
}

/// A `CLAUDE.md` often only repeats or imports the `AGENTS.md` beside it, and is then left out.
fn in_folder(folder: &Folder, inside: &Path) -> Vec<(PathBuf, String)> {
    let first_of = |names: &[&str]| {
        let path = names
            .iter()
            .map(|name| inside.join(name))
            .find(|path| folder.root.join(path).exists())?;
        let text = folder
            .text(&path.to_string_lossy())
            .unwrap_or_else(|why| format!("It could not be read: {why}"));
        Some((path, text.replace("\r\n", "\n")))
    };
    let mut files = Vec::from_iter(NAMES.into_iter().filter_map(first_of));
    files.dedup_by(|claude, agents| claude.1 == agents.1 || claude.1.trim() == "@AGENTS.md");
    files
}
