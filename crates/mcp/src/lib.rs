//! The Model Context Protocol in both directions: serving a set of tools, and using another server's.

pub mod client;
mod server;

pub use self::server::{Answer, Call, Offer, Tools, answer};
