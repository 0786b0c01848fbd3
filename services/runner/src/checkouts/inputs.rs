//! The files on which a setup depends. It runs again when one of them has changed.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    path::{Path, PathBuf},
};

use naqsha_protocol::api::repos::Repo;

use crate::{
    digest,
    git::{Error, File, Mirror},
};

/// Manifests and settings of package managers, in any folder.
const NAMES: &str = "package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml \
    bun.lockb .npmrc .yarnrc .yarnrc.yml .nvmrc deno.json pyproject.toml setup.py setup.cfg Pipfile tox.ini \
    environment.yml .python-version Cargo.toml rust-toolchain rust-toolchain.toml go.mod go.sum go.work \
    pom.xml gradle.properties gradle-wrapper.properties libs.versions.toml build.sbt Gemfile composer.json \
    mix.exs pubspec.yaml Package.swift packages.lock.json Makefile GNUmakefile justfile CMakeLists.txt \
    configure.ac meson.build conanfile.py conanfile.txt vcpkg.json .tool-versions mise.toml \
    .pre-commit-config.yaml .gitmodules";
const ENDINGS: [&str; 5] = [".lock", ".gradle", ".gradle.kts", ".gemspec", ".csproj"];

/// The endings of the files in which package managers pin versions.
const LOCKS: [&str; 7] =
    [".lock", ".lockb", ".lockfile", "lock.json", "lock.yaml", "shrinkwrap.json", "go.sum"];

pub fn is_lock_file(path: &Path) -> bool {
    LOCKS.iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

/// A digest of the setup's inputs in `commit`. It is empty with no setup.
pub async fn digest_of(repo: &Repo, mirror: &Mirror, commit: &str) -> Result<String, Error> {
    let Some(setup) = &repo.setup else { return Ok(String::new()) };
    if !repo.environment.setup_inputs.is_empty() {
        return Ok(digest::of([mirror.matching(commit, &repo.environment.setup_inputs).await?]));
    }
    let rule = DefaultInputs::of(setup);
    let inputs =
        mirror.pick(commit, setup, move |path, file| file.is_submodule() || rule.has(path)).await?;
    Ok(digest_of_files(&inputs))
}

pub fn digest_of_files(files: &BTreeMap<PathBuf, File>) -> String {
    digest::of(files.iter().map(|(path, file)| format!("{path:?} {:?}", file.parts())))
}

/// The `files` that a setup may read without their being its inputs. There are none if an admin has listed those.
pub fn others_among(repo: &Repo, files: Vec<PathBuf>) -> BTreeSet<PathBuf> {
    let rule = DefaultInputs::of(repo.setup.as_deref().unwrap_or_default());
    let is_listed = !repo.environment.setup_inputs.is_empty();
    files.into_iter().filter(|file| !is_listed && !rule.has(file)).collect()
}

/// The manifests, the lock files, and any file that the setup names.
struct DefaultInputs {
    names: BTreeSet<OsString>,
}

impl DefaultInputs {
    /// A named file counts in any folder, since the setup may have changed to another one first.
    fn of(setup: &str) -> Self {
        let words = setup.split(|c: char| c.is_whitespace() || "\"'`;&|<>()=".contains(c));
        let named = words.filter_map(|word| Some(Path::new(word).file_name()?.to_owned()));
        Self { names: NAMES.split_whitespace().map(OsString::from).chain(named).collect() }
    }

    fn has(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let ends_with = |ending: &str| name.as_encoded_bytes().ends_with(ending.as_bytes());
        let is_pips_list = || {
            let path = path.to_string_lossy();
            path.contains("requirements") || path.contains("constraints")
        };
        self.names.contains(name)
            || ENDINGS.into_iter().any(ends_with)
            || (ends_with(".txt") && is_pips_list())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_manifests_lock_files_and_named_scripts_are_inputs_and_sources_are_not() {
        let rule = DefaultInputs::of("cd web && npm ci; sh './tools/get deps' ./tools/prepare.sh");
        let is_input = |path: &str| rule.has(path.as_ref());
        for path in ["web/package.json", "uv.lock", "requirements/dev.txt", "tools/prepare.sh"] {
            assert!(is_input(path), "{path}");
        }
        for path in ["web/app.ts", "notes.txt", "tools/other.sh"] {
            assert!(!is_input(path), "{path}");
        }
    }
}
