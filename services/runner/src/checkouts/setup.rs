//! Running the repositories' setups.
//!
//! A *trusted* setup runs on an unmodified commit of the remote's base branch. It alone gets every
//! public host, the repository's secrets and the credentials of this machine's mirrors, and all that
//! holds one of those is removed before anything else runs. Where a run's commit has other inputs, the
//! setup runs again on top of that result, with no more rights than a command has, apart from the
//! hosts that the trusted one reached.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use cap_std::{ambient_authority, fs::Dir};
use naqsha_protocol::{host::Host, id::RepoId, limit, text::clip};

use super::{
    Checkout, Checkouts, Readiness, aside,
    attempt_dir::AttemptDir,
    built_sources::Watch,
    commands::furnish_home,
    content::Content,
    files,
    filling::{fill, lend_git_dirs, origin_of, record_trees, remove_git_dirs},
    inputs,
    opening::Keys,
    prepared::Prepared,
    records::{Record, SetupRecord},
};
use crate::{
    git::Error,
    sandbox::{Access, Hosts, Mask, Part, SandboxPaths, Variables},
};

const EXPORTS_FILE: &str = ".naqsha-exports";
const MAX_FILES_NAMED: usize = 10;
const MAX_EXPORTS: u64 = 256 * 1024;
/// Writes the shell's variables, also when the setup exits early or sets a trap of its own.
const SAVE_EXPORTS: &str = r#"__save() { local __code=$? __name; { set +eux; } 2>/dev/null
while IFS= read -r __name; do printf '%s=%s\0' "$__name" "${!__name}"; done < <(compgen -e) >"$__file"
return $__code; }; trap __save EXIT"#;
/// Every shell sets these itself.
const OF_THE_SHELL: [&str; 4] = ["PWD", "OLDPWD", "SHLVL", "_"];

#[derive(Default)]
pub struct SetupReport {
    pub failures: Vec<SetupFailure>,
    /// What people should know of setups that have passed.
    pub notices: Vec<String>,
    /// The lock files that setups have changed in answer to the agent's edits. They are edits too.
    pub updated: Vec<PathBuf>,
    /// The hosts that each trusted setup has reached.
    pub reached: Vec<(RepoId, Vec<Host>)>,
}

pub struct SetupFailure {
    pub repo_id: RepoId,
    pub text: String,
    /// It ran on an agent's changes without credentials that it has on the base branch, so the changes
    /// may not be at fault.
    pub lacked_credentials: bool,
}

impl Checkouts<'_> {
    /// Opens the checkouts after [`super::Opened::NeedsSetup`]. `approved` are the hosts that people have
    /// approved for this work. They are opened even if a setup fails.
    pub async fn set_up(&mut self, approved: &[Host]) -> Result<SetupReport, Error> {
        let mut dir =
            self.dir.take().map_or_else(|| AttemptDir::new(self.store, &self.owner.halt), Ok)?;
        let (keys, wanted, mut report) =
            (self.keys().await?, self.inputs().await?, SetupReport::default());
        let (label, trusted) =
            (keys.with_inputs(&wanted), self.trusted(&mut dir, &keys, &mut report).await?);
        let has_other_inputs = |(checkout, inputs): (&Checkout, &String)| {
            trusted
                .record
                .setups
                .get(&checkout.repo.id)
                .is_some_and(|setup| setup.inputs != *inputs)
        };
        if self.all.iter().zip(&wanted).any(has_other_inputs) {
            let key = self.untrusted_key(&label, &dir);
            let _turn = self.store.turn_to_set_up(&key).await;
            let prepared = match Prepared::find(self.store, &key) {
                Some(prepared) => prepared,
                None => {
                    self.fill_own(&mut dir, &trusted).await?;
                    self.lend_own_git_dirs(&self.paths_in(&dir)).await?;
                    self.run_again(&dir, approved, &mut report).await?;
                    let setups = self
                        .all
                        .iter()
                        .filter_map(|checkout| Some((checkout.repo.id, checkout.setup.clone()?)))
                        .collect();
                    let contents =
                        Vec::from_iter(self.all.iter().map(|checkout| &checkout.content));
                    self.keep(&mut dir, &key, &contents, Record { setups, ..Record::default() })
                        .await?
                }
            };
            self.fill_own(&mut dir, &prepared).await?;
        } else {
            self.fill_own(&mut dir, &trusted).await?;
        }
        let label = Some(label).filter(|_| report.failures.is_empty());
        (self.dir, self.label, self.readiness) = (Some(dir), label, Readiness::ForWork);
        Ok(report)
    }

    /// The positions of the checkouts in which the agent has changed an input of the setup, or a source
    /// that it builds.
    pub async fn outdated_setups(&self) -> Result<Vec<usize>, Error> {
        let mut outdated = Vec::new();
        for (position, checkout) in self.all.iter().enumerate() {
            if let Some(setup) = &checkout.setup
                && (setup.inputs != present_inputs(checkout).await?
                    || setup.sources_digest
                        != setup.sources.digest(checkout.mirror(), &checkout.edits.tip).await?)
            {
                outdated.push(position);
            }
        }
        Ok(outdated)
    }

    /// Runs the outdated setups again, on the files as they are.
    pub async fn update_setups(&mut self, approved: &[Host]) -> Result<SetupReport, Error> {
        self.lend_for("").await?;
        let (Some(dir), mut report) = (self.dir.take(), SetupReport::default()) else {
            return Ok(SetupReport::default());
        };
        self.run_again(&dir, approved, &mut report).await?;
        self.dir = Some(dir);
        Ok(report)
    }

    /// The result of the trusted setups on the commits that the run's grew from. They run in `dir`,
    /// unless this runner has that already.
    async fn trusted(
        &self,
        dir: &mut AttemptDir,
        keys: &Keys,
        report: &mut SetupReport,
    ) -> Result<Prepared, Error> {
        let (mut contents, mut digests) = (Vec::new(), Vec::new());
        for Checkout { repo, edits, content, .. } in &self.all {
            let mirror = &content.root().mirror;
            let commit = mirror.fork_point(&edits.base).await?;
            let content = Content::fetch(repo, mirror, &commit, &self.sources()).await?;
            digests.push(inputs::digest_of(repo, mirror, &commit).await?);
            contents.push(content);
        }
        let key = self.trusted_key(&keys.with_inputs(&digests), dir);
        let _turn = self.store.turn_to_set_up(&key).await;
        if let Some(prepared) = Prepared::find(self.store, &key) {
            return Ok(prepared);
        }

        dir.wipe()?;
        fill(dir, &mut Vec::from_iter(&mut contents), &Prepared::default()).await?;
        let last = Prepared::last_trusted(self.store, &keys.repos).unwrap_or_default();
        last.lend_downloads(dir.part(Part::Home)).await?;
        let mut setups = BTreeMap::new();
        for (position, inputs) in digests.into_iter().enumerate() {
            let Some(mut setup) = self.run_trusted(dir, &mut contents, position, report).await?
            else {
                continue;
            };
            // With warm downloads, a setup reaches fewer hosts than it needs.
            let id = self.all[position].repo.id;
            setup.hosts.extend(
                last.record.setups.get(&id).into_iter().flat_map(|earlier| earlier.hosts.clone()),
            );
            setup.hosts.sort();
            setup.hosts.dedup();
            setups.insert(id, SetupRecord { inputs, ..setup });
        }
        let record = Record { setups, trusted_for: Some(keys.repos.clone()), ..Record::default() };
        self.keep(dir, &key, &Vec::from_iter(&contents), record).await
    }

    /// Runs one repository's setup with full rights, and then removes whatever holds a secret.
    /// Returns None if the repository has no setup.
    async fn run_trusted(
        &self,
        dir: &AttemptDir,
        contents: &mut [Content],
        position: usize,
        report: &mut SetupReport,
    ) -> Result<Option<SetupRecord>, Error> {
        let checkout = &self.all[position];
        let Some(command) = &checkout.repo.setup else { return Ok(None) };
        for content in &mut *contents {
            let head = content.root().commit.clone();
            lend_git_dirs(&self.paths_in(dir), content, &head).await?;
        }
        let mut access =
            self.access_without_exports(std::slice::from_ref(checkout), Hosts::AnyPublic);
        let credentials = self.packages.with_credentials.variables.clone().into_iter();
        access.variables.extend(
            credentials.filter(|(name, _)| !checkout.repo.environment.env.contains_key(name)),
        );
        let secrets = checkout.secrets_named(&checkout.repo.environment.secrets);
        access.variables.extend(secrets.map(|(name, value)| (name.to_owned(), value.to_owned())));
        self.swap_package_settings(dir, true)?;

        let root = contents[position].root();
        let folder = root.folder.clone();
        let paths = SandboxPaths { folder, ..self.paths_over(dir, contents.iter()) };
        let sources = inputs::others_among(&checkout.repo, root.tracked_files().await?);
        let watch = Watch::start(&root.folder, sources);
        let (mut setup, failure) = self.execute(command, &paths, &access).await?;
        setup.sources = watch.finish();
        setup.sources_digest = setup.sources.digest(&root.mirror, &root.commit).await?;
        report.reached.push((checkout.repo.id, setup.hosts.clone()));
        report.failures.extend(failure.map(|output| failed(checkout, command, "", &output, false)));

        let withheld = self.withheld_from_commands(checkout);
        setup.exports.retain(|name, value| !withheld.is_in(format!("{name}={value}").as_bytes()));
        self.swap_package_settings(dir, false)?;
        if !withheld.is_empty() {
            let root = dir.files();
            let removed = aside(move || files::remove_secrets(&root, &withheld)).await?;
            for (_, tree) in contents
                .iter()
                .flat_map(|content| &content.trees)
                .filter(|(_, tree)| tree.is_in_place())
            {
                tree.restore(&Vec::from_iter(
                    removed.iter().filter_map(|path| path.strip_prefix(&tree.folder).ok()),
                ))
                .await?;
            }
            report.notices.extend(self.notice_of_removal(dir, &removed));
            dir.make_parts()?;
            furnish_home(dir, &self.packages.public)?;
        }
        for content in contents {
            content.reset_baselines().await?;
        }
        Ok(Some(setup))
    }

    /// Tells people which files were removed. If a secret is also a common word, the project may
    /// need them.
    fn notice_of_removal(&self, dir: &AttemptDir, removed: &[PathBuf]) -> Option<String> {
        let (root, gone) =
            (dir.files(), Vec::from_iter(removed.iter().filter(|path| !path.exists())));
        let names = gone
            .iter()
            .take(MAX_FILES_NAMED)
            .map(|path| path.strip_prefix(&root).unwrap_or(path).display().to_string());
        let (count, names) = (gone.len(), Vec::from_iter(names).join(", "));
        let text = format!(
            "Of what the setup has left, {count} files or folders held a secret that commands do not \
             get, and were removed: {names}"
        );
        (count > 0).then(|| self.mask.text(text))
    }

    async fn run_again(
        &mut self,
        dir: &AttemptDir,
        approved: &[Host],
        report: &mut SetupReport,
    ) -> Result<(), Error> {
        for position in self.outdated_setups().await? {
            let checkout = &self.all[position];
            let Some((command, before)) = checkout.repo.setup.clone().zip(checkout.setup.clone())
            else {
                continue;
            };
            let hosts = Hosts::Only([&before.hosts[..], approved].concat());
            let access = self.access_without_exports(std::slice::from_ref(checkout), hosts);
            let paths = self.paths_over(dir, self.all.iter().map(|checkout| &checkout.content));
            let paths = SandboxPaths { folder: checkout.folder().to_owned(), ..paths };
            let lacked_credentials = !self.withheld_from_commands(checkout).is_empty();
            let earlier = checkout.work_tree().baseline.tree.clone();
            // It may read files that the agent has added.
            let files = checkout.mirror().paths_in(&checkout.edits.tip)?;
            let watch =
                Watch::start(checkout.folder(), inputs::others_among(&checkout.repo, files));
            let (mut setup, mut failure) = self.execute(&command, &paths, &access).await?;

            let read = watch.finish();

            // Many setups, such as `mkdir build`, cannot run over their own result, so this tries
            // again on clean files. It does not if that would lose unsaved edits, or packages that
            // only credentials could install again.
            if failure.is_some() && !lacked_credentials && self.unsaved.is_none() {
                self.all[position].content.forget_setup().await?;
                (setup, failure) = self.execute(&command, &paths, &access).await?;
            }
            let checkout = &self.all[position];
            let when = match lacked_credentials {
                true => " when it ran again on the changed files, where it gets no credentials",
                false => " when it ran again on the changed files",
            };
            report.failures.retain(|earlier| earlier.repo_id != checkout.repo.id);
            report.failures.extend(
                failure.map(|output| failed(checkout, &command, when, &output, lacked_credentials)),
            );
            // If the agent can fix the failure, the setup stays outdated, so that it runs again
            // before the next check.
            let is_settled = !setup.has_failed || lacked_credentials;
            let inputs = if is_settled { present_inputs(checkout).await? } else { String::new() };
            let exports = if setup.has_failed { before.exports.clone() } else { setup.exports };
            let (hosts, sources) = (before.hosts, before.sources.and(read));
            let sources_digest = sources.digest(checkout.mirror(), &checkout.edits.tip).await?;
            self.all[position].setup =
                Some(SetupRecord { inputs, sources, sources_digest, exports, hosts, ..setup });
            for checkout in &mut self.all {
                checkout.content.reset_baselines().await?;
            }
            let tree = self.all[position].content.root_mut();
            report.updated.extend(tree.count_as_edits(&earlier, inputs::is_lock_file)?);
        }
        Ok(())
    }

    /// Runs a setup's command, and records what it exported and reached. If it failed, its output
    /// is returned too.
    async fn execute(
        &self,
        command: &str,
        paths: &SandboxPaths,
        access: &Access,
    ) -> io::Result<(SetupRecord, Option<String>)> {
        let file = paths.part(Part::Temporary).join(EXPORTS_FILE);
        let quoted =
            |text: &str| shlex::try_quote(text).map(String::from).map_err(io::Error::other);
        let (inside, command) = (quoted(&paths.inside(&file).to_string_lossy())?, quoted(command)?);
        let script = format!("__file={inside}; {SAVE_EXPORTS}; eval {command}; __save");
        let finished =
            self.shell(&script, paths, access, self.owner.command_time, limit::NOTE / 2).await?;
        if self.owner.halt.reason().is_some() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let mut exports = take_exports(&file);
        exports.retain(|name, value| {
            finished.variables.get(name) != Some(value) && !OF_THE_SHELL.contains(&&**name)
        });
        let (hosts, failure) = (finished.reached, finished.output.err());
        Ok((
            SetupRecord { exports, hosts, has_failed: failure.is_some(), ..SetupRecord::default() },
            failure,
        ))
    }

    /// Records what the setups have left in `dir`. Other runs get it only if all of them have passed.
    async fn keep(
        &self,
        dir: &mut AttemptDir,
        key: &str,
        contents: &[&Content],
        record: Record,
    ) -> Result<Prepared, Error> {
        let (mut tracked, mut trees) = (Vec::new(), record_trees(contents.iter().copied()));
        for content in contents {
            remove_git_dirs(content).await?;
            for (path, tree) in content.trees.iter().filter(|(_, tree)| tree.is_in_place()) {
                if let Some(record) = trees.get_mut(&*path.to_string_lossy()) {
                    record.change.stamps = tree.stamps_of_setup().await?;
                }
                tracked
                    .extend(tree.tracked_files().await?.iter().map(|path| tree.folder.join(path)));
            }
        }
        let is_whole = contents.iter().all(|content| content.problems.is_empty());
        let record = Record { edition: rand::random(), trees, ..record };
        let has_passed = is_whole && record.setups.values().all(|setup| !setup.has_failed);
        let prepared = Prepared::keep(
            self.store,
            has_passed.then_some(key),
            record,
            dir,
            tracked,
            self.repo_ids(),
        )
        .await?;
        dir.contents.origin = origin_of(&prepared, contents.iter().copied());
        Ok(prepared)
    }

    /// The values that a trusted setup of this checkout gets, and a command does not.
    fn withheld_from_commands(&self, checkout: &Checkout) -> Mask {
        let given = &checkout.repo.environment;
        let for_setup = checkout
            .secrets_named(&given.secrets)
            .filter(|(name, _)| !given.command_secrets.iter().any(|shared| shared == name));
        Mask::of(
            for_setup
                .map(|(_, value)| value)
                .chain(self.packages.credentials.iter().map(String::as_str)),
        )
    }

    /// Replaces those of the package managers' files that differ by their credentials.
    fn swap_package_settings(&self, dir: &AttemptDir, with_credentials: bool) -> io::Result<()> {
        let (public, full) = (&self.packages.public, &self.packages.with_credentials);
        let home = Dir::open_ambient_dir(dir.part(Part::Home), ambient_authority())?;
        for (path, _) in full.files.iter().filter(|file| !public.files.contains(file)) {
            let _ = home.remove_file(path);
        }
        furnish_home(dir, if with_credentials { full } else { public })
    }
}

fn failed(
    checkout: &Checkout,
    command: &str,
    when: &str,
    output: &str,
    lacked_credentials: bool,
) -> SetupFailure {
    let (name, command) = (&checkout.repo.name, clip(command, limit::NOTE / 4));
    let text = format!("The setup of `{name}`, `{command}`, failed{when}:\n{output}");
    SetupFailure { repo_id: checkout.repo.id, text, lacked_credentials }
}

/// The digest of a setup's inputs, including the agent's edits.
async fn present_inputs(checkout: &Checkout) -> Result<String, Error> {
    inputs::digest_of(&checkout.repo, checkout.mirror(), &checkout.edits.tip).await
}

/// Reads and removes the file of exported variables. The setup could have put anything in its
/// place, so only a small regular file is read.
fn take_exports(file: &Path) -> Variables {
    let is_plain =
        file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_EXPORTS);
    let bytes = is_plain.then(|| std::fs::read(file).ok()).flatten().unwrap_or_default();
    let _ = std::fs::remove_file(file);
    let pairs = bytes
        .split(|byte| *byte == 0)
        .filter_map(|pair| str::from_utf8(pair).ok()?.split_once('='));
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}
