//! Checkouts, merges and branches.

use crate::world::*;

/// Each step writes a file named after itself. A turn writes one named after the last word of its message.
fn writer(request: &Request) -> Answer {
    let name = request.step().or(request.prompt().split_whitespace().next_back()).unwrap();
    match request.results().len() {
        0 => write(name, name).call("list_files", "{}"),
        _ => Answer::new().say(format!("Wrote {name}.")),
    }
}

fn files_seen(w: &World, step: &str) -> String {
    w.model.for_step(step).last().unwrap().results()[1].unwrap().replace('\n', " ")
}

#[tokio::test]
async fn a_plan_ends_as_one_branch_and_the_persons_own_work_is_not_touched() {
    let mut w = World::new(Protocol::Anthropic, writer).await;
    w.add_runner().await;
    let repo = w.repo("app", &[("base", "committed")]).await;
    std::fs::write(repo.path.join("base"), "not committed").unwrap();
    let (main, space) = (repo.git(&["rev-parse", "main"]), w.space("plan", &[&repo]).await);
    let plan = w.start(&space, "a>b>d a>c>d e").await;

    let (branch, branches) = (format!("naqsha/{plan}"), w.settled(&plan).await["branches"].take());
    let commit = repo.git(&["rev-parse", &branch]);
    assert_eq!(branches, json!([{"repo_id": repo.id, "branch": branch, "commit": commit.trim()}]));
    assert_eq!(repo.files(&branch), ["a", "b", "base", "c", "d", "e"]);
    assert_eq!(
        (files_seen(&w, "b"), files_seen(&w, "d")),
        ("a b base ".into(), "a b base c d ".into())
    );
    assert_eq!(repo.subjects(&branch).len(), 5);
    let log = repo.git(&["log", "--format=%an|%s|%b", &branch]);
    assert_has(log, "Builder (Naqsha)|Title of d|Wrote d.");

    assert_eq!(
        (repo.git(&["rev-parse", "main"]), repo.git(&["status", "--short"])),
        (main, " M base\n".into())
    );
    assert_eq!(repo.refs(), ["refs/heads/main".into(), format!("refs/heads/{branch}")]);
}

#[tokio::test]
async fn a_conflict_is_visible_and_no_side_is_chosen() {
    let w = World::new(Protocol::OpenAi, |request| {
        match (request.step().unwrap_or("repair"), request.results().len()) {
            ("a", 0) => write("a", "a"),
            ("repair", _) => Answer::new().say("I looked at line."),
            (key, 0) => Answer::new()
                .call("bash", json!({"command": format!("cat a line; echo {key} > line")})),
            _ => done(),
        }
    })
    .await;
    let mut repo = Repo::create(&w.dir.path().join("app"), &[("line", "main\n")]);
    repo.git(&["switch", "--quiet", "--create", "dev"]);
    repo.commit(&[("line", "dev\n")]);
    repo.git(&["switch", "--quiet", "main"]);
    repo.id =
        id(&w.ok("repo.add", json!({"name": "app", "url": repo.path, "base_branch": "dev"})).await);
    let plan = w.start(&w.space("plan", &[&repo]).await, "a>b>d a>c>d").await;

    assert_eq!(states(&w.settled(&plan).await), "a:done b:done d:failed c:done");
    for step in ["b", "c"] {
        assert_eq!(w.model.for_step(step)[1].results(), [Ok("adev\n[exit code 0]")]);
    }
    let run = w.run_of(&plan, "d").await;
    assert_eq!(run["outcome"], "merge_conflict");
    assert_has(text(&run["error"]), "a merge conflict is left in line.");
    let repairs = of_type(&w.events(&text(&run["space_id"])).await, "repair_asked", "conflict");
    let [error] = &Vec::from_iter(repairs.iter().map(text))[..] else { panic!("{repairs:?}") };
    assert_has(error, "merge conflict in app: line.");
    for side in ["b", "c"] {
        let diff = w.list("plan.diff", json!({"plan_id": plan, "key": side})).await.remove(0);
        assert_has(diff.to_string(), &format!("+{side}"));
    }

    // Skipping the join only moves the conflict to the final merge.
    w.ok("ticket.skip", json!({"plan_id": plan, "key": "d"})).await;
    assert_has(
        text(&w.settled(&plan).await["reason"]),
        "the final merge failed: a merge conflict is left in line.",
    );
    assert!(!repo.refs().iter().any(|name| name.starts_with("refs/heads/naqsha")));
}

#[tokio::test]
async fn steps_start_from_the_commit_that_the_plan_was_researched_on() {
    let w = World::new(Protocol::OpenAi, |request| match request.step() {
        Some(_) => writer(request),
        None => Answer::new().call("submit_plan", json!({"goal": "Goal", "nodes": graph("a")})),
    })
    .await;
    let repo = w.repo("app", &[("before", "")]).await;
    let plan = w.turn(&w.space("plan", &[&repo]).await, "Plan it").await["plan_id"].take();
    repo.commit(&[("after", "")]);
    w.ok("plan.approve", json!({"plan_id": plan, "revision": 1})).await;
    w.settled(&text(&plan)).await;
    assert_eq!(files_seen(&w, "a"), "a before ");
}

#[tokio::test]
async fn turns_and_plans_build_on_each_others_work() {
    let gate = Gate::default();
    let held = gate.clone();
    let mut w = World::new(Protocol::Anthropic, move |request| match request.prompt() {
        prompt if prompt.ends_with("slow") && !request.results().is_empty() => {
            held.then().say("Done.")
        }
        _ => writer(request),
    })
    .await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    let branch = format!("naqsha/{space}");
    assert_eq!(w.turn(&space, "first").await["branches"][0]["branch"], branch);

    // While a turn is open, a plan moves the head and a person adds to the branch.
    let slow = w.send(&space, "slow").await;
    w.model.asked(|request| request.prompt() == "slow").await;
    let plan = w.start(&space, "step").await;
    w.settled(&plan).await;
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["first", "step"]);
    repo.git(&["switch", "--quiet", &branch]);
    repo.commit(&[("by-hand", "")]);
    repo.git(&["switch", "--quiet", "main"]);
    gate.open();
    assert_eq!(w.ended(&slow).await["outcome"], "done");
    assert_eq!(repo.files(&branch), ["by-hand", "first"]);
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["first", "slow", "step"]);

    // The head outlives its branches, for a runner that has never seen it.
    repo.git(&["branch", "-D", &branch, &format!("naqsha/{plan}")]);
    w.runners[0].end_with(nix::sys::signal::Signal::SIGTERM).await;
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "--quiet", "--prune=now"]);
    w.add_runner().await;
    w.turn(&space, "last").await;
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["first", "last", "slow", "step"]);
}

#[tokio::test]
async fn work_that_cannot_be_published_is_kept() {
    let w = World::new(Protocol::OpenAi, writer).await;
    let repo = w.repo("app", &[]).await;
    repo.refuse_pushes_unless("{ echo closed for today; false; }");
    let space = w.space("agent", &[&repo]).await;
    assert_eq!(w.turn(&space, "turn").await["outcome"], "git_error");
    let plan = w.start(&space, "step").await;
    assert_has(text(&w.settled(&plan).await["reason"]), "closed for today");

    repo.refuse_pushes_unless("true");
    w.ok("ticket.retry", json!({"plan_id": plan})).await;
    assert_eq!(w.settled(&plan).await["status"], "completed");
    assert_eq!(repo.files(&format!("naqsha/{plan}")), ["step", "turn"]);
}

#[tokio::test]
async fn each_repository_gets_its_own_branch_even_a_shallow_clone() {
    let w = World::new(Protocol::OpenAi, |request| match request.results().len() {
        0 => write("x", "x").call(
            "write_file",
            json!({"repo": request.step(), "path": "new", "content": request.step()}),
        ),
        _ => done(),
    })
    .await;
    let api = w.repo("api", &[]).await;
    api.commit(&[]);
    let mut web = Repo { id: String::new(), path: w.dir.path().join("web app é") };
    api.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        &format!("file://{}", api.path.display()),
        web.path.to_str().unwrap(),
    ]);
    web.id = id(&w.ok("repo.add", json!({"name": "web", "url": web.path})).await);

    let plan = w.start(&w.space("plan", &[&api, &web]).await, "api web").await;
    assert_eq!(w.settled(&plan).await["branches"].as_array().unwrap().len(), 2);
    assert_has(w.model.last().results()[0].unwrap_err(), "must be one of: api, web");
    assert_eq!([api, web].map(|repo| repo.show(&format!("naqsha/{plan}"), "new")), ["api", "web"]);
}

#[tokio::test]
async fn a_repository_that_cannot_be_read_fails_the_run_with_the_cause() {
    let w = World::plain().await;
    let gone = w.repo("gone", &[]).await;
    let mut renamed = Repo::create(&w.dir.path().join("renamed"), &[]);
    let request = json!({"name": "renamed", "url": renamed.path, "base_branch": "main"});
    renamed.id = id(&w.ok("repo.add", request).await);
    std::fs::remove_dir_all(&gone.path).unwrap();
    renamed.git(&["branch", "--move", "trunk"]);
    for (repo, cause) in
        [(gone, "does not appear to be a git repository"), (renamed, "The base branch must exist")]
    {
        let run = w.turn(&w.space("plan", &[&repo]).await, "Plan it").await;
        assert_eq!(run["outcome"], "git_error");
        assert_has(text(&run["error"]), cause);
    }
}

#[tokio::test]
async fn a_workspaces_git_settings_are_used_for_it_alone() {
    let settings = tempfile::tempdir().unwrap();
    let env =
        [("NAQSHA_GIT_CONFIG_DIR", settings.path().to_str().unwrap()), ("NAQSHA_REPO_ALLOW", "/")];
    let w = World::with(&env, Protocol::OpenAi, |_| done()).await;
    let (repo, alias) = (w.repo("app", &[]).await, w.dir.path().join("alias"));
    let config = format!("[url \"{}\"]\ninsteadOf = {}\n", repo.path.display(), alias.display());
    std::fs::write(settings.path().join(format!("{}.gitconfig", w.workspace)), config).unwrap();
    let other = Api::in_new_workspace(&w.url, &w.token).await;
    let request = json!({"name": "alias", "url": alias});
    let id = id(&w.ok("repo.add", request.clone()).await);
    let space = w.space("review", &[&Repo { id, path: alias }]).await;
    assert_eq!(w.turn(&space, "Look").await["outcome"], "done");
    assert_eq!(other.call("repo.add", request).await.0, 422);
}

#[tokio::test]
async fn a_turn_that_conflicts_with_a_plan_does_not_spoil_later_turns() {
    let gate = Gate::default();
    let held = gate.clone();
    let w = World::new(Protocol::Anthropic, move |request| {
        match (request.step().unwrap_or(request.prompt()), request.results().len()) {
            (who @ ("turn" | "step"), 0) => write("line", who),
            ("turn", _) => held.then().say("Done."),
            (told, 0) if told.contains("They are kept") => write("later", ""),
            _ => writer(request),
        }
    })
    .await;
    let repo = w.repo("app", &[("line", "base")]).await;
    let space = w.space("agent", &[&repo]).await;
    let turn = w.send(&space, "turn").await;
    w.model.asked(|request| request.results().len() == 1).await;
    let plan = w.start(&space, "step").await;
    w.settled(&plan).await;
    gate.open();
    assert_eq!(w.ended(&turn).await["outcome"], "merge_conflict");
    assert_eq!(w.turn(&space, "later").await["outcome"], "done");

    // The next turn also sees what a person has added to the branch.
    repo.commit_on(&format!("naqsha/{plan}"), &[("by-hand", "")]);
    w.turn(&space, "last").await;
    assert_eq!(w.model.last().results()[1], Ok("by-hand\nlast\nlater\nline\n"));
}

#[tokio::test]
async fn a_message_is_remembered_even_if_its_turn_never_reached_the_model() {
    let w = World::plain().await;
    let repo = w.repo("app", &[]).await;
    let space = w.space("agent", &[&repo]).await;
    repo.git(&["symbolic-ref", "HEAD", "refs/heads/unborn"]);
    assert_eq!(w.turn(&space, "Add a flag").await["outcome"], "git_error");
    repo.git(&["symbolic-ref", "HEAD", "refs/heads/main"]);
    w.turn(&space, "Try again").await;
    assert_eq!(w.model.last().prompt(), "Add a flag\n\nTry again");
}
