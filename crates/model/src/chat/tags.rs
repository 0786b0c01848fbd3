//! Reasoning that a server leaves in the text, between tags.

const TAGS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
];

/// Where the answer starts in a whole reply's text.
pub fn start_of_answer(text: &str) -> usize {
    let closed_by = match TAGS.iter().find(|(open, _)| text.trim_start().starts_with(open)) {
        Some((_, close)) => text.find(close).map_or(text.len(), |at| at + close.len()),
        // Some templates open the tag in the prompt, so that only its end is in the reply.
        None => match text.split_once("\n</think>\n") {
            Some((before, after)) if !before.contains("<think>") => text.len() - after.len(),
            _ => return 0,
        },
    };
    text.len() - text[closed_by..].trim_start().len()
}

/// Where the answer starts in a text that is still growing. None if that is not known yet.
pub fn start_so_far(text: &str) -> Option<usize> {
    let start = text.trim_start();
    match TAGS.iter().find(|(open, _)| start.starts_with(open) || open.starts_with(start)) {
        Some(_) if start.len() < 2 * "<think>".len() => None,
        Some(_) => Some(start_of_answer(text)).filter(|at| *at < text.len()),
        None => Some(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, answer: &str) {
        assert_eq!(&text[start_of_answer(text)..], answer);
    }

    #[test]
    fn reasoning_ends_with_its_tag() {
        check("\n<think>Hm.</think>\n\nYes.", "Yes.");
        check("[THINK]Hm.[/THINK]Yes.", "Yes.");
        check("Hm.\n</think>\n\nYes.", "Yes.");
        check("<think>Hm, and then", "");
    }

    #[test]
    fn an_answer_may_speak_of_tags() {
        for text in ["Strip `</think>` here.", "Like so:\n<think>\na\n</think>\nb"] {
            check(text, text);
        }
    }

    #[test]
    fn nothing_is_shown_while_it_may_be_reasoning() {
        let starts = ["", "<thi", "<think>Hm, well, maybe", "<think>Hm.</think> Y", "<b>"];
        assert_eq!(starts.map(start_so_far), [None, None, None, Some(19), Some(0)]);
    }
}
