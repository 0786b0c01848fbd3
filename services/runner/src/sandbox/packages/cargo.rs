//! Cargo's settings: the sources that replace crates.io, and other registries.

use std::path::Path;

use toml::{Table, Value};

use super::Reader;

/// The settings that are passed on, by their paths, in which `*` matches any name. Any other
/// setting could run a program, or share a build between runs.
const HARMLESS: [&str; 11] = [
    "source.*.replace-with",
    "source.*.registry",
    "source.*.local-registry",
    "source.*.directory",
    "registries.*.index",
    "registries.*.protocol",
    "registry.default",
    "http.cainfo",
    "http.check-revoke",
    "http.multiplexing",
    "net.retry",
];
/// Cargo sends a token to a registry that demands one only if a provider is named.
const TOKEN_PROVIDER: (&str, &str) = ("CARGO_REGISTRY_GLOBAL_CREDENTIAL_PROVIDERS", "cargo:token");

impl Reader<'_> {
    pub(super) fn cargo(&mut self) {
        let (home, mut merged) = (self.machine.place("CARGO_HOME", ".cargo"), Table::new());
        for name in ["config.toml", "config", "credentials.toml", "credentials"] {
            self.file(&home.join(name), |this, text| {
                // The error's own text would quote the line, which may hold a token.
                let table = text.parse::<Table>().map_err(|error| error.message().to_owned())?;
                this.copy_cargo_settings(&table, &mut merged, &[], &home);
                Ok(())
            });
        }
        self.add_file(".cargo/config.toml", merged.to_string());

        let of_registries =
            self.machine.variables.iter().filter(|(name, _)| name.starts_with("CARGO_REGISTRIES_"));
        for (name, value) in of_registries {
            if name.ends_with("_INDEX") || name.ends_with("_PROTOCOL") {
                self.pass_variable(name);
            } else if name.ends_with("_TOKEN") {
                let token = self.cargo_token(value);
                self.rendering.variables.extend(token.map(|token| (name.clone(), token)));
            }
        }
    }

    fn copy_cargo_settings(&mut self, from: &Table, to: &mut Table, above: &[&str], home: &Path) {
        for (key, value) in from {
            let path = [above, &[key]].concat();
            let is = |pattern: &str| {
                let parts = Vec::from_iter(pattern.split('.'));
                parts.len() == path.len()
                    && parts.iter().zip(&path).all(|(part, name)| *part == "*" || part == name)
            };
            let copied = match value {
                Value::Table(inner) => {
                    let mut table =
                        to.remove(key).and_then(|old| old.try_into().ok()).unwrap_or_default();
                    self.copy_cargo_settings(inner, &mut table, &path, home);
                    (!table.is_empty()).then_some(table.into())
                }
                Value::String(token) if is("registries.*.token") => {
                    self.cargo_token(token).map(Value::from)
                }
                Value::String(url) if is("http.proxy") => {
                    self.proxy(url);
                    None
                }
                _ if !HARMLESS.into_iter().any(is) => {
                    self.withheld += usize::from(key == "token");
                    None
                }
                // A relative path starts from the folder that holds Cargo's home.
                Value::String(file)
                    if ["cainfo", "directory", "local-registry"].contains(&&**key) =>
                {
                    Some(self.setting(&home.with_file_name("").join(file).to_string_lossy()).into())
                }
                Value::String(text) => Some(self.setting(text).into()),
                other => Some(other.clone()),
            };
            to.extend(copied.map(|value| (key.clone(), value)));
        }
    }

    fn cargo_token(&mut self, token: &str) -> Option<String> {
        self.credential(token.trim_start_matches("Bearer "))?;
        self.rendering.variables.insert(TOKEN_PROVIDER.0.into(), TOKEN_PROVIDER.1.into());
        Some(token.to_owned())
    }
}
