//! Showing things to the person at the terminal, and asking them.

use std::{
    io::{IsTerminal, Write},
    sync::LazyLock,
};

use tokio::sync::{Mutex, mpsc};

/// The lines of standard input. One detached thread reads them, so that a prompt can be abandoned
/// without losing a line or delaying the exit.
static LINES: LazyLock<Mutex<mpsc::Receiver<String>>> = LazyLock::new(|| {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        std::io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.blocking_send(line))
    });
    Mutex::new(lines)
});

/// Replaces the control characters that a terminal would obey. Use it for all text from a model or
/// a repository.
pub fn printable(text: &str) -> String {
    let is_command =
        |c: char| (c.is_control() && !"\n\t".contains(c)) || ('\u{202a}'..='\u{202e}').contains(&c);
    text.replace("\r\n", "\n").replace(is_command, "\u{fffd}")
}

/// Returns at most `width` characters of the start of `text`, on one line and safe to print.
pub fn one_line(text: &str, width: usize) -> String {
    let words: Vec<&str> = text.split_whitespace().take(width).collect();
    let line = printable(&words.join(" "));
    match line.char_indices().nth(width) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

/// Whoever read the standard output has closed it, so the command ends without a word.
#[derive(Debug)]
pub struct ClosedPipe;

impl std::fmt::Display for ClosedPipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the standard output is closed")
    }
}

/// Says that a command is waiting for its gateway.
pub fn tell_of_outage() {
    let _ = writeln!(
        std::io::stderr(),
        "The gateway is out of reach. Waiting for it; nothing is lost."
    );
}

/// Prints a line. Returns false if the reader has closed the pipe, as `head` does, which is not an
/// error.
pub fn print(line: &str) -> bool {
    writeln!(std::io::stdout(), "{line}").is_ok()
}

/// Prints each item as a line of JSON, or else as `describe` puts it.
pub fn print_each<Item: serde::Serialize>(
    json: bool,
    items: &[Item],
    describe: impl Fn(&Item) -> String,
) {
    let shown =
        |item| if json { naqsha_protocol::text::to_json(item) } else { printable(&describe(item)) };
    items.iter().all(|item| print(&shown(item)));
}

/// Formats an error with its causes. A cause that the text already quotes is not repeated.
pub fn explained(error: &anyhow::Error) -> String {
    let causes = error.chain().map(ToString::to_string);
    let text = causes.reduce(
        |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") },
    );
    printable(&text.unwrap_or_default())
}

/// Shows a prompt and reads one line. Returns None at the end of the input.
pub async fn ask(prompt: &str) -> Option<String> {
    let mut lines = LINES.lock().await;
    let is_terminal = std::io::stdin().is_terminal();
    // Lines that were typed before the prompt appeared were not meant for it, so they are
    // discarded.
    while is_terminal && lines.try_recv().is_ok() {}
    eprint!("{prompt}");
    std::io::stderr().flush().ok()?;
    let answer = lines.recv().await;
    // Only a terminal echoes the line break, so in any other case it is printed here.
    if answer.is_none() || !is_terminal {
        eprintln!();
    }
    Some(answer?.trim().to_owned())
}
