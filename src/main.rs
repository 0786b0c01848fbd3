//! The one executable: the services, a local stack of them, and the client commands.

mod api;
mod approvals;
mod audit;
mod channel;
mod cli;
mod client;
mod demo;
mod diff;
mod doctor;
mod events;
mod evidence;
mod failure;
mod fleet;
mod mcp_server;
mod memory;
mod pipeline;
mod plan;
mod repo;
mod secret;
mod serve;
mod server;
mod settings;
mod sign_in;
mod signals;
mod spending;
mod terminal;
mod text_file;
mod trigger;
mod up;
mod upkeep;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use self::cli::{Cli, Command, LogFormat};

fn main() -> ExitCode {
    naqsha_sandbox::become_helper_if_asked();
    // SAFETY: no other thread has been started yet.
    #[expect(unsafe_code, reason = "clap and the model's library read the environment themselves")]
    unsafe {
        // Compose and Helm files often set a variable to nothing.
        for (name, value) in std::env::vars_os() {
            if value.is_empty() && name.as_encoded_bytes().starts_with(b"NAQSHA_") {
                std::env::remove_var(name);
            }
        }
        // A small model is faster on one thread for each text than spread over several.
        if std::env::var_os(naqsha_embed::THREADS_VARIABLE).is_none() {
            std::env::set_var(naqsha_embed::THREADS_VARIABLE, "1");
        }
    }
    let cli = Cli::try_parse().unwrap_or_else(|error| failure::report_usage(&error));
    start(cli).unwrap_or_else(|error| failure::report(&error))
}

fn start(Cli { command, log, log_format }: Cli) -> Result<ExitCode> {
    // Installing a provider fails only if one is installed already.
    #[expect(deprecated, reason = "NATS and Postgres use ring too, and one TLS stack is enough")]
    let _ = rustls::crypto::ring::default_provider().install_default();

    let (name, filter) = match &command {
        Command::Serve(args) => (format!("naqsha-{}", args.service), "warn,naqsha=info"),
        Command::Up(_) | Command::Migrate(_) => {
            ("naqsha".to_owned(), "error,naqsha=warn,naqsha_memory=info")
        }
        _ => ("naqsha".to_owned(), "error"),
    };
    let filter = log.as_deref().unwrap_or(filter);
    let logs_are_json = log_format == LogFormat::Json;
    let telemetry =
        naqsha_telemetry::init(naqsha_telemetry::Config { name, filter, logs_are_json });
    let _telemetry = telemetry.context("an OTEL_ setting is not valid")?;
    run(command)
}

#[tokio::main]
async fn run(command: Command) -> Result<ExitCode> {
    let succeeded = |()| ExitCode::SUCCESS;
    match command {
        Command::Up(args) => up::run(args).await.map(succeeded),
        Command::Serve(args) => serve::run(args).await.map(succeeded),
        Command::Migrate(args) => {
            let address = settings::database_address(&args.database_url, &args.database_url_file)?;
            server::migrate(&address).await.map(succeeded)
        }
        Command::Doctor(args) => doctor::run(args).await,
        Command::SignIn(args) => sign_in::run(args).await.map(succeeded),
        Command::Demo(args) => demo::run(args).await,
        Command::Plan(args) => plan::run(args).await,
        Command::Plans(args) => plan::list(args).await,
        Command::Follow(args) => plan::follow(args).await,
        Command::Api(args) => api::run(args).await,
        Command::Completions(args) => {
            let mut script = Vec::new();
            clap_complete::generate(args.shell, &mut Cli::command(), "naqsha", &mut script);
            terminal::print(&String::from_utf8_lossy(&script));
            Ok(ExitCode::SUCCESS)
        }
        Command::ScriptedModel => Ok(naqsha_scripted::serve_directed().await.map(succeeded)?),
        Command::FollowUp(args) => plan::follow_up(args).await,
        Command::Amend(args) => plan::amend(args).await,
        Command::Steer(args) => plan::steer(args).await,
        Command::Status(args) => plan::status(args).await,
        Command::Diff(args) => diff::run(args).await,
        Command::Approvals(args) => approvals::run(args).await,
        Command::Memory(args) => memory::run(args).await,
        Command::Pipeline(args) => pipeline::run(args).await,
        Command::Conversation(args) => upkeep::conversation(args).await,
        Command::Workspace(args) => upkeep::workspace(args).await,
        Command::Agent(args) => upkeep::agent(args).await,
        Command::Runner(args) => fleet::runner(args).await,
        Command::Server(args) => fleet::server(args).await,
        Command::Repo(args) => repo::run(args).await,
        Command::Secret(args) => secret::run(args).await,
        Command::McpServer(args) => mcp_server::run(args).await,
        Command::Trigger(args) => trigger::run(args).await,
        Command::Channel(args) => channel::run(args).await,
        Command::Events(args) => events::run(args).await,
        Command::Spending(args) => spending::run(args).await,
        Command::Audit(args) => audit::run(args).await,
    }
}
