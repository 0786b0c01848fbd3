//! Steps that deliver working code.

mod checks;
mod compaction;
mod conflicts;
mod cost;
mod delegation;
mod index;
