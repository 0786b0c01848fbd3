//! The files on which a setup depends. It runs again when one of them has changed.

use std::{collections::BTreeSet, path::Path};

use naqsha_protocol::api::repos::Repo;

use crate::{
    digest,
    git::{Error, Listing, Mirror, TreeEntry},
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

/// A digest of the setup's inputs in `commit`, whose files are `listing`. It is empty with no setup.
pub async fn digest_of(
    repo: &Repo,
    mirror: &Mirror,
    commit: &str,
    listing: &Listing,
) -> Result<String, Error> {
    let Some(setup) = &repo.setup else { return Ok(String::new()) };
    if !repo.environment.setup_inputs.is_empty() {
        return Ok(digest::of([mirror.matching(commit, &repo.environment.setup_inputs).await?]));
    }
    let rule = DefaultInputs::of(setup);
    let inputs = listing.entries().filter(|entry| rule.has(entry));
    Ok(digest::of(
        inputs.flat_map(|entry| [entry.about, entry.path.as_os_str().as_encoded_bytes()]),
    ))
}

/// The manifests, the lock files, the submodules, and any file that the setup names.
struct DefaultInputs<'a> {
    names: BTreeSet<&'a [u8]>,
}

impl<'a> DefaultInputs<'a> {
    /// A named file counts in any folder, since the setup may have changed to another one first.
    fn of(setup: &'a str) -> Self {
        let words = setup.split(|c: char| c.is_whitespace() || "\"'`;&|<>()=".contains(c));
        let named = words.filter_map(|word| Some(Path::new(word).file_name()?.as_encoded_bytes()));
        Self { names: NAMES.split_whitespace().map(str::as_bytes).chain(named).collect() }
    }

    fn has(&self, entry: &TreeEntry) -> bool {
        let is_pips_list = || {
            let path = entry.path.to_string_lossy();
            path.contains("requirements") || path.contains("constraints")
        };
        self.names.contains(entry.name)
            || entry.is_submodule()
            || ENDINGS.iter().any(|ending| entry.name.ends_with(ending.as_bytes()))
            || (entry.name.ends_with(b".txt") && is_pips_list())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_manifests_lock_files_and_named_scripts_are_inputs_and_sources_are_not() {
        let rule = DefaultInputs::of("cd web && npm ci; sh './tools/get deps' ./tools/prepare.sh");
        let is_input = |path: &str| {
            let name = path.rsplit('/').next().unwrap().as_bytes();
            rule.has(&TreeEntry { path: path.as_ref(), name, about: b"100644 blob 0" })
        };
        for path in ["web/package.json", "uv.lock", "requirements/dev.txt", "tools/prepare.sh"] {
            assert!(is_input(path), "{path}");
        }
        for path in ["web/app.ts", "notes.txt", "tools/other.sh"] {
            assert!(!is_input(path), "{path}");
        }
    }
}
