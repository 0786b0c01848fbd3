//! Pipelines: templates, whose versions never change, and their runs.

pub mod running;
mod store;
mod template;

use naqsha_db::{Commit, Result};
use naqsha_protocol::{
    access::Caller,
    api::{
        Deleted,
        pipelines::{
            ConfigureNode, DeletePipeline, GetPipeline, ListPipelines, Pipeline, SavePipeline,
        },
    },
    id::PipelineId,
    page::{Filler, Page},
    problem::{Code, Problem, require_version},
};
use serde_json::json;
use sqlx::PgConnection;

use self::store::Version;
use crate::catalog;

pub async fn save(commit: &mut Commit, caller: &Caller, request: SavePipeline) -> Result<Pipeline> {
    let workspace = caller.workspace_id;
    if let Some(id) = request.pipeline_id {
        store::get(commit, workspace, id, None).await?;
    }
    let template = template::check(commit, workspace, &request.nodes).await?;
    catalog::store::lock_workspace(commit, workspace).await?;
    let named = store::named(commit, workspace, &request.name).await?;
    let old = match request.pipeline_id.or(named) {
        Some(id) => Some(store::get(commit, workspace, id, None).await?),
        None => None,
    };
    if named.is_some_and(|id| {
        request.version == Some(0) || old.as_ref().is_some_and(|old| old.id != id)
    }) {
        let detail = format!("this workspace already has a pipeline named {}", request.name);
        return Err(Code::AlreadyExists.because(detail).into());
    }
    require_version("the pipeline", request.version, old.as_ref().map_or(0, |old| old.version))?;
    publish(commit, caller, &request.name, old, template).await
}

pub async fn configure_node(
    commit: &mut Commit,
    caller: &Caller,
    request: ConfigureNode,
) -> Result<Pipeline> {
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    let old = store::get(commit, caller.workspace_id, request.pipeline_id, None).await?;
    require_version("the pipeline", request.version, old.version)?;
    let position = old.nodes.0.iter().position(|node| node.key == *request.key);
    let position =
        position.ok_or_else(|| Problem::not_found(format_args!("node {}", request.key)))?;
    let mut nodes = json!(old.nodes.0);
    for (field, value) in request.config {
        nodes[position]["config"][field] = value;
    }
    let template = template::check(commit, caller.workspace_id, &nodes).await?;
    publish(commit, caller, &old.name.clone(), Some(old), template).await
}

pub async fn get(db: &mut PgConnection, caller: &Caller, request: GetPipeline) -> Result<Pipeline> {
    Ok(store::get(db, caller.workspace_id, request.pipeline_id, request.version).await?.into())
}

pub async fn list(
    db: &mut PgConnection,
    caller: &Caller,
    ListPipelines { limit, after }: ListPipelines,
) -> Result<Page<Pipeline, PipelineId>> {
    let mut page = Filler::new(limit, |pipeline: &Pipeline| pipeline.id);
    for id in store::ids(db, caller.workspace_id, after, limit).await? {
        if !page.push(store::get(db, caller.workspace_id, id, None).await?.into()) {
            break;
        }
    }
    Ok(page.finish())
}

pub async fn delete(
    commit: &mut Commit,
    caller: &Caller,
    request: DeletePipeline,
) -> Result<Deleted> {
    catalog::store::lock_workspace(commit, caller.workspace_id).await?;
    let id = store::get(commit, caller.workspace_id, request.pipeline_id, None).await?.id;
    store::delete(commit, id).await?;
    commit.audit(json!(request));
    Ok(Deleted {})
}

async fn publish(
    commit: &mut Commit,
    caller: &Caller,
    name: &str,
    old: Option<Version>,
    template: template::Template,
) -> Result<Pipeline> {
    let (id, number) =
        old.as_ref().map_or((PipelineId::generate(), 0), |old| (old.id, old.version));
    let is_same = old.as_ref().is_some_and(|old| {
        (&*old.name, &old.nodes.0, &old.warnings.0) == (name, &template.nodes, &template.warnings)
    });
    if !is_same {
        let mut authors = old.map(|old| old.authors).unwrap_or_default();
        authors.retain(|author| *author != caller.user_id);
        authors.push(caller.user_id);
        store::insert(commit, caller.workspace_id, (id, number + 1), name, &template, &authors)
            .await?;
    }
    let saved = store::get(commit, caller.workspace_id, id, None).await?;
    commit.audit(json!({"pipeline_id": id, "version": saved.version}));
    Ok(saved.into())
}

impl From<Version> for Pipeline {
    fn from(it: Version) -> Self {
        let Version { id, name, version, inputs, saved_at, .. } = it;
        Self { id, name, version, nodes: it.nodes.0, inputs, warnings: it.warnings.0, saved_at }
    }
}
