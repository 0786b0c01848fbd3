//! The variables that a program starts with.

use std::net::SocketAddr;

use super::{Access, Part, Sandbox, SandboxPaths, Variables, form::Form};

/// What a program inherits: enough to find its toolchains.
const INHERITED: [&str; 6] = ["PATH", "USER", "LANG", "TZ", "GOROOT", "JAVA_HOME"];
/// Version managers look in the home folder, which a program does not share with the runner.
const MANAGERS: [(&str, &str); 4] = [
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("VOLTA_HOME", ".volta"),
];
const FIXED: [(&str, &str); 5] = [
    ("LANG", "C.UTF-8"),
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
];
/// Tools differ in which case they read. The last two are for Yarn 2 and later.
const PROXY_NAMES: [&str; 6] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "http_proxy",
    "https_proxy",
    "YARN_HTTP_PROXY",
    "YARN_HTTPS_PROXY",
];
const NO_PROXY_NAMES: [&str; 2] = ["NO_PROXY", "no_proxy"];
/// A program's own servers. Some tools cannot read a range of addresses, and pass over it.
const OWN_HOSTS: &str = "localhost,127.0.0.1,::1,0.0.0.0,sandbox,.localhost,127.0.0.0/8";
const OWN_HOSTS_FOR_JAVA: &str = "localhost|*.localhost|127.*|[::1]|0.0.0.0|sandbox";
/// From 3.9 on, Maven reads the JVM's proxy only when it is told to.
const MAVEN_READS_PROXY: &str = "-Daether.connector.http.useSystemProperties=true";
const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// The runner's own variables that pass to every program, with those that the operator has named.
pub fn inherited(named: &[String]) -> Variables {
    let of_runner = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?));
    let managers = MANAGERS.iter().filter_map(|(name, folder)| {
        let usual = std::env::home_dir().map(|home| home.join(folder)).filter(|path| path.exists());
        of_runner(name).or_else(|| Some(((*name).to_owned(), usual?.to_str()?.to_owned())))
    });
    let names = INHERITED.into_iter().chain(named.iter().map(String::as_str));
    managers.chain(names.filter_map(of_runner)).collect()
}

impl Sandbox {
    pub(super) fn variables_for(
        &self,
        paths: &SandboxPaths,
        access: &Access,
        proxy: Option<SocketAddr>,
    ) -> Variables {
        let [home, mut temporary] = [Part::Home, Part::Temporary]
            .map(|part| paths.inside(&paths.part(part)).display().to_string());
        // The run's own folder has too long a path for the Unix sockets that tests make in it.
        if let Form::Pod(_) = self.form {
            temporary = "/tmp".to_owned();
        }
        let mut variables =
            Variables::from_iter(FIXED.map(|(name, value)| (name.into(), value.into())));
        variables.insert("XDG_CACHE_HOME".into(), format!("{home}/.cache"));
        // A program that nothing confines goes out as the runner does.
        if self.form.report().form.is_none() {
            let names = PROXY_NAMES.iter().chain(&NO_PROXY_NAMES);
            variables.extend(names.filter_map(|name| {
                Some((name.to_string(), self.machine.variable(name)?.to_owned()))
            }));
        }
        variables.extend(self.inherited.clone());
        variables.extend(access.variables.clone());

        // The JVM reads none of the variables below.
        let mut java = Vec::from_iter(variables.remove(JAVA_OPTIONS));
        java.push(format!("-Duser.home='{home}' -Djava.io.tmpdir='{temporary}'"));
        if let Some(proxy) = proxy {
            variables.retain(|name, _| !name.eq_ignore_ascii_case("all_proxy"));
            variables.extend(PROXY_NAMES.map(|name| (name.into(), format!("http://{proxy}"))));
            variables.extend(NO_PROXY_NAMES.map(|name| (name.into(), OWN_HOSTS.into())));
            let (host, port) = (proxy.ip(), proxy.port());
            java.extend(
                ["http", "https"].map(|scheme| {
                    format!("-D{scheme}.proxyHost={host} -D{scheme}.proxyPort={port}")
                }),
            );
            java.push(format!("-Dhttp.nonProxyHosts={OWN_HOSTS_FOR_JAVA} {MAVEN_READS_PROXY}"));
        }
        variables.extend([
            (JAVA_OPTIONS.into(), java.join(" ")),
            ("HOME".into(), home),
            ("TMPDIR".into(), temporary),
        ]);
        variables
    }
}
