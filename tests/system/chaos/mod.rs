//! Random work under random faults, on two replicas of each service.
//!
//! `CHAOS_FAULTS` sets how many faults there are, and `CHAOS_SEED` which. A seed fixes the faults and
//! the work, though not how they interleave.

mod client;
mod faults;
mod load;
mod verdict;

use naqsha_local::{DataDir, Postgres};
use rand::{SeedableRng, rngs::StdRng};

use self::{client::Client, faults::Cluster, load::Ledger};
use crate::world::{rig::Rig, *};

const LEASE_SECONDS: u64 = 2;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|number| number.parse().unwrap())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_is_lost_and_nothing_counts_twice() {
    let seed = setting("CHAOS_SEED").unwrap_or(1);
    let random = |stream: u64| StdRng::seed_from_u64(seed * 100 + stream);
    let folder = tempfile::tempdir().unwrap();
    let dir = DataDir::open(&folder.path().join("data")).unwrap();
    let postgres = Postgres::start(&dir).unwrap();
    let lease = LEASE_SECONDS.to_string();
    let settings = [
        ("NAQSHA_LEASE_SECONDS", &*lease),
        ("NAQSHA_DRAIN_SECONDS", "0"),
        ("NAQSHA_DATABASE_CONNECTIONS", "6"),
    ];
    let (rig, _) =
        Rig::over(postgres.url.clone(), &settings, load::model).await.and_endpoint().await;
    let repo = rig.repo("app", &[]).await;
    let client = Client::new(&rig);
    let mut cluster = Cluster::new(rig, dir.path(), &client).await;

    let (ledger, over) = (Ledger::default(), Gate::default());
    let work = load::Load { client: &client, ledger: &ledger, over: &over };
    let faults = async {
        let count = cluster.torment(random(0), setting("CHAOS_FAULTS")).await;
        over.open();
        count
    };
    let (faults, ..) = tokio::join!(
        faults,
        work.plans(random(1), None),
        work.plans(random(2), None),
        work.plans(random(3), Some(&repo)),
        work.questions(),
        work.exits(),
        work.facts(random(4)),
    );
    let summary = verdict::check(&cluster.rig, &client, &ledger, &repo).await;
    println!("seed {seed}: {faults} faults; {summary}");
}
