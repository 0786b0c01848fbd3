//! Which of this machine's files a program may read: the system and its toolchains, and no secrets.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /dev/random /dev/urandom \
    /proc/cpuinfo /proc/filesystems /proc/loadavg /proc/meminfo /proc/stat /proc/sys /proc/uptime \
    /proc/version /sys/devices/system/cpu /sys/fs/cgroup /sys/kernel/mm \
    /etc/ssl/certs /etc/ssl/openssl.cnf /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/tls/openssl.cnf";
/// The names in `/etc` that start with one of these. Secrets are often mounted beside them.
const ETC: &str = "alternatives ca-certificates crypto-policies debian_version fonts gai.conf group \
    host.conf hosts java ld.so. locale localtime maven mime.types nsswitch.conf os-release passwd perl \
    protocols python resolv.conf services terminfo timezone";
const IN_HOME: &str = ".rustup .nvm/versions .pyenv .sdkman/candidates .asdf .volta \
    .local/share/mise .local/share/uv/python";
const NAMED_BY: [&str; 5] = ["RUSTUP_HOME", "GOROOT", "JAVA_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR"];

/// The usual places and `more`, less `hidden` and the home folder wherever one lies inside of them.
pub fn readable(more: &[PathBuf], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let (home, path) = (env::home_dir(), env::var_os("PATH").unwrap_or_default());
    let etc = entries(Path::new("/etc")).filter(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ETC.split_whitespace().any(|start| name.starts_with(start))
    });
    let places = SYSTEM
        .split_whitespace()
        .map(PathBuf::from)
        .chain(etc)
        .chain(home.iter().flat_map(|home| IN_HOME.split_whitespace().map(|name| home.join(name))))
        .chain(NAMED_BY.iter().filter_map(env::var_os).map(PathBuf::from))
        .chain(env::split_paths(&path).map(toolchain_of))
        .filter(|path| path.is_absolute())
        .chain(more.iter().cloned());
    let cargo = env::var_os("CARGO_HOME").map(PathBuf::from);
    let tokens = cargo
        .iter()
        .flat_map(|cargo| ["credentials", "credentials.toml"].map(|name| cargo.join(name)));
    let hidden = hidden.iter().cloned().chain(home.clone()).chain(tokens);
    without(places, &Vec::from_iter(hidden.filter_map(|path| path.canonicalize().ok())))
}

/// A folder of programs, or the installation around it, such as a virtual environment.
fn toolchain_of(programs: PathBuf) -> PathBuf {
    let is_installation = |root: &&Path| {
        let has_libraries = ["lib", "libexec"].iter().any(|name| root.join(name).is_dir());
        has_libraries && root.parent().is_some() && !root.ends_with(".local")
    };
    let root =
        programs.parent().filter(|_| programs.ends_with("bin") || programs.ends_with("shims"));
    root.filter(is_installation).map_or_else(|| programs.clone(), Path::to_owned)
}

/// Landlock can only allow, so a folder that holds a hidden one is replaced by its other entries.
fn without(places: impl Iterator<Item = PathBuf>, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut unchecked = Vec::from_iter(places.filter_map(|path| path.canonicalize().ok()));
    let mut allowed = BTreeSet::new();
    while let Some(path) = unchecked.pop() {
        if !hidden.iter().any(|hidden| hidden.starts_with(&path)) {
            allowed.insert(path);
        } else if !hidden.contains(&path) {
            unchecked.extend(entries(&path).filter(|entry| !entry.is_symlink()));
        }
    }
    let is_outermost =
        |path: &&PathBuf| path.ancestors().skip(1).all(|outer| !allowed.contains(outer));
    allowed.iter().filter(is_outermost).cloned().collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_folder_is_cut_out_of_an_allowed_one_even_behind_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["tools/bin", "var/data/secret", "var/lib"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        std::os::unix::fs::symlink(root.join("var/data"), root.join("link")).unwrap();
        let places = [root.clone(), root.join("link"), root.join("tools/bin")];
        let allowed = without(places.into_iter(), &[root.join("var/data")]);
        assert_eq!(allowed, [root.join("tools"), root.join("var/lib")]);
    }
}
