//! The records that transitions read and change. Each knows which changes of its state are legal.

mod node;
mod orchestration;
mod request;
mod revision;
mod run;
mod space;
mod steering;
mod ticket;

pub use self::{
    node::*, orchestration::*, request::*, revision::*, run::*, space::*, steering::*, ticket::*,
};
