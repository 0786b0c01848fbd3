//! A plan that is known to be valid, and its compilation into tickets.

use std::ops::Deref;

use naqsha_protocol::{
    api::plans::{Node, Violation, ViolationCode},
    internal::attempt::{Check, Scope},
    limit,
    text::clip,
};

use super::{
    draft::Draft,
    shape::{Graph, bounded},
};

/// One step of a compiled plan.
#[derive(Debug, PartialEq, Eq)]
pub struct CompiledStep {
    pub key: String,
    /// Positions in the plan, in the order in which their results are merged.
    pub dependencies: Vec<i32>,
    pub spec: StepSpec,
}

/// What a step is asked to do.
#[derive(Debug, PartialEq, Eq)]
pub struct StepSpec {
    pub title: String,
    pub brief: String,
    pub checks: Vec<Check>,
    pub scope: Scope,
    pub needs_review: bool,
}

#[derive(Debug)]
pub struct PlanGraph<'a> {
    draft: &'a Draft,
    graph: Graph<'a>,
}

impl<'a> PlanGraph<'a> {
    /// Checks a draft, and gives every violation at once. `repos` are the names that it may use.
    pub fn new(draft: &'a Draft, repos: &[String]) -> Result<Self, Vec<Violation>> {
        let mut violations = draft.violations.clone();
        for Node { key, repo, .. } in &draft.nodes {
            if let Some(repo) = repo.as_ref().filter(|repo| !repos.contains(repo)) {
                let known = repos.join(", ");
                let message =
                    format!("`{key}` names the repository `{repo}`; this space has [{known}]");
                violations.push(Violation::new(ViolationCode::UnknownRepo, &[key], message));
            }
        }
        match Graph::new(draft.nodes.iter().map(|node| (&*node.key, &*node.depends_on))) {
            Ok(graph) if violations.is_empty() => Ok(Self { draft, graph }),
            graph => Err(bounded([violations, graph.err().unwrap_or_default()].concat())),
        }
    }

    /// The same plan always compiles to the same steps.
    pub fn compile(&self) -> Vec<CompiledStep> {
        let compile = |(node, dependencies): (&Node, Vec<i32>)| {
            let check =
                |command| Check { command, repo: node.repo.clone(), network: node.check_network };
            let checks = Vec::from_iter(node.check.clone().map(check));
            let scope = Scope { repo: node.repo.clone(), paths: node.paths.clone() };
            let (title, needs_review) = (node.title.clone(), node.review);
            let spec = StepSpec { title, brief: brief(node), checks, scope, needs_review };
            CompiledStep { key: node.key.clone(), dependencies, spec }
        };
        self.draft.nodes.iter().zip(self.graph.dependencies()).map(compile).collect()
    }
}

impl<'a> Deref for PlanGraph<'a> {
    type Target = Graph<'a>;

    fn deref(&self) -> &Graph<'a> {
        &self.graph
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use naqsha_generators::*;
    use naqsha_protocol::text::json_len;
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
        assert!(json_len(&found) < 132 * 1024);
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
        #![proptest_config(seeded(2000))]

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
                for (step, (_, on)) in valid.compile().iter().zip(&graph) {
                    let compiled = step.dependencies.iter().map(|n| &graph[*n as usize].0);
                    prop_assert_eq!(BTreeSet::from_iter(compiled), BTreeSet::from_iter(on));
                }
            }
        }
    }
}
