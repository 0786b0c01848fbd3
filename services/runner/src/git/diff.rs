//! What lies between two commits, and the history behind one.

use std::path::Path;

use naqsha_protocol::{
    api::changes::{Diff, FileChange},
    id::RepoId,
    limit,
    text::json_len,
};

use super::{Error, mirror::Mirror};

/// The most of one commit that is read for showing.
const MAX_SHOWN: usize = 16 * 1024 * 1024;

impl Mirror {
    /// A line for each of the last `length` commits that touch `path`, which may be empty.
    pub async fn log(&self, head: &str, path: &Path, length: u16) -> Result<String, Error> {
        let log = ["--literal-pathspecs", "log", "--date=short", "--format=%h %ad %an: %s"];
        let git = self.git().args(log).args([&format!("--max-count={length}"), head, "--"]);
        git.args(Some(path).filter(|path| *path != "")).run().await
    }

    /// A commit's message and its changes to `path`, which may be empty. `HEAD` in `name` means `head`.
    pub async fn show(&self, head: &str, name: &str, path: &Path) -> Result<String, Error> {
        let wanted =
            name.strip_prefix("HEAD").map_or(name.to_owned(), |rest| format!("{head}{rest}"));
        let git = self.git().args([
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{wanted}^{{commit}}"),
        ]);
        let commit =
            git.run().await.map_err(|_| Error::Git(format!("There is no commit `{name}`.")))?;
        let show = [
            "--literal-pathspecs",
            "show",
            "--date=short",
            "--stat=120",
            "--patch",
            "--diff-merges=first-parent",
        ];
        let git =
            self.git().args(show).args([&commit, "--"]).args(Some(path).filter(|path| *path != ""));
        Ok(String::from_utf8_lossy(&git.start_of(MAX_SHOWN).await?).into_owned())
    }

    /// The files to which the tree `to` adds a line that is `wanted`.
    pub async fn files_adding(
        &self,
        from: &str,
        to: &str,
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<String>, Error> {
        let git =
            self.git().args(["diff-tree", "-r", "--patch", "--text", "--unified=0", from, to]);
        let (patch, mut file, mut files) = (git.printed().await?, &[][..], Vec::new());
        for line in patch.split(|byte| *byte == b'\n') {
            file = line.strip_prefix(b"+++ b/").unwrap_or(file);
            if line.starts_with(b"+") && wanted(line) {
                files.push(String::from_utf8_lossy(file).trim_end().to_owned());
            }
        }
        files.dedup();
        Ok(files)
    }

    /// The changes to these paths between two trees.
    pub async fn patch_of(&self, from: &str, to: &str, paths: &[&str]) -> Result<String, Error> {
        let git = self.git().args(["--literal-pathspecs", "diff-tree", "-r", "--patch", "--text"]);
        let patch = git.args([from, to, "--"]).args(paths).start_of(MAX_SHOWN).await?;
        Ok(String::from_utf8_lossy(&patch).into_owned())
    }

    /// The diff between two commits, cut to fit in one message. None if their files are the same.
    pub async fn diff(
        &self,
        repo_id: RepoId,
        base: &str,
        commit: &str,
    ) -> Result<Option<Diff>, Error> {
        let diff = |form: &[&str]| {
            self.git()
                .args(["diff-tree", "-r"])
                .args(form)
                .args([base, commit])
                .start_of(limit::DIFF)
        };
        let (counts, patch) =
            tokio::try_join!(diff(&["--numstat", "-z"]), diff(&["--patch", "--find-renames"]))?;
        let (counts, patch) = (String::from_utf8_lossy(&counts), String::from_utf8_lossy(&patch));
        let mut is_cut = counts.len() >= limit::DIFF || patch.len() >= limit::DIFF;
        let mut fits = |size: usize, bytes: &mut usize| {
            *bytes += size;
            is_cut |= *bytes > limit::DIFF;
            *bytes <= limit::DIFF
        };
        let (mut file_bytes, mut patch_bytes) = (0, 0);
        let files = counts.split_inclusive('\0').filter_map(file_change);
        let files = Vec::from_iter(files.take_while(|file| fits(json_len(file), &mut file_bytes)));
        let patch = patch
            .split_inclusive('\n')
            .take_while(|line| fits(json_len(line), &mut patch_bytes))
            .collect();
        let (base, commit) = (base.to_owned(), commit.to_owned());
        Ok((!files.is_empty()).then_some(Diff { repo_id, base, commit, files, patch, is_cut }))
    }
}

fn file_change(record: &str) -> Option<FileChange> {
    let mut fields = record.strip_suffix('\0')?.splitn(3, '\t');
    let (added, removed) = (fields.next()?.parse().ok(), fields.next()?.parse().ok());
    Some(FileChange { path: fields.next()?.to_owned(), added, removed })
}
