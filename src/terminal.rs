//! Showing things to the person at the terminal, and asking them.

use std::{
    io::{IsTerminal, Write},
    sync::LazyLock,
};

use tokio::sync::{Mutex, mpsc};

/// One reader, on a thread that does not hold up an exit, so that a prompt can be given up on.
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

/// Text from a model or a repository, without the characters that a terminal would obey.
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

/// Prints a line. False if its reader has gone, as `head` does, which is no failure.
pub fn print(line: &str) -> bool {
    writeln!(std::io::stdout(), "{line}").is_ok()
}

/// An error that quotes its cause would otherwise be followed by that cause again.
pub fn explained(error: &anyhow::Error) -> String {
    let causes = error.chain().map(ToString::to_string);
    let text = causes.reduce(
        |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") },
    );
    printable(&text.unwrap_or_default())
}

/// None at the end of the input.
pub async fn ask(prompt: &str) -> Option<String> {
    let (mut lines, is_terminal) = (LINES.lock().await, std::io::stdin().is_terminal());
    // What a person typed before they saw this was not meant for it.
    while is_terminal && lines.try_recv().is_ok() {}
    eprint!("{prompt}");
    std::io::stderr().flush().ok()?;
    let answer = lines.recv().await;
    // Only a terminal echoes the end of the line.
    if answer.is_none() || !is_terminal {
        eprintln!();
    }
    Some(answer?.trim().to_owned())
}
