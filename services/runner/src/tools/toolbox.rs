//! The tools of one run, as a list that is built when it starts.

use std::{sync::Arc, time::Duration};

use naqsha_protocol::{
    internal::mcp_tools::OutsideTool,
    tool::{Effect, Prerequisite, Tool, ToolSet},
    transcript::{Entry, ToolSpec},
};

use super::outside;

/// The outside tools that a model has found and is still offered. OpenAI takes 128 tools in all.
const MAX_FOUND: usize = 64;

#[derive(Clone)]
pub struct Descriptor {
    /// Its name, its description and the schema of its arguments.
    pub spec: Arc<ToolSpec>,
    /// It decides the modes in which the tool is offered. What a call may do is for the gate to say.
    pub effect: Effect,
    pub executor: Executor,
    prerequisite: Option<Prerequisite>,
}

/// Who carries out a call that the gate has let through.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Executor {
    Checkouts(Tool),
    /// It changes only the run's own record.
    AgentLoop(Tool),
    Attachments(Tool),
    Memory,
    /// The planner answers it from its plans, after the gate.
    Plans,
    /// The gate itself answers it.
    Planner,
    /// It searches this toolbox.
    Finder,
    /// The planner passes it to an MCP server, which has this long to answer.
    Outside(Duration),
}

/// In the order in which a model sees them, which prompt caches depend on.
pub struct Toolbox(Vec<Descriptor>);

impl Toolbox {
    pub fn new(outside_tools: &[OutsideTool]) -> Self {
        let outside = outside_tools.iter().map(|tool| Descriptor {
            spec: Arc::new(outside::spec_of(tool)),
            effect: tool.mark.effect(),
            executor: Executor::Outside(tool.time_limit),
            prerequisite: None,
        });
        Self(Tool::ALL.iter().copied().map(describe).chain(outside).collect())
    }

    /// What a model is offered after these entries of its transcript.
    pub fn offered(&self, tool_set: ToolSet, entries: &[Entry]) -> Vec<Descriptor> {
        let outside = self.outside(tool_set);
        let are_few = outside::are_few(&outside);
        let found = entries.iter().rev().flat_map(|entry| match entry {
            Entry::ToolsFound { names } => &names[..],
            _ => &[],
        });
        let found = Vec::from_iter(found.take(if are_few { 0 } else { MAX_FOUND }));
        let offer = |tool: &Descriptor| match tool.executor {
            Executor::Finder if are_few => None,
            Executor::Finder => {
                Some(Descriptor { spec: outside::finder(&outside), ..tool.clone() })
            }
            Executor::Outside(_) if !are_few && !found.contains(&&tool.spec.name) => None,
            _ => Some(tool.clone()),
        };
        self.admitted(tool_set).filter_map(offer).collect()
    }

    /// Carries out `find_tools`. Gives the names that it has found, and what to tell the model.
    pub fn search(&self, tool_set: ToolSet, query: &str) -> (Vec<String>, String) {
        outside::find(&self.outside(tool_set), query)
    }

    pub fn find(&self, name: &str) -> Option<&Descriptor> {
        self.0.iter().find(|tool| tool.spec.name == name)
    }

    fn admitted(&self, tool_set: ToolSet) -> impl Iterator<Item = &Descriptor> {
        self.0.iter().filter(move |tool| tool_set.admits(tool.effect, tool.prerequisite))
    }

    fn outside(&self, tool_set: ToolSet) -> Vec<&Arc<ToolSpec>> {
        let is_outside = |tool: &&Descriptor| matches!(tool.executor, Executor::Outside(_));
        self.admitted(tool_set).filter(is_outside).map(|tool| &tool.spec).collect()
    }
}

fn describe(tool: Tool) -> Descriptor {
    let executor = match tool.effect() {
        _ if tool.is_in_memory() => Executor::Memory,
        _ if tool == Tool::ReadPlan => Executor::Plans,
        _ if tool == Tool::FindTools => Executor::Finder,
        _ if tool.prerequisite() == Some(Prerequisite::Attachments) => Executor::Attachments(tool),
        _ if matches!(tool, Tool::AskUser | Tool::ListTeammates) => Executor::Planner,
        Effect::Propose | Effect::Amend | Effect::Leave | Effect::Delegate | Effect::Remember => {
            Executor::Planner
        }
        Effect::Track => Executor::AgentLoop(tool),
        Effect::Read | Effect::Mutate => Executor::Checkouts(tool),
    };
    Descriptor {
        spec: tool.spec().clone(),
        effect: tool.effect(),
        executor,
        prerequisite: tool.prerequisite(),
    }
}

#[cfg(test)]
mod tests {
    use naqsha_protocol::mode::Mode;

    use super::*;

    #[test]
    fn the_runner_offers_exactly_the_tools_that_the_gate_knows() {
        let toolbox = Toolbox::new(&[]);
        for mode in [Mode::Agent, Mode::Plan, Mode::Review] {
            for has_all in [true, false] {
                let (attended, has_plan, has_attachments) = (has_all, has_all, has_all);
                let tool_set =
                    ToolSet { mode, attended, has_plan, has_attachments, has_mcp_servers: false };
                let offered = toolbox.offered(tool_set, &[]);
                let offered = Vec::from_iter(offered.iter().map(|tool| &*tool.spec.name));
                let known = Tool::ALL
                    .iter()
                    .map(|tool| tool.name())
                    .filter(|name| tool_set.find(name).is_ok());
                assert_eq!(offered, Vec::from_iter(known));
                assert!(
                    offered.contains(&"git_show")
                        && offered.contains(&"bash") == (mode == Mode::Agent)
                );
            }
        }
    }
}
