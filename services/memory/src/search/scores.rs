//! What a voice gives.

/// The most hits that a search gives, which is also how many each voice puts forward.
pub const DEPTH: usize = 100;

/// Keys of facts with one voice's scores, best first.
pub type Scores = Vec<(i64, f32)>;
