//! How this runner starts the programs of a run: confined, and with none of its own environment.
//!
//! - [`form`]: which form of the sandbox this machine allows
//! - [`pod`]: how programs share a pod
//! - [`paths`], [`variables`]: the files and the variables that a program gets
//! - [`hosts`], [`proxy`], [`destination`]: which hosts it may reach, and its one way to them
//! - [`packages`]: this machine's mirrors, with and without their credentials
//! - [`shell`], [`output`], [`mask`]: a command, and what is kept of its output

mod destination;
mod form;
mod git_wrapper;
mod hosts;
mod mask;
mod output;
mod packages;
mod paths;
mod pod;
mod proxy;
pub mod shell;
mod variables;

use std::{
    collections::BTreeMap,
    ffi::OsString,
    io,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
};

use naqsha_protocol::{api::server::SandboxReport, host::Host};
use naqsha_sandbox::{Confinement, Network, Program, Readable, Running};
use tokio::net::TcpListener;

use self::{form::Form, hosts::Routes, packages::Machine};
pub use self::{
    form::SandboxKind,
    hosts::Hosts,
    mask::Mask,
    packages::{PackageSettings, Rendering},
    paths::{Part, SandboxPaths},
    pod::Turn,
    proxy::Proxy,
};

/// The ports of a program's own loopback on which the runner listens. They are below the range from
/// which ports are given out, and no common tool uses them.
const PROXY_PORT: u16 = 18470;
const SERVICE_PORT: u16 = 18471;

pub type Variables = BTreeMap<String, String>;

#[derive(Debug, Clone, Default)]
pub struct SandboxConfig {
    pub kind: SandboxKind,
    /// More places that programs may read.
    pub read: Vec<PathBuf>,
    /// More places that they may write, and that all runs then share.
    pub write: Vec<PathBuf>,
    /// Places that they may not read, even inside of a system folder.
    pub hidden: Vec<PathBuf>,
    /// More variables that they inherit.
    pub variables: Vec<String>,
    /// Hosts that may be reached although their addresses are private.
    pub private_hosts: Vec<Host>,
}

pub struct Sandbox {
    form: Form,
    readable: Readable,
    shared: Vec<PathBuf>,
    inherited: Variables,
    routes: Arc<Routes>,
    machine: Machine,
}

/// What a program is given, beside its files.
#[derive(Clone, Default)]
pub struct Access {
    pub variables: Variables,
    pub hosts: Hosts,
    /// The largest file that it may write.
    pub max_file_bytes: Option<u64>,
}

pub struct Launch<'a> {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub paths: &'a SandboxPaths,
    pub access: &'a Access,
    /// The file that it reads, by its path outside.
    pub input: Option<PathBuf>,
    pub service: Option<ServicePort>,
    /// What [`Sandbox::turn`] has given.
    pub turn: Option<Turn>,
    pub output: Stdio,
    pub errors: Stdio,
}

/// A loopback address at which a program will reach something that the runner serves to it alone.
pub struct ServicePort {
    pub address: SocketAddr,
    /// None where the address is inside of a namespace that does not exist yet.
    listener: Option<TcpListener>,
}

pub struct Started {
    pub process: Running,
    /// None if the program's connections do not go through a proxy.
    pub proxy: Option<Proxy>,
    /// For [`Launch::service`]. It is missing if the sandbox failed to start.
    pub service: Option<TcpListener>,
    /// All that the program was started with.
    pub variables: Variables,
}

impl Sandbox {
    pub async fn new(config: &SandboxConfig, work_dir: &Path) -> Result<Self, String> {
        let machine = Machine::of_this_process();
        let packages = PackageSettings::read(&machine);
        let read = [&config.read[..], &packages.paths].concat();
        let hidden = [&config.hidden[..], &packages.hidden].concat();
        let mut readable = naqsha_sandbox::readable(&read, &hidden);
        let private_hosts = [&config.private_hosts[..], &packages.hosts].concat();
        let form = Form::detect(config, work_dir, &readable).await?;
        let mut inherited = variables::inherited(&config.variables);
        if let (Form::Pod(_) | Form::Landlock { .. }, Some(path)) =
            (&form, inherited.get_mut("PATH"))
        {
            let programs = git_wrapper::install(work_dir)
                .map_err(|error| format!("git cannot be made ready for commands: {error}"))?;
            *path = format!("{}:{path}", programs.display());
            readable.places.push(programs);
        }
        Ok(Self {
            form,
            readable,
            shared: config.write.clone(),
            inherited,
            routes: Arc::new(Routes::new(private_hosts, &machine, packages.proxy.as_deref())),
            machine,
        })
    }

    pub fn report(&self) -> SandboxReport {
        self.form.report()
    }

    /// What a model should know of where its commands run.
    pub fn describe(&self) -> &'static str {
        let text = match self.form {
            Form::Namespaces { .. } => include_str!("../../prompts/sandbox.md"),
            Form::Pod(_) => include_str!("../../prompts/pod_sandbox.md"),
            Form::Landlock { connects_directly: true, .. } => concat!(
                include_str!("../../prompts/strict_sandbox.md"),
                "Those two also give it sockets on localhost."
            ),
            Form::Landlock { .. } => include_str!("../../prompts/strict_sandbox.md"),
            Form::Unavailable(_) | Form::External => {
                "They run on the runner's own machine. Write only to the checkout and to `$TMPDIR`."
            }
        };
        text.trim_end()
    }

    /// Whether commands are confined well enough to run without a person's approval. `with_service`
    /// asks about the commands of a program that has a [`ServicePort`].
    pub fn confines(&self, with_service: bool) -> bool {
        match &self.form {
            Form::Namespaces { .. } | Form::Pod(_) | Form::External => true,
            Form::Landlock { support, .. } => support.ports || !with_service,
            Form::Unavailable(_) => false,
        }
    }

    /// True if every run sees its files at the same paths, so that what a setup has made in one folder
    /// works in a copy of it.
    pub fn has_fixed_paths(&self) -> bool {
        matches!(self.form, Form::Namespaces { .. })
    }

    /// The runner's own variables that programs get, which say which toolchains they use.
    pub fn inherited(&self) -> &Variables {
        &self.inherited
    }

    /// Reads the machine's package settings afresh, because the tokens in them are often renewed.
    pub fn package_settings(&self) -> PackageSettings {
        PackageSettings::read(&self.machine)
    }

    pub async fn service_port(&self) -> io::Result<ServicePort> {
        self.port(SERVICE_PORT).await
    }

    /// A proxy to every public host, for the runner's own git when a repository has named the URL.
    /// In a pod, programs can reach it too, so its URL has a password.
    pub async fn public_proxy(&self) -> io::Result<(Proxy, String)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let login = format!("git:{:032x}", rand::random::<u128>());
        let url = format!("http://{login}@{}", listener.local_addr()?);
        let routes = self.routes.clone();
        Ok((Proxy::serve(listener, Vec::new(), Hosts::AnyPublic, routes, Some(&login)), url))
    }

    /// For work of the runner's that opens a Unix socket. In a pod, where programs could reach that
    /// socket, it waits until none runs, and none starts while its result is held.
    pub async fn without_programs(&self) -> Option<Turn> {
        let Form::Pod(pod) = &self.form else { return None };
        Some(pod.alone().await)
    }

    /// In a pod, waits until a program with these paths may start. A program that `is_host` shares
    /// its turn with the commands of its own run.
    pub async fn turn(&self, paths: &SandboxPaths, is_host: bool) -> io::Result<Option<Turn>> {
        let Form::Pod(pod) = &self.form else { return Ok(None) };
        pod.turn(&paths.private, is_host).await.map(Some)
    }

    pub async fn start(&self, launch: Launch<'_>) -> io::Result<Started> {
        let Launch { paths, access, service, turn, .. } = launch;
        let proxy_port = match self.form.holds_to_proxy(&access.hosts) {
            true => Some(self.port(PROXY_PORT).await?),
            false => None,
        };
        let ports = Vec::from_iter(proxy_port.iter().chain(&service).map(|port| port.address));
        let (mut listen, mut forwarded) = (Vec::new(), Vec::new());
        let confinement = match &self.form {
            Form::Namespaces { bubblewrap } => {
                forwarded = self.routes.on_loopback(&access.hosts);
                forwarded.retain(|(address, _)| !ports.contains(address));
                listen.extend(
                    ports.iter().copied().chain(forwarded.iter().map(|(address, _)| *address)),
                );
                Confinement::Namespaces(paths.view(bubblewrap, &self.readable, &self.shared)?)
            }
            Form::Pod(_) => {
                let mut policy = paths.policy(&self.readable, &self.shared, Network::Loopback);
                // Landlock still keeps a program from the memory, variables and files of others.
                policy.read.push("/proc".into());
                policy.write.extend(pod::EMPTIED.iter().chain(&pod::TERMINALS).map(Into::into));
                Confinement::Landlock(policy)
            }
            Form::Landlock { connects_directly, .. } => {
                let network = match access.hosts {
                    Hosts::AnyPublic if *connects_directly => Network::Open,
                    Hosts::AnyPublic | Hosts::Only(_) if ports.is_empty() => Network::Closed,
                    Hosts::AnyPublic | Hosts::Only(_) => {
                        Network::Ports(ports.iter().map(SocketAddr::port).collect())
                    }
                };
                Confinement::Landlock(paths.policy(&self.readable, &self.shared, network))
            }
            Form::Unavailable(_) | Form::External => Confinement::None,
        };
        let proxy_address = proxy_port.as_ref().map(|port| port.address);
        let variables = self.variables_for(paths, access, proxy_address);
        let program = Program {
            path: launch.program,
            args: launch.args,
            env: variables.iter().map(|(name, value)| (name.into(), value.into())).collect(),
            folder: paths.inside(&paths.folder),
            input: launch.input.map(|file| paths.inside(&file)),
            listen,
            max_file_bytes: access.max_file_bytes,
        };
        let mut process =
            naqsha_sandbox::start(program, confinement, launch.output, launch.errors).await?;
        turn.map(|turn| pod::hold(turn, &process)).transpose()?;

        let mut received = std::mem::take(&mut process.listeners).into_iter();
        let [proxy, service] =
            [proxy_port, service].map(|port| port?.listener.or_else(|| received.next()));
        let forwards = received.zip(forwarded.into_iter().map(|(_, name)| name)).collect();
        let serve = |listener| {
            Proxy::serve(listener, forwards, access.hosts.clone(), self.routes.clone(), None)
        };
        Ok(Started { process, proxy: proxy.map(serve), service, variables })
    }

    async fn port(&self, in_namespace: u16) -> io::Result<ServicePort> {
        if self.has_fixed_paths() {
            let address = (Ipv4Addr::LOCALHOST, in_namespace).into();
            return Ok(ServicePort { address, listener: None });
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        Ok(ServicePort { address: listener.local_addr()?, listener: Some(listener) })
    }
}
