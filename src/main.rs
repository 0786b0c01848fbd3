//! The one executable: the services, a local stack of them, and the client commands.

mod approvals;
mod cli;
mod demo;
mod diff;
mod memory;
mod plan;
mod server;
mod signals;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use self::cli::{Cli, Command};

fn main() -> ExitCode {
    naqsha_sandbox::become_warden_if_asked();
    // A small model is faster on one thread for each text than spread over several.
    if std::env::var_os(naqsha_embed::THREADS_VARIABLE).is_none() {
        // SAFETY: no other thread has been started yet.
        #[expect(unsafe_code, reason = "the model's library takes this only from the environment")]
        unsafe {
            std::env::set_var(naqsha_embed::THREADS_VARIABLE, "1");
        }
    }
    run()
}

#[tokio::main]
async fn run() -> ExitCode {
    let Cli { command, log } = Cli::parse();
    naqsha_telemetry::init(log.as_deref().unwrap_or(match command {
        Command::Serve(_) => "warn,naqsha=info",
        Command::Up(_) | Command::Migrate(_) => "error,naqsha=warn,naqsha_memory=info",
        Command::Plan(_)
        | Command::Demo(_)
        | Command::SignIn(_)
        | Command::Diff(_)
        | Command::Approvals(_)
        | Command::Memory(_) => "error",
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
        Command::Approvals(args) => approvals::run(args).await,
        Command::SignIn(args) => server::sign_in(args).await.map(|()| ExitCode::SUCCESS),
        Command::Diff(args) => diff::run(args).await,
        Command::Memory(args) => memory::run(args).await,
        Command::Demo(args) => demo::run(args).await,
    };
    result.unwrap_or_else(|error| {
        // An error that quotes its cause would otherwise be followed by that cause again.
        let causes = error.chain().map(ToString::to_string);
        let text =
            causes.reduce(
                |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") },
            );
        eprintln!("error: {}", plan::printable(&text.unwrap_or_default()));
        ExitCode::FAILURE
    })
}
