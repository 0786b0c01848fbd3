//! Running services in this process, either alone or as a local stack with its own servers.

mod demo_model;
mod migrate;
pub mod process;
pub mod stack;

pub use self::migrate::migrate;
