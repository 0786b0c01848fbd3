//! Asking the person at the terminal.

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
