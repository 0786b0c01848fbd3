//! The records that transitions read and change. Each knows which changes of its state are legal.

mod kind;
mod node;
mod orchestration;
mod request;
mod revision;
mod run;
mod space;
mod steering;
mod task;
mod ticket;

pub use self::{
    kind::*, node::*, orchestration::*, request::*, revision::*, run::*, space::*, steering::*,
    task::*, ticket::*,
};
