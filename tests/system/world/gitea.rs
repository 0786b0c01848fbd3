//! A real Gitea.

use std::{os::unix::process::CommandExt, process::Stdio};

use naqsha_tether::Signal;
use nix::unistd::{User, geteuid};
use reqwest::Method;
use serde_json::Value;

use super::{Process, eventually, http, servers::free_port};

const PASSWORD: &str = "dummy-password";

pub struct Gitea {
    pub url: String,
    pub ssh_port: u16,
    _server: Process,
    _folder: tempfile::TempDir,
}

impl Gitea {
    /// It has one user, `bot`. Gitea refuses to run as root, and may not be able to read root's folders.
    pub async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let user =
            if geteuid().is_root() { User::from_name("nobody") } else { User::from_uid(geteuid()) };
        let (user, home, (port, ssh_port)) =
            (user.unwrap().unwrap(), folder.path(), (free_port(), free_port()));
        let installed = std::env::var_os("NAQSHA_GITEA")
            .expect("scripts/test sets NAQSHA_GITEA to the gitea program");
        std::fs::copy(installed, home.join("gitea")).unwrap();
        let url = format!("http://127.0.0.1:{port}");
        let settings = format!(
            "RUN_USER={}\nWORK_PATH={}\n\
             [server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nROOT_URL={url}/\nOFFLINE_MODE=true\n\
             START_SSH_SERVER=true\nSSH_LISTEN_HOST=127.0.0.1\nSSH_PORT={ssh_port}\n\
             BUILTIN_SSH_SERVER_USER=git\n\
             [database]\nDB_TYPE=sqlite3\n\
             [security]\nINSTALL_LOCK=true\n\
             [cron.update_checker]\nENABLED=false\n\
             [webhook]\nALLOWED_HOST_LIST=loopback\n\
             [log]\nLEVEL=Error\n",
            user.name,
            home.display(),
        );
        std::fs::write(home.join("app.ini"), settings).unwrap();
        for path in [home, &home.join("app.ini")] {
            std::os::unix::fs::chown(path, Some(user.uid.as_raw()), None).unwrap();
        }
        let gitea = |arguments: &str| {
            let (mut command, tether) =
                naqsha_tether::command(home.join("gitea"), Signal::Kill).unwrap();
            command
                .env_clear()
                .envs([("PATH", "/usr/bin:/bin"), ("USER", &user.name)])
                .env("HOME", home);
            command.current_dir(home).uid(user.uid.as_raw()).stdout(Stdio::null());
            command.arg("--config").arg(home.join("app.ini")).args(arguments.split(' '));
            (tokio::process::Command::from(command), tether)
        };
        let create = format!(
            "admin user create --username bot --password {PASSWORD} --email bot@example.com \
             --must-change-password=false"
        );
        for arguments in ["migrate", &create] {
            let (mut command, _tether) = gitea(arguments);
            assert!(command.status().await.unwrap().success());
        }
        let (command, tether) = gitea("web");
        let _server = Process::spawn(command, tether);
        eventually("Gitea", async || http().get(format!("{url}/api/healthz")).send().await.is_ok())
            .await;
        Self { url, ssh_port, _server, _folder: folder }
    }

    /// Posts `body`, or reads if that is null.
    pub async fn api(&self, path: &str, body: Value) -> Value {
        self.send(if body.is_null() { Method::GET } else { Method::POST }, path, body).await
    }

    pub async fn add_user(&self, name: &str) {
        let form = format!(
            "user_name={name}&email={name}%40example.com&password={PASSWORD}&retype={PASSWORD}"
        );
        let request = http()
            .post(format!("{}/user/sign_up", self.url))
            .header("content-type", "application/x-www-form-urlencoded");
        request.body(form).send().await.unwrap();
    }

    pub async fn send(&self, method: Method, path: &str, body: Value) -> Value {
        self.send_as("bot", method, path, body).await
    }

    pub async fn send_as(&self, user: &str, method: Method, path: &str, body: Value) -> Value {
        let request = http().request(method, format!("{}/api/v1/{path}", self.url));
        let request = if body.is_null() { request } else { request.json(&body) };
        let response = request.basic_auth(user, Some(PASSWORD)).send().await.unwrap();
        let (status, reply) = (response.status(), response.text().await.unwrap());
        assert!(status.is_success(), "{path}: {status} {reply}");
        serde_json::from_str(&reply).unwrap_or_default()
    }
}
