//! The rows that the loader reads, and the records that they stand for. A table keeps a record's kind
//! and state in optional columns, and here they become enums that carry their data.

mod catalog;
mod graphs;
mod row;
mod runs;
mod spaces;

pub use self::{
    catalog::*,
    graphs::*,
    row::{Loadable, Row},
    runs::*,
    spaces::*,
};
