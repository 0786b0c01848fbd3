//! The shape of a plan or a pipeline, once it is known to be sound.

use std::collections::{BTreeSet, HashMap};

use fixedbitset::FixedBitSet;
use naqsha_protocol::{
    api::plans::{Violation, ViolationCode},
    text::json_len,
};
use petgraph::{
    algo::{kosaraju_scc, toposort},
    graph::{DiGraph, NodeIndex},
};

/// The bytes of JSON that the violations of one graph may take.
const VIOLATIONS: usize = 128 * 1024;

/// Its keys are unique, its dependencies exist, and it has no cycle.
#[derive(Debug)]
pub struct Graph<'a> {
    /// An edge leads from a node to one that it depends on.
    graph: DiGraph<&'a str, ()>,
}

impl<'a> Graph<'a> {
    /// Checks keys with their dependencies, and gives every violation at once. A node without a key
    /// is left out: that is for its reader to report.
    pub fn new(
        nodes: impl Iterator<Item = (&'a str, &'a [String])>,
    ) -> Result<Self, Vec<Violation>> {
        let named = Vec::from_iter(nodes.filter(|(key, _)| !key.trim().is_empty()));
        let mut violations = Vec::new();
        let mut fault = |code, keys: &[&str], message| {
            violations.push(Violation::new(code, keys, message));
        };

        let (mut graph, mut indexes) = (DiGraph::new(), HashMap::new());
        let mut duplicates = BTreeSet::new();
        for &(key, _) in &named {
            if !indexes.contains_key(key) {
                indexes.insert(key, graph.add_node(key));
            } else if duplicates.insert(key) {
                let message = format!("several nodes have the key `{key}`");
                fault(ViolationCode::DuplicateKey, &[key], message);
            }
        }
        for &(key, depends_on) in &named {
            for on in BTreeSet::from_iter(depends_on) {
                if on == key {
                    let message = format!("`{key}` depends on itself");
                    fault(ViolationCode::SelfDependency, &[key], message);
                } else if let Some(dependency) = indexes.get(on.as_str()) {
                    graph.add_edge(indexes[key], *dependency, ());
                } else {
                    let message = format!("`{key}` depends on `{on}`, which is no node's key");
                    fault(ViolationCode::DanglingDependency, &[key, on], message);
                }
            }
        }
        let tangles = kosaraju_scc(&graph).into_iter().filter(|members| members.len() > 1);
        violations.extend(tangles.map(|members| cycle(&graph, members.into_iter().collect())));

        if violations.is_empty() { Ok(Self { graph }) } else { Err(violations) }
    }

    /// For each node, the positions of those that it depends on, in order.
    pub fn dependencies(&self) -> impl Iterator<Item = Vec<i32>> {
        self.graph.node_indices().map(|node| {
            let dependencies: BTreeSet<_> = self.graph.neighbors(node).collect();
            dependencies.into_iter().map(|on| on.index() as i32).collect()
        })
    }

    /// The keys of a chain with the most steps, in the order in which they run.
    pub fn longest_chain(&self) -> Vec<String> {
        let mut lengths = vec![0; self.graph.node_count()];
        for node in self.in_running_order() {
            lengths[node.index()] =
                1 + self.graph.neighbors(node).map(|on| lengths[on.index()]).max().unwrap_or(0);
        }
        let rank = |node: &NodeIndex| (lengths[node.index()], std::cmp::Reverse(*node));
        let last = self.graph.node_indices().max_by_key(rank);
        let chain = Vec::from_iter(std::iter::successors(last, |node| {
            self.graph.neighbors(*node).max_by_key(rank)
        }));
        chain.into_iter().rev().map(|node| self.graph[node].to_owned()).collect()
    }

    /// For each node, itself and all that must be done before it.
    pub fn ancestors(&self) -> Vec<FixedBitSet> {
        let count = self.graph.node_count();
        let mut before = vec![FixedBitSet::with_capacity(count); count];
        for node in self.in_running_order() {
            let mut reached = FixedBitSet::with_capacity(count);
            reached.insert(node.index());
            self.graph.neighbors(node).for_each(|on| reached.union_with(&before[on.index()]));
            before[node.index()] = reached;
        }
        before
    }

    /// For each node, itself and those that run only before or only after it.
    pub fn ordered_pairs(&self) -> Vec<FixedBitSet> {
        let before = self.ancestors();
        let mut ordered = before.clone();
        for (later, earlier) in before.iter().enumerate() {
            earlier.ones().for_each(|earlier| ordered[earlier].insert(later));
        }
        ordered
    }

    /// The positions of all nodes, each after those that it depends on.
    pub fn running_order(&self) -> impl Iterator<Item = usize> {
        self.in_running_order().map(NodeIndex::index)
    }

    fn in_running_order(&self) -> impl Iterator<Item = NodeIndex> {
        toposort(&self.graph, None).unwrap_or_default().into_iter().rev()
    }
}

/// Among nodes that can all reach each other, any walk comes back to a node that it has passed.
fn cycle(graph: &DiGraph<&str, ()>, members: BTreeSet<NodeIndex>) -> Violation {
    let mut walk = Vec::new();
    let mut next = members.first().copied();
    while let Some(node) = next {
        let met_at = walk.iter().position(|passed| *passed == node);
        walk.push(node);
        if let Some(start) = met_at {
            walk.drain(..start);
            break;
        }
        next = graph.neighbors(node).filter(|on| members.contains(on)).min();
    }
    let path: Vec<String> = walk.iter().map(|node| graph[*node].to_owned()).collect();
    Violation {
        code: ViolationCode::Cycle,
        keys: members.iter().map(|node| graph[*node].to_owned()).collect(),
        message: format!("these steps wait for each other: {}", path.join(" -> ")),
        path,
    }
}

/// As many as a reply has room for.
pub fn bounded(mut violations: Vec<Violation>) -> Vec<Violation> {
    let (total, mut bytes) = (violations.len(), 0);
    violations.retain(|violation| {
        bytes += json_len(violation);
        bytes <= VIOLATIONS
    });
    if violations.len() < total {
        let message =
            format!("{} more violations did not fit in this reply", total - violations.len());
        let (keys, path) = (Vec::new(), Vec::new());
        violations.push(Violation { code: ViolationCode::MoreViolations, keys, path, message });
    }
    violations
}
