//! A Postgres cluster.
//!
//! Postgres refuses to run as root, and another user cannot pass through root's private folders.
//! So under root it is handed its folder as an open descriptor, and reaches it through `/proc`.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io,
    os::unix::{fs::chown, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use naqsha_tether::{Signal, Tether};
use nix::unistd::{User, geteuid};

use crate::{
    At, DataDir, Error, find,
    supervisor::{Recipe, Supervisor, last_lines},
};

pub struct Postgres {
    /// The URL to connect with. Its user may create databases.
    pub url: String,
    _server: Supervisor,
}

#[derive(Clone)]
struct Cluster {
    programs: PathBuf,
    folder: PathBuf,
    /// The user who runs Postgres, if this process is root.
    user: Option<User>,
    port: u16,
}

impl Postgres {
    /// Finds the folder of the newest installed version's programs.
    pub fn locate() -> Result<PathBuf, Error> {
        programs(None)
    }

    pub fn start(dir: &DataDir) -> Result<Self, Error> {
        let (folder, log) = (dir.path().join("postgres"), dir.path().join("postgres.log"));
        let version = fs::read_to_string(folder.join("data/PG_VERSION")).ok();
        let cluster = Cluster {
            programs: programs(version.as_deref())?,
            folder,
            user: unprivileged_user()?,
            port: 0,
        };
        let password = dir.password("postgres-password")?;
        if version.is_none() {
            cluster.create(&password, &log)?;
        }
        let (server, port) = Supervisor::start(log, || {
            let port = dir.port("postgres")?;
            Ok((Cluster { port, ..cluster.clone() }, port))
        })?;
        Ok(Self {
            url: format!("postgres://naqsha:{password}@127.0.0.1:{port}/postgres"),
            _server: server,
        })
    }
}

impl Cluster {
    /// Runs `initdb` in a temporary folder and then renames that, so that an interrupted run is
    /// never mistaken for a complete cluster.
    fn create(&self, password: &str, log: &Path) -> Result<(), Error> {
        let (new, password_file) = (self.folder.join("new"), self.folder.join("password"));
        let create = || {
            fs::create_dir_all(&self.folder)?;
            fs::set_permissions(&self.folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            if new.exists() {
                fs::remove_dir_all(&new)?;
            }
            fs::write(&password_file, password)?;
            for path in [&self.folder, &password_file] {
                chown(path, self.user.as_ref().map(|user| user.uid.as_raw()), None)?;
            }
            let (mut initdb, _tether) = self.program("initdb", &File::create(log)?)?;
            initdb.args([
                "--username=naqsha",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
            ]);
            initdb
                .arg("-D")
                .arg(self.inside("new"))
                .arg("--pwfile")
                .arg(self.inside("password"))
                .status()
        };
        if !create().at(&self.folder)?.success() {
            return Err(Error::Start { server: "initdb", why: last_lines(log) });
        }
        fs::remove_file(&password_file)
            .and_then(|()| fs::rename(&new, self.folder.join("data")))
            .at(new)
    }

    fn program(&self, name: &str, log: &File) -> io::Result<(Command, Tether)> {
        // The folder goes in as standard output, and the shell moves it to descriptor 9.
        let (mut command, tether) = naqsha_tether::command("/bin/sh", Signal::Interrupt)?;
        command.args(["-c", r#"exec "$@" 9>&1 1>&2"#, name]).arg(self.programs.join(name));
        command.stdout(File::open(&self.folder)?).stderr(log.try_clone()?);
        command.current_dir("/").env_clear().env("LC_ALL", "C");
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        Ok((command, tether))
    }

    /// The path by which Postgres reaches `name` in its folder.
    fn inside(&self, name: &str) -> PathBuf {
        self.user.as_ref().map_or(&*self.folder, |_| Path::new("/proc/self/fd/9")).join(name)
    }
}

impl Recipe for Cluster {
    const NAME: &'static str = "Postgres";

    fn command(&self, log: &File) -> io::Result<(Command, Tether)> {
        let (mut command, tether) = self.program("postgres", log)?;
        command.arg("-D").arg(self.inside("data")).args([
            "-h",
            "127.0.0.1",
            "-p",
            &self.port.to_string(),
        ]);
        command.args(["-c", "unix_socket_directories=", "-c", "max_connections=300"]);
        Ok((command, tether))
    }

    fn is_ready(&self, process: u32) -> bool {
        let status =
            fs::read_to_string(self.folder.join("data/postmaster.pid")).unwrap_or_default();
        status.starts_with(&format!("{process}\n")) && status.trim_end().ends_with("\nready")
    }
}

/// The folder of Postgres's programs: of the version that made the data, or else of the newest.
fn programs(version: Option<&str>) -> Result<PathBuf, Error> {
    let mut versions: Vec<u32> = (14..30).collect();
    versions.sort_by_key(|number| {
        Reverse((version.map(str::trim) == Some(&number.to_string()), *number))
    });
    let places = [
        "/usr/lib/postgresql/",
        "/usr/pgsql-",
        "/opt/homebrew/opt/postgresql@",
        "/usr/local/opt/postgresql@",
    ];
    let folders = versions
        .iter()
        .flat_map(|number| places.map(|place| format!("{place}{number}/bin").into()));
    let initdb = find("initdb", folders).and_then(|initdb| initdb.canonicalize().ok());
    initdb.and_then(|initdb| Some(initdb.parent()?.to_owned())).ok_or(Error::Missing {
        program: "initdb",
        package: "Postgres 14 or later (apt install postgresql, or brew install postgresql@17)",
        setting: "NAQSHA_DATABASE_URL",
    })
}

fn unprivileged_user() -> Result<Option<User>, Error> {
    if !geteuid().is_root() {
        return Ok(None);
    }
    let user =
        ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok().flatten());
    let why = "it cannot run as root, and there is no user named postgres or nobody".to_owned();
    user.map(Some).ok_or(Error::Start { server: "Postgres", why })
}
