//! The types that services and clients exchange. Nothing here does I/O.

pub mod access;
pub mod api;
pub mod credentials;
pub mod event;
pub mod host;
pub mod id;
pub mod internal;
pub mod limit;
mod macros;
pub mod message;
pub mod mode;
pub mod nats;
pub mod operations;
pub mod page;
pub mod paths;
pub mod pool;
pub mod problem;
pub mod question;
pub mod repo_url;
pub mod text;
mod todo;
pub mod tool;
pub mod transcript;
mod violation;
