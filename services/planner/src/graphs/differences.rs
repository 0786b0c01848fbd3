//! How the nodes of two revisions of a plan differ.

use std::collections::{BTreeSet, HashMap};

use naqsha_protocol::api::{
    changes::{Change, NodeChange},
    plans::Node,
};

/// The nodes of `new` in their order, and then those that were removed.
pub fn changes(old: &[Node], new: &[Node]) -> Vec<NodeChange> {
    let mut unmatched: HashMap<&str, &Node> = old.iter().map(|node| (&*node.key, node)).collect();
    let mut changes = Vec::from_iter(new.iter().map(|node| {
        let (change, fields) =
            match unmatched.remove(&*node.key).map(|before| differences(before, node)) {
                None => (Change::Added, Vec::new()),
                Some(fields) if fields.is_empty() => (Change::Unchanged, fields),
                Some(fields) => (Change::Changed, fields),
            };
        NodeChange { key: node.key.clone(), change, fields }
    }));
    let removed = old.iter().filter(|node| unmatched.remove(&*node.key).is_some());
    changes.extend(removed.map(|node| NodeChange {
        key: node.key.clone(),
        change: Change::Removed,
        fields: Vec::new(),
    }));
    changes
}

/// The order of dependencies and of paths means nothing.
fn differences(old: &Node, new: &Node) -> Vec<String> {
    let as_sets = |a: &[String], b: &[String]| BTreeSet::from_iter(a) != BTreeSet::from_iter(b);
    let Node { key: _, title, description, depends_on, repo, paths, check, check_network, review } =
        old;
    let fields = [
        ("title", *title != new.title),
        ("description", *description != new.description),
        ("dependsOn", as_sets(depends_on, &new.depends_on)),
        ("repo", *repo != new.repo),
        ("paths", as_sets(paths, &new.paths)),
        ("check", *check != new.check),
        ("checkNetwork", *check_network != new.check_network),
        ("review", *review != new.review),
    ];
    fields.iter().filter(|(_, differs)| *differs).map(|(name, _)| (*name).to_owned()).collect()
}
