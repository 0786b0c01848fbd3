//! `search_code` and `code_references`.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use naqsha_index::{Hit, Index};

use naqsha_protocol::tool::Output;

use super::folder::Folder;

const MAX_DEFINITIONS: usize = 40;
const MAX_REFERENCES: usize = 200;
const LINE_WIDTH: usize = 200;

/// One repository's index, with the folder that its lines are read from.
pub struct RepoIndex {
    /// Given if the space has several repositories.
    pub repo: Option<String>,
    pub folder: PathBuf,
    pub index: Arc<Index>,
}

pub fn definitions(indexes: &[RepoIndex], query: &str) -> Output {
    show(indexes, MAX_DEFINITIONS, |index| index.definitions(query))
}

pub fn references(indexes: &[RepoIndex], name: &str) -> Output {
    show(indexes, MAX_REFERENCES, |index| index.references(name.trim()))
}

fn show(indexes: &[RepoIndex], most: usize, find: impl Fn(&Index) -> Vec<Hit>) -> Output {
    let found = indexes
        .iter()
        .enumerate()
        .flat_map(|(n, repo_index)| find(&repo_index.index).into_iter().map(move |hit| (hit, n)));
    let mut hits = Vec::from_iter(found);
    let total = hits.len();
    if total == 0 {
        return Ok("Nothing in the index has that name. For other languages, comments and strings, use `grep`.".to_owned());
    } else if total > most {
        hits.select_nth_unstable(most);
        hits.truncate(most);
    }
    hits.sort();

    let mut texts = HashMap::new();
    let mut lines =
        Vec::from_iter(hits.iter().map(|(Hit { path, line, is_definition, .. }, n)| {
            let RepoIndex { repo, folder, .. } = &indexes[*n];
            let read = || {
                Folder::open(folder.clone())
                    .and_then(|folder| folder.text(path))
                    .unwrap_or_default()
            };
            let text = texts
                .entry((n, path))
                .or_insert_with(read)
                .lines()
                .nth(*line as usize - 1)
                .unwrap_or_default()
                .trim();
            let repo = repo.as_ref().map(|name| format!("[{name}] ")).unwrap_or_default();
            let mark = if *is_definition { " (definition)" } else { "" };
            format!("{repo}{path}:{line}{mark}: {}", &text[..text.floor_char_boundary(LINE_WIDTH)])
        }));
    lines.extend((total > most).then(|| format!("{} more are not shown.", total - most)));
    Ok(lines.join("\n"))
}
