//! An agent's todo list, which a tool writes and which runs and events show.
//!
//! Models read the schemas of these types, so a doc comment here would change every prompt.

use crate::{
    macros::{replies, words},
    text::Text,
};

replies! {
    pub struct Todo {
        pub content: Text<256>,
        pub status: TodoStatus,
    }
}

words! {
    pub enum TodoStatus {
        Pending,
        InProgress,
        Completed,
    }
}
