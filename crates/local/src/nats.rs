//! A nats-server with JetStream, and with a second user that can do only what a runner needs.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    net::TcpStream,
    path::PathBuf,
    process::Command,
    time::Duration,
};

use naqsha_protocol::nats::Permissions;
use naqsha_tether::{Signal, Tether};
use serde_json::json;

use crate::{
    DataDir, Error, find,
    supervisor::{Recipe, Supervisor},
};

pub struct Nats {
    pub url: String,
    pub runner_url: String,
    _server: Supervisor,
}

struct Server {
    program: PathBuf,
    folder: PathBuf,
    /// Tells this server from another that has taken its port.
    name: String,
    port: u16,
}

impl Nats {
    /// Finds the `nats-server` program.
    pub fn locate() -> Result<PathBuf, Error> {
        let program = find("nats-server", []).or_else(|| find("nats-server", ["/usr/sbin".into()]));
        program.ok_or(Error::Missing {
            program: "nats-server",
            package: "it (apt install nats-server, or brew install nats-server)",
            setting: "NAQSHA_NATS_URL",
        })
    }

    pub fn start(dir: &DataDir) -> Result<Self, Error> {
        let program = Self::locate()?;
        let (password, runner_password) =
            (dir.password("nats-password")?, dir.password("nats-runner-password")?);

        let permissions = Permissions::of_runners("*");
        let (server, port) = Supervisor::start(dir.path().join("nats.log"), || {
            let (port, name) = (dir.port("nats")?, format!("naqsha-{:x}", rand::random::<u32>()));
            let config = json!({
                "server_name": name,
                "pid_file": "nats.pid",
                "listen": format!("127.0.0.1:{port}"),
                "jetstream": {"store_dir": "nats"},
                "authorization": {"users": [
                    {"user": "naqsha", "password": password},
                    {"user": "runner", "password": runner_password, "permissions": permissions},
                ]},
            });
            dir.write("nats.conf", &format!("{config:#}\n"))?;
            Ok((Server { program: program.clone(), folder: dir.path().into(), name, port }, port))
        })?;
        Ok(Self {
            url: format!("nats://naqsha:{password}@127.0.0.1:{port}"),
            runner_url: format!("nats://runner:{runner_password}@127.0.0.1:{port}"),
            _server: server,
        })
    }
}

impl Recipe for Server {
    const NAME: &'static str = "nats-server";

    fn command(&self, log: &File) -> io::Result<(Command, Tether)> {
        let (mut command, tether) = naqsha_tether::command(&self.program, Signal::Interrupt)?;
        command.args(["--config", "nats.conf"]).current_dir(&self.folder).env_clear();
        command.stdout(log.try_clone()?).stderr(log.try_clone()?);
        Ok((command, tether))
    }

    fn is_ready(&self, _: u32) -> bool {
        let greeting = || {
            let connection = TcpStream::connect(("127.0.0.1", self.port))?;
            connection.set_read_timeout(Some(Duration::from_secs(1)))?;
            BufReader::new(connection).lines().next().transpose()
        };
        greeting().is_ok_and(|line| line.is_some_and(|line| line.contains(&self.name)))
    }
}
