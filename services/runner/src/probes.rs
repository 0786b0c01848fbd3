//! What the planner may ask of any runner of a pool.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures::FutureExt;
use naqsha_bus::Server;
use naqsha_protocol::{
    internal::probe::{
        Base, BaseChange, CompareBase, DescribeSandbox, FindConflicts, Probed, ReadPaths,
        RemoteFault, ServesModel, TryRemote,
    },
    problem::{Code, Problem},
};

use crate::{
    Runner,
    git::{Error, Merged, Mirror, TokenSource},
};

/// A person may be waiting for the answer, and the request has ten seconds in all.
const REMOTE_PATIENCE: Duration = Duration::from_secs(5);

pub fn server(runner: &Arc<Runner>) -> Server {
    let (report, for_base, for_remote) = (runner.sandbox.report(), runner.clone(), runner.clone());
    let (for_model, for_conflicts, for_paths) = (runner.clone(), runner.clone(), runner.clone());
    let pool = &runner.config.pool.to_string();
    Server::new(&runner.bus)
        .message_to(pool, move |probe| std::future::ready(Ok(serves_model(&for_model, probe))))
        .message_to(pool, move |_: DescribeSandbox| std::future::ready(Ok(report.clone())))
        .message_to(pool, move |probe| compare_base(for_base.clone(), probe))
        .message_to(pool, move |probe| find_conflicts(for_conflicts.clone(), probe))
        .message_to(pool, move |probe| read_paths(for_paths.clone(), probe))
        .message_to(pool, move |probe| try_remote(for_remote.clone(), probe))
}

fn serves_model(runner: &Runner, probe: ServesModel) -> bool {
    runner.config.models.get(&probe.model).is_some_and(|client| client.key_refused_for().is_none())
}

async fn compare_base(runner: Arc<Runner>, probe: CompareBase) -> Result<BaseChange, Problem> {
    let mirror = mirror_of(&runner, &probe.of);
    let compare = async {
        let base = mirror.base().await?;
        if !mirror.has(&probe.commit) {
            mirror.fetch_more(&probe.commit).await?;
        }
        let (gained, lost) = mirror.count_apart(&base, &probe.commit).await?;
        Ok::<_, Error>(BaseChange { gained, lost })
    };
    compare.await.map_err(|error| Code::Unavailable.because(error))
}

async fn find_conflicts(
    runner: Arc<Runner>,
    FindConflicts { of, commits }: FindConflicts,
) -> Result<BTreeMap<String, bool>, Problem> {
    let (mirror, mut found) = (mirror_of(&runner, &of), BTreeMap::new());
    let find = async {
        let base = mirror.base().await?;
        for (commit, branch) in commits {
            if !mirror.has(&commit) {
                mirror.fetch_tip(&format!("refs/heads/{branch}")).await?;
            }
            let fork =
                if mirror.has(&commit) { mirror.merge_base(&base, &commit).await? } else { None };
            let merged = match fork {
                Some(fork) => mirror.merge_changes(&fork, &base, &commit).await?,
                None => Merged::default(),
            };
            found.insert(commit, !merged.conflicts.is_empty());
        }
        Ok::<_, Error>(())
    };
    match tokio::time::timeout(REMOTE_PATIENCE, find).await {
        Ok(Err(error)) if found.is_empty() => Err(Code::Unavailable.because(error)),
        _ => Ok(found),
    }
}

async fn read_paths(runner: Arc<Runner>, probe: ReadPaths) -> Result<Option<Base>, Problem> {
    let ReadPaths { of, paths, unless_at } = probe;
    let mirror = mirror_of(&runner, &of);
    let read = async {
        if let Some(known) = unless_at
            && mirror.is_base_at(&known).await?
        {
            return Ok(None);
        }
        let tip = mirror.base().await?;
        let look =
            move |mirror: &Mirror| Ok(Base { objects: mirror.objects_at(&tip, &paths)?, tip });
        mirror.aside(look).await.map(Some)
    };
    read.await.map_err(|error: Error| Code::Unavailable.because(error))
}

fn mirror_of(runner: &Runner, Probed { workspace_id, repo, git_token }: &Probed) -> Mirror {
    let token = git_token.clone().map(|token| -> TokenSource {
        Arc::new(move || std::future::ready(Ok(token.0.to_string())).boxed())
    });
    runner.store.mirror(*workspace_id, repo, token)
}

async fn try_remote(runner: Arc<Runner>, probe: TryRemote) -> Result<Option<RemoteFault>, Problem> {
    let mirror = mirror_of(&runner, &probe.0);
    let silent = RemoteFault::Other(format!(
        "its host did not answer in {} seconds",
        REMOTE_PATIENCE.as_secs()
    ));
    Ok(tokio::time::timeout(REMOTE_PATIENCE, mirror.fault()).await.unwrap_or(Some(silent)))
}
