//! Keeping the values of secrets out of what is stored, shown or sent to a model.

use std::{io::Read, sync::Arc};

use aho_corasick::{AhoCorasick, MatchKind};
use naqsha_protocol::api::secrets::SHORTEST_SECRET;

const MASK: &[u8] = b"***";

#[derive(Clone, Default)]
pub struct Mask(Option<Arc<Finders>>);

struct Finders {
    /// Where two values overlap, this finds the longer.
    longest: AhoCorasick,
    /// Only this kind can search a stream.
    first: AhoCorasick,
}

/// Masks output that arrives in pieces, where a value may be split between two of them.
pub struct MaskedStream {
    mask: Mask,
    held: Vec<u8>,
}

impl Mask {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a str>) -> Self {
        // A value of several lines is printed with any line ending and indentation. The lines that
        // frame a key are the same in every key.
        let parts = values.into_iter().flat_map(|value| {
            let lines = value.lines().map(str::trim);
            let has_several = value.trim().contains('\n');
            let distinctive = lines
                .filter(move |line| has_several && line.len() >= 16 && !line.starts_with("-----"));
            distinctive.chain([value.trim()])
        });
        let parts = Vec::from_iter(parts.filter(|part| part.len() >= SHORTEST_SECRET));
        if parts.is_empty() {
            return Self(None);
        }
        let build = |kind| {
            let finder = AhoCorasick::builder().match_kind(kind).build(&parts);
            finder.expect("the limits on secrets are far below those of the automaton")
        };
        let (longest, first) = (build(MatchKind::LeftmostLongest), build(MatchKind::Standard));
        Self(Some(Arc::new(Finders { longest, first })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn text(&self, text: String) -> String {
        if !self.is_in(text.as_bytes()) {
            return text;
        }
        let mut stream = self.stream();
        let masked = [stream.push(text.as_bytes()), stream.finish()].concat();
        String::from_utf8_lossy(&masked).into_owned()
    }

    pub fn is_in(&self, bytes: &[u8]) -> bool {
        self.0.as_ref().is_some_and(|finders| finders.first.is_match(bytes))
    }

    /// A file that cannot be read to its end counts as holding a secret.
    pub fn is_in_file(&self, file: impl Read) -> bool {
        self.0.as_ref().is_some_and(|finders| finders.first.stream_find_iter(file).next().is_some())
    }

    pub fn stream(&self) -> MaskedStream {
        MaskedStream { mask: self.clone(), held: Vec::new() }
    }
}

impl MaskedStream {
    /// Gives what can be let through so far.
    pub fn push(&mut self, piece: &[u8]) -> Vec<u8> {
        self.held.extend(piece);
        let longest = self.mask.0.as_ref().map_or(0, |finders| finders.longest.max_pattern_len());
        self.release(self.held.len().saturating_sub(longest))
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.release(self.held.len())
    }

    /// Masks and returns the held bytes before `until`. The caller makes sure that any secret which
    /// starts there has arrived in full.
    fn release(&mut self, until: usize) -> Vec<u8> {
        let (mut masked, mut done) = (Vec::new(), 0);
        let found = self.mask.0.iter().flat_map(|finders| finders.longest.find_iter(&self.held));
        for value in found.take_while(|value| value.start() < until) {
            masked.extend(&self.held[done..value.start()]);
            masked.extend(MASK);
            done = value.end();
        }
        masked.extend(&self.held[done..until.max(done)]);
        self.held.drain(..until.max(done));
        masked
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_value_is_masked_wherever_the_output_is_split() {
        let (mask, text) = (Mask::of(["secret", "secret-and-more\n"]), "a secret-and-more, secret");
        for size in 1..text.len() {
            let mut stream = mask.stream();
            let pieces =
                Vec::from_iter(text.as_bytes().chunks(size).map(|piece| stream.push(piece)));
            assert_eq!([pieces.concat(), stream.finish()].concat(), b"a ***, ***", "{size}");
        }
    }

    #[test]
    fn each_line_of_a_key_is_masked_but_its_frame_marks_no_file() {
        let mask = Mask::of(["-----BEGIN KEY-----\nAAAAAAAAAAAAAAAAAAAA\n-----END KEY-----"]);
        assert_eq!(mask.text("  AAAAAAAAAAAAAAAAAAAA\r\n".into()), "  ***\r\n");
        assert!(!mask.is_in_file(&b"-----BEGIN KEY-----\nBBBB"[..]));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_secret_is_left_in_any_output_however_that_is_split(
            secrets in prop::collection::vec("[ab]{6,9}", 1..4),
            text in "[ab]{0,60}",
            size in 1..20_usize,
        ) {
            let mask = Mask::of(secrets.iter().map(String::as_str));
            let text = format!("{text}{}{text}", secrets[0]);
            let mut stream = mask.stream();
            let pieces = Vec::from_iter(text.as_bytes().chunks(size).map(|piece| stream.push(piece)));
            let masked = String::from_utf8([pieces.concat(), stream.finish()].concat()).unwrap();
            prop_assert!(secrets.iter().all(|secret| !masked.contains(secret)));
            prop_assert_eq!(masked, mask.text(text));
        }
    }
}
