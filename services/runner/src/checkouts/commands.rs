//! What a program that runs in the checkouts is given: its files, its variables and its hosts.

use std::{io, path::Path, time::Duration};

use cap_std::{ambient_authority, fs::Dir};
use naqsha_protocol::{host::Host, tool::Output};

use super::{Checkout, Checkouts, attempt_dir::AttemptDir, content::Content};
use crate::git::Error;
use crate::sandbox::{
    Access, Hosts, Part, Rendering, SandboxPaths,
    shell::{self, Finished},
};

/// An agent's command, or a check.
pub struct Script<'a> {
    pub text: &'a str,
    /// The checkout in which it starts. Without one, it starts in the folder that holds them all.
    pub position: Option<usize>,
    /// The hosts that it may reach, in addition to those that its repository allows.
    pub hosts: Hosts,
    /// A limit that the caller asks for. It applies only if it is shorter than the runner's.
    pub time_limit: Option<Duration>,
    /// The bytes that its result may take.
    pub room: usize,
}

impl Checkouts<'_> {
    pub async fn run(&mut self, script: Script<'_>) -> Result<Output, Error> {
        self.lend_for(script.text).await?;
        let paths = self.paths(script.position, true)?;
        let access = self.access(script.position, script.hosts);
        let limit = self.owner.command_time;
        let time_limit = script.time_limit.map_or(limit, |asked| asked.min(limit));
        Ok(self.shell(script.text, &paths, &access, time_limit, script.room).await?.output)
    }

    pub(super) async fn shell(
        &self,
        script: &str,
        paths: &SandboxPaths,
        access: &Access,
        time_limit: Duration,
        room: usize,
    ) -> io::Result<Finished> {
        let command = shell::Command { script, paths, access, time_limit, mask: &self.mask, room };
        let finished = shell::run(self.sandbox, command, self.owner.halt.raised()).await;
        // A command can fill the disk between two of the periodic checks.
        self.store.relieve().await;
        finished
    }

    /// The paths for a program that starts in the checkout at `position`, or else in the folder
    /// above all.
    pub fn paths(&mut self, position: Option<usize>, may_write: bool) -> io::Result<SandboxPaths> {
        let folder = self.folder(position)?;
        let dir =
            self.dir.as_ref().ok_or_else(|| io::Error::other("the checkouts are not open"))?;
        let mut paths = self.paths_over(dir, self.all.iter().map(|checkout| &checkout.content));
        if !may_write {
            paths.write.clear();
        }
        Ok(SandboxPaths { folder, ..paths })
    }

    /// The paths of `dir` alone, before any checkout is added to them.
    pub(super) fn paths_in(&self, dir: &AttemptDir) -> SandboxPaths {
        SandboxPaths {
            root: dir.files(),
            private: dir.private().to_owned(),
            store: self.store.home.clone(),
            has_fixed_paths: self.sandbox.has_fixed_paths(),
            folder: dir.part(Part::Code),
            read: Vec::new(),
            write: Vec::new(),
        }
    }

    /// A program writes inside of each checkout, and cannot replace one.
    pub(super) fn paths_over<'c>(
        &self,
        dir: &AttemptDir,
        contents: impl Iterator<Item = &'c Content>,
    ) -> SandboxPaths {
        let mut paths = self.paths_in(dir);
        for content in contents {
            let mirrors = content.trees.iter().map(|(_, tree)| &tree.mirror);
            paths.read.extend(mirrors.flat_map(|mirror| [mirror.objects(), mirror.lfs_objects()]));
            paths.write.push(content.root().folder.clone());
        }
        if paths.write.is_empty() {
            paths.write.push(paths.folder.clone());
        }
        paths
    }

    /// The variables and hosts for an agent's command or a check. One that starts above the
    /// checkouts gets those of them all.
    pub fn access(&self, position: Option<usize>, more: Hosts) -> Access {
        let checkouts = position.map_or(&self.all[..], |position| &self.all[position..=position]);
        let mut access = self.access_without_exports(checkouts, more);
        let exports = checkouts
            .iter()
            .flat_map(|checkout| &checkout.setup)
            .map(|setup| setup.exports.clone());
        access.variables.extend(exports.flatten());
        access
    }

    pub(super) fn access_without_exports(&self, checkouts: &[Checkout], more: Hosts) -> Access {
        let mut variables = self.packages.public.variables.clone();
        let mut allowed = Vec::<Host>::new();
        for checkout in checkouts {
            let given = &checkout.repo.environment;
            let secrets = checkout.secrets_named(&given.command_secrets);
            variables.extend(given.env.clone());
            variables.extend(secrets.map(|(name, value)| (name.to_owned(), value.to_owned())));
            allowed.extend(given.allowed_hosts.iter().cloned());
        }
        let hosts = match more {
            Hosts::AnyPublic => Hosts::AnyPublic,
            Hosts::Only(more) => Hosts::Only([allowed, more].concat()),
        };
        Access { variables, hosts, max_file_bytes: Some(self.store.max_file_bytes()) }
    }
}

/// Writes the package managers' settings that the home folder lacks. A setup may have written its own.
pub(super) fn furnish_home(dir: &AttemptDir, settings: &Rendering) -> io::Result<()> {
    // Through this handle, no link that a setup has left leads out of the folder.
    let home = Dir::open_ambient_dir(dir.part(Part::Home), ambient_authority())?;
    let is_missing = |path: &str| {
        home.symlink_metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    };
    if is_missing(".cache") {
        home.create_dir(".cache")?;
    }
    for (path, content) in settings.files.iter().filter(|(path, _)| is_missing(path)) {
        home.create_dir_all(Path::new(".").join(path).with_file_name(""))?;
        home.write(path, content)?;
    }
    Ok(())
}
