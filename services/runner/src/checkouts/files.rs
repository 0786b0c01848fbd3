//! Restores a folder to an earlier state, in time that depends on how much of it has changed.
//!
//! A step has written what is in these folders, so nothing here follows a link, and nothing recurses.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, DirEntry, File, Metadata, Permissions},
    hash::{DefaultHasher, Hasher},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{removal::remove_all, sandbox::Mask};

const BLOCK: u64 = 512;

/// A fingerprint of each entry of a folder. No program can set a file's ctime, so none can change a
/// file and keep its fingerprint.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    entries: HashSet<u64>,
    /// What they take on the disk.
    pub bytes: u64,
}

/// Visits what is below `root`, each folder before its entries. `visit` says whether to go inside.
fn walk(
    root: &Path,
    mut visit: impl FnMut(&Path, &DirEntry) -> io::Result<bool>,
) -> io::Result<()> {
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let path = entry.path();
            if visit(&path, &entry)? && entry.file_type()?.is_dir() {
                folders.push(path);
            }
        }
    }
    Ok(())
}

/// Removes whatever is not exactly as the manifest has it. Empty folders go too: git would leave one whose
/// files a step has deleted, although a fresh clone lacks it.
pub fn sweep(root: &Path, manifest: &Manifest) -> io::Result<()> {
    let (mut folders, mut kept) = (Vec::new(), Vec::new());
    walk(root, |path, entry| {
        let found = entry.metadata()?;
        let is_same = manifest.entries.contains(&fingerprint(hash_of(path), &found));
        match (is_same, found.is_dir()) {
            (true, false) => {}
            (true, true) => kept.push(path.to_owned()),
            (false, true) => folders.push(path.to_owned()),
            (false, false) => fs::remove_file(path)?,
        }
        Ok(is_same)
    })?;
    remove_all(&folders)?;
    kept.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    Ok(())
}

/// Copies in whatever `pristine` has and `root` lacks, and records all that `root` then holds.
pub fn complete(root: &Path, pristine: Option<&Path>) -> io::Result<Manifest> {
    let (mut manifest, mut is_folder) = (Manifest::default(), HashMap::new());
    walk(root, |path, entry| {
        let (name, found) = (hash_of(path), make_accessible(path, entry.metadata()?)?);
        is_folder.insert(name, found.is_dir());
        manifest.add(name, &found);
        Ok(true)
    })?;
    let Some(pristine) = pristine else { return Ok(manifest) };
    walk(pristine, |source, entry| {
        let target = moved(source, pristine, root);
        let name = hash_of(&target);
        if let Some(is_folder) = is_folder.get(&name) {
            return Ok(*is_folder);
        }
        copy_entry(source, &entry.metadata()?, &target)?;
        manifest.add(name, &target.symlink_metadata()?);
        Ok(true)
    })?;
    Ok(manifest)
}

/// Copies a folder, apart from the files in `left_out` and the folders that hold nothing else.
pub fn copy(from: &Path, to: &Path, left_out: &[PathBuf]) -> io::Result<()> {
    let left_out =
        HashSet::<u64>::from_iter(left_out.iter().flat_map(|file| file.ancestors()).map(hash_of));
    fs::create_dir_all(to)?;
    walk(from, |source, entry| {
        let found = make_accessible(source, entry.metadata()?)?;
        let target = moved(source, from, to);
        if !left_out.contains(&hash_of(source)) {
            if source.parent().is_some_and(|parent| left_out.contains(&hash_of(parent))) {
                fs::create_dir_all(target.parent().unwrap_or(to))?;
            }
            copy_entry(source, &found, &target)?;
        }
        Ok(true)
    })
}

/// Removes everything that holds a secret in its content, its name or its target, and gives the paths.
pub fn remove_secrets(root: &Path, secrets: &Mask) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    walk(root, |path, entry| {
        let metadata = make_accessible(path, entry.metadata()?)?;
        let has_secret = secrets.is_in(entry.file_name().as_encoded_bytes())
            || (metadata.is_symlink()
                && secrets.is_in(path.read_link()?.as_os_str().as_encoded_bytes()))
            || (metadata.is_file() && secrets.is_in_file(File::open(path)?));
        found.extend(has_secret.then(|| path.to_owned()));
        Ok(!has_secret)
    })?;
    remove_all(&found).map(|()| found)
}

/// What a folder takes on the disk. Programs may still be changing it.
pub fn size_of(folder: &Path) -> u64 {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.filter_map(|entry| Some(entry.metadata().ok()?.blocks() * BLOCK)).sum()
}

impl Manifest {
    pub fn has(&self, path: &Path) -> bool {
        path.symlink_metadata()
            .is_ok_and(|found| self.entries.contains(&fingerprint(hash_of(path), &found)))
    }

    pub fn remove(&mut self, path: &Path) {
        if let Ok(found) = path.symlink_metadata() {
            self.entries.remove(&fingerprint(hash_of(path), &found));
        }
    }

    fn add(&mut self, name: u64, found: &Metadata) {
        self.entries.insert(fingerprint(name, found));
        self.bytes += found.blocks() * BLOCK;
    }
}

/// A folder's size and times are left out. They change with its entries, which have fingerprints of
/// their own.
fn fingerprint(name: u64, found: &Metadata) -> u64 {
    let content = [found.size(), found.ctime() as u64, found.ctime_nsec() as u64];
    let [size, seconds, nanoseconds] = if found.is_dir() { [0; 3] } else { content };
    let mut hash = DefaultHasher::new();
    hash.write(
        [name, found.ino(), found.mode().into(), size, seconds, nanoseconds]
            .map(u64::to_le_bytes)
            .as_flattened(),
    );
    hash.finish()
}

fn hash_of(path: &Path) -> u64 {
    let mut hash = DefaultHasher::new();
    hash.write(path.as_os_str().as_encoded_bytes());
    hash.finish()
}

fn moved(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.join(path.strip_prefix(from).unwrap_or(path))
}

/// Makes sure that the runner can read an entry, and change it if it is a folder.
fn make_accessible(path: &Path, found: Metadata) -> io::Result<Metadata> {
    let needed = if found.is_dir() { 0o700 } else { 0o400 };
    if found.is_symlink() || found.mode() & needed == needed {
        return Ok(found);
    }
    fs::set_permissions(path, Permissions::from_mode(found.mode() | needed))?;
    path.symlink_metadata()
}

/// A file keeps its time, by which build tools know what is up to date. A socket or a pipe is left out.
fn copy_entry(source: &Path, found: &Metadata, target: &Path) -> io::Result<()> {
    if found.is_dir() {
        fs::create_dir(target)?;
        fs::set_permissions(target, found.permissions())
    } else if found.is_symlink() {
        symlink(source.read_link()?, target)
    } else if found.is_file() {
        fs::copy(source, target)?;
        File::open(target)?.set_modified(found.modified()?)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(folder: &Path, script: &str) -> String {
        let output = std::process::Command::new("sh")
            .args(["-ec", script])
            .current_dir(folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    const DESCRIBE: &str =
        r"find . -type f -printf '%p %m %T@ ' -exec cat {} \; -o -printf '%p %y %m %l\n' | sort";

    #[test]
    fn nothing_that_a_run_did_outlasts_a_sweep_and_what_it_left_alone_is_not_copied_again() {
        let scratch = tempfile::tempdir().unwrap();
        let [run, pristine] = ["run", "pristine"].map(|name| scratch.path().join(name));
        shell(
            scratch.path(),
            "mkdir -p run/a/b run/c run/d run/empty; cd run; for f in a/b/f c/f d/f same edited gone; do echo 1 > $f; done; ln -s same link",
        );
        copy(&run, &pristine, &[]).unwrap();
        let (manifest, before) = (complete(&run, Some(&pristine)).unwrap(), shell(&run, DESCRIBE));
        let untouched = run.join("same").metadata().unwrap().ino();

        // The pause is for kernels whose file times move in steps.
        shell(
            &run,
            "sleep 0.02; echo 2 > edited; touch -r same edited; rm gone link; mv a moved; \
             chmod 0 c; rm -r d; ln -s .. d; mkdir -p new/x; chmod 555 new; mkfifo pipe",
        );
        sweep(&run, &manifest).unwrap();
        complete(&run, Some(&pristine)).unwrap();
        assert_eq!(shell(&run, DESCRIBE), before);
        assert_eq!(run.join("same").metadata().unwrap().ino(), untouched);
        assert_eq!(pristine.join("same").metadata().unwrap().nlink(), 1);
    }

    #[test]
    fn nothing_is_copied_through_a_link_that_a_commit_has_put_in_a_folders_place() {
        let scratch = tempfile::tempdir().unwrap();
        shell(
            scratch.path(),
            "mkdir -p run outside pristine/lib; touch pristine/lib/f; ln -s ../outside run/lib",
        );
        complete(&scratch.path().join("run"), Some(&scratch.path().join("pristine"))).unwrap();
        assert_eq!(shell(scratch.path(), "ls outside"), "");
    }

    #[test]
    fn a_secret_is_found_in_a_file_a_name_and_a_link() {
        let scratch = tempfile::tempdir().unwrap();
        shell(
            scratch.path(),
            "echo a the-token b > f; chmod 0 f; mkdir the-token; ln -s /the-token l; touch clean",
        );
        assert_eq!(remove_secrets(scratch.path(), &Mask::of(["the-token"])).unwrap().len(), 3);
        assert_eq!(shell(scratch.path(), "ls"), "clean\n");
    }
}
