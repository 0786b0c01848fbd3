//! This machine's settings for package managers: their mirrors, proxies and certificates.
//!
//! No program reads the machine's own files, which hold credentials. Each is written anew from the
//! settings that are known to be harmless, once without the credentials and once with them.

mod cargo;
mod lists;
mod maven;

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

static URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([a-z]+://)(?:([^\s/"']*)@)?([^\s,|"']*)"#).expect("the pattern is valid")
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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(files: &[(&str, &str)], variables: &[(&str, &str)]) -> PackageSettings {
        let root = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let file = root.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, content).unwrap();
        }
        let variables =
            variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        PackageSettings::read(&Machine {
            variables,
            home: root.path().join("home"),
            root: root.path().to_owned(),
        })
    }

    fn text(rendering: &Rendering) -> String {
        format!("{:?} {:?}", rendering.files, rendering.variables)
    }

    #[test]
    fn every_mirror_is_passed_on_and_its_credential_only_to_a_trusted_setup() {
        let maven = r#"<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><!-- NEVER-in-a-comment -->
            <servers><server><id>all</id><username>ci</username><password>${env.FOR_MAVEN}</password></server>
            <server><id>release</id><password>NEVER-to-publish</password></server></servers>
            <proxies><proxy><host>proxy.example</host><port>3128</port></proxy></proxies>
            <mirrors><mirror><id>all</id><mirrorOf>*</mirrorOf><url>https://maven.example/?a&amp;b</url></mirror></mirrors>
            <profiles><profile><id>p</id><properties><gpg.passphrase>NEVER-to-sign</gpg.passphrase></properties></profile></profiles></settings>"#;
        let files = [
            (
                "etc/pip.conf",
                "[global]\nindex-url = https://ci:SECRET-of-pip@pip.example/simple\nproxy = http://a:NEVER@p:1",
            ),
            (
                "home/.config/pip/pip.conf",
                "[global]\nextra_index_url =\n  https://one.example\n  https://two.example\n",
            ),
            (
                "home/.npmrc",
                "@a:registry=https://npm.example:8443/\n//npm.example:8443/:_authToken=${FOR_NPM}\n//other.example/:_authToken=NEVER-to-publish",
            ),
            ("home/.config/go/env", "GOPROXY=https://SECRET-of-go-token@go.example,direct\n"),
            (
                "home/.cargo/config.toml",
                "[registries.own]\nindex = 'sparse+https://cargo.example/'\n[build]\ntarget-dir = 'NEVER'",
            ),
            (
                "home/.cargo/credentials.toml",
                "[registry]\ntoken = 'NEVER-to-publish'\n[registries.own]\ntoken = 'SECRET-of-cargo'",
            ),
            ("home/.m2/settings.xml", maven),
            (
                "home/.netrc",
                "machine one.example login ci password SECRET-of-netrc\nmachine git.example login me password NEVER-for-git",
            ),
        ];
        let variables = [
            ("FOR_NPM", "SECRET-of-npm"),
            ("FOR_MAVEN", "SECRET-of-maven"),
            ("UV_INDEX_URL", "https://ci:SECRET-of-uv-index@uv.example"),
            ("PIP_PASSWORD", "NEVER"),
        ];
        let settings = read(&files, &variables);
        let (public, full) = (text(&settings.public), text(&settings.with_credentials));
        for mirror in ["pip", "one", "two", "npm", "go", "cargo", "maven", "uv"] {
            assert!(public.contains(&format!("https://{mirror}.example")), "{mirror}: {public}");
            assert!(settings.hosts.iter().any(|host| host.to_string().starts_with(mirror)));
        }
        for secret in ["pip", "npm", "go-token", "cargo", "maven", "netrc", "uv-index"] {
            let secret = format!("SECRET-of-{secret}");
            assert!(full.contains(&secret) && settings.credentials.contains(&secret), "{secret}");
        }
        assert!(!public.contains("SECRET") && !public.contains("NEVER"), "{public}");
        assert!(!full.contains("NEVER") && full.contains("?a&amp;b"), "{full}");
        assert_eq!(settings.proxy.as_deref(), Some("http://proxy.example:3128"));
        assert!(settings.hidden.iter().any(|file| file.ends_with("etc/pip.conf")));
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = "[global]\nindex-url = https://pip.example/simple\n";
        let expected = text(&read(&[("etc/pip.conf", clean)], &[]).public);
        for saved in [
            format!("\u{feff}{clean}"),
            clean.replace('\n', "\r\n"),
            format!("; A comment\n\n{}", clean.replace(" = ", ": ").trim_end()),
        ] {
            assert_eq!(text(&read(&[("etc/pip.conf", &saved)], &[]).public), expected, "{saved:?}");
        }
    }

    #[test]
    fn the_name_of_a_variable_that_is_not_set_is_no_credential() {
        let file = "registry=https://npm.example/\n//npm.example/:_authToken=${NPM_TOKEN}";
        assert_eq!(read(&[("home/.npmrc", file)], &[]).credentials, [""; 0]);
    }

    #[test]
    fn a_file_that_cannot_be_understood_is_hidden_whole() {
        let settings = read(&[("home/.m2/settings.xml", "<settings><password>x")], &[]);
        assert_eq!((settings.public.files.len(), settings.hidden.len()), (0, 1));
    }
}
