//! Checks the `superseded_by` links among the records of an import.

use std::{
    collections::{BTreeMap, HashSet},
    fmt::Display,
    hash::Hash,
};

use naqsha_db::Result;
use naqsha_protocol::problem::Problem;

use super::staging::on_line;

/// Maps each id in a file to its line number and its successor.
pub struct Links<Id>(BTreeMap<Id, (i64, Option<Id>)>);

impl<Id: Copy + Ord + Hash + Display> Links<Id> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn add(&mut self, line: i64, id: Id, successor: Option<Id>) -> Result<(), Problem> {
        match self.0.insert(id, (line, successor)) {
            Some((first, _)) => {
                Err(Problem::invalid("id", format_args!("{id} is on line {first} too")))
            }
            None => Ok(()),
        }
    }

    /// The successors that the file does not hold, each with a line that names it.
    pub fn outside(&self) -> Vec<(i64, Id)> {
        let named = self.0.values().filter_map(|(line, successor)| Some((*line, (*successor)?)));
        named.filter(|(_, successor)| !self.0.contains_key(successor)).collect()
    }

    pub fn require_no_loop(&self) -> Result<()> {
        let mut loop_free = HashSet::new();
        for (start, (line, _)) in &self.0 {
            let (mut walked, mut next) = (HashSet::new(), Some(*start));
            while let Some(id) = next.filter(|id| !loop_free.contains(id)) {
                if !walked.insert(id) {
                    return Err(on_line(
                        *line,
                        Problem::invalid("superseded_by", format_args!("forms a loop at {id}")),
                    ));
                }
                next = self.0.get(&id).and_then(|(_, successor)| *successor);
            }
            loop_free.extend(walked);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_loop_is_found_just_if_some_chain_never_ends(
            successors in prop::collection::vec(prop::option::of(0..10_usize), 0..8),
        ) {
            let mut links = Links::new();
            for (id, successor) in successors.iter().enumerate() {
                links.add(id as i64, id, *successor).unwrap();
            }
            let chain = |start| std::iter::successors(Some(start), |id: &usize| *successors.get(*id)?);
            let has_loop = (0..successors.len()).any(|start| chain(start).nth(10).is_some());
            prop_assert_eq!(links.require_no_loop().is_err(), has_loop);
            let outside = successors.iter().flatten().filter(|id| **id >= successors.len());
            prop_assert_eq!(links.outside().len(), outside.count());
        }
    }
}
