//! The scripts that build Naqsha, around a program that builds at once.

use std::{fs, path::Path, process::Command};

fn checkout(folder: &Path, says: &str) {
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::create_dir_all(folder.join("scripts")).unwrap();
    let package = "name = \"naqsha\"\nversion = \"0.1.0\"\n";
    fs::write(folder.join("Cargo.toml"), format!("[package]\n{package}edition = \"2024\""))
        .unwrap();
    fs::write(folder.join("Cargo.lock"), format!("version = 4\n\n[[package]]\n{package}")).unwrap();
    fs::write(folder.join("src/main.rs"), format!("fn main() {{ print!({says:?}) }}")).unwrap();
    for script in ["scripts/run", "scripts/prepare.sh"] {
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(script), folder.join(script)).unwrap();
    }
}

#[test]
fn two_checkouts_that_share_a_build_cache_each_run_their_own_code() {
    let home = tempfile::tempdir().unwrap();
    for name in ["one", "two"] {
        checkout(&home.path().join(name), name);
    }
    for name in ["one", "two", "one"] {
        let ran = Command::new("bash")
            .arg(home.path().join(name).join("scripts/run"))
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| {
                ["PATH", "HOME", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"].contains(&&**name)
            }))
            .env("CARGO_TARGET_DIR", home.path().join("target"))
            .output()
            .unwrap();
        assert_eq!(ran.stdout, name.as_bytes(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}
