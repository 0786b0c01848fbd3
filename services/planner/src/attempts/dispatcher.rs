//! What one replica keeps in order to serve runners. None of it is needed for a right answer, so any
//! replica can serve any request.

use std::{sync::Arc, time::Duration};

use super::{assignments::Briefer, picks::Pickers};
use crate::{catalog::Offer, storage::Lines};

pub struct Dispatcher {
    /// How long a run stays with a runner that has gone silent.
    pub(super) lease: Duration,
    pub(super) lines: Lines,
    pub(super) pickers: Pickers,
    pub(super) briefer: Arc<Briefer>,
}

impl Dispatcher {
    pub fn new(lease: Duration, offer: Arc<Offer>) -> Self {
        let briefer = Arc::new(Briefer::new(offer));
        Self { lease, lines: Lines::default(), pickers: Pickers::default(), briefer }
    }
}
