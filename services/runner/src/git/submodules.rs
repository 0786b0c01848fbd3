//! What `.gitmodules` says of a commit's submodules.

use std::{collections::BTreeMap, path::PathBuf};

use super::mirror::Mirror;

#[derive(Default)]
pub struct Submodule {
    pub name: String,
    pub path: PathBuf,
    /// As it is written, which may be relative.
    pub url: String,
    /// False with `update = none`, by which a repository asks that it be left empty.
    pub is_wanted: bool,
}

impl Mirror {
    pub async fn submodules(&self, commit: &str) -> Vec<Submodule> {
        let mut modules = BTreeMap::<String, Submodule>::new();
        for (key, value) in self.settings_in(commit, ".gitmodules").await {
            let parts = key.strip_prefix("submodule.").and_then(|rest| rest.rsplit_once('.'));
            let Some((name, field)) = parts else { continue };
            let new =
                || Submodule { name: name.to_owned(), is_wanted: true, ..Submodule::default() };
            let module = modules.entry(name.to_owned()).or_insert_with(new);
            match field {
                "path" => module.path = value.into(),
                "url" => module.url = value,
                "update" => module.is_wanted = value != "none",
                _ => {}
            }
        }
        modules.into_values().collect()
    }

    /// The keys and values of a file in git's own format. There are none if it is missing or broken.
    pub async fn settings_in(&self, commit: &str, file: &str) -> Vec<(String, String)> {
        let blob = format!("{commit}:{file}");
        let git = self.git().args(["config", "--no-includes", "--blob", &blob, "--list", "-z"]);
        let printed = git.run().await.unwrap_or_default();
        let pairs = printed.split('\0').filter_map(|entry| entry.split_once('\n'));
        pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
    }
}

/// A submodule's URL as git reads it: one that starts with `./` or `../` is relative to `parent`.
pub fn resolve_url(parent: &str, mut url: &str) -> String {
    if !url.starts_with("./") && !url.starts_with("../") {
        return url.to_owned();
    }
    let mut base = format!("{}/", parent.trim_end_matches('/'));
    loop {
        if let Some(rest) = url.strip_prefix("./") {
            url = rest;
        } else if let Some(rest) = url.strip_prefix("../") {
            let above = base[..base.len().saturating_sub(1)].rfind(['/', ':']);
            base.truncate(above.map_or(0, |at| at + 1));
            url = rest;
        } else {
            return base + url;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::resolve_url;

    #[test]
    fn a_relative_url_starts_from_its_parents() {
        for (parent, url, resolved) in [
            ("https://git.example/acme/app.git", "../lib.git", "https://git.example/acme/lib.git"),
            ("https://git.example/acme/app/", "../../b/lib", "https://git.example/b/lib"),
            ("git@git.example:app.git", "../lib.git", "git@git.example:lib.git"),
            ("/srv/app", "./lib", "/srv/app/lib"),
            ("/srv/app", "https://git.example/lib", "https://git.example/lib"),
        ] {
            assert_eq!(resolve_url(parent, url), resolved);
        }
    }
}
