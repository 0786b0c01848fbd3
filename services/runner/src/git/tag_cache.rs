//! The tags that a mirror has parsed for its code index, by blob.

use std::{collections::HashMap, sync::Arc};

use naqsha_index::{Language, Tags};

#[derive(Default)]
pub struct TagCache(pub HashMap<Source, Arc<Tags>>);

/// A blob, read as one language.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Source {
    pub blob: String,
    pub size: usize,
    pub language: Language,
}
