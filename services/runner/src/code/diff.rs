//! What lies between two commits, cut to fit in one message.

use naqsha_protocol::{
    api::changes::{Diff, FileChange},
    limit,
    text::json_len,
};

use super::{Error, mirror::Mirror};

impl Mirror {
    /// None if they have the same files.
    pub async fn diff(&self, base: &str, commit: &str) -> Result<Option<Diff>, Error> {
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
        Ok((!files.is_empty()).then_some(Diff {
            repo_id: self.repo.id,
            base,
            commit,
            files,
            patch,
            is_cut,
        }))
    }
}

fn file_change(record: &str) -> Option<FileChange> {
    let mut fields = record.strip_suffix('\0')?.splitn(3, '\t');
    let (added, removed) = (fields.next()?.parse().ok(), fields.next()?.parse().ok());
    Some(FileChange { path: fields.next()?.to_owned(), added, removed })
}
