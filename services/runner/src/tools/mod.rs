//! What a model's calls do in the checkouts. A tool that fails tells the model why, and the run goes on.
//!
//! - [`toolbox`]: the tools of a run, and who carries out each
//! - [`read`], [`write`], [`edit`], [`search`], [`symbols`], [`history`]: the tools themselves
//! - [`folder`], [`encoding`]: how they open a file, and how its text is stored
//! - [`images`], [`outside`]: an image, and the tools of MCP servers, as a model is given them
//! - [`instructions`], [`skills`]: what a repository asks of agents

mod edit;
mod encoding;
mod folder;
mod history;
pub mod images;
pub mod instructions;
mod outside;
mod read;
mod result;
mod search;
pub mod skills;
mod symbols;
mod toolbox;
mod write;

use std::{path::PathBuf, time::Duration};

use naqsha_protocol::{
    host::Host,
    tool::{Action, Bash, Output},
};

use self::{folder::Folder, symbols::RepoIndex};
pub use self::{
    folder::relative,
    read::read_attachment,
    result::Done,
    search::search_attachments,
    toolbox::{Descriptor, Executor, Toolbox},
};
use crate::{
    checkouts::{Checkouts, Script},
    git::Attributes,
    sandbox::Hosts,
};

/// What one call is allowed.
pub struct Allowance {
    /// The bytes that its result may take.
    pub room: usize,
    /// The hosts that the gate has let a command reach.
    pub hosts: Vec<Host>,
}

/// Carries out a call of a tool whose executor is [`Executor::Checkouts`].
pub async fn run(action: Action, checkouts: &mut Checkouts<'_>, allowance: Allowance) -> Done {
    let Action::ReadFile(call) = action else {
        return run_for_text(action, checkouts, allowance).await.into();
    };
    let opened = file_in(checkouts, call.repo.as_deref(), &call.path).await;
    let read = move |(folder, attributes)| read::read(&folder, &attributes, &call, allowance.room);
    aside(move || opened.and_then(read)).await.into()
}

async fn run_for_text(
    action: Action,
    checkouts: &mut Checkouts<'_>,
    allowance: Allowance,
) -> Output {
    let room = allowance.room;
    match action {
        Action::WriteFile(call) => {
            let (repo, path) = (call.repo.clone(), call.path.clone());
            let (folder, attributes) = file_in(checkouts, repo.as_deref(), &path).await?;
            let path = folder.resolve(&path)?;
            let output = aside(move || write::write(&folder, &attributes, &call)).await;
            touch(checkouts, repo.as_deref(), path, output.is_ok()).and(output)
        }
        Action::EditFile(call) => {
            let (folder, attributes) = file_in(checkouts, call.repo.as_deref(), &call.path).await?;
            touch(checkouts, call.repo.as_deref(), folder.resolve(&call.path)?, false)?;
            aside(move || edit::edit(&folder, &attributes, &call)).await
        }
        Action::ListFiles(call) => {
            let folder = folder_to_search(checkouts, call.repo.as_deref()).await?;
            aside(move || search::list(&folder, &call, room)).await
        }
        Action::Grep(call) => {
            let folder = folder_to_search(checkouts, call.repo.as_deref()).await?;
            aside(move || search::grep(&folder, &call, room)).await
        }
        Action::GitLog(call) => {
            history::log(&checkouts.all()[checkouts.position(call.repo.as_deref())?], &call).await
        }
        Action::GitShow(call) => {
            history::show(&checkouts.all()[checkouts.position(call.repo.as_deref())?], &call, room)
                .await
        }
        Action::SearchCode(call) => {
            let indexes = indexes(checkouts, call.repo.as_deref()).await?;
            aside(move || symbols::definitions(&indexes, &call.query)).await
        }
        Action::CodeReferences(call) => {
            let indexes = indexes(checkouts, call.repo.as_deref()).await?;
            aside(move || symbols::references(&indexes, &call.name)).await
        }
        Action::Bash(call) => {
            let position = position_of(checkouts, call.repo.as_deref())?;
            run_command(&call, position, checkouts, allowance).await
        }
        Action::ResolveConflict(call) => {
            let position = checkouts.position(call.repo.as_deref())?;
            let path = relative(&call.path)?;
            checkouts.choose(position, &path, call.keep).await.map_err(|error| error.to_string())?
        }
        Action::AskToDeliver(call) => {
            let position = checkouts.position(call.repo.as_deref())?;
            let path = relative(&call.path)?;
            checkouts
                .pass(position, &path, &call.findings)
                .await
                .map_err(|error| error.to_string())?
        }
        Action::ReadFile(_)
        | Action::ReadAttachment(_)
        | Action::SearchAttachments(_)
        | Action::FindTools(_)
        | Action::ReportBlocked(_)
        | Action::TodoWrite(_)
        | Action::ListTeammates(_)
        | Action::DelegateTask(_)
        | Action::AskUser(_)
        | Action::SubmitPlan(_)
        | Action::ReadPlan(_)
        | Action::AmendSteps(_)
        | Action::ExitPlanMode(_)
        | Action::Memory(_) => Err("This call is not carried out in a checkout.".into()),
    }
}

/// Without a `position`, the command starts in the folder that holds the checkouts.
pub async fn run_command(
    call: &Bash,
    position: Option<usize>,
    checkouts: &mut Checkouts<'_>,
    Allowance { room, hosts }: Allowance,
) -> Output {
    let hosts = if call.network == Some(true) { Hosts::AnyPublic } else { Hosts::Only(hosts) };
    let time_limit = call.timeout.map(|seconds| Duration::from_secs(seconds.get().into()));
    let script = Script { text: &call.command, position, hosts, time_limit, room };
    checkouts.run(script).await.map_err(|error| format!("The command could not run: {error}"))?
}

/// None in a space with no repository.
fn position_of(checkouts: &Checkouts, repo: Option<&str>) -> Result<Option<usize>, String> {
    (!checkouts.all().is_empty()).then(|| checkouts.position(repo)).transpose()
}

fn folder_of(checkouts: &mut Checkouts, repo: Option<&str>) -> Result<Folder, String> {
    match position_of(checkouts, repo)? {
        Some(position) => Folder::of(&checkouts.all()[position]),
        None => Folder::open(checkouts.folder(None).map_err(|error| error.to_string())?),
    }
}

async fn folder_to_search(
    checkouts: &mut Checkouts<'_>,
    repo: Option<&str>,
) -> Result<Folder, String> {
    let mut folder = folder_of(checkouts, repo)?;
    if let Some(position) = position_of(checkouts, repo)? {
        let tracked = checkouts.all_mut()[position].tracked_anyway().await;
        folder.tracked_anyway = tracked.map_err(|error| error.to_string())?.to_vec();
    }
    Ok(folder)
}

/// Tells a checkout of the one file that its next save has to look at.
fn touch(
    checkouts: &mut Checkouts,
    repo: Option<&str>,
    path: PathBuf,
    is_whole: bool,
) -> Result<(), String> {
    if let Some(position) = position_of(checkouts, repo)? {
        checkouts.all_mut()[position].touch(path, is_whole);
    }
    Ok(())
}

async fn file_in(
    checkouts: &mut Checkouts<'_>,
    repo: Option<&str>,
    path: &str,
) -> Result<(Folder, Attributes), String> {
    let folder = folder_of(checkouts, repo)?;
    let Some(position) = position_of(checkouts, repo)? else {
        return Ok((folder, Attributes::default()));
    };
    let attributes =
        checkouts.all()[position].work_tree().attributes_of(&folder.resolve(path)?).await;
    Ok((folder, attributes.unwrap_or_default()))
}

/// The code index of one checkout, or of all.
async fn indexes(
    checkouts: &mut Checkouts<'_>,
    repo: Option<&str>,
) -> Result<Vec<RepoIndex>, String> {
    let has_several = checkouts.all().len() > 1;
    let wanted = match repo {
        None | Some("") if has_several => 0..checkouts.all().len(),
        _ => checkouts.position(repo).map(|only| only..only + 1)?,
    };
    let mut indexes = Vec::new();
    for checkout in &mut checkouts.all_mut()[wanted] {
        let index = checkout.code_index().await.map_err(|error| error.to_string())?;
        let repo = has_several.then(|| checkout.repo.name.clone());
        indexes.push(RepoIndex { repo, folder: checkout.folder().to_owned(), index });
    }
    Ok(indexes)
}

/// Runs file work off the threads that carry heartbeats.
pub async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| Err(format!("The tool failed: {error}")))
}
