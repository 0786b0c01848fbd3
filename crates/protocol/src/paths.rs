//! Which files a step's `paths` cover, and what the guardrails say of a change to a file.

use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Serialize};

use crate::api::{
    guardrails::{Guardrail, Verdict},
    plans::Node,
};

/// Where the common CI systems read their configuration. A change there can run with the repository's
/// secrets as soon as its branch is pushed, before anyone has reviewed it.
const CI_CONFIGURATION: [&str; 26] = [
    ".github/workflows",
    ".github/actions",
    ".gitea/workflows",
    ".forgejo/workflows",
    ".gitlab-ci.yml",
    ".gitlab/ci",
    ".circleci",
    ".buildkite",
    ".woodpecker",
    ".woodpecker.y*ml",
    ".drone.yml",
    ".travis.yml",
    ".cirrus.yml",
    ".semaphore",
    ".teamcity",
    ".tekton",
    ".azure-pipelines",
    ".azure-pipelines.yml",
    "azure-pipelines*.y*ml",
    "bitbucket-pipelines.yml",
    ".appveyor.yml",
    "appveyor.yml",
    "buildspec*.y*ml",
    "cloudbuild*.y*ml",
    "Jenkinsfile*",
    "**/Jenkinsfile",
];

/// Files and folders. An entry covers a path and all that lies below it. `*` stands for any part of one
/// name, `**` for any number of folders, and every other character for itself.
pub struct PathSet(GlobSet);

impl PathSet {
    /// Entries start at the repository's root, apart from a lone name with a wildcard, such as `*.md`.
    pub fn of_step(entries: &[impl AsRef<str>]) -> Self {
        Self::new(entries, false, |name| name.contains('*'))
    }

    /// A lone name matches at any depth, as it does in `.gitignore`. A rule that restricts also ignores
    /// letter case, as some file systems do.
    fn of_rule(rule: &Guardrail) -> Self {
        let entries = Vec::from_iter(rule.paths.iter().map(|entry| &**entry));
        Self::new(&entries, rule.verdict != Verdict::Allow, |_| true)
    }

    /// A policy's paths are read as those of a guardrail are. With none, it covers everything.
    pub fn of_policy(entries: &[String]) -> Self {
        match entries {
            [] => Self::of_step(&["."]),
            _ => Self::new(entries, true, |_| true),
        }
    }

    fn new(entries: &[impl AsRef<str>], ignores_case: bool, floats: fn(&str) -> bool) -> Self {
        let patterns = entries.iter().map(|entry| entry.as_ref().trim()).flat_map(|entry| {
            let is_lone_name = !entry.trim_end_matches('/').contains('/');
            let start = if is_lone_name && floats(entry) { "**/" } else { "" };
            let literals = Vec::from_iter(names(entry)).join("/");
            let pattern = Vec::from_iter(literals.split('*').map(globset::escape)).join("*");
            match &*pattern {
                "" => vec!["**".to_owned()],
                _ => vec![format!("{start}{pattern}"), format!("{start}{pattern}/**")],
            }
        });
        let globs = patterns.flat_map(|pattern| {
            let mut glob = GlobBuilder::new(&pattern);
            glob.literal_separator(true).backslash_escape(false).case_insensitive(ignores_case);
            glob.build()
        });
        Self(GlobSet::new(globs).unwrap_or_default())
    }

    pub fn covers(&self, path: &str) -> bool {
        self.0.is_match(Vec::from_iter(names(path)).join("/"))
    }
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !["", "."].contains(name))
}

/// Compiles a policy's paths into a test of whether a step that names some paths may change a file of
/// theirs. Nobody has looked at the files, so a name without a dot is taken for a folder.
pub fn may_touch(policy: &[String]) -> impl Fn(&[String]) -> bool {
    let covered = PathSet::of_policy(policy);
    // The folders and the name before an entry's first wildcard.
    let root = |entry: &str| {
        let fixed = names(entry.trim()).take_while(|name| !name.contains('*'));
        Vec::from_iter(fixed).join("/").to_lowercase() + "/"
    };
    let is_within = |inner: &str, outer: &str| outer == "/" || inner.starts_with(outer);
    move |step| {
        let may_hold = |entry: &String, wanted: &String| {
            let is_file = !entry.contains('*')
                && names(entry)
                    .last()
                    .is_some_and(|name| name.get(1..).is_some_and(|rest| rest.contains('.')));
            let floats = !wanted.trim().trim_end_matches('/').contains('/');
            let (entry, wanted_root) = (root(entry), root(wanted));
            !is_file
                && (floats
                    || is_within(&wanted_root, &entry)
                    || (wanted.contains('*') && is_within(&entry, &wanted_root)))
        };
        step.is_empty()
            || step.iter().any(|entry| {
                covered.covers(entry.trim()) || policy.iter().any(|wanted| may_hold(entry, wanted))
            })
    }
}

/// One of a step's `paths`, which is CI configuration or the folder that holds it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NamedCi {
    /// None if the step names no repository.
    pub repo: Option<String>,
    pub path: String,
}

/// An entry that covers CI configuration only by covering everything, such as `.` or `*.yml`, tells the
/// approver nothing, and so is left out.
pub fn naming_ci(nodes: &[Node]) -> Vec<NamedCi> {
    let names_ci = |entry: &&String| {
        let first = names(entry.trim()).next().unwrap_or_default();
        CI_CONFIGURATION.iter().any(|known| names(known).next() == Some(first) && first != "**")
            || ci_configuration().covers(entry.trim())
    };
    let named = nodes.iter().flat_map(|node| {
        let paths = node.paths.iter().filter(names_ci);
        paths.map(|path| NamedCi { repo: node.repo.clone(), path: path.clone() })
    });
    named.collect()
}

fn ci_configuration() -> &'static PathSet {
    static SET: std::sync::LazyLock<PathSet> =
        std::sync::LazyLock::new(|| PathSet::new(&CI_CONFIGURATION, false, |_| false));
    &SET
}

/// What decides whether one run may deliver a change to a file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PathRules {
    /// The workspace's guardrails that have `paths`.
    pub guardrails: Vec<Guardrail>,
    /// The CI configuration that the approved plan names.
    pub named_ci: Vec<NamedCi>,
}

/// Why a change to a file cannot simply be delivered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guard {
    UnnamedCi,
    Asks,
    Denies,
}

impl PathRules {
    /// Compiles the rules into a function of a path in one repository. The strictest rule that matches
    /// wins, and any rule takes the place of the default for CI configuration.
    pub fn judge(&self, repo: &str) -> impl Fn(&str) -> Option<Guard> + use<> {
        let rules = self.guardrails.iter().map(|rule| (PathSet::of_rule(rule), rule.verdict));
        let named = self
            .named_ci
            .iter()
            .filter(|named| named.repo.as_ref().is_none_or(|only| only == repo));
        let named = PathSet::of_step(&Vec::from_iter(named.map(|named| &named.path)));
        let rules = Vec::from_iter(rules);
        move |path| {
            let matching = rules.iter().filter(|(paths, _)| paths.covers(path));
            match matching.map(|(_, verdict)| verdict).max() {
                Some(Verdict::Deny) => Some(Guard::Denies),
                Some(Verdict::Ask) => Some(Guard::Asks),
                Some(Verdict::Allow) => None,
                None => (ci_configuration().covers(path) && !named.covers(path))
                    .then_some(Guard::UnnamedCi),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use serde_json::{Value, json};

    use super::*;

    #[track_caller]
    fn check(entry: &str, covered: &[&str], others: &[&str]) {
        let set = PathSet::of_step(&[entry]);
        assert_eq!(covered.iter().find(|path| !set.covers(path)), None, "{entry}");
        assert_eq!(others.iter().find(|path| set.covers(path)), None, "{entry}");
    }

    #[test]
    fn an_entry_covers_a_file_or_a_whole_folder() {
        for entry in ["src/", "src", "./src", "/src/", " src/ ", "src/**"] {
            check(entry, &["src/a.rs", "src/x/b.rs"], &["src2/a.rs", "x/src/a.rs", "SRC/a.rs"]);
        }
        check("a.txt", &["a.txt"], &["a.txt2", "x/a.txt"]);
        check(".", &["a", "x/y"], &[]);
    }

    #[test]
    fn only_a_star_is_a_wildcard() {
        check("src/*.rs", &["src/a.rs"], &["src/x/a.rs"]);
        check("*.md", &["a.md", "docs/b.md"], &["a.mdx"]);
        check("app/[id]/{a,b}?.tsx", &["app/[id]/{a,b}?.tsx"], &["app/i/a1.tsx"]);
        check("a**b\\", &["axb\\"], &["ax/b\\"]);
    }

    #[test]
    fn a_step_may_touch_a_policys_paths_unless_its_own_rule_that_out() {
        let touches =
            |policy: &str, step: &str| may_touch(&[policy.to_owned()])(&[step.to_owned()]);
        for step in ["db/migrations/1.sql", "db", "db/", ".", "*.sql", "db/**", "DB/Migrations"] {
            assert!(touches("db/migrations/", step), "{step}");
        }
        for step in ["src/", "db/pool.rs", "db/migrations2", "src/*.rs"] {
            assert!(!touches("db/migrations/", step), "{step}");
        }
        assert!(
            touches("*.sql", "db/") && touches("*.sql", "db/1.sql") && !touches("*.sql", "a.rs")
        );
        assert!(touches("src/**/*.sql", "src/db") && !touches("src/**/*.sql", "docs"));
        assert!(may_touch(&["db/".to_owned()])(&[]) && may_touch(&[])(&["a.rs".to_owned()]));
    }

    fn guard(rules: Value, named: &[&str], path: &str) -> Option<Guard> {
        let paths = Vec::from_iter(named.iter().map(|entry| (*entry).to_owned()));
        let nodes = [Node { repo: Some("app".into()), paths, ..Node::default() }];
        let guardrails = serde_json::from_value(rules).unwrap();
        let rules = PathRules { guardrails, named_ci: naming_ci(&nodes) };
        let unnamed = PathRules { named_ci: Vec::new(), ..rules.clone() };
        assert_eq!(rules.judge("other")(path), unnamed.judge("other")(path));
        rules.judge("app")(path)
    }

    #[test]
    fn ci_configuration_asks_unless_the_plan_names_it() {
        let workflow = ".github/workflows/ci.yml";
        for named in [".github/", ".github/workflows", "./.github/workflows/*.yml", workflow] {
            assert_eq!(guard(json!([]), &[named], workflow), None, "{named}");
        }
        for named in [".", "**", "*.yml", "**/*", ".github/workflows/other.yml", "src/"] {
            assert_eq!(guard(json!([]), &[named], workflow), Some(Guard::UnnamedCi), "{named}");
        }
        assert_eq!(guard(json!([]), &[], "ops/Jenkinsfile"), Some(Guard::UnnamedCi));
        assert_eq!(guard(json!([]), &["ops/Jenkinsfile"], "ops/Jenkinsfile"), None);
        assert_eq!(guard(json!([]), &[], ".github/CODEOWNERS"), None);
    }

    #[test]
    fn the_strictest_rule_wins_even_over_a_plan_that_names_the_path() {
        let rules = || {
            json!([
                {"paths": [".github/"], "verdict": "allow"},
                {"paths": ["release.yml", "/db/"], "verdict": "ask"},
                {"paths": ["*.pem"], "verdict": "deny"},
            ])
        };
        assert_eq!(guard(rules(), &[], ".github/workflows/ci.yml"), None);
        assert_eq!(
            guard(rules(), &[".github"], ".github/workflows/release.yml"),
            Some(Guard::Asks)
        );
        assert_eq!(guard(rules(), &[], "db/keys/A.PEM"), Some(Guard::Denies));
        assert_eq!(guard(rules(), &[], "src/db/a.rs"), None);
    }

    const TOKENS: &[&str] =
        &["a", "B", "é", ".", "*", "**", "?", "[", "]", "{", "}", ",", "!", "\\", "\n", "/", "/"];

    proptest! {
        #![proptest_config(seeded(200))]

        /// An entry that did not compile would be dropped, and its rule with it.
        #[test]
        fn an_entry_covers_the_path_that_it_spells_and_all_below_it(entry in text_from(TOKENS, 8)) {
            let (set, path) = (PathSet::of_policy(std::slice::from_ref(&entry)), entry.trim());
            let path = path.replace('*', "x");
            let below = format!("{path}/below");
            prop_assert!(set.covers(&path) && set.covers(&below));
        }
    }
}
