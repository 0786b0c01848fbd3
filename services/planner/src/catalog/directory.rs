//! Finding a workspace's agents, teams and repositories by the id or the name that a person has typed.

use std::collections::BTreeMap;

use naqsha_protocol::{
    api::{catalog::Agent, teams::Team},
    id::{AgentId, RepoId},
    problem::Problem,
};

#[derive(Clone, Default)]
pub struct Directory {
    /// In the order of their ids.
    pub agents: Vec<Agent>,
    pub teams: Vec<Team>,
    pub repos: BTreeMap<RepoId, String>,
}

impl Directory {
    /// The agent with this id, or else the only one with this name.
    pub fn agent(&self, id: Option<AgentId>, name: Option<&str>) -> Result<&Agent, Problem> {
        if let Some(agent) = self.agents.iter().find(|agent| Some(agent.id) == id) {
            return Ok(agent);
        }
        let mut named = self.agents.iter().filter(|agent| Some(&*agent.name) == name);
        let asked = name.map(str::to_owned).or(id.map(String::from)).unwrap_or_default();
        match (named.next(), named.next()) {
            (Some(only), None) => Ok(only),
            (Some(_), Some(_)) => {
                Err(Problem::invalid("agent", format_args!("several agents are named {asked}")))
            }
            (None, _) => Err(Problem::not_found(format_args!("the agent {asked}"))),
        }
    }

    pub fn agent_called(&self, id_or_name: &str) -> Result<&Agent, Problem> {
        self.agent(id_or_name.parse().ok(), Some(id_or_name))
    }

    pub fn team_called(&self, id_or_name: &str) -> Result<&Team, Problem> {
        let id = id_or_name.parse().ok();
        let by_id = self.teams.iter().find(|team| Some(team.id) == id);
        let team = by_id.or_else(|| self.teams.iter().find(|team| team.name == id_or_name));
        team.ok_or_else(|| Problem::not_found(format_args!("the team {id_or_name}")))
    }

    pub fn repo_called(&self, id_or_name: &str) -> Result<RepoId, Problem> {
        let id = id_or_name.parse().ok();
        let repo =
            self.repos.iter().find(|(known, name)| Some(**known) == id || *name == id_or_name);
        let missing = || Problem::not_found(format_args!("the repository {id_or_name}"));
        repo.map(|(id, _)| *id).ok_or_else(missing)
    }
}
