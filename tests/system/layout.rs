//! The rules of the repository's shape.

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
fn the_planners_modules_depend_one_way() {
    const LAYERS: [&str; 12] = [
        "catalog",
        "guardrails",
        "budget",
        "requests",
        "spaces",
        "runs",
        "nodes",
        "orchestration",
        "plans",
        "pipelines",
        "attempts",
        "retention",
    ];
    let source = Path::new(ROOT).join("services/planner/src");
    assert_eq!(children(&source).len(), LAYERS.len() + 1);
    for (height, layer) in LAYERS.iter().enumerate() {
        for file in children(&source.join(layer)) {
            let code = std::fs::read_to_string(&file).unwrap();
            let imports = code.split("crate::").skip(1).flat_map(|rest| rest.split(';').next());
            let mut words =
                imports.flat_map(|import| import.split(|c: char| !c.is_alphanumeric() && c != '_'));
            assert_eq!(
                words.find(|word| LAYERS[height + 1..].contains(word)),
                None,
                "{}",
                file.display()
            );
        }
    }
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
