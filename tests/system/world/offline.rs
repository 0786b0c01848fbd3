//! A test in a network of its own.

const INSIDE: &str = "NAQSHA_TEST_IS_OFFLINE";

/// Runs the calling test again in a network namespace that has only loopback, and says whether this
/// is that second run.
pub async fn is_offline() -> bool {
    if std::env::var_os(INSIDE).is_some() {
        return true;
    }
    let user: &[&str] =
        if nix::unistd::geteuid().is_root() { &[] } else { &["--map-current-user", "--keep-caps"] };
    let script = r#"PATH=$PATH:/usr/sbin ip link set lo up && exec "$0" --exact "$1""#;
    let mut again = tokio::process::Command::new("unshare");
    again.args(user).args(["--net", "sh", "-c", script]).arg(std::env::current_exe().unwrap());
    again.arg(std::thread::current().name().unwrap()).kill_on_drop(true);
    again.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env(INSIDE, "1");
    again.envs(std::env::vars().filter(|(name, _)| name.starts_with("NAQSHA_TEST_")));
    let output = again.output().await.unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(printed.contains("ok. 1 passed"), "{printed}");
    false
}
