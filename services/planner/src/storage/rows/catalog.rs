//! The rows of agents and repositories.

use std::sync::Arc;

use naqsha_db::Json;
use naqsha_protocol::{
    api::{
        catalog::{Adapter, Agent},
        delivery::Delivery,
        repos::{Environment, Repo},
    },
    host::Host,
    id::{AgentId, RepoId},
    pool::Pool,
    problem::Problem,
};
use uuid::Uuid;

use super::row::{Loadable, rows};
use crate::lifecycle::State;

rows! {
    AgentRow {
        id: AgentId,
        name: String,
        role: Option<String>,
        adapter: Adapter,
        model: Option<String>,
        instructions: Option<String>,
        is_removed: bool,
    }

    RepoRow {
        id: RepoId,
        name: String,
        url: String,
        base_branch: Option<String>,
        setup: Option<String>,
        pool: Option<Pool>,
        environment: Json<Environment>,
        delivery: Json<Delivery>,
        setup_hosts: Vec<Host>,
        is_removed: bool,
    }
}

impl From<AgentRow> for Agent {
    fn from(AgentRow { id, name, role, adapter, model, instructions, .. }: AgentRow) -> Self {
        Self { id, name, role, adapter, model, instructions }
    }
}

impl Loadable for AgentRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let facts = Arc::make_mut(&mut state.facts);
        facts.removed.extend(self.is_removed.then(|| Uuid::from(self.id)));
        facts.agents.insert(self.id, self.into());
        Ok(())
    }
}

impl Loadable for RepoRow {
    fn load(self, state: &mut State) -> Result<(), Problem> {
        let Self {
            id,
            name,
            url,
            base_branch,
            setup,
            pool,
            setup_hosts,
            environment: Json(environment),
            delivery: Json(delivery),
            is_removed,
        } = self;
        let repo = Repo {
            id,
            name,
            url,
            base_branch,
            setup,
            pool,
            environment,
            delivery,
            setup_hosts,
            warning: None,
        };
        let facts = Arc::make_mut(&mut state.facts);
        facts.removed.extend(is_removed.then(|| Uuid::from(id)));
        facts.repos.insert(id, repo);
        Ok(())
    }
}
