//! Warnings about steps that may run at the same time and expect to change the same files.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use naqsha_protocol::{
    api::plans::{Node, Warning, WarningCode},
    limit,
    text::clip,
};

use super::plan::PlanGraph;

const MAX_OVERLAPS: usize = 50;

/// Each pair of steps that may run at once, and that expect a path or one inside of it.
pub fn overlaps(nodes: &[Node], graph: &PlanGraph) -> Vec<Warning> {
    let mut expectants = HashMap::<Vec<&str>, FixedBitSet>::new();
    for (n, node) in nodes.iter().enumerate() {
        node.paths
            .iter()
            .for_each(|path| expectants.entry(names(path)).or_default().grow_and_insert(n));
    }
    let (mut ordered, mut warnings) = (graph.ordered_pairs(), Vec::new());
    for (n, node) in nodes.iter().enumerate() {
        for (path, names) in node.paths.iter().map(|path| (path, names(path))) {
            let around = (0..=names.len()).filter_map(|depth| expectants.get(&names[..depth]));
            for other in Vec::from_iter(around.flat_map(|them| them.difference(&ordered[n]))) {
                let is_apart =
                    matches!((&node.repo, &nodes[other].repo), (Some(a), Some(b)) if a != b);
                // From here on the pair counts as dealt with.
                if !ordered[n].put(other) && !ordered[other].put(n) && !is_apart {
                    let keys = [n.min(other), n.max(other)].map(|at| nodes[at].key.clone());
                    let message = format!(
                        "`{}` and `{}` may run at the same time, and both expect to change `{}`",
                        keys[0],
                        keys[1],
                        clip(path, limit::NAME)
                    );
                    warnings.push(Warning {
                        code: WarningCode::OverlappingPaths,
                        keys: keys.into(),
                        message,
                    });
                }
                if warnings.len() == MAX_OVERLAPS {
                    return warnings;
                }
            }
        }
    }
    warnings
}

/// A pattern stands for the folder that it starts in.
fn names(path: &str) -> Vec<&str> {
    let names = path.trim().split('/').filter(|name| !["", "."].contains(name));
    names.take_while(|name| !name.contains('*')).take(32).collect()
}
