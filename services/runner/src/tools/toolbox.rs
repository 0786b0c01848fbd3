//! The tools of one run, as a list that is built when it starts.

use std::sync::Arc;

use naqsha_protocol::{
    tool::{Effect, Prerequisite, Tool, ToolSet},
    transcript::ToolSpec,
};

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
    Memory,
    /// The planner answers it from its plans, after the gate.
    Plans,
    /// The gate itself answers it.
    Planner,
}

/// In the order in which a model sees them, which prompt caches depend on.
pub struct Toolbox(Vec<Descriptor>);

impl Toolbox {
    pub fn built_in() -> Self {
        Self(Tool::ALL.iter().copied().map(describe).collect())
    }

    pub fn offered(&self, tool_set: ToolSet) -> impl Iterator<Item = &Descriptor> {
        self.0.iter().filter(move |tool| tool_set.admits(tool.effect, tool.prerequisite))
    }

    pub fn find(&self, name: &str) -> Option<&Descriptor> {
        self.0.iter().find(|tool| tool.spec.name == name)
    }
}

fn describe(tool: Tool) -> Descriptor {
    let executor = match tool.effect() {
        _ if tool.is_in_memory() => Executor::Memory,
        _ if tool == Tool::ReadPlan => Executor::Plans,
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
        let toolbox = Toolbox::built_in();
        for mode in [Mode::Agent, Mode::Plan, Mode::Review] {
            for tool_set in
                [true, false].map(|attended| ToolSet { mode, attended, has_plan: attended })
            {
                let offered =
                    Vec::from_iter(toolbox.offered(tool_set).map(|tool| &*tool.spec.name));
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
