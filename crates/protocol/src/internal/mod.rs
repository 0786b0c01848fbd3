//! The messages that services send to each other. None of them has an HTTP route, and none is part
//! of the released interface.

pub mod approval;
pub mod attachments;
pub mod attempt;
pub mod code;
pub mod mcp_tools;
pub mod memory;
pub mod outside;
pub mod presence;
pub mod probe;
pub mod removal;
pub mod round;
