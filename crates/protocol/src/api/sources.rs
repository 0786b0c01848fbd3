//! The code that a fact cites, and what has become of it.

use crate::{
    id::RunId,
    limit,
    macros::{replies, words},
    problem::Problem,
    text::RepoPath,
};

words! {
    /// Why a source no longer vouches for its fact.
    pub enum Staleness {
        /// The base branch has other content there.
        Changed,
        /// The base branch no longer has it.
        Removed,
        /// It was unmerged work, whose pull request has been closed or whose plan has been cancelled.
        Abandoned,
    }
}

replies! {
    /// A file or a folder of the fact's repository, pinned to its content.
    pub struct FactSource {
        pub path: String,
        /// Git's id for the content that the fact was written about.
        pub object: String,
        /// Set until that content, or the pull request that has it, reaches the base branch.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unmerged: Option<UnmergedWork>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub stale: Option<Staleness>,
    }

    pub struct UnmergedWork {
        /// The run in whose checkout it was.
        pub run_id: RunId,
        /// Git's id for what the base branch had at that path. It is null for a new file.
        pub base_object: Option<String>,
    }
}

/// Writes each path as git does, and each once. One that leaves its repository is refused by name.
pub fn source_paths(given: &[RepoPath]) -> Result<Vec<String>, Problem> {
    if given.len() > limit::PATHS {
        let why = format!("holds {}, and the limit is {}", given.len(), limit::PATHS);
        return Err(Problem::invalid("sources", why));
    }
    let mut paths = Vec::new();
    for given in given {
        let mut names = Vec::new();
        for name in given.trim().split('/') {
            let is_outside = match name {
                "" | "." => given.trim().starts_with('/'),
                ".." => names.pop().is_none(),
                name => {
                    names.push(name);
                    false
                }
            };
            if is_outside {
                return Err(bad_source(given, "leaves the repository"));
            }
        }
        match names.join("/") {
            path if path.is_empty() => return Err(bad_source(given, "is the whole repository")),
            path if paths.contains(&path) => {}
            path => paths.push(path),
        }
    }
    Ok(paths)
}

pub fn bad_source(path: &str, why: &str) -> Problem {
    let advice = "Nothing was stored; send it again without that source";
    Problem::invalid("sources", format_args!("`{path}` {why}. {advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(given: &[&str]) -> Result<Vec<String>, String> {
        let given = Vec::from_iter(given.iter().map(|path| path.parse().unwrap()));
        source_paths(&given).map_err(|problem| problem.detail)
    }

    #[test]
    fn a_path_is_written_as_git_writes_it() {
        let paths = read(&["./src//a.rs", "src/x/../a.rs", " docs/ "]).unwrap();
        assert_eq!(paths, ["src/a.rs", "docs"]);
    }

    #[test]
    fn a_path_that_leaves_the_repository_is_refused_by_name() {
        for path in ["/etc/passwd", "../other/a.rs", "src/../../a.rs", "."] {
            assert!(read(&["a.rs", path]).unwrap_err().contains(&format!("`{path}`")), "{path}");
        }
    }
}
