//! A run that takes too much fails alone.

use super::{branch_of, follows_steps, step};
use crate::world::{runners::*, *};

const ANY_PATH: [(&str, &str); 1] = [("NAQSHA_REPO_ALLOW", "/")];
/// It goes on trying when it cannot fork. Its children only sleep, and it gives up by itself.
const FORKS: &str = "perl -e 'for (1..60000) { my $child = fork; if (!defined $child) { select(undef, undef, undef, 0.001) } \
    elsif (!$child) { sleep 80; exit } last if ++$count > 3000 && defined $child }'; echo survived";

async fn a_command_that_forks_without_end_is_killed(user: User) {
    let mut w = World::with(&ANY_PATH, Protocol::OpenAi, follows_steps).await;
    let home = Home::new(user);
    let repo = w.repo_in(&home, "app", &[]).await;
    home.hand_over();
    let max_processes = Some(if nix::unistd::geteuid().is_root() { 200 } else { 2000 });
    w.replace_runner(user, &home, Machine { max_processes, ..Machine::default() }).await;

    let edits = (0..10).map(|n| bash(&format!("echo {n} > {n}"))).collect();
    let plan = w
        .completed_in(
            &repo,
            json!([step("hog", &[], json!([bash(FORKS), bash(FORKS)])), step("other", &[], edits)]),
        )
        .await;
    for result in w.told_in("hog") {
        assert_has(result.unwrap_err(), "processes and threads]\n[exit code 137]");
    }
    assert!(w.told_in("other").iter().all(Result::is_ok));
    assert_eq!(repo.files(&branch_of(&plan)).len(), 10);
}

#[tokio::test]
async fn a_command_of_a_root_runner_that_forks_without_end_is_killed() {
    a_command_that_forks_without_end_is_killed(User::Root).await;
}

#[tokio::test]
async fn a_command_of_an_ordinary_runner_that_forks_without_end_is_killed() {
    a_command_that_forks_without_end_is_killed(User::Ordinary).await;
}

#[tokio::test]
async fn a_run_that_fills_the_disk_fails_with_its_edits_kept_and_the_runner_goes_on() {
    let mut w = World::with(&ANY_PATH, Protocol::OpenAi, follows_steps).await;
    let home = Home::new(User::Ordinary);
    let repo = w.repo_in(&home, "app", &[]).await;
    home.hand_over();
    w.replace_runner(
        User::Ordinary,
        &home,
        Machine { disk_megabytes: Some(40), ..Machine::default() },
    )
    .await;

    for fill in [
        "head -c 100M /dev/zero > ~/big",
        "for n in $(seq 200); do head -c 1M /dev/zero > $n; done",
    ] {
        let plan = w
            .plan_in(
                &repo,
                json!([step("hog", &[], json!([bash("echo kept > work"), bash(fill)]))]),
            )
            .await;
        assert_has(text(&w.run_of(&id(&plan), "hog").await["error"]), "filled its runner's disk");
        let diff = w.list("plan.diff", json!({"plan_id": plan["id"], "key": "hog"})).await;
        assert_eq!(diff[0]["files"], json!([{"path": "work", "added": 1, "removed": 0}]));
        w.completed_in(
            &repo,
            json!([step("next", &[], json!([bash("head -c 20M /dev/zero > ~/fits")]))]),
        )
        .await;
        assert!(w.told_in("next")[0].is_ok());
    }
}

#[tokio::test]
async fn a_runner_whose_disk_is_full_evicts_its_caches_and_then_takes_no_runs_until_there_is_room()
{
    let mut w = World::with(&ANY_PATH, Protocol::OpenAi, obedient).await;
    let home = Home::new(User::Root);
    let repo = w.repo_in(&home, "app", &[]).await;
    w.update(&repo, json!({"setup": "head -c 5M /dev/zero > ~/installed"})).await;
    w.replace_runner(User::Root, &home, Machine { disk_megabytes: Some(40), ..Machine::default() })
        .await;
    w.turn(&w.space("agent", &[&repo]).await, "Warm it").await;

    let work =
        format!("/proc/{}/root{}/work", w.runners[0].child.id().unwrap(), home.path.display());
    let kept = || {
        std::fs::read_dir(&work)
            .unwrap()
            .flatten()
            .filter_map(|it| it.path().join("prepared").read_dir().ok())
            .flatten()
            .count()
    };
    assert_eq!(kept(), 1);
    std::fs::write(format!("{work}/other"), vec![0; 25 << 20]).unwrap();
    eventually("the caches to go", async || kept() == 0).await;
    eventually("room", async || w.runners[0].get("/readyz").await.0 == 200).await;

    std::fs::write(format!("{work}/more"), vec![0; 8 << 20]).unwrap();
    let (status, why) = w.runners[0].get("/readyz").await;
    assert_eq!(status, 503);
    assert_has(why, "nearly full");
    let run = w.send(&w.space("agent", &[]).await, "Hello").await;
    w.add_runner().await;
    assert_eq!(w.ended(&run).await["outcome"], "done");
    assert_eq!(w.runners[0].metric(r#"naqsha_runner_slots_busy{pool="default"}"#).await, Some(0.0));

    w.runners.pop().unwrap().end_with(nix::sys::signal::Signal::SIGTERM).await;
    std::fs::remove_file(format!("{work}/other")).unwrap();
    assert_eq!(w.turn(&w.space("agent", &[&repo]).await, "Hello").await["outcome"], "done");
}

#[tokio::test]
async fn a_step_whose_runners_disk_something_else_has_filled_goes_on_at_another_runner() {
    let gate = Gate::default();
    let held = gate.clone();
    let script = move |request: &Request| match request.results().len() {
        0 if request.step().is_some() => write("work", "saved"),
        _ => held.then().say("Done."),
    };
    let mut w = World::with(&ANY_PATH, Protocol::OpenAi, script).await;
    let home = Home::new(User::Root);
    let repo = w.repo_in(&home, "app", &[]).await;
    w.replace_runner(User::Root, &home, Machine { disk_megabytes: Some(40), ..Machine::default() })
        .await;
    let nodes = checked("a", &["head -c 2M /dev/zero > ~/scratch"]);
    let plan = w.start_nodes(&w.space("plan", &[&repo]).await, nodes).await;
    w.model.asked(|request| !request.results().is_empty()).await;

    let runner = w.runners[0].child.id().unwrap();
    let filler = format!("/proc/{runner}/root{}/work/filler", home.path.display());
    assert!(std::fs::write(filler, vec![0; 40 << 20]).is_err());
    w.add_runner().await;
    gate.open();
    let plan = w.settled(&plan).await;
    assert_eq!(plan["status"], "completed", "{plan}");
    assert_eq!(repo.show(&branch_of(&plan), "work"), "saved");
    assert_has(format!("{:?}", w.events(&text(&plan["space_id"])).await), "disk is full");
}

#[tokio::test]
async fn an_ordinary_runner_removes_what_a_step_has_made_read_only() {
    let mut w = World::with(&ANY_PATH, Protocol::OpenAi, obedient).await;
    let home = Home::new(User::Ordinary);
    let repo = w.repo_in(&home, "app", &[]).await;
    home.hand_over();
    w.replace_runner(User::Ordinary, &home, Machine::default()).await;
    let command = bash(
        "mkdir -p /tmp/a/b ~/c; touch /tmp/a/b/left ~/c/left; chmod 555 /tmp/a/b; chmod 0 /tmp/a ~/c",
    );
    for repos in [&[&repo][..], &[]] {
        assert!(w.tools(&w.space("agent", repos).await, json!([command])).await[0].is_ok());
    }
    let find = || {
        std::process::Command::new("find")
            .arg(home.path.join("work"))
            .args(["-name", "left"])
            .output()
            .unwrap()
    };
    eventually("the files to go", async || find().stdout.is_empty() && find().stderr.is_empty())
        .await;
}
