//! Merging, which needs no files. No side is ever picked. Changes to different files are combined here,
//! and anything harder goes to `git merge-tree`.

use std::collections::{BTreeMap, HashSet};

use gix_hash::ObjectId;
use gix_object::{Tree, tree};
use naqsha_protocol::internal::code::FileConflict;

use super::{Commit, Error, File, Mirror, command::complaint, objects::Objects, trees::parsed};

/// Folders that lie deeper are left to git.
const MAX_DEPTH: usize = 64;
/// A run's conflicts travel with each of its checkpoints.
const MAX_CONFLICTS: usize = 500;

/// A merge whose conflicts are marked in its files, where they can be.
#[derive(Clone, Default)]
pub struct Merged {
    pub tree: String,
    pub conflicts: BTreeMap<String, FileConflict>,
    /// What was being merged when the first conflict came up.
    sides: (String, String),
}

impl Merged {
    pub fn clean(tree: String) -> Self {
        Self { tree, ..Self::default() }
    }

    /// This merge, followed by another that started from its tree.
    pub fn then(mut self, next: Self) -> Self {
        if self.conflicts.is_empty() {
            return next;
        }
        for (path, conflict) in next.conflicts {
            let earlier = self.conflicts.get(&path).is_some_and(|earlier| earlier.needs_choice);
            self.conflicts.insert(
                path,
                FileConflict { needs_choice: earlier || conflict.needs_choice, ..conflict },
            );
        }
        Self { tree: next.tree, ..self }
    }

    /// Its tree, if it has no conflict.
    pub fn without_conflicts(self, mirror: &Mirror) -> Result<String, Error> {
        if self.conflicts.is_empty() {
            return Ok(self.tree);
        }
        let (repo, files) = (mirror.remote().name.clone(), self.conflicts.into_keys().collect());
        Err(Error::Conflict { repo, files, sides: self.sides })
    }
}

impl Mirror {
    /// Merges commits that all descend from `since`, in their order. Gives with the merge those of them
    /// that no other one contains.
    pub async fn join(
        &self,
        commits: &[String],
        since: &str,
    ) -> Result<(Merged, Vec<String>), Error> {
        if let [only] = commits {
            return Ok((Merged::clean(self.tree_of(only)?), commits.to_vec()));
        }
        let history = self.history(commits, &[since]).await?;
        let mut contained =
            HashSet::<&String>::from_iter(history.iter().flat_map(|(_, parents)| parents));
        let tips =
            Vec::from_iter(commits.iter().filter(|commit| contained.insert(commit)).cloned());
        // Each tip must come last among the commits that it adds. A commit that only a later tip holds
        // would be listed too early if it were named itself, and its changes would be left out.
        let history = match tips.len() == commits.len() {
            true => history,
            false => self.history(&tips, &[since]).await?,
        };
        let mut stretches = history.split_inclusive(|(commit, _)| tips.contains(commit));
        let first = tips.first().map_or(since, String::as_str);
        let mut merged = Merged::clean(self.tree_of(first)?);
        stretches.next();
        for (done, (theirs, added)) in (1..).zip(tips.iter().skip(1).zip(stretches)) {
            let added_ids = HashSet::<&String>::from_iter(added.iter().map(|(commit, _)| commit));
            let below =
                added.iter().flat_map(|(_, parents)| parents).filter(|id| !added_ids.contains(id));
            let plain = match Vec::from_iter(HashSet::<&String>::from_iter(below))[..] {
                [base] => self.merge_plainly(base, &merged.tree, theirs).await?,
                _ => None,
            };
            let next = match plain {
                Some(tree) => Merged::clean(tree),
                None if done == 1 => self.merge_with_git(first, theirs).await?,
                None => {
                    let ours = self.write_commit(&Commit::new(
                        &merged.tree,
                        &tips[..done],
                        "The steps so far",
                    ))?;
                    self.merge_with_git(&ours, theirs).await?
                }
            };
            merged = merged.then(next);
        }
        Ok((merged, tips))
    }

    /// Makes in `ours` the changes that lead from `base` to `theirs`, however the three are related.
    pub async fn merge_changes(
        &self,
        base: &str,
        ours: &str,
        theirs: &str,
    ) -> Result<Merged, Error> {
        if let Some(tree) = self.merge_plainly(base, ours, theirs).await? {
            return Ok(Merged::clean(tree));
        }
        let commit = |tree: &str, parents: &[String], message| {
            self.write_commit(&Commit::new(&self.tree_of(tree)?, parents, message))
        };
        let below = [commit(base, &[], "Before both")?];
        let first = commit(ours, &below, "The first side")?;
        let second = commit(theirs, &below, "The second side")?;
        let merged = self.merge_with_git(&first, &second).await?;
        Ok(Merged { sides: (ours.to_owned(), theirs.to_owned()), ..merged })
    }

    async fn merge_plainly(
        &self,
        base: &str,
        ours: &str,
        theirs: &str,
    ) -> Result<Option<String>, Error> {
        let names = [base, ours, theirs].map(str::to_owned);
        self.aside(move |mirror| {
            let objects = mirror.open()?;
            let [base, ours, theirs] = names.map(|name| objects.tree_id(&name));
            Ok(objects.merge_folders(Some(base?), ours?, theirs?, 0)?.map(|id| id.to_string()))
        })
        .await
    }

    async fn merge_with_git(&self, ours: &str, theirs: &str) -> Result<Merged, Error> {
        // Git reads rules such as `merge=union` only from files, so it is given a folder with no others.
        let folder = tempfile::tempdir_in(self.git_dir())?;
        let handle =
            cap_std::fs::Dir::open_ambient_dir(folder.path(), cap_std::ambient_authority())?;
        for (path, file) in
            self.special_files(ours).await?.iter().filter(|(_, file)| file.is_regular())
        {
            handle.create_dir_all(std::path::Path::new(".").join(path).with_file_name(""))?;
            handle.write(path, self.content_of(*file)?)?;
        }
        let git = self.git().in_tree(folder.path(), &folder.path().join(".git"));
        let output = git
            .args(["merge-tree", "--write-tree", "--no-messages", "-z", ours, theirs])
            .output()
            .await?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut records = printed.split_terminator('\0');
        let tree = records.next().filter(|_| matches!(output.status.code(), Some(0 | 1)));
        let tree = tree.ok_or_else(|| Error::Git(complaint(&output)))?.to_owned();
        let mut conflicts = BTreeMap::<String, FileConflict>::new();
        for (about, path) in records.filter_map(|record| record.split_once('\t')) {
            let [mode, object, stage @ ("2" | "3")] = Vec::from_iter(about.split(' '))[..] else {
                continue;
            };
            let new = FileConflict { sides: [None, None], needs_choice: true };
            conflicts.entry(path.to_owned()).or_insert(new).sides[usize::from(stage == "3")] =
                u32::from_str_radix(mode, 8).ok().map(|mode| (mode, object.to_owned()));
        }
        // Git also complains, with no file in conflict, when one side has split a folder to which the other
        // has added. The new file then stays where it was put, and nothing of either side is lost.
        if conflicts.len() > MAX_CONFLICTS {
            let (name, count) = (&self.remote().name, conflicts.len());
            return Err(Error::Git(format!(
                "{count} files conflict in {name}, and a repair takes on at most {MAX_CONFLICTS}"
            )));
        }
        let marker = format!("<<<<<<< {ours}");
        for (path, conflict) in &mut conflicts {
            let file = self.file_at(&tree, path.as_ref())?.filter(|file: &File| file.is_regular());
            let content = file.map(|file| self.content_of(file)).transpose()?.unwrap_or_default();
            conflict.needs_choice = memchr::memmem::find(&content, marker.as_bytes()).is_none();
        }
        Ok(Merged { tree, conflicts, sides: (ours.to_owned(), theirs.to_owned()) })
    }
}

impl Objects {
    /// None if both sides have touched one file, or one has removed a folder that the other has changed.
    /// A rename may be behind either, which only git can follow.
    fn merge_folders(
        &self,
        base: Option<ObjectId>,
        ours: ObjectId,
        theirs: ObjectId,
        depth: usize,
    ) -> Result<Option<ObjectId>, Error> {
        if base == Some(ours) || base == Some(theirs) {
            return Ok(Some(if base == Some(ours) { theirs } else { ours }));
        }
        let [base, ours, theirs] = [base, Some(ours), Some(theirs)].map(|id| self.tree_bytes(id));
        let (bytes, mut by_name) = ([base?, ours?, theirs?], BTreeMap::<_, [_; 3]>::new());
        for (side, bytes) in bytes.iter().enumerate() {
            for entry in parsed(bytes)?.entries {
                by_name.entry(entry.filename).or_default()[side] = Some(entry);
            }
        }
        let mut merged = Tree::empty();
        for [base, ours, theirs] in by_name.into_values() {
            let are_folders =
                [base, ours, theirs].iter().flatten().all(|entry| entry.mode.is_tree());
            let entry: Option<tree::Entry> = match (ours, theirs) {
                _ if base == ours => theirs.map(Into::into),
                _ if base == theirs => ours.map(Into::into),
                (Some(ours), Some(theirs)) if are_folders && depth < MAX_DEPTH => {
                    let base = base.map(|base| base.oid.into());
                    match self.merge_folders(base, ours.oid.into(), theirs.oid.into(), depth + 1)? {
                        Some(oid) if !oid.is_empty_tree() => {
                            Some(tree::Entry { oid, ..ours.into() })
                        }
                        Some(_) => None,
                        None => return Ok(None),
                    }
                }
                (Some(ours), Some(theirs)) if ours == theirs && !ours.mode.is_tree() => {
                    Some(ours.into())
                }
                _ => return Ok(None),
            };
            merged.entries.extend(entry);
        }
        merged.entries.sort();
        self.write_tree(&merged).map(Some)
    }
}
