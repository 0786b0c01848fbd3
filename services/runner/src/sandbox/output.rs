//! What is kept of a command's output: its start, its end, and the errors in between.

use std::{collections::VecDeque, sync::LazyLock};

use naqsha_protocol::text::cut_mark;
use regex::bytes::Regex;

/// The share of the room that is set aside for errors in the part that is cut.
const ERRORS_SHARE: usize = 16;
const MAX_ERROR_LINE: usize = 400;

static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m-u)^.*(?:[Ee]rror|ERROR|ERR!|[Ff]atal|FATAL|FAIL|panicked)\b.*$";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Default)]
pub struct Printed {
    /// The bytes that are kept from each end.
    kept: usize,
    /// The line that is being written, which a carriage return may yet draw again.
    line: Vec<u8>,
    is_after_return: bool,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    cut: u64,
    errors: Vec<u8>,
    room_for_errors: usize,
}

impl Printed {
    /// Keeps about `room` bytes.
    pub fn new(room: usize) -> Self {
        let room_for_errors = room / ERRORS_SHARE;
        Self { kept: (room - room_for_errors) / 2, room_for_errors, ..Self::default() }
    }

    /// As on a terminal, only the last drawing of a line counts.
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (text, rest) = bytes.split_at(memchr::memchr(b'\r', bytes).unwrap_or(bytes.len()));
            if !text.is_empty() && std::mem::take(&mut self.is_after_return) && text[0] != b'\n' {
                self.line.clear();
            }
            self.line.extend(text);
            let whole =
                memchr::memrchr(b'\n', text).map_or(0, |at| self.line.len() - text.len() + at + 1);
            let ready = if self.line.len() - whole > self.kept { self.line.len() } else { whole };
            let open = self.line.split_off(ready);
            let ready = std::mem::replace(&mut self.line, open);
            self.keep(&ready);
            self.is_after_return |= !rest.is_empty();
            bytes = rest.get(1..).unwrap_or_default();
        }
    }

    /// It ends with a line break, unless it is empty.
    pub fn into_text(mut self) -> String {
        let line = std::mem::take(&mut self.line);
        self.keep(&line);
        self.cut_tail();
        if self.cut > 0 {
            self.head.extend(cut_mark(self.cut).bytes());
        }
        if !self.errors.is_empty() {
            self.head
                .extend([b"[Among them were these lines:\n", &self.errors[..], b"]\n"].concat());
        }
        self.head.extend(self.tail);
        if self.head.last().is_some_and(|last| *last != b'\n') {
            self.head.push(b'\n');
        }
        String::from_utf8_lossy(&self.head).into_owned()
    }

    fn keep(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.kept - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        // The tail is cut in large pieces, so that few lines are split while it is searched for
        // errors.
        if self.tail.len() > 4 * self.kept {
            self.cut_tail();
        }
    }

    fn cut_tail(&mut self) {
        let length = self.tail.len().saturating_sub(self.kept);
        let tail = self.tail.make_contiguous();
        let line_end = memchr::memchr(b'\n', &tail[length..]).filter(|at| *at < MAX_ERROR_LINE);
        let length = line_end.filter(|_| length > 0).map_or(length, |at| length + at + 1);
        for line in ERROR.find_iter(&tail[..length]).map(|line| line.as_bytes()) {
            let line = &line[..line.len().min(MAX_ERROR_LINE)];
            if self.errors.len() + line.len() >= self.room_for_errors {
                break;
            }
            self.errors.extend(line.iter().chain(b"\n"));
        }
        self.tail.drain(..length);
        self.cut += length as u64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str, piece: usize) -> String {
        let mut printed = Printed::new(1600);
        text.as_bytes().chunks(piece).for_each(|bytes| printed.push(bytes));
        printed.into_text()
    }

    #[test]
    fn a_line_that_is_drawn_again_counts_once() {
        let bar = String::from_iter((0..500).map(|n| format!("\r{n}%")));
        for piece in [1, 2, 7, 4096] {
            let text = kept(&format!("{bar}\nwrong checksum\r\n{bar}\r\r\nlast\r"), piece);
            assert_eq!(text, "499%\nwrong checksum\n499%\nlast\n");
        }
    }

    #[test]
    fn an_error_in_the_part_that_is_cut_is_still_shown() {
        let noise = "Downloading a package\n".repeat(2000);
        let text = kept(&format!("first\n{noise}error: wrong checksum\n{noise}last"), 1000);
        assert!(text.starts_with("first\n") && text.ends_with("last\n") && text.len() < 1800);
        assert!(text.contains("these lines:\nerror: wrong checksum\n]"), "{text}");
    }

    #[test]
    fn one_endless_line_takes_bounded_room() {
        assert!(kept(&"x".repeat(100_000), 999).len() < 1800);
    }
}
