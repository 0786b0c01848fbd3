//! Pipelines and their runs, as text or as JSON Lines.

use console::style;
use naqsha_protocol::{
    api::{
        pipelines::{Pipeline, PipelineRun, PipelineRunSummary},
        plans::NodeState,
    },
    text::to_json,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::terminal::{self, printable};

pub struct Report {
    pub json: bool,
}

impl Report {
    pub fn saved(&self, pipeline: &Pipeline) {
        for warning in &pipeline.warnings {
            eprintln!("warning: {}", printable(&warning.message));
        }
        self.pipelines(std::slice::from_ref(pipeline));
    }

    pub fn pipelines(&self, pipelines: &[Pipeline]) {
        self.each(
            pipelines,
            "There are no pipelines.",
            |Pipeline { id, name, version, inputs, .. }| {
                let inputs = if inputs.is_empty() {
                    String::new()
                } else {
                    format!(", needs {}", inputs.join(", "))
                };
                format!("{id}  {} (version {version}{inputs})", printable(name))
            },
        );
    }

    pub fn runs(&self, runs: &[PipelineRunSummary]) {
        self.each(runs, "No pipeline has been run.", heading);
    }

    pub fn started(&self, run: &PipelineRun) {
        terminal::print(&if self.json { to_json(run) } else { run.summary.id.to_string() });
    }

    /// Prints the nodes whose state has changed. They go to standard error, so that standard output
    /// has only the result.
    pub fn progress(&self, before: Option<&PipelineRun>, now: &PipelineRun) {
        if before.is_none() {
            eprintln!("Running {}", now.summary.id);
        }
        for (position, node) in now.nodes.iter().enumerate() {
            if before.map_or(NodeState::Pending, |run| run.nodes[position].state) != node.state {
                let waits_for_person = node.state == NodeState::Waiting && !node.runs.is_empty();
                let advice = if waits_for_person { " (see `naqsha approvals list`)" } else { "" };
                eprintln!("  {} {}{advice}", node.key, node.state);
            }
        }
    }

    pub fn run(&self, run: &PipelineRun) {
        if self.json {
            terminal::print(&to_json(run));
            return;
        }
        let mut lines = vec![heading(&run.summary)];
        for node in &run.nodes {
            lines.push(format!("{} {}", style(&node.key).bold(), node.state));
            let error = node.error.as_ref().map(|error| json!({"error": error}));
            for fields in
                error.iter().chain(run.outputs.get(&node.key)).filter_map(Value::as_object)
            {
                lines.extend(fields.iter().filter(|(_, value)| !value.is_null()).map(field));
            }
        }
        if run.is_cut {
            lines.push(
                "Long outputs are cut. `pipeline_run.get` with a `key` gives one whole.".to_owned(),
            );
        }
        terminal::print(&lines.join("\n"));
    }

    fn each<Item: Serialize>(&self, items: &[Item], none: &str, line: impl Fn(&Item) -> String) {
        if items.is_empty() && !self.json {
            eprintln!("{none}");
        }
        for item in items {
            terminal::print(&if self.json { to_json(item) } else { line(item) });
        }
    }
}

fn heading(run: &PipelineRunSummary) -> String {
    let PipelineRunSummary { id, name, version, status, progress, started_at, .. } = run;
    let name = printable(name);
    let time = started_at.format("%FT%TZ");
    format!(
        "{id}  {time}  {name} (version {version})  {status}, {}/{}",
        progress.settled, progress.total
    )
}

fn field((name, value): (&String, &Value)) -> String {
    let text = value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
    format!("  {name}: {}", printable(&text).replace('\n', "\n    "))
}
