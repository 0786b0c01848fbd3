//! Where names are defined and used in source code, from tree-sitter's tags. It does no I/O.
//!
//! A file's [`Tags`] depend only on its language and its bytes, so they can be cached by blob.

mod language;
mod rust_tests;
mod search;
mod tags;

pub use self::{
    language::Language,
    rust_tests::RustFile,
    search::{Hit, Index},
    tags::Tags,
};
