//! What goes wrong.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures::future::join_all;
use naqsha_local::Nats;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use rand::{RngExt, rngs::StdRng, seq::SliceRandom};
use sqlx::{Connection, PgConnection};
use tokio::{sync::watch, time::sleep};

use super::{Client, LEASE_SECONDS, forge::Forge};
use crate::world::{
    rig::Rig,
    runners::{Home, Machine, User},
    *,
};

const DISK_MEGABYTES: u32 = 100;

#[derive(Debug, Clone, Copy)]
enum Fault {
    Kill(Service),
    Restart(Service),
    Freeze(Service),
    CrashPostgres,
    FreezePostgres,
    KillNats,
    FreezeNats,
    WipeNats,
    CutIndex,
    WipeIndex,
    CutGitHost,
    CutForge,
    LoseModel,
    FillDisk,
    KillBusyRunners,
}

pub struct Cluster<'a> {
    pub rig: Rig,
    /// The second replica of each service.
    twins: Vec<Process>,
    postgres_pid_file: PathBuf,
    collection: String,
    client: Client,
    forge: &'a Forge,
    model_is_away: Arc<AtomicBool>,
    /// That of the second runner, whose small disk is lost with it.
    home: Home,
}

impl<'a> Cluster<'a> {
    pub async fn new(
        rig: Rig,
        postgres: &Path,
        client: &Client,
        forge: &'a Forge,
        model_is_away: Arc<AtomicBool>,
    ) -> Self {
        let (postgres_pid_file, collection) =
            (postgres.join("postgres/data/postmaster.pid"), rig.collection().await);
        let (twins, client, home) = (Vec::new(), client.clone(), Home::new(User::Root));
        let mut cluster =
            Self { rig, twins, postgres_pid_file, collection, client, forge, model_is_away, home };
        cluster.twins = join_all(Service::ALL.map(|service| cluster.start(service, true))).await;
        cluster
    }

    async fn start(&self, service: Service, is_twin: bool) -> Process {
        if service != Service::Runner || !is_twin {
            return self.rig.serve(service).await;
        }
        let machine = Machine { disk_megabytes: Some(DISK_MEGABYTES), ..Machine::default() };
        self.rig.runner_on(User::Root, &self.home, machine).await
    }

    /// Without a count, each kind of fault comes once. Gives how many there were.
    pub async fn torment(&mut self, mut random: StdRng, count: Option<u64>) -> usize {
        use Fault::*;
        let mut deck = vec![
            CrashPostgres,
            FreezePostgres,
            KillNats,
            FreezeNats,
            WipeNats,
            CutIndex,
            WipeIndex,
            CutGitHost,
            CutForge,
            LoseModel,
            FillDisk,
            KillBusyRunners,
        ];
        deck.extend(Service::ALL.into_iter().flat_map(|it| [Kill(it), Freeze(it)]));
        deck.extend([Restart(Service::Planner), Restart(Service::Runner), Freeze(Service::Runner)]);
        if let Ok(kind) = std::env::var("CHAOS_ONLY") {
            deck.retain(|fault| format!("{fault:?}").contains(&kind));
        }
        let count = count.map_or(deck.len(), |count| count as usize);
        for turn in 0..count {
            if turn % deck.len() == 0 {
                deck.shuffle(&mut random);
            }
            *self.client.gateways.lock().unwrap() =
                [self.rig.gateway.url.clone(), self.twins[0].url.clone()];
            sleep(Duration::from_millis(random.random_range(200..1200))).await;
            let (fault, is_twin) = (deck[turn % deck.len()], random.random());
            let length = match fault {
                // Only a runner that outsleeps its lease has anything stale to say.
                Freeze(Service::Runner) => {
                    Duration::from_millis(LEASE_SECONDS * random.random_range(1500..2500))
                }
                Freeze(_) | FreezePostgres | FreezeNats | CutGitHost | CutForge | LoseModel
                | FillDisk => Duration::from_millis(LEASE_SECONDS * random.random_range(100..1500)),
                _ => Duration::from_millis(random.random_range(0..1000)),
            };
            println!("fault {turn}: {fault:?} for {length:?}");
            self.inflict(fault, is_twin, length).await;
        }
        *self.client.gateways.lock().unwrap() =
            [self.rig.gateway.url.clone(), self.twins[0].url.clone()];
        count
    }

    async fn inflict(&mut self, fault: Fault, is_twin: bool, length: Duration) {
        let nats_pid_file = self.rig.dir.path().join("nats.pid");
        match fault {
            Fault::Kill(service) | Fault::Restart(service) => {
                let signal =
                    if matches!(fault, Fault::Kill(_)) { Signal::SIGKILL } else { Signal::SIGTERM };
                self.replica(service, is_twin).end_with(signal).await;
                sleep(length).await;
                let fresh = self.start(service, is_twin).await;
                *self.replica(service, is_twin) = fresh;
            }
            Fault::Freeze(service) => {
                let pid = self.replica(service, is_twin).child.id().unwrap();
                freeze(&[Pid::from_raw(pid.cast_signed())], length).await;
            }
            Fault::CrashPostgres => {
                // It ends at once, without a checkpoint, and its supervisor starts it again.
                let pid = pid_in(&self.postgres_pid_file);
                kill(pid, Signal::SIGQUIT).unwrap();
                has_ended(pid).await;
                eventually("Postgres", async || {
                    PgConnection::connect(&self.rig.database_url).await.is_ok()
                })
                .await;
            }
            Fault::FreezePostgres => {
                let pid = pid_in(&self.postgres_pid_file);
                let children =
                    std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap();
                let children =
                    children.split_whitespace().map(|it| Pid::from_raw(it.parse().unwrap()));
                freeze(&Vec::from_iter(children.chain([pid])), length).await;
            }
            Fault::KillNats => {
                let pid = pid_in(&nats_pid_file);
                kill(pid, Signal::SIGKILL).unwrap();
                has_ended(pid).await;
                let url = &self.rig.nats.as_ref().unwrap().url;
                eventually("NATS", async || {
                    naqsha_bus::Bus::connect(url, Service::Gateway).await.is_ok()
                })
                .await;
            }
            Fault::FreezeNats => freeze(&[pid_in(&nats_pid_file)], length).await,
            Fault::WipeNats => {
                let world = &mut self.rig.world;
                world.nats = None;
                std::fs::remove_dir_all(world.dir.path().join("nats")).unwrap();
                sleep(length).await;
                world.nats = Some(Nats::start(&world.dir).unwrap());
            }
            Fault::CutIndex => cut(&self.rig.link_is_up, length).await,
            Fault::CutGitHost => cut(&self.forge.git.is_up, length).await,
            Fault::CutForge => cut(&self.forge.api.is_up, length).await,
            Fault::LoseModel => {
                self.model_is_away.store(true, Ordering::Relaxed);
                sleep(length).await;
                self.model_is_away.store(false, Ordering::Relaxed);
            }
            Fault::FillDisk => {
                let runner = self.replica(Service::Runner, true).child.id().unwrap();
                let filler = format!("/proc/{runner}/root{}/work/filler", self.home.path.display());
                assert!(std::fs::write(&filler, vec![0; (DISK_MEGABYTES as usize) << 20]).is_err());
                sleep(length).await;
                std::fs::remove_file(filler).unwrap();
            }
            Fault::KillBusyRunners => {
                let is_running = |run: &Value| run["status"] == "running";
                let are_busy =
                    |page: &Value| page["items"].as_array().unwrap().iter().any(is_running);
                self.client.until("run.active", json!({}), are_busy).await;
                for is_twin in [false, true] {
                    self.replica(Service::Runner, is_twin).end_with(Signal::SIGKILL).await;
                }
                for is_twin in [false, true] {
                    let fresh = self.start(Service::Runner, is_twin).await;
                    *self.replica(Service::Runner, is_twin) = fresh;
                }
            }
            Fault::WipeIndex => {
                self.rig.qdrant.delete_collection(&self.collection).await.unwrap();
            }
        }
    }

    fn replica(&mut self, service: Service, is_twin: bool) -> &mut Process {
        let World { gateway, planner, approvals, memory, runners, .. } = &mut self.rig.world;
        let position = Service::ALL.iter().position(|it| *it == service).unwrap();
        let first = [gateway, planner, approvals, memory, &mut runners[0]]
            .into_iter()
            .nth(position)
            .unwrap();
        if is_twin { &mut self.twins[position] } else { first }
    }
}

async fn cut(is_up: &watch::Sender<bool>, length: Duration) {
    is_up.send_replace(false);
    sleep(length).await;
    is_up.send_replace(true);
}

fn pid_in(file: &Path) -> Pid {
    Pid::from_raw(std::fs::read_to_string(file).unwrap().lines().next().unwrap().parse().unwrap())
}

/// One of Postgres's processes may have ended since it was listed.
async fn freeze(processes: &[Pid], length: Duration) {
    struct Thaw<'a>(&'a [Pid]);
    impl Drop for Thaw<'_> {
        fn drop(&mut self) {
            self.0.iter().for_each(|pid| _ = kill(*pid, Signal::SIGCONT));
        }
    }
    let _thaw = Thaw(processes);
    processes.iter().for_each(|pid| _ = kill(*pid, Signal::SIGSTOP));
    sleep(length).await;
}
