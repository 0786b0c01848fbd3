//! This machine's settings for package managers: their mirrors, proxies and certificates.
//!
//! No program reads the machine's own files, which hold credentials. Each is written anew from the
//! settings that are known to be harmless, once without the credentials and once with them.

mod cargo;
mod lists;
mod maven;
#[cfg(test)]
mod tests;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use naqsha_protocol::host::Host;
use regex::{Captures, Regex};
use url::Url;

use super::Variables;

/// Variables that name certificates or mirrors, beside those of pip, npm, Go and Cargo.
const VARIABLES: &str = "SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO \
    GIT_SSL_CAPATH NODE_EXTRA_CA_CERTS CARGO_HTTP_CAINFO COREPACK_NPM_REGISTRY COREPACK_INTEGRITY_KEYS \
    YARN_REGISTRY YARN_NPM_REGISTRY_SERVER UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL \
    UV_NATIVE_TLS";
/// A shorter password may be an ordinary word, so it is looked for only after its user's name.
const DISTINCT_PASSWORD: usize = 12;

/// Captures a URL's scheme, its login if it has one, and the rest. A login may hold an apostrophe. It may
/// also hold a slash that nobody has encoded, if what follows its colon is no port.
static URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([A-Za-z]+://)(?:([^\s/"]*|[^\s/":\[]+:\d*[^\d\s/"][^\s"@]*)@)?([^\s,|"']*)"#)
        .expect("the pattern is valid")
});
/// As npm and Maven refer to a variable.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{(?:env\.)?(\w+)\??\}").expect("the pattern is valid"));

/// Where settings are read from.
#[derive(Default)]
pub struct Machine {
    pub variables: Variables,
    pub home: PathBuf,
    /// The root of the file system. It is `/` except in tests.
    pub root: PathBuf,
}

#[derive(Default)]
pub struct PackageSettings {
    /// For every program.
    pub public: Rendering,
    /// For a trusted setup alone.
    pub with_credentials: Rendering,
    pub credentials: Vec<String>,
    /// The mirrors, which may be reached although their addresses are private.
    pub hosts: Vec<Host>,
    /// Certificates, and folders of packages.
    pub paths: Vec<PathBuf>,
    /// Files that a program could otherwise read, and that hold a credential or a proxy.
    pub hidden: Vec<PathBuf>,
    pub proxy: Option<String>,
}

#[derive(Default, serde::Serialize)]
pub struct Rendering {
    /// By their paths in the home folder.
    pub files: Vec<(&'static str, String)>,
    pub variables: Variables,
}

/// One pass over the machine's settings, which makes one rendering.
struct Reader<'a> {
    machine: &'a Machine,
    keeps_credentials: bool,
    rendering: Rendering,
    found: PackageSettings,
    /// How many credentials and proxies have been met.
    withheld: usize,
}

impl Machine {
    pub fn of_this_process() -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Self {
            variables: variables.collect(),
            home: std::env::home_dir().unwrap_or("/".into()),
            root: "/".into(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The file or folder that a variable names, or else its usual place in the home folder.
    fn place(&self, variable: &str, in_home: &str) -> PathBuf {
        self.variable(variable).map_or_else(|| self.home.join(in_home), PathBuf::from)
    }

    /// The folder above the `bin` that really holds a program.
    fn installation_of(&self, program: &str) -> Option<PathBuf> {
        let folders = std::env::split_paths(self.variable("PATH")?);
        let real =
            folders.into_iter().find_map(|folder| folder.join(program).canonicalize().ok())?;
        Some(real.parent()?.parent()?.to_owned())
    }
}

impl PackageSettings {
    pub fn read(machine: &Machine) -> Self {
        let [public, full] = [false, true].map(|keeps_credentials| {
            let (rendering, found) = Default::default();
            let mut reader = Reader { machine, keeps_credentials, rendering, found, withheld: 0 };
            reader.plain_variables();
            reader.pip();
            reader.npm();
            reader.go();
            reader.cargo();
            reader.maven();
            reader.netrc();
            reader
        });
        Self { public: public.rendering, with_credentials: full.rendering, ..full.found }
    }
}

impl Reader<'_> {
    fn plain_variables(&mut self) {
        for name in VARIABLES.split_whitespace() {
            self.pass_variable(name);
        }
        // Node.js reads no other variable for certificates.
        if let Some(file) = self.machine.variable("SSL_CERT_FILE") {
            self.rendering.variables.entry("NODE_EXTRA_CA_CERTS".into()).or_insert(file.into());
        }
    }

    fn pass_variable(&mut self, name: &str) {
        if let Some(value) = self.machine.variable(name) {
            let value = self.setting(value);
            self.rendering.variables.insert(name.to_owned(), value);
        }
    }

    /// Takes in the text of a file, if there is one. It is hidden if anything of it is withheld.
    fn file(&mut self, path: &Path, read: impl FnOnce(&mut Self, &str) -> Result<(), String>) {
        let Ok(bytes) = fs::read(path) else { return };
        let before = self.withheld;
        let result = read(self, &encoding_rs::UTF_8.decode(&bytes).0);
        if let Err(why) = &result
            && self.keeps_credentials
        {
            tracing::warn!("the package settings in {} are left out: {why}", path.display());
        }
        if result.is_err() || self.withheld > before {
            self.found.hidden.push(path.to_owned());
        }
    }

    fn expand(&self, text: &str) -> String {
        let value = |reference: &Captures| {
            self.machine.variable(&reference[1]).unwrap_or(&reference[0]).to_owned()
        };
        REFERENCE.replace_all(text, value).into_owned()
    }

    /// A harmless setting's value, which may name mirrors and files. Its URLs may hold credentials.
    fn setting(&mut self, value: &str) -> String {
        let value = self.expand(value);
        let words =
            value.split_whitespace().map(|word| Path::new(word.trim_start_matches("file://")));
        let paths =
            words.chain([Path::new(&value)]).filter(|path| path.is_absolute() && path.exists());
        self.found.paths.extend(paths.map(Path::to_owned));
        let rewritten = URL.replace_all(&value, |url: &Captures| {
            let public = format!("{}{}", &url[1], &url[3]);
            self.found.hosts.extend(host_of(&public));
            let Some(login) = url.get(2).map(|login| login.as_str()) else { return public };
            let password = login.split_once(':').map_or(login, |(_, password)| password);
            let decoded = percent_encoding::percent_decode_str(password).decode_utf8_lossy();
            self.found.credentials.push(format!("{login}@"));
            self.credential(&decoded);
            self.credential(password).map_or(public, |_| url[0].to_owned())
        });
        rewritten.into_owned()
    }

    /// Gives the value back only for the rendering that has credentials.
    fn credential(&mut self, value: &str) -> Option<String> {
        let value = self.expand(value);
        self.withheld += 1;
        // The name of a variable that is not set is no secret.
        if value.len() >= DISTINCT_PASSWORD && !REFERENCE.is_match(&value) {
            self.found.credentials.push(value.clone());
        }
        self.keeps_credentials.then_some(value)
    }

    /// A program must use the runner's proxy, which goes through this one.
    fn proxy(&mut self, url: &str) {
        self.withheld += 1;
        self.found.proxy =
            Some(self.expand(url)).filter(|url| url.contains(':')).or(self.found.proxy.take());
    }

    /// Whether a credential is for a mirror. Any other, such as one to publish with, is never passed on.
    fn is_mirror(&self, name: &str) -> bool {
        self.found.hosts.iter().any(|host| {
            let host = host.to_string();
            host == name
                || host.rsplit_once(':').is_some_and(|(without_port, _)| without_port == name)
        })
    }

    /// pip and Go look here for a mirror's password.
    fn netrc(&mut self) {
        self.file(&self.machine.place("NETRC", ".netrc"), |this, text| {
            let (words, mut kept) = (Vec::from_iter(text.split_whitespace()), String::new());
            for entry in words.split(|word| ["machine", "default"].contains(word)) {
                let [name, fields @ ..] = entry else { continue };
                let field =
                    |key| fields.chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
                let password = field("password")
                    .filter(|_| this.is_mirror(name))
                    .and_then(|password| this.credential(password));
                let login = field("login").unwrap_or("token");
                kept.extend(
                    password.map(|password| {
                        format!("machine {name} login {login} password {password}\n")
                    }),
                );
            }
            this.add_file(".netrc", kept);
            Ok(())
        });
    }

    fn add_file(&mut self, path: &'static str, content: String) {
        if !content.trim().is_empty() {
            self.rendering.files.push((path, content));
        }
    }
}

/// With its port, so that a mirror opens no other server at its address.
fn host_of(url: &str) -> Option<Host> {
    let url = Url::parse(url).ok()?;
    format!("{}:{}", url.host_str()?, url.port_or_known_default()?).parse().ok()
}
