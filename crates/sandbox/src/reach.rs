//! Which of this machine's files a program may read: the system and its toolchains, and no secrets.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::{Path, PathBuf},
};

const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /dev/random /dev/urandom \
    /proc/cpuinfo /proc/filesystems /proc/loadavg /proc/meminfo /proc/stat /proc/sys /proc/uptime \
    /proc/version /sys/devices/system/cpu /sys/fs/cgroup /sys/kernel/mm \
    /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/java /etc/pki/tls/cert.pem \
    /etc/pki/ca-trust /etc/pki/tls/certs /etc/pki/tls/openssl.cnf";
/// Only the entries of `/etc` whose names start with one of these are readable, because secrets are
/// often mounted beside them.
const ETC: &str = "alternatives ca-certificates chromium crypto-policies debian_version fonts gai.conf \
    group host.conf hosts java ld.so. locale localtime lsb-release magic maven mime.types nsswitch.conf \
    os-release passwd perl php protocols python resolv.conf services shells terminfo timezone";
const IN_HOME: &str = ".rustup .nvm/versions .pyenv .sdkman/candidates .asdf .volta \
    .local/share/mise .local/share/uv/python";
const NAMED_BY: [&str; 5] = ["RUSTUP_HOME", "GOROOT", "JAVA_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR"];

/// The most links that are followed from one program on the `PATH`.
const MAX_LINKS: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Readable {
    /// Files and folders by their real paths. None lies inside of another.
    pub places: Vec<PathBuf>,
    /// The links by which they are usually named, such as `/bin`, each with where it leads.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

/// Returns what programs may read: the system, the toolchains and `more`. Where one of those
/// contains the home folder or a `hidden` path, that part is left out.
pub fn readable(more: &[PathBuf], hidden: &[PathBuf]) -> Readable {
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
        .chain(env::split_paths(&path).flat_map(|programs| linked_toolchains(&programs)))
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

/// Follows the links in a folder of programs. A link that leads into an installation, as conda's
/// `go` does, yields that whole installation. Any other yields only its target.
fn linked_toolchains(programs: &Path) -> Vec<PathBuf> {
    let next = |link: &PathBuf| {
        let target = link.parent()?.join(link.read_link().ok()?);
        Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
    };
    let chain = |program| std::iter::successors(next(&program), next).take(MAX_LINKS);
    let with_installation = |file: PathBuf| {
        let folder = file.parent().unwrap_or(&file).to_owned();
        Some(toolchain_of(folder.clone())).filter(|root| *root != folder).unwrap_or(file)
    };
    entries(programs)
        .filter(|entry| entry.is_file())
        .flat_map(chain)
        .map(with_installation)
        .collect()
}

/// A sandbox can only allow, so a folder that holds a hidden one is replaced by its other entries.
fn without(places: impl Iterator<Item = PathBuf>, hidden: &[PathBuf]) -> Readable {
    let places = BTreeSet::from_iter(places);
    let mut links =
        BTreeMap::from_iter(places.iter().flat_map(|path| path.ancestors()).filter_map(link_at));
    let mut unchecked = Vec::from_iter(places.iter().filter_map(|path| path.canonicalize().ok()));
    let mut allowed = BTreeSet::new();
    while let Some(path) = unchecked.pop() {
        if !hidden.iter().any(|hidden| hidden.starts_with(&path)) {
            allowed.insert(path);
        } else if !hidden.contains(&path) {
            links.extend(entries(&path).filter_map(|entry| link_at(&entry)));
            unchecked.extend(entries(&path).filter(|entry| !entry.is_symlink()));
        }
    }
    let is_outermost =
        |path: &&PathBuf| path.ancestors().skip(1).all(|outer| !allowed.contains(outer));
    Readable { places: allowed.iter().filter(is_outermost).cloned().collect(), links }
}

/// If `path` is a link, returns its own canonical location and its canonical target.
fn link_at(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let target = path.is_symlink().then(|| path.canonicalize().ok())??;
    Some((path.parent()?.canonicalize().ok()?.join(path.file_name()?), target))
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
        assert_eq!(allowed.places, [root.join("tools"), root.join("var/lib")]);
    }

    #[test]
    fn a_link_on_the_path_brings_its_installation_but_not_a_projects_folder() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["links", "go/bin", "go/lib", "project"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        for (name, target) in [("go", "../go/bin/go"), ("tool", "../project/tool")] {
            fs::write(root.join("links").join(target), "").unwrap();
            std::os::unix::fs::symlink(target, root.join("links").join(name)).unwrap();
        }
        let found = BTreeSet::from_iter(linked_toolchains(&root.join("links")));
        assert_eq!(found, [root.join("go"), root.join("project/tool")].into());
    }
}
