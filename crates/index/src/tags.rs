//! The tags of one file, packed so that those of a large repository fit in memory.

use std::{collections::BTreeMap, ops::Range};

use tree_sitter_tags::TagsContext;

use crate::Language;

/// A file with a longer line was not written by hand, and is slow to tag.
const MAX_LINE: usize = 4096;

#[derive(Debug, Default)]
pub struct Tags {
    /// Every distinct name, sorted and concatenated. Each of `names` is a range of this.
    text: Box<str>,
    names: Box<[Name]>,
    places: Box<[Occurrence]>,
    /// The names that this file defines, in lower case, each with its index in `names`.
    defined: Box<[(Box<str>, u32)]>,
}

#[derive(Debug)]
struct Name {
    text: Range<u32>,
    places: Range<u32>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Occurrence {
    /// Counts from 1.
    pub line: u32,
    pub is_definition: bool,
}

impl Tags {
    /// Extracts the tags of `source`. If it has syntax errors, whatever can be parsed is still
    /// tagged.
    pub fn read(language: Language, source: &[u8]) -> Self {
        if source.split(|byte| *byte == b'\n').any(|line| line.len() > MAX_LINE) {
            return Self::default();
        }
        let mut context = TagsContext::new();
        // For each name, the lines that have it, and whether each defines it.
        let mut found = BTreeMap::<&str, BTreeMap<u32, bool>>::new();
        let tags = context.generate_tags(language.configuration(), source, None);
        for tag in tags.into_iter().flat_map(|(tags, _)| tags.flatten()) {
            if let Some(Ok(name)) = source.get(tag.name_range).map(str::from_utf8) {
                let line = tag.span.start.row as u32 + 1;
                *found.entry(name).or_default().entry(line).or_default() |= tag.is_definition;
            }
        }
        let mut text = String::new();
        let mut names = Vec::new();
        let mut places = Vec::new();
        let mut defined = Vec::new();
        for (name, lines) in found {
            if lines.values().any(|is_definition| *is_definition) {
                defined.push((name.to_lowercase().into(), names.len() as u32));
            }
            let starts = (text.len() as u32, places.len() as u32);
            text += name;
            places.extend(
                lines.into_iter().map(|(line, is_definition)| Occurrence { line, is_definition }),
            );
            names.push(Name {
                text: starts.0..text.len() as u32,
                places: starts.1..places.len() as u32,
            });
        }
        Self {
            text: text.into(),
            names: names.into(),
            places: places.into(),
            defined: defined.into(),
        }
    }

    pub(crate) fn places_of(&self, wanted: &str) -> &[Occurrence] {
        let found = self.names.binary_search_by(|name| self.text[as_usize(&name.text)].cmp(wanted));
        found.map_or(&[], |at| &self.places[as_usize(&self.names[at].places)])
    }

    /// Each defined name in lower case, with all of its places.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&str, &[Occurrence])> {
        self.defined
            .iter()
            .map(|(name, at)| (&**name, &self.places[as_usize(&self.names[*at as usize].places)]))
    }
}

fn as_usize(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
