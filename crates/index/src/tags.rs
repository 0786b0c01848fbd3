//! The tags of one file, packed so that those of a large repository fit in memory.

use std::{collections::BTreeMap, ops::Range};

use tree_sitter_tags::TagsContext;

use crate::Language;

/// A file with a longer line was not written by hand, and is slow to tag.
const MAX_LINE: usize = 4096;

#[derive(Debug, Default)]
pub struct Tags {
    /// Every distinct name in order, end to end.
    text: Box<str>,
    names: Box<[Name]>,
    places: Box<[Place]>,
    /// The names that are defined here, in lower case, each with its place in `names`.
    defined: Box<[(Box<str>, u32)]>,
}

#[derive(Debug)]
struct Name {
    text: Range<u32>,
    places: Range<u32>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    /// Counts from 1.
    pub line: u32,
    pub is_definition: bool,
}

impl Tags {
    /// As much as can be made of `source`, which need not be valid.
    pub fn read(language: Language, source: &[u8]) -> Self {
        if source.split(|byte| *byte == b'\n').any(|line| line.len() > MAX_LINE) {
            return Self::default();
        }
        let (mut context, mut found) =
            (TagsContext::new(), BTreeMap::<&str, BTreeMap<u32, bool>>::new());
        let tags = context.generate_tags(language.configuration(), source, None);
        for tag in tags.into_iter().flat_map(|(tags, _)| tags.flatten()) {
            if let Some(Ok(name)) = source.get(tag.name_range).map(str::from_utf8) {
                *found
                    .entry(name)
                    .or_default()
                    .entry(tag.span.start.row as u32 + 1)
                    .or_default() |= tag.is_definition;
            }
        }
        let (mut text, mut names, mut places, mut defined) =
            (String::new(), Vec::new(), Vec::new(), Vec::new());
        for (name, lines) in found {
            if lines.values().any(|is_definition| *is_definition) {
                defined.push((name.to_lowercase().into(), names.len() as u32));
            }
            let starts = (text.len() as u32, places.len() as u32);
            text += name;
            places.extend(
                lines.into_iter().map(|(line, is_definition)| Place { line, is_definition }),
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

    pub(crate) fn places_of(&self, wanted: &str) -> &[Place] {
        let found = self.names.binary_search_by(|name| self.text[wide(&name.text)].cmp(wanted));
        found.map_or(&[], |at| &self.places[wide(&self.names[at].places)])
    }

    /// Each defined name in lower case, with all of its places.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&str, &[Place])> {
        self.defined
            .iter()
            .map(|(name, at)| (&**name, &self.places[wide(&self.names[*at as usize].places)]))
    }
}

fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
