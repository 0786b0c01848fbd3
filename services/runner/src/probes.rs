//! What the planner may ask of any runner.

use std::sync::Arc;

use naqsha_bus::Server;
use naqsha_protocol::{
    internal::probe::{CountMissing, DescribeSandbox},
    problem::Code,
};

use crate::{Runner, attempt::space_refs};

pub fn server(runner: &Arc<Runner>) -> Server {
    let (report, for_git) = (runner.sandbox.report(), runner.clone());
    Server::new(&runner.bus)
        .message(move |_: DescribeSandbox| std::future::ready(Ok(report.clone())))
        .message(move |probe: CountMissing| {
            let mirror = for_git.store.mirror(probe.workspace_id, &probe.repo);
            async move {
                let missing = mirror.count_missing(probe.commit, &space_refs(probe.space_id)).await;
                missing.map_err(|error| Code::Unavailable.because(error))
            }
        })
}
