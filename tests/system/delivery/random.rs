//! Random plans do random things to their files, and the delivered tree is what plain git gives for the
//! same work. `DELIVERY_SEED` and `DELIVERY_PLANS` choose other plans, and more.

use std::process::Command;

use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};

use super::*;

const FOLDERS: [&str; 5] = ["", "src/", "src/deep/", "out/", "my docs/"];
const NAMES: [&str; 6] = ["a.txt", "b.log", "c.env", "é.txt", "run", "out"];
const RULES: [&str; 7] = ["*.log", "out/", "*.env", "!b.log", "/run", "deep", "*"];

/// Up to five steps, each of which depends on about half of those before it, in any order.
fn shape(dice: &mut StdRng) -> String {
    let keys = &["a", "b", "c", "d", "e"][..dice.random_range(1..=5)];
    let mut edges = Vec::new();
    for (position, key) in keys.iter().enumerate() {
        let before = keys[..position].iter().filter(|_| dice.random_bool(0.5));
        edges.extend(before.map(|earlier| format!("{earlier}>{key}")));
    }
    edges.shuffle(dice);
    format!("{} {}", keys.join(" "), edges.join(" ")).trim_end().to_owned()
}

fn lines(name: &str) -> String {
    String::from_iter((1..=12).map(|line| format!("{name} {line}\n")))
}

/// Does one thing in the person's clone, and gives the call by which a step does the same.
fn act(dice: &mut StdRng, clone: &Repo) -> Answer {
    let present =
        shell(clone, "find . -name .git -prune -o -type f ! -name '.git*' -printf '%P\\n' | sort");
    let old = Vec::from_iter(present.lines()).choose(dice).map_or("none", |path| path).to_owned();
    let (folder, mark) = (FOLDERS.choose(dice).unwrap(), dice.random_range(0..1000));
    let (new, rule) =
        (format!("{folder}{}", NAMES.choose(dice).unwrap()), RULES.choose(dice).unwrap());
    let command = match dice.random_range(0..17) {
        kind @ 0..=3 => {
            let (path, content) = match kind {
                0 => (old, lines(&mark.to_string())),
                1 => (format!("{folder}.gitignore"), format!("{rule}\n")),
                _ => (new, lines(&mark.to_string())),
            };
            // The tool follows links and keeps line endings, which is not what is compared here.
            let script = format!(
                "test ! -L '{path}' && ! grep -qs $'\\r' '{path}' && mkdir -p \"$(dirname '{path}')\" && printf %s '{content}' > '{path}' && echo written"
            );
            return if shell(clone, &script).is_empty() {
                sh("true")
            } else {
                write(&path, &content)
            };
        }
        4 | 5 => format!("sed -i '{}s/$/ {mark}/' '{old}'", dice.random_range(1..=12)),
        6 => format!("mkdir -p './{folder}'; mv -T '{old}' '{new}'"),
        7 => format!("mkdir -p './{folder}'; git mv '{old}' '{new}'"),
        8 => format!("rm '{old}'"),
        9 => format!("chmod {}x '{old}'", ["+", "-"].choose(dice).unwrap()),
        10 => format!("mkdir -p './{folder}'; echo '{rule}' >> '{folder}.gitignore'"),
        11 => format!("git add -f '{old}'"),
        12 => format!("git rm --cached '{old}'"),
        13 => {
            ["git add -A", "git reset -q", "git checkout -q -- ."].choose(dice).unwrap().to_string()
        }
        14 => format!("rm -rf '{new}'; ln -s target-{mark} '{new}'"),
        15 => format!("mv -T './{folder}' moved-{mark}"),
        _ => format!(
            "mkdir -p './{folder}'; test -L '{new}' || printf 'one\\r\\n{mark}\\r\\n' > '{new}'"
        ),
    };
    shell(clone, &command);
    sh(&command)
}

/// What a command prints. It may fail, as it then does for the step too.
fn shell(clone: &Repo, script: &str) -> String {
    let mut bash = Command::new("bash");
    bash.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&clone.path);
    let script = format!(
        "git() {{ command git -c user.name=T -c user.email=t@localhost \"$@\"; }}; {script}"
    );
    String::from_utf8(bash.args(["-c", &script]).output().unwrap().stdout).unwrap()
}

/// Leaves a clean checkout of the merge of these commits. False if they conflict.
fn merge(clone: &Repo, commits: &[String]) -> bool {
    let merges = String::from_iter(
        commits.iter().map(|commit| format!("git merge -q --no-edit {commit} && ")),
    );
    let script = format!(
        "git clean -qfdx; git checkout -qf --detach start && {merges} git clean -qfdx && echo merged"
    );
    shell(clone, &script).ends_with("merged\n")
}

/// Has a person carry a plan out, with a branch for each step. Gives their tree, unless they met a conflict.
fn by_hand(dice: &mut StdRng, clone: &Repo, nodes: &Value, script: &Script) -> Option<String> {
    let mut keys = Vec::new();
    let mut waiting = VecDeque::from_iter(nodes.as_array().unwrap());
    while let Some(node) = waiting.pop_front() {
        let (key, before) = (
            text(&node["key"]),
            Vec::from_iter(node["dependsOn"].as_array().unwrap().iter().map(text)),
        );
        if !before.iter().all(|key| keys.contains(key)) {
            waiting.push_back(node);
            continue;
        }
        merge(clone, &before).then_some(())?;
        script.set(&key, Vec::from_iter((0..dice.random_range(1..8)).map(|_| act(dice, clone))));
        shell(
            clone,
            &format!("git add -A; git commit -q --allow-empty -m {key}; git branch {key}"),
        );
        keys.push(key);
    }
    merge(clone, &keys).then(|| clone.git(&["ls-tree", "-r", "HEAD"]))
}

#[tokio::test]
async fn the_delivered_tree_is_what_plain_git_gives_for_the_same_work() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (mut w, script) = scripted(&[]).await;
    w.add_runner().await;
    let (mut repos, mut compared) = (Vec::new(), 0);
    for (name, attributes) in [("plain", ""), ("converting", "* text=auto\n")] {
        let paths =
            ["a.txt", "b.log", "run", "src/a.txt", "src/c.env", "src/deep/é.txt", "my docs/a.txt"];
        let contents = paths.map(lines);
        let repo = w
            .repo(name, &Vec::from_iter(paths.into_iter().zip(contents.iter().map(String::as_str))))
            .await;
        repo.commit(&[
            (".gitignore", "*.log\n"),
            (if attributes.is_empty() { "empty" } else { ".gitattributes" }, attributes),
        ]);
        repos.push(repo);
    }
    for seed in number("DELIVERY_SEED", 0).. {
        let (dice, scratch) = (&mut StdRng::seed_from_u64(seed), tempfile::tempdir().unwrap());
        let (repo, nodes) = (repos.choose(dice).unwrap(), graph(&shape(dice)));
        let clone = Repo { id: String::new(), path: scratch.path().to_owned() };
        clone.git(&["clone", "--quiet", "--single-branch", repo.path.to_str().unwrap(), "."]);
        clone.git(&["branch", "start"]);
        let Some(expected) = by_hand(dice, &clone, &nodes, &script) else { continue };
        let plan = w.carry_out(repo, nodes).await;
        let calls = of_type(&w.events(&text(&plan["space_id"])).await, "tool_call", "arguments");
        assert_eq!(plan["status"], "completed", "seed {seed}: {plan} after {calls:#?}");
        assert_eq!(
            repo.git(&["ls-tree", "-r", &branch_of(&plan)]),
            expected,
            "seed {seed}, after {calls:#?}"
        );
        compared += 1;
        if compared == number("DELIVERY_PLANS", 30) {
            break;
        }
    }
    repos.iter().for_each(|repo| drop(repo.git(&["fsck", "--strict"])));
}
