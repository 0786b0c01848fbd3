//! What has become of a source, given its base branch and the fate of the work that it was in.

use naqsha_protocol::{
    api::sources::{FactSource, Staleness},
    internal::memory::Fate,
};

/// `on_base` is git's id for what the base branch has at the source's path. A source whose content has come
/// back is sound again.
pub fn judged(source: &FactSource, on_base: Option<&String>, fate: Option<Fate>) -> FactSource {
    let differs = Some(if on_base.is_some() { Staleness::Changed } else { Staleness::Removed });
    let was_abandoned = (source.stale == Some(Staleness::Abandoned)).then_some(Fate::Abandoned);
    let (unmerged, stale) = match (source.unmerged.clone(), fate.or(was_abandoned)) {
        _ if on_base == Some(&source.object) => (None, None),
        (None, _) | (Some(_), Some(Fate::Merged)) => (None, differs),
        (Some(work), Some(Fate::Abandoned)) => (Some(work), Some(Staleness::Abandoned)),
        (Some(work), None) if work.base_object.as_ref() == on_base => (Some(work), None),
        (Some(work), None) => (Some(work), differs),
    };
    FactSource { unmerged, stale, ..source.clone() }
}

#[cfg(test)]
mod tests {
    use naqsha_protocol::{api::sources::UnmergedWork, id::RunId};

    use super::*;

    /// Whether a source that is pinned to `pinned` is unmerged, and how it is stale, after each event in turn.
    fn after(
        is_unmerged: bool,
        events: &[(Option<&str>, Option<Fate>)],
    ) -> (bool, Option<Staleness>) {
        let work = UnmergedWork { run_id: RunId::generate(), base_object: Some("old".into()) };
        let unmerged = is_unmerged.then_some(work);
        let first = FactSource { path: "a".into(), object: "pinned".into(), unmerged, stale: None };
        let last = events.iter().fold(first, |source, (on_base, fate)| {
            judged(&source, on_base.map(str::to_owned).as_ref(), *fate)
        });
        (last.unmerged.is_some(), last.stale)
    }

    #[test]
    fn a_source_is_stale_for_as_long_as_the_base_differs() {
        assert_eq!(after(false, &[(Some("other"), None)]), (false, Some(Staleness::Changed)));
        assert_eq!(after(false, &[(None, None)]), (false, Some(Staleness::Removed)));
        assert_eq!(after(false, &[(None, None), (Some("pinned"), None)]), (false, None));
    }

    #[test]
    fn unmerged_work_waits_for_its_merge() {
        assert_eq!(after(true, &[(Some("old"), None)]), (true, None));
        assert_eq!(after(true, &[(Some("pinned"), None)]), (false, None));
        assert_eq!(after(true, &[(Some("other"), None)]), (true, Some(Staleness::Changed)));
        assert_eq!(
            after(true, &[(Some("other"), Some(Fate::Merged))]),
            (false, Some(Staleness::Changed))
        );
        assert_eq!(
            after(true, &[(Some("pinned"), None), (Some("old"), None)]),
            (false, Some(Staleness::Changed))
        );
    }

    #[test]
    fn abandoned_work_stays_stale_until_it_is_merged_after_all() {
        let closed = (Some("old"), Some(Fate::Abandoned));
        assert_eq!(after(true, &[closed, (Some("old"), None)]), (true, Some(Staleness::Abandoned)));
        assert_eq!(after(true, &[closed, (Some("pinned"), None)]), (false, None));
    }
}
