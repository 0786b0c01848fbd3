//! Reading and checking the graphs that people and agents write. Nothing here does I/O.
//!
//! - [`shape`]: unique keys, known dependencies and no cycle, for plans and pipelines alike
//! - [`draft`], [`plan`], [`overlaps`]: a plan's fields, its compiled steps and its warnings
//! - [`placeholders`]: the `{{…}}` in a pipeline's nodes

pub mod differences;
pub mod draft;
pub mod overlaps;
pub mod placeholders;
pub mod plan;
pub mod shape;
