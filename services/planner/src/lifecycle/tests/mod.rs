//! The lifecycle's tests. They need no database, because [`world`] keeps a workspace in memory.

mod calls;
mod invariants;
mod runs;
mod sequences;
mod store;
mod world;
