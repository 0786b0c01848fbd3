//! Correcting an agent or a repository.

use std::sync::Arc;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        catalog::{Agent, UpdateAgent},
        repos::{Repo, UpdateRepo, text_over},
    },
    id::WorkspaceId,
    pool::Pool,
};
use serde_json::json;

use super::changes::with_changes;
use crate::{
    catalog::{self, Models, Offer, Outside},
    dependents,
};

pub async fn update_agent(
    models: Arc<Models>,
    commit: &mut Commit,
    caller: &Caller,
    change: UpdateAgent,
) -> Result<Agent> {
    let workspace = caller.workspace_id;
    catalog::store::lock_workspace(commit, workspace).await?;
    let old = catalog::store::agent(commit, workspace, change.agent_id).await?;
    let agent = Agent {
        name: change.name.map_or_else(|| old.name.clone(), |name| name.to_string()),
        role: text_over(&change.role, old.role.clone()),
        model: text_over(&change.model, old.model.clone()),
        instructions: text_over(&change.instructions, old.instructions.clone()),
        ..old
    };
    if agent.model != old.model {
        models.check_name(&agent.model)?;
    }
    if agent.name != old.name {
        catalog::store::require_free_name(commit, workspace, &agent).await?;
        let users =
            dependents::pipelines_naming(commit, workspace, dependents::AGENT_FIELD, &old.name);
        dependents::require_none(&format!("the name {} cannot change", old.name), &users.await?)?;
    }
    catalog::store::save_agent(commit, workspace, &agent).await?;
    // The audit log holds no prose.
    let details = |agent: &Agent| {
        json!({
            "agent_id": agent.id, "name": agent.name, "role": agent.role, "model": agent.model,
        })
    };
    let mut details = with_changes(details(&old), details(&agent));
    details["has_new_instructions"] = json!(agent.instructions != old.instructions);
    commit.audit(details);
    Ok(agent)
}

pub async fn update_repo(
    (offer, outside): (Arc<Offer>, Arc<Outside>),
    commit: &mut Commit,
    caller: &Caller,
    request: UpdateRepo,
) -> Result<Repo> {
    let (workspace, repo_id) = (caller.workspace_id, request.repo_id);
    let stored = async |commit: &mut Commit| {
        catalog::store::repos_by_id(commit, workspace, &[repo_id])
            .await
            .map(|mut all| all.remove(0))
    };
    // The remote is tried before the lock is taken, and the change is then made on what is there.
    let (seen, mut warning) = (stored(commit).await?, None);
    let wanted = changed(seen.clone(), &request);
    if identity(&wanted) != identity(&seen) {
        warning = catalog::try_remote((&offer, &outside), commit, workspace, &wanted).await?;
    }
    catalog::store::lock_workspace(commit, workspace).await?;
    let old = stored(commit).await?;
    let repo = changed(old.clone(), &request);
    offer.check_pool(request.pool.as_ref().and_then(Option::as_ref))?;
    if identity(&repo) != identity(&old) {
        require_unused(commit, workspace, &old, &repo).await?;
    }
    catalog::check_settings(&outside, commit, workspace, &repo).await?;
    catalog::store::save_repo(commit, &repo).await?;
    catalog::store::retry_forges(commit, workspace).await?;
    if repo.pool != old.pool {
        // The spaces that have the repository follow it to its new pool.
        let query = sqlx::query(
            "UPDATE spaces SET pool = coalesce((
                 SELECT pool FROM repos WHERE id = ANY(repo_ids) AND pool IS NOT NULL
                 ORDER BY array_position(repo_ids, id) LIMIT 1
             ), $3) WHERE workspace_id = $1 AND $2 = ANY(repo_ids)",
        );
        query.bind(workspace).bind(repo_id).bind(Pool::default()).execute(&mut **commit).await?;
    }
    commit.audit(with_changes(catalog::audit_details(&old), catalog::audit_details(&repo)));
    Ok(Repo { warning, ..repo.shown(true) })
}

/// What plans, checkouts and pull requests rely on.
fn identity(repo: &Repo) -> (&str, &str, Option<&str>) {
    (&repo.name, &repo.url, repo.base_branch.as_deref())
}

fn changed(old: Repo, request: &UpdateRepo) -> Repo {
    let setup = text_over(&request.setup, old.setup.clone());
    Repo {
        name: request.name.as_ref().map_or(old.name, ToString::to_string),
        url: request.url.as_ref().map_or(old.url, ToString::to_string),
        base_branch: text_over(&request.base_branch, old.base_branch),
        setup_hosts: if setup == old.setup { old.setup_hosts } else { Vec::new() },
        setup,
        pool: request.pool.clone().unwrap_or(old.pool),
        environment: request.environment_over(old.environment),
        delivery: request.delivery_over(old.delivery),
        ..old
    }
}

async fn require_unused(
    commit: &mut Commit,
    workspace: WorkspaceId,
    old: &Repo,
    new: &Repo,
) -> Result<()> {
    let mut users = dependents::work(commit, workspace, Some(old.id.into())).await?;
    if new.name != old.name {
        if catalog::store::repo_names(commit, workspace)
            .await?
            .values()
            .any(|name| *name == new.name)
        {
            return Err(catalog::name_is_taken(new).into());
        }
        users.extend(
            dependents::pipelines_naming(commit, workspace, dependents::REPO_FIELD, &old.name)
                .await?,
        );
    }
    let refused = format!("the name, URL and base branch of {} cannot change", old.name);
    Ok(dependents::require_none(&refused, &users)?)
}
