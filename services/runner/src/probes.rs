//! What the planner may ask of any runner.

use std::{sync::Arc, time::Duration};

use naqsha_bus::Server;
use naqsha_protocol::{
    internal::probe::{
        BaseChange, CompareBase, DescribeSandbox, RemoteFault, RemoteTried, ServesModel, TryRemote,
    },
    problem::{Code, Problem},
};

use crate::{Runner, git::Error};

/// A person is waiting for the answer.
const REMOTE_PATIENCE: Duration = Duration::from_secs(5);

pub fn server(runner: &Arc<Runner>) -> Server {
    let (report, for_base, for_remote) = (runner.sandbox.report(), runner.clone(), runner.clone());
    let for_model = runner.clone();
    Server::new(&runner.bus)
        .message(move |probe| std::future::ready(Ok(serves_model(&for_model, probe))))
        .message(move |_: DescribeSandbox| std::future::ready(Ok(report.clone())))
        .message(move |probe| compare_base(for_base.clone(), probe))
        .message(move |probe| try_remote(for_remote.clone(), probe))
}

fn serves_model(runner: &Runner, ServesModel { pool, model }: ServesModel) -> bool {
    let client = runner.config.models.get(&model);
    runner.config.pool == pool && client.is_some_and(|client| client.key_refused_for().is_none())
}

async fn compare_base(runner: Arc<Runner>, probe: CompareBase) -> Result<BaseChange, Problem> {
    let mirror = runner.store.mirror(probe.workspace_id, &probe.repo);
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

async fn try_remote(runner: Arc<Runner>, probe: TryRemote) -> Result<RemoteTried, Problem> {
    let mirror = runner.store.mirror(probe.workspace_id, &probe.repo);
    let silent = RemoteFault::Other(format!(
        "its host did not answer in {} seconds",
        REMOTE_PATIENCE.as_secs()
    ));
    let fault = tokio::time::timeout(REMOTE_PATIENCE, mirror.fault()).await.unwrap_or(Some(silent));
    Ok(RemoteTried { pool: runner.config.pool.clone(), fault })
}
