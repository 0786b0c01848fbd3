//! The rules of the repository's shape.

mod circles;

use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn children(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The packages under `crates` and `services` whose manifests name `dependency`.
fn users_of(dependency: &str) -> Vec<String> {
    let packages =
        ["crates", "services"].map(|folder| children(&Path::new(ROOT).join(folder))).concat();
    let users = packages.iter().filter(|package| {
        let manifest = std::fs::read_to_string(package.join("Cargo.toml")).unwrap();
        manifest.lines().any(|line| line.split(['.', ' ']).next() == Some(dependency))
    });
    let mut names = Vec::from_iter(
        users.map(|package| package.file_name().unwrap().to_string_lossy().into_owned()),
    );
    names.sort();
    names
}

#[test]
fn each_dependency_stays_in_its_place() {
    for service in children(&Path::new(ROOT).join("services")) {
        assert_eq!(
            users_of(&format!("naqsha-{}", service.file_name().unwrap().display())),
            [""; 0]
        );
    }
    assert_eq!(users_of("async-nats"), ["bus"]);
    assert_eq!(users_of("naqsha-db"), ["approvals", "gateway", "memory", "planner"]);
    assert_eq!(users_of("naqsha-model"), ["runner"]);
    assert_eq!(users_of("naqsha-forge"), ["planner"]);
    assert_eq!(users_of("rmcp"), ["mcp"]);
    assert_eq!(users_of("petgraph"), ["planner"]);
    assert_eq!(users_of("qdrant-client"), ["edge", "memory"]);
    let memory = children(&Path::new(ROOT).join("services/memory/src"));
    let files = memory
        .into_iter()
        .flat_map(|path| if path.is_dir() { children(&path) } else { vec![path] });
    let speakers =
        files.filter(|file| std::fs::read_to_string(file).unwrap().contains("qdrant_client"));
    assert_eq!(
        Vec::from_iter(speakers),
        [Path::new(ROOT).join("services/memory/src/semantic/index.rs")]
    );
}

#[test]
fn the_planners_modules_depend_one_way_and_its_lifecycle_is_pure() {
    let layers = [
        "graphs jobs listings quoting",
        "catalog",
        "guardrails budget",
        "lifecycle",
        "storage bundles dependents fleet",
        "attachments mcp_servers",
        "spaces runs pipelines requests settings retention for_memory",
        "plans removal",
        "attempts pull_requests triggers overview",
        "notifications webhooks",
    ];
    let source = Path::new(ROOT).join("services/planner/src");
    let layers = layers.map(|layer| Vec::from_iter(layer.split(' ')));
    assert_eq!(children(&source).len(), layers.concat().len() + 1);
    check_layers(&source, &layers);
    for file in ["graphs", "lifecycle"].iter().flat_map(|module| files_of(&source, module)) {
        let code = std::fs::read_to_string(&file).unwrap();
        let impure = [
            "async ",
            "naqsha_db",
            "naqsha_bus",
            "::now",
            "::generate",
            "sqlx::query",
            "catalog::store",
            "rand::",
        ];
        assert_eq!(impure.iter().find(|word| code.contains(**word)), None, "{}", file.display());
    }
}

#[test]
fn the_runners_layers_depend_one_way_and_only_the_attempt_knows_the_planner() {
    let layers = [
        "digest halt program removal",
        "git sandbox",
        "config",
        "checkouts refused_keys",
        "tools",
        "agent",
        "attempt",
        "intake presence probes",
    ];
    let (source, layers) = (
        Path::new(ROOT).join("services/runner/src"),
        layers.map(|it| Vec::from_iter(it.split(' '))),
    );
    assert_eq!(children(&source).len(), layers.concat().len() + 1);
    check_layers(&source, &layers);
    for file in layers[..6].concat().iter().flat_map(|module| files_of(&source, module)) {
        let code = std::fs::read_to_string(&file).unwrap();
        let known = ["RunKind", "Assignment", "naqsha_bus", "crate::Runner"]
            .into_iter()
            .find(|name| code.contains(name));
        assert_eq!(known, None, "{}", file.display());
    }
}

#[test]
fn memorys_modules_depend_one_way() {
    let layers = [
        "words backlog",
        "checks pinning",
        "grants",
        "scope facts",
        "policies notes meetings",
        "semantic staleness reindexing",
        "search",
        "agents archive removal",
    ];
    let source = Path::new(ROOT).join("services/memory/src");
    let layers = layers.map(|layer| Vec::from_iter(layer.split(' ')));
    assert_eq!(children(&source).len(), layers.concat().len() + 1);
    check_layers(&source, &layers);
}

#[test]
fn the_protocol_the_executable_and_the_services_with_data_have_no_import_circle() {
    for source in [
        "crates/protocol/src",
        "src",
        "services/gateway/src",
        "services/planner/src",
        "services/memory/src",
    ] {
        let modules = circles::read_modules(&Path::new(ROOT).join(source));
        assert!(modules.len() > 10, "{source}");
        assert_eq!(circles::find_circle(&modules), None, "in {source}");
    }
}

#[test]
fn in_no_crate_do_modules_of_one_folder_import_each_other() {
    let members = ["crates", "services"].map(|folder| children(&Path::new(ROOT).join(folder)));
    let circles = members.concat().into_iter().filter_map(|package| {
        let modules = circles::read_modules(&package.join("src"));
        Some((package, circles::find_circle_of_siblings(&modules)?))
    });
    assert_eq!(Vec::from_iter(circles), []);
}

#[test]
fn the_charts_nats_account_is_up_to_date() {
    let path = Path::new(ROOT).join("deploy/helm/naqsha/files/nats-account.conf");
    let generated = naqsha_protocol::nats::account_file();
    if std::env::var_os("REWRITE_NATS_ACCOUNT").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == generated,
        "nats-account.conf is stale; run: REWRITE_NATS_ACCOUNT=1 scripts/test nats_account"
    );
}

/// Each module may import only those of earlier layers.
fn check_layers(source: &Path, layers: &[Vec<&str>]) {
    for (height, modules) in layers.iter().enumerate() {
        for module in modules {
            let is_forbidden =
                |word: &&str| word != module && layers[height..].concat().contains(word);
            for file in files_of(source, module) {
                let code = std::fs::read_to_string(&file).unwrap();
                let imported = code.split("crate::").skip(1).flat_map(first_names);
                assert_eq!(imported.into_iter().find(is_forbidden), None, "{}", file.display());
            }
        }
    }
}

/// The modules that a path names, given what follows its `crate::`.
fn first_names(path: &str) -> Vec<&str> {
    let name =
        |text| str::split(str::trim_start(text), |c: char| !c.is_alphanumeric() && c != '_').next();
    let Some(group) = path.strip_prefix('{') else { return Vec::from_iter(name(path)) };
    let (mut names, mut depth) = (Vec::from_iter(name(group)), 1);
    for (at, mark) in group.match_indices(['{', '}', ',']) {
        match (mark, depth) {
            ("}", 1) => break,
            (",", 1) => names.extend(name(&group[at + 1..])),
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            _ => {}
        }
    }
    names
}

fn files_of(source: &Path, module: &str) -> Vec<PathBuf> {
    let (mut unread, mut files) =
        (vec![source.join(module), source.join(format!("{module}.rs"))], Vec::new());
    while let Some(path) = unread.pop() {
        if path.is_dir() {
            unread.extend(children(&path));
        } else if path.exists() {
            files.push(path);
        }
    }
    assert!(!files.is_empty(), "{module}");
    files
}

#[tokio::test]
async fn every_setting_is_in_the_manual() {
    let pages = children(&Path::new(ROOT).join("docs")).into_iter().filter(|path| path.is_file());
    let manual = String::from_iter(pages.map(|page| std::fs::read_to_string(page).unwrap()));
    let help = crate::world::run(&["up", "--help"], Vec::new(), "").await.1;
    let words = help.split(|c: char| !c.is_ascii_uppercase() && c != '_');
    let settings = Vec::from_iter(words.filter(|word| word.starts_with("NAQSHA_")));
    assert!(settings.len() > 40);
    let missing = settings.iter().filter(|name| !manual.contains(&format!("`{name}")));
    assert_eq!(Vec::from_iter(missing), [&""; 0]);
}
