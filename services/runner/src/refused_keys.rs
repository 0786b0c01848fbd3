//! The models whose runs this runner leaves to others, because its own key for them is refused.

use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crate::config::Config;

/// After this long the runner takes a run again, and so finds out whether its key works now.
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct RefusedKeys(Mutex<BTreeSet<String>>);

impl RefusedKeys {
    /// With no other runner to leave them to, it goes on taking the model's runs, so that each fails with the cause.
    pub fn note(&self, model: &str, has_other_runner: bool) {
        match has_other_runner {
            true => self.models().insert(model.to_owned()),
            false => self.models().remove(model),
        };
    }

    pub fn shunned_models(&self, config: &Config) -> Vec<String> {
        let recent = self.refusals(config).into_iter().filter(|(_, age)| *age < TRY_AGAIN_AFTER);
        recent.map(|(model, _)| model).collect()
    }

    /// Each with how long ago it was refused. A key that has changed or worked since is forgotten.
    pub fn refusals(&self, config: &Config) -> Vec<(String, Duration)> {
        let age =
            |model: &String| Some((model.clone(), config.models.get(model)?.key_refused_for()?));
        self.models().iter().filter_map(age).collect()
    }

    fn models(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
