//! What a model's calls do. A tool that fails tells the model why, and the run goes on.

mod edit;
mod files;
mod folder;
mod search;
pub mod shell;
mod symbols;

use std::path::Path;

pub use naqsha_protocol::tool::Output;
use naqsha_protocol::{limit, tool::Action};

use self::folder::Folder;
pub use self::{folder::relative, symbols::Shelf};
use crate::{attempt::Attempt, code::Desk, harness::Journal};

const DEFAULT_LOG_LENGTH: u16 = 20;

pub async fn run(
    action: Action,
    attempt: &Attempt<'_>,
    desk: &mut Desk<'_>,
    journal: &mut Journal<'_>,
) -> Output {
    match action {
        Action::ReadFile(call) => {
            within(&desk.folder(&call.repo)?, move |f| files::read(f, &call)).await
        }
        Action::WriteFile(call) => {
            within(&desk.folder(&call.repo)?, move |f| files::write(f, &call)).await
        }
        Action::EditFile(call) => {
            within(&desk.folder(&call.repo)?, move |f| edit::edit(f, &call)).await
        }
        Action::ListFiles(call) => {
            let tracked = desk.tracked_anyway(&call.repo);
            within(&desk.folder(&call.repo)?, move |f| search::list(f, tracked, &call)).await
        }
        Action::Grep(call) => {
            let tracked = desk.tracked_anyway(&call.repo);
            within(&desk.folder(&call.repo)?, move |f| search::grep(f, tracked, &call)).await
        }
        Action::GitLog(call) => {
            let path = folder::relative(call.path.as_deref().unwrap_or_default())?;
            desk.log(&call.repo, &path, call.limit.unwrap_or(DEFAULT_LOG_LENGTH)).await
        }
        Action::Bash(call) => {
            let folder = desk.folder(&call.repo)?;
            let place = desk.place(Some(&folder), true).map_err(|error| error.to_string())?;
            shell::run(&call.command, call.network == Some(true), &place, attempt).await
        }
        Action::SearchCode(call) => {
            let shelves = desk.shelves(&call.repo).await?;
            aside(move || symbols::definitions(&shelves, &call.query)).await
        }
        Action::CodeReferences(call) => {
            let shelves = desk.shelves(&call.repo).await?;
            aside(move || symbols::references(&shelves, &call.name)).await
        }
        Action::ReportBlocked(_) => Ok("That is noted, and your run ends here.".into()),
        Action::TodoWrite(call) if call.todos.len() > limit::TODOS => {
            Err(format!("A todo list may have at most {} items.", limit::TODOS))
        }
        Action::TodoWrite(call) => {
            journal.set_todos(call.todos);
            Ok("The todo list is updated.".into())
        }
        Action::ListTeammates(_)
        | Action::DelegateTask(_)
        | Action::AskUser(_)
        | Action::SubmitPlan(_)
        | Action::ExitPlanMode(_)
        | Action::Memory(_) => Err("This call goes to the planner.".into()),
    }
}

/// A file beneath `root`, by the rules of `read_file`.
pub async fn read_text(root: &Path, path: &'static str) -> Output {
    within(root, move |folder| folder.text(path)).await
}

async fn within(root: &Path, work: impl FnOnce(&Folder) -> Output + Send + 'static) -> Output {
    let root = root.to_owned();
    aside(move || work(&Folder::open(root)?)).await
}

/// Runs file work off the threads that carry heartbeats.
async fn aside(work: impl FnOnce() -> Output + Send + 'static) -> Output {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| Err(format!("The tool failed: {error}")))
}
