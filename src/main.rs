//! The one executable: the services, a local stack of them, and the client commands.

mod cli;
mod demo;
mod memory;
mod plan;
mod server;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use self::cli::{Cli, Command};

#[tokio::main]
async fn main() -> ExitCode {
    let Cli { command, log } = Cli::parse();
    naqsha_telemetry::init(log.as_deref().unwrap_or(match command {
        Command::Serve(_) => "warn,naqsha=info",
        Command::Up(_) | Command::Migrate(_) => "error,naqsha=warn,naqsha_memory=info",
        Command::Plan(_) | Command::Demo(_) | Command::Memory(_) => "error",
    }));
    // This fails only if there is one already.
    #[expect(deprecated, reason = "NATS and Postgres use ring too, and one TLS stack is enough")]
    let _ = rustls::crypto::ring::default_provider().install_default();

    let result = match command {
        Command::Up(args) => server::up(args).await.map(|()| ExitCode::SUCCESS),
        Command::Serve(args) => server::serve(args).await.map(|()| ExitCode::SUCCESS),
        Command::Migrate(args) => {
            server::migrate(&args.database_url).await.map(|()| ExitCode::SUCCESS)
        }
        Command::Plan(args) => plan::run(args).await,
        Command::Memory(args) => memory::run(args).await,
        Command::Demo(args) => demo::run(args).await,
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {}", plan::printable(&format!("{error:#}")));
        ExitCode::FAILURE
    })
}
