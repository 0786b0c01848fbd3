//! Exports and imports a workspace's whole memory. A file may be larger than one message, so an
//! import is staged in parts, and then written in one commit.

mod export;
mod import;
mod links;
mod staging;

pub use self::{
    export::{expire_exports, export},
    import::commit,
    staging::{expire_staged, stage},
};
