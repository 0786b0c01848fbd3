//! Runners that are started in another way than the test's own processes: as another user, on a
//! small disk, or as in a pod. Each gets a mount namespace, so nothing that it needs is changed on the machine.

use std::path::{Path, PathBuf};

use nix::{sys::signal::Signal, unistd::geteuid};
use tokio::process::Command;

use super::{Process, Service, World};

#[derive(Clone, Copy, PartialEq)]
pub enum User {
    Root,
    Ordinary,
    /// An ordinary user with what the chart gives a runner, under containerd's seccomp profile.
    InPod,
}

/// A pod has its own `/tmp`, shared memory and name, and its work volume has a short path.
const POD: &str = "for it in /tmp /dev/shm /dev/mqueue; do test ! -d $it || mount -t tmpfs tmpfs $it; done; \
    hostname pod; echo 127.0.0.1 pod | cat /etc/hosts - > hosts; mount --bind hosts /etc/hosts; mount --bind work /mnt; \
    export NAQSHA_SANDBOX=pod NAQSHA_WORK_DIR=/mnt TMPDIR=/mnt; ";

#[derive(Default)]
pub struct Machine<'a> {
    /// Variables that it gets beside the world's.
    pub variables: &'a [(&'a str, String)],
    /// Folders that it sees as `tools/0`, `tools/1` and so on in its own, where any user can read them.
    pub tools: &'a [PathBuf],
    pub disk_megabytes: Option<u32>,
    pub max_processes: Option<u32>,
}

/// The folder of such a runner, which is also its home. It can push to repositories in it.
pub struct Home {
    pub path: PathBuf,
    owner: Option<u32>,
    _folder: tempfile::TempDir,
}

impl Home {
    pub fn new(user: User) -> Self {
        let folder = tempfile::Builder::new()
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .tempdir_in(if user == User::InPod { "/var/tmp".into() } else { std::env::temp_dir() })
            .unwrap();
        // Each has an id of its own, since a limit on processes counts all of a user's.
        let owner = (user != User::Root && geteuid().is_root())
            .then(|| rand::random_range(100_000..200_000));
        Self { path: folder.path().to_owned(), owner, _folder: folder }
    }

    /// Makes all that is in it the runner's own.
    pub fn hand_over(&self) {
        if let Some(id) = self.owner {
            let changed = std::process::Command::new("chown")
                .args(["-hR", &format!("{id}:{id}")])
                .arg(&self.path)
                .status();
            assert!(changed.unwrap().success());
        }
    }
}

impl World {
    /// Puts such a runner in the place of the world's own.
    pub async fn replace_runner(&mut self, user: User, home: &Home, machine: Machine<'_>) {
        for mut runner in std::mem::take(&mut self.runners) {
            runner.end_with(Signal::SIGTERM).await;
        }
        let runner = self.runner_on(user, home, machine).await;
        self.runners.push(runner);
    }

    pub async fn runner_on(&self, user: User, home: &Home, machine: Machine<'_>) -> Process {
        let (folder, program) = (home.path.display(), Path::new(env!("CARGO_BIN_EXE_naqsha")));
        let mut script = format!(
            "mkdir -p {folder}/work {folder}/tools; cd {folder}; touch naqsha; mount --bind {} naqsha; ",
            program.display()
        );
        for (n, tool) in machine.tools.iter().enumerate() {
            script += &format!("mkdir -p tools/{n}; mount --bind {} tools/{n}; ", tool.display());
        }
        script.extend(
            machine
                .disk_megabytes
                .map(|size| format!("mount -t tmpfs -o size={size}m tmpfs work; ")),
        );
        let mut filter = "";
        if user == User::InPod {
            std::fs::write(home.path.join("containerd.py"), include_str!("containerd.py")).unwrap();
            script += POD;
            filter = "/usr/bin/python3 containerd.py";
        }
        let as_user = match (home.owner, user) {
            (Some(id), _) => {
                format!("chown {id} . work; exec setpriv --reuid {id} --regid {id} --clear-groups")
            }
            (None, User::Ordinary | User::InPod) => {
                format!("exec unshare --map-user={} --map-group=1000", geteuid())
            }
            (None, User::Root) => "exec".to_owned(),
        };
        let limit =
            machine.max_processes.map(|most| format!("prlimit --nproc={most}")).unwrap_or_default();
        script += &format!("{as_user} {limit} {filter} ./naqsha serve runner --listen 127.0.0.1:0");

        let (own, _tether) = self.command(Service::Runner);
        let (mut command, tether) =
            naqsha_tether::command("unshare", naqsha_tether::Signal::Kill).unwrap();
        command
            .args((!geteuid().is_root()).then_some("--map-root-user"))
            .args(["--mount", "--ipc", "--uts", "sh", "-ec", &script]);
        command
            .env_clear()
            .envs(own.as_std().get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.env("HOME", &home.path).env("NAQSHA_WORK_DIR", home.path.join("work"));
        command.envs(machine.variables.iter().cloned());
        let mut command = Command::from(command);
        command.kill_on_drop(true);
        Process::serving(command, tether).await
    }

    /// A repository in a runner's own folder. The world must allow every local path.
    pub async fn repo_in(&self, home: &Home, name: &str, files: &[(&str, &str)]) -> super::Repo {
        let mut repo = super::Repo::create(&home.path.join(name), files);
        repo.id =
            super::id(&self.ok("repo.add", super::json!({"name": name, "url": repo.path})).await);
        repo
    }
}
