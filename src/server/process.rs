//! The services of one process, behind one HTTP listener. They share nothing but NATS.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use axum::{Router, http::StatusCode, routing::any, serve::ListenerExt};
use naqsha_bus::Bus;
use naqsha_protocol::message::Service;
use naqsha_telemetry::probes;
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::sync::CancellationToken;

use crate::settings::Settings;

/// On a busy machine, the first answer of a service may take longer than a probe waits.
const START_TIME: Duration = Duration::from_secs(60);
const START_POLL: Duration = Duration::from_millis(100);
/// How long HTTP requests get to finish in a shutdown.
const HTTP_DRAIN: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Process {
    /// The runner is stopped first, because it needs the planner in order to hand its runs back.
    runner: Group,
    others: Group,
}

#[derive(Default)]
struct Group {
    tasks: JoinSet<()>,
    shutdown: CancellationToken,
}

pub async fn bind(address: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener
        .with_context(|| format!("cannot listen on {address} (--listen chooses another address)"))
}

pub fn url_of(listener: &TcpListener) -> Result<String> {
    Ok(format!("http://{}", listener.local_addr()?))
}

impl Process {
    pub async fn start(
        services: &[Service],
        settings: &Settings,
        listener: TcpListener,
    ) -> Result<Self> {
        let mut process = Self::default();
        let mut api = Router::new();
        let mut buses = Vec::new();
        let Self { runner, others } = &mut process;
        let mut health = None;
        for &service in services {
            let bus = settings.connect_bus(service).await?;
            buses.push((service, bus.clone()));
            match service {
                Service::Gateway => {
                    let started =
                        naqsha_gateway::start(settings.gateway()?, bus, others.shutdown.clone());
                    let (routes, serving) = started.await?;
                    api = routes;
                    others.tasks.spawn(serving)
                }
                Service::Planner => {
                    let started =
                        naqsha_planner::start(settings.planner()?, bus, others.shutdown.clone());
                    others.tasks.spawn(started.await?)
                }
                Service::Approvals => {
                    let started = naqsha_approvals::start(
                        settings.approvals()?,
                        bus,
                        others.shutdown.clone(),
                    );
                    others.tasks.spawn(started.await?)
                }
                Service::Memory => {
                    let started =
                        naqsha_memory::start(settings.memory()?, bus, others.shutdown.clone());
                    others.tasks.spawn(started.await?)
                }
                Service::Runner => {
                    let started =
                        naqsha_runner::start(settings.runner()?, bus, runner.shutdown.clone());
                    let (runner_health, serving) = started.await?;
                    health = Some(runner_health);
                    runner.tasks.spawn(serving)
                }
            };
        }
        // Wait until every service answers, so that the first HTTP request finds them all
        // subscribed.
        let started = Instant::now();
        while let Err(why) = ready(&buses).await {
            ensure!(started.elapsed() < START_TIME, why);
            tokio::time::sleep(START_POLL).await;
        }

        let stopping = runner.shutdown.clone();
        let probes = probes::routes(move || {
            let buses = buses.clone();
            let stopping = stopping.is_cancelled();
            let runner_health = health.as_ref().map_or(Ok(()), naqsha_runner::Health::check);
            async move {
                if stopping {
                    return Err("shutting down".to_owned());
                }
                runner_health?;
                ready(&buses).await
            }
        });
        match settings.metrics_listen {
            Some(address) => {
                let metrics_listener = TcpListener::bind(address).await;
                let metrics_listener = metrics_listener
                    .with_context(|| format!("cannot serve metrics on {address}"))?;
                others.tasks.spawn(serve_http(
                    metrics_listener,
                    probes::metrics(),
                    others.shutdown.clone(),
                ));
                api = api.route("/metrics", any(StatusCode::NOT_FOUND));
            }
            None => api = api.merge(probes::metrics()),
        }
        others.tasks.spawn(serve_http(listener, api.merge(probes), others.shutdown.clone()));
        Ok(process)
    }

    /// Serves until `interrupted`, or until a service dies, and then shuts down in order.
    pub async fn run_until(mut self, interrupted: &CancellationToken) -> Result<()> {
        let died = tokio::select! {
            () = interrupted.cancelled() => None,
            Some(ended) = self.runner.tasks.join_next() => Some(ended),
            Some(ended) = self.others.tasks.join_next() => Some(ended),
        };
        for mut group in [self.runner, self.others] {
            group.shutdown.cancel();
            while group.tasks.join_next().await.is_some() {}
        }
        match died {
            Some(ended) => bail!("a service stopped by itself: {ended:?}"),
            None => Ok(()),
        }
    }
}

async fn ready(buses: &[(Service, Bus)]) -> Result<(), String> {
    for (service, bus) in buses {
        match service {
            Service::Gateway | Service::Planner | Service::Approvals | Service::Memory => {
                bus.ping(*service).await.map_err(|problem| problem.detail)?
            }
            Service::Runner if bus.is_connected() => {}
            Service::Runner => return Err("NATS is out of reach".to_owned()),
        }
    }
    Ok(())
}

async fn serve_http(listener: TcpListener, routes: Router, shutdown: CancellationToken) {
    // Without TCP_NODELAY, each streamed token would wait until the one before it was acknowledged.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    // Without `into_make_service`, axum would build a copy of the router for each connection.
    let serving = axum::serve(listener, routes.into_make_service())
        .with_graceful_shutdown(shutdown.clone().cancelled_owned());
    tokio::select! {
        _ = serving => {}
        () = async {
            shutdown.cancelled().await;
            tokio::time::sleep(HTTP_DRAIN).await;
        } => {}
    }
}
