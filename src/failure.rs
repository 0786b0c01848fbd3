//! How a command that has failed says so. With `--json`, the error is also the last line of standard output.

use std::{io::Write, process::ExitCode};

use serde_json::{Value, json};

use crate::terminal::{self, ClosedPipe};

/// What a shell reports for a program that a closed pipe has ended.
const CLOSED_PIPE: u8 = 141;

pub fn report(error: &anyhow::Error) -> ExitCode {
    if error.is::<ClosedPipe>() {
        return ExitCode::from(CLOSED_PIPE);
    }
    let detail = terminal::explained(error);
    let _ = writeln!(std::io::stderr(), "error: {detail}");
    let refusal = error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(naqsha_client::Error::Refused(problem)) => Some(json!(problem)),
        _ => None,
    });
    print_line(refusal.unwrap_or(json!({"code": "failed"})), &detail);
    ExitCode::FAILURE
}

/// For what clap has to say, which may also be the help or the version.
pub fn report_usage(error: &clap::Error) -> ! {
    if error.use_stderr() {
        print_line(json!({"code": "usage"}), error.to_string().trim());
    }
    error.exit()
}

fn print_line(mut fields: Value, detail: &str) {
    // The flags may not have been parsed, so they are read as they were typed.
    if std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json") {
        (fields["type"], fields["detail"]) = (json!("error"), json!(detail));
        terminal::print(&fields.to_string());
    }
}
