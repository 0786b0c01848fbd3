//! A plan that is known to be valid, and its compilation into tickets.

use std::collections::{BTreeSet, HashMap};

use fixedbitset::FixedBitSet;
use naqsha_protocol::{
    api::plans::{Node, Violation, ViolationCode},
    attempt::Check,
    limit,
    text::{clip, json_len},
};
use petgraph::{
    algo::{kosaraju_scc, toposort},
    graph::{DiGraph, NodeIndex},
};

use super::draft::Draft;
use crate::orchestration::{Blueprint, Step};

/// The bytes of JSON that the violations of one plan may take.
const VIOLATIONS: usize = 128 * 1024;

/// Its keys are unique, its dependencies exist, and it has no cycle.
#[derive(Debug)]
pub struct PlanGraph<'a> {
    draft: &'a Draft,
    /// An edge leads from a node to one that it depends on.
    graph: DiGraph<&'a str, ()>,
}

impl<'a> PlanGraph<'a> {
    /// Checks a draft, and gives every violation at once. `repos` are the names that it may use.
    pub fn new(draft: &'a Draft, repos: &[String]) -> Result<Self, Vec<Violation>> {
        let mut violations = draft.violations.clone();
        let mut fault = |code, keys: &[&str], message| {
            let keys = keys.iter().map(|key| (*key).to_owned()).collect();
            violations.push(Violation { code, keys, path: Vec::new(), message });
        };
        let named = || draft.nodes.iter().filter(|node| !node.key.trim().is_empty());

        let (mut graph, mut indexes) = (DiGraph::new(), HashMap::new());
        let mut duplicates = BTreeSet::new();
        for key in named().map(|node| node.key.as_str()) {
            if !indexes.contains_key(key) {
                indexes.insert(key, graph.add_node(key));
            } else if duplicates.insert(key) {
                fault(
                    ViolationCode::DuplicateKey,
                    &[key],
                    format!("several nodes have the key `{key}`"),
                );
            }
        }
        for Node { key, depends_on, repo, .. } in named() {
            for on in BTreeSet::from_iter(depends_on) {
                if on == key {
                    fault(
                        ViolationCode::SelfDependency,
                        &[key],
                        format!("`{key}` depends on itself"),
                    );
                } else if let Some(dependency) = indexes.get(on.as_str()) {
                    graph.add_edge(indexes[key.as_str()], *dependency, ());
                } else {
                    let message = format!("`{key}` depends on `{on}`, which is no node's key");
                    fault(ViolationCode::DanglingDependency, &[key, on], message);
                }
            }
            if let Some(repo) = repo.as_ref().filter(|repo| !repos.contains(repo)) {
                let known = repos.join(", ");
                let message =
                    format!("`{key}` names the repository `{repo}`; this space has [{known}]");
                fault(ViolationCode::UnknownRepo, &[key], message);
            }
        }
        let tangles = kosaraju_scc(&graph).into_iter().filter(|members| members.len() > 1);
        violations.extend(tangles.map(|members| cycle(&graph, members.into_iter().collect())));

        if violations.is_empty() { Ok(Self { draft, graph }) } else { Err(bounded(violations)) }
    }

    /// The same plan always compiles to the same blueprint.
    pub fn compile(&self) -> Blueprint {
        let steps = self.draft.nodes.iter().zip(self.graph.node_indices()).map(|(node, index)| {
            let dependencies: BTreeSet<_> = self.graph.neighbors(index).collect();
            Step {
                key: node.key.clone(),
                title: node.title.clone(),
                brief: brief(node),
                check: node.check.clone().map(|command| Check {
                    command,
                    repo: node.repo.clone(),
                    network: node.check_network,
                }),
                dependencies: dependencies.into_iter().map(|on| on.index() as i32).collect(),
            }
        });
        Blueprint { goal: self.draft.goal.clone(), steps: steps.collect() }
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

    /// For each node, itself and those that run only before or only after it.
    pub fn ordered_pairs(&self) -> Vec<FixedBitSet> {
        let count = self.graph.node_count();
        let mut before = vec![FixedBitSet::with_capacity(count); count];
        for node in self.in_running_order() {
            let mut own = FixedBitSet::with_capacity(count);
            own.insert(node.index());
            self.graph.neighbors(node).for_each(|on| own.union_with(&before[on.index()]));
            before[node.index()] = own;
        }
        let mut ordered = before.clone();
        for (later, earlier) in before.iter().enumerate() {
            earlier.ones().for_each(|earlier| ordered[earlier].insert(later));
        }
        ordered
    }

    fn in_running_order(&self) -> impl Iterator<Item = NodeIndex> {
        toposort(&self.graph, None).unwrap_or_default().into_iter().rev()
    }
}

fn brief(node: &Node) -> String {
    let mut parts = vec![node.description.clone()];
    parts.extend(node.repo.iter().map(|repo| format!("Work in the repository `{repo}`.")));
    if !node.paths.is_empty() {
        let paths = clip(&node.paths.join(", "), limit::NOTE);
        parts.push(format!("The plan expects you to change: {paths}"));
    }
    parts.extend(
        node.check
            .iter()
            .map(|check| format!("When you end, this is run, and must exit 0: {check}")),
    );
    parts.join("\n\n")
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

fn bounded(mut violations: Vec<Violation>) -> Vec<Violation> {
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

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::{Value, json};

    use super::{ViolationCode::*, *};

    fn node(key: &str, depends_on: &[String]) -> Value {
        json!({"key": key, "title": "t", "description": "d", "dependsOn": depends_on})
    }

    fn violations(nodes: Value) -> Vec<Violation> {
        PlanGraph::new(&Draft::read(&json!("goal"), &nodes), &[]).err().unwrap_or_default()
    }

    #[track_caller]
    fn check(nodes: Value, codes: &[ViolationCode]) {
        assert_eq!(violations(nodes).iter().map(|v| v.code).collect::<Vec<_>>(), codes);
    }

    #[test]
    fn a_fault_in_one_field_is_named() {
        let with = |field: &str, value: Value| {
            let mut node = node("a", &[]);
            node[field] = value;
            json!([node])
        };
        check(with("depends_on", json!([])), &[UnknownField]);
        check(with("title", json!(" ")), &[BlankField]);
        check(with("title", json!("a\0")), &[InvalidField]);
        check(with("key", json!(1)), &[InvalidField]);
        check(with("dependsOn", json!("b")), &[InvalidField]);
        check(with("repo", json!("other")), &[UnknownRepo]);
        check(with("description", json!("x".repeat(800_000))), &[TooLarge]);
        check(with("check", json!("")), &[]);
        check(json!([]), &[NoNodes]);
        check(json!(["a"]), &[Malformed]);
    }

    #[test]
    fn an_order_that_is_given_beside_the_nodes_is_not_dropped() {
        let plan = json!({"goal": "g", "nodes": [node("a", &[])], "edges": []});
        assert_eq!(Draft::read_whole(&plan).violations[0].code, UnknownField);
    }

    #[test]
    fn a_thousand_nodes_are_the_limit() {
        let chain = |length: usize| {
            let before = |n: usize| Vec::from_iter(n.checked_sub(1).map(|m| m.to_string()));
            (0..length).map(|n| node(&n.to_string(), &before(n))).collect()
        };
        check(chain(1000), &[]);
        check(chain(1001), &[TooManyNodes]);
    }

    #[test]
    fn violations_that_do_not_fit_are_counted() {
        let missing: Vec<String> = (0..20).map(|n| format!("missing {n}")).collect();
        let found = violations((0..1000).map(|n| node(&n.to_string(), &missing)).collect());
        assert!(json_len(&found) < VIOLATIONS + 4096);
        let more = format!("{} more", 20_000 - (found.len() - 1));
        assert!(found.last().unwrap().message.starts_with(&more));
    }

    type Graph = Vec<(String, Vec<String>)>;

    fn depends(graph: &Graph, from: &str, on: &str) -> bool {
        from != on && graph.iter().any(|(key, list)| key == from && list.iter().any(|k| k == on))
    }

    fn reaches(graph: &Graph, from: &str, to: &str, hops: usize) -> bool {
        let through = |via: &str| via == to || reaches(graph, via, to, hops - 1);
        let keys = BTreeSet::from_iter(graph.iter().map(|(key, _)| key.as_str()));
        hops > 0 && keys.into_iter().any(|via| depends(graph, from, via) && through(via))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn validation_agrees_with_a_naive_checker(
            graph in prop::collection::vec(("[a-f]", prop::collection::vec("[a-f]", 0..3)), 1..8),
        ) {
            let nodes: Value = graph.iter().map(|(key, on)| node(key, on)).collect();
            let found = violations(nodes.clone());
            let count = |key: &str| graph.iter().filter(|(other, _)| other == key).count();
            for (key, _) in &graph {
                let blamed = |code| found.iter().any(|v| v.code == code && v.keys.contains(key));
                let on = || graph.iter().filter(|(k, _)| k == key).flat_map(|(_, on)| on);
                prop_assert_eq!(blamed(DuplicateKey), count(key) > 1);
                prop_assert_eq!(blamed(SelfDependency), on().any(|on| on == key));
                prop_assert_eq!(blamed(DanglingDependency), on().any(|on| count(on) == 0));
                prop_assert_eq!(blamed(Cycle), reaches(&graph, key, key, 6));
            }
            for Violation { path, .. } in found.iter().filter(|v| v.code == Cycle) {
                prop_assert!(path.len() > 2 && path.first() == path.last());
                prop_assert!(path.windows(2).all(|pair| depends(&graph, &pair[0], &pair[1])));
            }
            if let Ok(valid) = PlanGraph::new(&Draft::read(&json!("goal"), &nodes), &[]) {
                for (step, (_, on)) in valid.compile().steps.iter().zip(&graph) {
                    let compiled = step.dependencies.iter().map(|n| &graph[*n as usize].0);
                    prop_assert_eq!(BTreeSet::from_iter(compiled), BTreeSet::from_iter(on));
                }
            }
        }
    }
}
