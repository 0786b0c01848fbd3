//! The settings of pip, npm and Go, which are lists of keys and values.

use std::path::PathBuf;

use configparser::ini::Ini;

use super::Reader;

/// How one tool's settings are written, and which of them are passed on.
struct Dialect {
    /// The file in the home folder that gets them all.
    target: &'static str,
    delimiters: &'static [char],
    /// What the name of a variable has before a key, in any case.
    variable_prefix: &'static str,
    /// The keys that are passed on, in lower case and with hyphens.
    harmless: &'static str,
}

const PIP: Dialect = Dialect {
    target: ".config/pip/pip.conf",
    delimiters: &['=', ':'],
    variable_prefix: "pip_",
    harmless: "index-url extra-index-url index no-index find-links trusted-host cert timeout \
        default-timeout retries disable-pip-version-check",
};
const NPM: Dialect = Dialect {
    target: ".npmrc",
    delimiters: &['='],
    variable_prefix: "npm_config_",
    harmless: "registry cafile ca strict-ssl replace-registry-host omit-lockfile-registry-resolved \
        nodedir disturl audit fund update-notifier ignore-scripts min-release-age fetch-retries fetch-timeout",
};
const GO: Dialect = Dialect {
    target: ".config/go/env",
    delimiters: &['='],
    variable_prefix: "",
    harmless: "goproxy gosumdb gonosumdb goprivate gonoproxy goinsecure gotoolchain",
};
const PROXY_KEYS: [&str; 2] = ["proxy", "https-proxy"];
/// The keys by which npm signs in, each after `//host/path/:`.
const NPM_LOGIN_KEYS: [&str; 4] = ["_authToken", "_auth", "_password", "username"];

impl Reader<'_> {
    pub(super) fn pip(&mut self) {
        let machine = self.machine;
        let files = ["etc/xdg/pip/pip.conf", "etc/pip.conf"].map(|file| machine.root.join(file));
        let of_user = [
            machine.home.join(".pip/pip.conf"),
            machine.place("XDG_CONFIG_HOME", ".config").join("pip/pip.conf"),
        ];
        let of_python = machine.installation_of("pip").map(|prefix| prefix.join("pip.conf"));
        let named = machine.variable("PIP_CONFIG_FILE").map(PathBuf::from);
        self.merge(&PIP, files.into_iter().chain(of_user).chain(of_python).chain(named));
    }

    pub(super) fn npm(&mut self) {
        let machine = self.machine;
        let of_node = machine.installation_of("node").map(|prefix| prefix.join("etc/npmrc"));
        let named = machine.variable("NPM_CONFIG_GLOBALCONFIG").map(PathBuf::from);
        let files = [machine.root.join("etc/npmrc")].into_iter().chain(of_node).chain(named);
        self.merge(&NPM, files.chain([machine.place("NPM_CONFIG_USERCONFIG", ".npmrc")]));
    }

    pub(super) fn go(&mut self) {
        let usual = self.machine.place("XDG_CONFIG_HOME", ".config").join("go/env");
        self.merge(&GO, [self.machine.variable("GOENV").map_or(usual, PathBuf::from)].into_iter());
    }

    /// A later file overrides an earlier one, and a variable overrides them all.
    fn merge(&mut self, dialect: &Dialect, files: impl Iterator<Item = PathBuf>) {
        for (name, value) in &self.machine.variables {
            match name.to_lowercase().strip_prefix(dialect.variable_prefix).map(normal) {
                Some(key) if dialect.is_harmless(&key) => self.pass_variable(name),
                Some(key) if PROXY_KEYS.contains(&&*key) && name.len() > key.len() => {
                    self.proxy(value)
                }
                _ => {}
            }
        }
        let (mut merged, mut logins) = (dialect.empty_file(), Vec::new());
        for file in files {
            self.file(&file, |this, text| {
                for (section, entries) in dialect.empty_file().read(text.to_owned())? {
                    for (key, value) in entries {
                        let value = value.unwrap_or_default();
                        let value = value.trim_matches(['"', '\'']);
                        if dialect.is_harmless(&normal(&key)) {
                            merged.set(&section, &key, Some(this.setting(value)));
                        } else if PROXY_KEYS.contains(&&*normal(&key)) {
                            this.proxy(value);
                        } else if NPM_LOGIN_KEYS.iter().any(|login| key.ends_with(login)) {
                            this.withheld += 1;
                            logins.push((section.clone(), key, value.to_owned()));
                        }
                    }
                }
                Ok(())
            });
        }
        // Only now are all the mirrors known.
        for (section, key, value) in logins {
            let host = key.strip_prefix("//").and_then(|url| url.split('/').next());
            if host.is_some_and(|host| self.is_mirror(host)) {
                let value = match key.ends_with("username") {
                    true => self.keeps_credentials.then(|| self.expand(&value)),
                    false => self.credential(&value),
                };
                value.into_iter().for_each(|value| drop(merged.set(&section, &key, Some(value))));
            }
        }
        self.add_file(dialect.target, merged.writes());
    }
}

impl Dialect {
    fn is_harmless(&self, key: &str) -> bool {
        let is_scoped_registry = key.starts_with('@') && key.ends_with(":registry");
        is_scoped_registry || self.harmless.split_whitespace().any(|known| known == key)
    }

    fn empty_file(&self) -> Ini {
        let mut rules = Ini::new_cs().defaults();
        // Only pip, which also takes a colon, lets a value go on in an indented line.
        rules.multiline = self.delimiters.len() > 1;
        rules.delimiters = self.delimiters.to_vec();
        rules.enable_inline_comments = false;
        Ini::new_from_defaults(rules)
    }
}

fn normal(key: &str) -> String {
    key.to_lowercase().replace('_', "-")
}
