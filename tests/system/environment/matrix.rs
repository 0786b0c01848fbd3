//! What ordinary projects do, with real toolchains and default settings, as root, as an ordinary user and in a pod.

use std::path::{Path, PathBuf};

use super::{follows_steps, step};
use crate::world::{runners::*, *};

/// The variables by which this machine reaches its package registries, if it needs any.
const CERTIFICATES: [&str; 4] =
    ["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "PIP_CERT"];

struct Project {
    name: &'static str,
    setup: &'static str,
    files: &'static [(&'static str, &'static str)],
    /// Each command, with what it must print.
    rows: &'static [(&'static str, &'static str)],
}

const PYTHON: Project = Project {
    name: "python",
    setup: "python3 -m venv .venv && . .venv/bin/activate && pip install -q pytest pre-commit -e .",
    files: &[
        (".gitignore", "*.egg-info\n.pytest_cache\n"),
        ("pyproject.toml", include_str!("matrix/pyproject.toml")),
        ("probe.py", ""),
        ("test_machine.py", include_str!("matrix/test_machine.py")),
        (".pre-commit-config.yaml", include_str!("matrix/pre-commit-config.yaml")),
    ],
    rows: &[
        ("pytest -q", "7 passed"),
        ("pip show probe", "Version: 2.3.0\n"),
        ("git describe --tags", "v2.3.0"),
        ("pre-commit run --all-files", "Passed"),
    ],
};
const NODE: Project = Project {
    name: "node",
    setup: "npm install --package-lock-only && npm ci",
    files: &[
        ("package.json", r#"{"devDependencies": {"jest": "29.7.0", "vitest": "3.2.4"}}"#),
        (
            "a.spec.mjs",
            "import { test, expect } from 'vitest'; test('sum', () => expect(1 + 1).toBe(2));",
        ),
        ("b.test.js", "test('sum', () => expect(1 + 1).toBe(2));"),
        ("machine.mjs", include_str!("matrix/machine.mjs")),
    ],
    rows: &[
        ("npx vitest run a.spec", "1 passed"),
        ("npx vitest run a.spec --pool=threads", "1 passed"),
        ("npx jest b.test", "1 passed"),
        ("node --test --test-reporter=tap machine.mjs", "# pass 3"),
    ],
};
const GO: Project = Project {
    name: "go",
    setup: "go mod download",
    files: &[
        ("go.mod", "module probe\n\ngo 1.19\n"),
        ("probe_test.go", include_str!("matrix/probe_test.go")),
    ],
    rows: &[("go test -vet=off ./...", "ok")],
};
const JAVA: Project = Project {
    name: "java",
    setup: "mkdir -p ~/.m2 && cp -rL /usr/share/maven-repo ~/.m2/repository",
    files: &[
        (".gitignore", "target\n"),
        ("pom.xml", include_str!("matrix/pom.xml")),
        ("src/test/java/MachineTest.java", include_str!("matrix/MachineTest.java")),
    ],
    rows: &[("mvn -o -B test", "Tests run: 2, Failures: 0, Errors: 0")],
};
const RUST: Project = Project {
    name: "rust",
    setup: "cargo fetch",
    files: &[
        (
            "Cargo.toml",
            "[package]\nname = \"probe\"\nedition = \"2021\"\n\n[dependencies]\nitoa = \"1\"\n",
        ),
        ("src/lib.rs", include_str!("matrix/lib.rs.txt")),
    ],
    rows: &[("cargo test --lib", "1 passed")],
};
const C: Project = Project {
    name: "c",
    setup: "cc --version",
    files: &[
        (".gitignore", "probe\n"),
        ("Makefile", "test:\n\tcc -fsanitize=address probe.c -o probe && ./probe\n"),
        (
            "probe.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { free(malloc(9)); puts(\"no leak\"); }\n",
        ),
    ],
    rows: &[("make test", "no leak\n[exit code 0]")],
};

/// The installation that holds a program, as the program itself says.
fn installation(program: &str, args: &[&str]) -> PathBuf {
    let output = std::process::Command::new(program).args(args).output();
    let output =
        output.unwrap_or_else(|_| panic!("{program} is not installed; scripts/test installs it"));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

async fn every_row_passes(user: User) {
    let mut w = World::with(&[("NAQSHA_REPO_ALLOW", "/")], Protocol::OpenAi, follows_steps).await;
    let (home, node) =
        (Home::new(user), installation("node", &["-p", "path.resolve(process.execPath, '../..')"]));
    let tools = [
        installation("rustc", &["--print", "sysroot"]),
        node,
        installation("go", &["env", "GOROOT"]),
    ];
    // Go is on the `PATH` only as a link into its installation, as conda has it.
    std::fs::create_dir(home.path.join("links")).unwrap();
    std::os::unix::fs::symlink("../tools/2/bin/go", home.path.join("links/go")).unwrap();
    let own = |path: &str| home.path.join(path).display().to_string();
    let node_folder =
        if tools[1] == Path::new("/usr") { String::new() } else { own("tools/1/bin:") };
    let path = format!("{}:{node_folder}{}:/usr/bin:/bin", own("tools/0/bin"), own("links"));
    let inherited = CERTIFICATES.iter().filter_map(|name| Some((*name, std::env::var(name).ok()?)));
    let variables = Vec::from_iter(inherited.chain([("PATH", path)]));

    let (projects, mut repos) = ([PYTHON, NODE, GO, JAVA, RUST, C], Vec::new());
    for project in &projects {
        let repo = w.repo_in(&home, project.name, project.files).await;
        repo.git(&["tag", "v2.3.0"]);
        w.update(&repo, json!({"setup": project.setup})).await;
        repos.push(repo);
    }
    home.hand_over();
    w.replace_runner(
        user,
        &home,
        Machine { variables: &variables, tools: &tools, ..Machine::default() },
    )
    .await;

    for (project, repo) in projects.iter().zip(&repos) {
        let calls = project.rows.iter().map(|(command, _)| bash(command)).chain([bash("id -u")]);
        w.completed_in(repo, json!([step(project.name, &[], calls.collect())])).await;
        let mut told = w.told_in(project.name);
        assert_eq!(told.pop().unwrap().unwrap().starts_with("0\n"), user == User::Root);
        assert_eq!(told.len(), project.rows.len());
        for ((command, printed), result) in project.rows.iter().zip(told) {
            assert_has(result.unwrap_or_else(|why| panic!("{command}: {why}")), printed);
        }
    }
    assert!(w.pending().await.is_empty());
}

#[tokio::test]
async fn every_row_passes_as_root() {
    every_row_passes(User::Root).await;
}

#[tokio::test]
async fn every_row_passes_as_an_ordinary_user() {
    every_row_passes(User::Ordinary).await;
}

#[tokio::test]
async fn every_row_passes_in_a_restricted_pod() {
    every_row_passes(User::InPod).await;
}
