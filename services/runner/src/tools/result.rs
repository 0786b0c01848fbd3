//! What a tool gives back.

use naqsha_protocol::{tool::Output, transcript::Image};

/// A call's result, with the images that go with it.
pub struct Done {
    pub output: Output,
    pub images: Vec<Image>,
}

impl From<Output> for Done {
    fn from(output: Output) -> Self {
        Self { output, images: Vec::new() }
    }
}

impl From<Result<Done, String>> for Done {
    fn from(done: Result<Done, String>) -> Self {
        done.unwrap_or_else(|why| Output::Err(why).into())
    }
}
