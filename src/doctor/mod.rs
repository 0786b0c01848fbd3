//! `naqsha doctor`: whether the services could start and work with these settings. It uses the code
//! that they start with, so its messages are theirs.

mod round_trip;

use std::{path::Path, process::ExitCode, time::Duration};

use anyhow::{Context as _, Result, anyhow, ensure};
use console::style;
use naqsha_bus::Bus;
use naqsha_db::Schema;
use naqsha_local::{DataDir, Nats, Postgres};
use naqsha_protocol::{
    api::server::{SandboxForm, SandboxState},
    limit,
    message::{QUEUE_STREAM, Service},
    text::to_json,
};
use serde::Serialize;

use crate::{
    cli,
    server::stack::joining_variables,
    settings::{Settings, given},
    terminal::{self, explained, printable},
};

const CHECK_TIME: Duration = Duration::from_secs(30);
/// For two replies of a model that thinks first, or that its server has yet to load.
const MODEL_TIME: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Warning,
    Failed,
}

type Finding = Result<(Status, String)>;

#[derive(PartialEq, Serialize)]
struct Line {
    check: String,
    status: Status,
    detail: String,
}

struct Doctor {
    json: bool,
    lines: Vec<Line>,
}

pub async fn run(mut args: cli::Doctor) -> Result<ExitCode> {
    let mut doctor = Doctor { json: args.json, lines: Vec::new() };
    let settings = &mut args.settings;
    let services = &if args.services.is_empty() { services_of(settings) } else { args.services };
    let has_servers = [&settings.database_url, &settings.nats_url, &settings.runner_nats_url]
        .into_iter()
        .any(|url| given(url).is_some())
        || settings.database_url_file.is_some();
    if has_servers || join_local_stack(&args.data.path()?, settings) {
        for &service in services {
            doctor.service(service, settings).await;
        }
    } else {
        doctor.check("stack", async { ok("none is running; `naqsha up` starts one") }).await;
        doctor.check("postgres", async { ok(Postgres::locate()?.display()) }).await;
        doctor.check("nats", async { ok(Nats::locate()?.display()) }).await;
    }
    if services.contains(&Service::Runner) {
        doctor.runner(settings, args.ask_model, has_servers).await;
    }
    let has_failed = doctor.lines.iter().any(|line| line.status == Status::Failed);
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// A pod has one service's settings, and that service's NATS user may not do what the others do.
fn services_of(settings: &Settings) -> Vec<Service> {
    let user = given(&settings.nats_url).and_then(naqsha_bus::user_in).unwrap_or_default();
    let name = if user.starts_with("runner-") { "runner" } else { &user };
    let named = Service::ALL.into_iter().find(|service| service.to_string() == name);
    named.map_or(Service::ALL.to_vec(), |service| vec![service])
}

/// Points `settings` at the servers of the local stack. Returns false if no local stack is running.
fn join_local_stack(dir: &Path, settings: &mut Settings) -> bool {
    let mut env = joining_variables(dir);
    if env.is_empty() || !matches!(DataDir::open(dir), Err(naqsha_local::Error::InUse(_))) {
        return false;
    }
    settings.database_url = env.remove("NAQSHA_DATABASE_URL");
    settings.nats_url = env.remove("NAQSHA_NATS_URL");
    settings.gateway.admin_token = env.remove("NAQSHA_ADMIN_TOKEN");
    settings.embeddings.qdrant_url = env.remove("NAQSHA_QDRANT_URL");
    settings.embeddings.qdrant_api_key = env.remove("NAQSHA_QDRANT_API_KEY");
    true
}

impl Doctor {
    async fn service(&mut self, service: Service, settings: &Settings) {
        let schema = match service {
            Service::Gateway => Some(&naqsha_gateway::SCHEMA),
            Service::Planner => Some(&naqsha_planner::SCHEMA),
            Service::Approvals => Some(&naqsha_approvals::SCHEMA),
            Service::Memory => Some(&naqsha_memory::SCHEMA),
            Service::Runner => None,
        };
        if let Some(schema) = schema {
            self.check("postgres", postgres(schema, settings)).await;
        }
        let mut connected = None;
        self.check("nats", async {
            let bus = connected.insert(settings.connect_bus(service).await?);
            nats(bus, settings.nats_url(service)?, service).await
        })
        .await;
        match (service, connected) {
            (Service::Gateway, bus) => {
                self.check("sign-in", sign_in(settings)).await;
                for other in [Service::Planner, Service::Approvals, Service::Memory] {
                    if let Some(bus) = &bus {
                        self.check(&other.to_string(), async {
                            bus.ping(other).await.map(|()| ok("it answers"))?
                        })
                        .await;
                    }
                }
            }
            (Service::Planner, Some(bus)) => self.check("queue", queues(&bus, settings)).await,
            (Service::Memory, _) => self.check("qdrant", qdrant(settings)).await,
            (Service::Planner | Service::Approvals | Service::Runner, _) => {}
        }
    }

    /// Checks the models and the sandbox. A missing model is only a warning for a local stack,
    /// which has the demo's model.
    async fn runner(&mut self, settings: &Settings, asks: bool, needs_model: bool) {
        match settings.models.clients() {
            Ok(clients) => {
                for (name, client) in &clients {
                    self.check("model", model(name, client, asks)).await;
                }
            }
            Err(error) if needs_model || settings.models.are_named() => {
                self.check("model", async { Err(error) }).await;
            }
            Err(error) => self.check("model", async { warning(error) }).await,
        }
        self.check("sandbox", async {
            let report = naqsha_runner::check(&settings.runner.without_models()).await?;
            if report.state == SandboxState::Unavailable
                || report.form == Some(SandboxForm::Landlock)
            {
                warning(report.detail)
            } else {
                ok(report.detail)
            }
        })
        .await;
    }

    /// Runs one check and prints its result. Services share their servers, so a result that was
    /// already printed is skipped.
    async fn check(&mut self, name: &str, finding: impl Future<Output = Finding>) {
        let patience = if name == "model" { MODEL_TIME } else { CHECK_TIME };
        let finding = tokio::time::timeout(patience, finding).await;
        let finding = finding.unwrap_or_else(|_| Err(anyhow!("no answer came in {patience:?}")));
        let (status, detail) = finding.unwrap_or_else(|error| (Status::Failed, explained(&error)));
        let line = Line { check: name.to_owned(), status, detail };
        let is_passed =
            |old: &Line| old.check == name && old.status == status && status != Status::Failed;
        if self.lines.contains(&line) || (name != "model" && self.lines.iter().any(is_passed)) {
            return;
        }
        let mark = match status {
            Status::Ok => style("ok     ").green(),
            Status::Warning => style("warning").yellow(),
            Status::Failed => style("FAILED ").red(),
        };
        let text = format!("{mark}  {name:<9}  {}", printable(&line.detail));
        terminal::print(&if self.json { to_json(&line) } else { text });
        self.lines.push(line);
    }
}

async fn postgres(schema: &Schema, settings: &Settings) -> Finding {
    let server = schema.check(&settings.database_address()?).await?;
    let used = server.connections;
    let most = server.max_connections;
    let tls = if server.is_encrypted { "with" } else { "without" };
    let route =
        if server.has_pooler { "through a pooler".to_owned() } else { format!("{tls} TLS") };
    let facts =
        format!("{}, migrated, {route}, {used} of {most} connections in use", server.version);
    if !server.is_durable {
        warning(format_args!(
            "{facts}; fsync or synchronous_commit is off, so a crash can lose work"
        ))
    } else if used * 10 > most * 9 {
        warning(format_args!("{facts}; raise max_connections or lower NAQSHA_DATABASE_CONNECTIONS"))
    } else {
        ok(facts)
    }
}

async fn nats(bus: &Bus, urls: &str, service: Service) -> Finding {
    let (version, most) = bus.server();
    ensure!(most > limit::BODY, "its max_payload is {most} bytes, and Naqsha needs 1 MiB");
    let lost =
        Vec::from_iter(Bus::unreachable(urls, service).await?.iter().map(ToString::to_string));
    if lost.is_empty() {
        ok(version)
    } else {
        warning(format_args!("{version}; {}", lost.join("; ")))
    }
}

async fn sign_in(settings: &Settings) -> Finding {
    let authenticator = settings.gateway()?.authenticator;
    let has_admins = authenticator
        .provider
        .as_ref()
        .is_some_and(|provider| !provider.oidc.admin_groups.is_empty());
    if let Some(provider) = &authenticator.provider {
        provider.check().await?;
    }
    match authenticator.provider {
        _ if authenticator.admin_token.is_none() && !has_admins => warning(
            "nobody can create a workspace; set NAQSHA_ADMIN_TOKEN or NAQSHA_OIDC_ADMIN_GROUPS",
        ),
        Some(provider) => ok(format_args!("through {}, and with tokens", provider.oidc.issuer)),
        None => ok("with tokens"),
    }
}

async fn queues(bus: &Bus, settings: &Settings) -> Finding {
    let config = settings.planner()?;
    let mut status = Status::Ok;
    let (mut pools, mut lacks_copies) = (Vec::new(), false);
    for pool in &config.offer.pools {
        bus.untaken_hints(pool, config.queue_replicas).await?;
        let queue = bus.puller(pool).await?;
        let (waiting, held, pulling) = queue.depth();
        lacks_copies |= queue.lacks_copies();
        let is_stuck = waiting > 0 && held + pulling == 0;
        let advice = if is_stuck { ", and no runner is taking them" } else { "" };
        status = if is_stuck { Status::Warning } else { status };
        pools.push(format!("`{pool}` has {held} runs going and {waiting} waiting{advice}"));
    }
    if lacks_copies {
        return warning(format_args!(
            "{}; one server has the only copy, so delete the stream {QUEUE_STREAM}, which planners make again",
            pools.join("; ")
        ));
    }
    Ok((status, pools.join("; ")))
}

async fn qdrant(settings: &Settings) -> Finding {
    match (settings.embeddings.source()?, settings.embeddings.qdrant()?) {
        (None, _) => ok("not needed, since the embedding model is off"),
        (Some(_), None) => warning("NAQSHA_QDRANT_URL is not set, so nothing is found by meaning"),
        (Some(_), Some(address)) => naqsha_memory::check_index(address)
            .await
            .map_err(|why| anyhow!(why))
            .and(ok("it answers")),
    }
}

async fn model(name: &str, client: &naqsha_model::Client, asks: bool) -> Finding {
    if !asks {
        return ok(format_args!("{name} is configured; --ask-model tries it"));
    }
    round_trip::with_tools(client).await.with_context(|| name.to_owned())?;
    ok(format_args!("{name} answers, calls a tool and takes its result"))
}

fn ok(detail: impl ToString) -> Finding {
    Ok((Status::Ok, detail.to_string()))
}

fn warning(detail: impl ToString) -> Finding {
    Ok((Status::Warning, detail.to_string()))
}
