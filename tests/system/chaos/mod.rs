//! Random work under random faults, on two replicas of each service.
//!
//! `CHAOS_FAULTS` sets how many faults there are, and `CHAOS_SEED` which. A seed fixes the faults and
//! the work, though not how they interleave. `CHAOS_ONLY` keeps the faults whose name holds its text, such as `Disk`.

mod client;
mod faults;
mod forge;
mod load;
mod real_work;
mod verdict;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use naqsha_local::{DataDir, Postgres};
use rand::{SeedableRng, rngs::StdRng};

use self::{client::Client, faults::Cluster, forge::Forge, load::Ledger};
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
    let forge = Forge::start().await;
    let allowed = format!("{},{}", std::env::temp_dir().display(), forge.git.url);
    let settings = [
        ("NAQSHA_LEASE_SECONDS", &*lease),
        ("NAQSHA_DRAIN_SECONDS", "0"),
        ("NAQSHA_DATABASE_CONNECTIONS", "6"),
        ("NAQSHA_MODEL_MAX_TOKENS", "10"),
        ("NAQSHA_REPO_ALLOW", &allowed),
    ];
    let (model_is_away, bills) =
        (Arc::new(AtomicBool::new(false)), Arc::new(real_work::Bills::default()));
    let (is_away, billed) = (model_is_away.clone(), bills.clone());
    let model = move |request: &Request| match is_away.load(Ordering::Relaxed) {
        true if rand::random() => Answer::refusal(503, &[]),
        // The server has taken this call on, so it is billed.
        true => real_work::model(request, &billed).unwrap_or_else(done).disconnect(),
        false => real_work::model(request, &billed).unwrap_or_else(|| load::model(request)),
    };
    let settings = [&settings[..], &forge.settings()].concat();
    let (rig, _) = Rig::over(postgres.url.clone(), &settings, model).await.and_endpoint().await;
    rig.configure(json!({"prices": {"scripted": {"input": 0, "output": real_work::PRICE}}})).await;
    let (repo, clone) = (rig.repo("app", &[]).await, forge.add_to(&rig).await);
    let client = Client::new(&rig);
    let mut cluster = Cluster::new(rig, dir.path(), &client, &forge, model_is_away).await;

    let (ledger, over) = (Ledger::default(), Gate::default());
    let work = load::Load { client: &client, ledger: &ledger, over: &over };
    let faults = async {
        let count = cluster.torment(random(0), setting("CHAOS_FAULTS")).await;
        over.open();
        count
    };
    let orders = async {
        let (mut random, mut ordered) = (random(5), Vec::new());
        while !over.is_open() {
            let number = ordered.len();
            ordered
                .push(real_work::order(&client, &forge, &clone, &bills, number, &mut random).await);
        }
        ordered
    };
    let (faults, ordered, ..) = tokio::join!(
        faults,
        orders,
        work.plans(random(1), None),
        work.plans(random(2), None),
        work.plans(random(3), Some(&repo)),
        work.questions(),
        work.exits(),
        work.facts(random(4)),
    );
    real_work::check(&client.api(0), &forge, &clone, &ordered).await;
    let summary = verdict::check(&cluster.rig, &client, &ledger, &repo, &ordered).await;
    println!("seed {seed}: {faults} faults; {} pull requests, {summary}", ordered.len());
}
