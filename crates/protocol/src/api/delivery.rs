//! How delivered work looks on a git host: who commits it, how it is signed, and what it is called.

use super::forges::Forge;
use crate::{
    macros::{replies, requests},
    problem::Problem,
    text::Name,
};

pub const DEFAULT_BRANCH: &str = "naqsha/{id}";
pub const DEFAULT_MESSAGE: &str = "{title}\n\n{summary}";

replies! {
    /// Each setting that is null is the runner's.
    #[derive(Default)]
    #[serde(default)]
    #[schemars(!default)]
    pub struct Delivery {
        pub git_name: Option<String>,
        pub git_email: Option<String>,
        pub signing_secret: Option<String>,
        pub branch_template: Option<String>,
        pub message_template: Option<String>,
        pub max_file_mb: Option<u32>,
        /// Without one, there are no pull requests.
        pub forge: Option<Forge>,
    }
}

requests! {
    /// A person, as git knows them.
    pub struct GitIdentity {
        pub name: Name,
        pub email: Name,
    }
}

impl Delivery {
    pub fn check(&self) -> Result<(), Problem> {
        type Check = fn(&str) -> Result<String, String>;
        let texts: [(_, _, Check); 4] = [
            ("git_name", &self.git_name, identity_part),
            ("git_email", &self.git_email, identity_part),
            ("branch_template", &self.branch_template, branch_template),
            ("message_template", &self.message_template, message_template),
        ];
        for (field, text, check) in texts {
            text.as_deref().map(check).transpose().map_err(|why| Problem::invalid(field, why))?;
        }
        match self.max_file_mb {
            Some(0) => Err(Problem::invalid("max_file_mb", "must be at least 1")),
            _ => Ok(()),
        }
    }
}

impl GitIdentity {
    pub fn check(&self) -> Result<(), String> {
        identity_part(&self.name).and(identity_part(&self.email)).map(drop)
    }
}

/// Checks a name or an email address, and gives it back.
pub fn identity_part(text: &str) -> Result<String, String> {
    match text.contains(|c: char| c.is_control() || "<>".contains(c)) {
        true => Err("may not hold `<`, `>` or a line break, which git could not store".to_owned()),
        false => Ok(text.trim().to_owned()),
    }
}

/// Checks the template of a branch's name, and gives it back.
pub fn branch_template(template: &str) -> Result<String, String> {
    let sample = checked(template, &["id", "short_id", "slug"])?;
    if sample == template {
        Err("must hold {id}, {short_id} or {slug}, or all work would want one branch".to_owned())
    } else if !is_branch_name(&sample) {
        Err("does not give a name that a git branch can have".to_owned())
    } else {
        Ok(template.to_owned())
    }
}

/// Checks the template of a commit's message, and gives it back. `\n` stands for a line break.
pub fn message_template(template: &str) -> Result<String, String> {
    checked(template, &["title", "summary", "key"]).map(|_| template.replace(r"\n", "\n"))
}

/// Replaces each `{name}` that has a value. A value is never searched for placeholders itself.
pub fn filled(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let found = part.split_once('}').and_then(|(name, rest)| {
            Some((values.iter().find(|(known, _)| *known == name)?.1, rest))
        });
        let (value, rest) = found.unwrap_or(("{", part));
        text.extend([value, rest]);
    }
    text
}

/// Fills a template with sample values, unless it has a placeholder that is not among `names`.
fn checked(template: &str, names: &[&str]) -> Result<String, String> {
    let sample = filled(template, &Vec::from_iter(names.iter().map(|name| (*name, "x"))));
    match sample.contains('{') {
        true => Err(format!("may hold only the placeholders {{{}}}", names.join("}, {"))),
        false => Ok(sample),
    }
}

/// The rules of `git check-ref-format --branch`.
pub fn is_branch_name(name: &str) -> bool {
    let bad_part = |part: &str| part.is_empty() || part.starts_with('.') || part.ends_with(".lock");
    !(name.split('/').any(bad_part)
        || name.contains(|c: char| c.is_control() || " ~^:?*[\\".contains(c))
        || ["..", "@{"].iter().any(|bad| name.contains(bad))
        || name.starts_with('-')
        || name.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_cannot_be_a_refspec() {
        assert!(["dev", "release/1.2", "نقشہ"].into_iter().all(is_branch_name));
        assert!(!["a:b", "-x", "a*", "a..b", "a/", "a b"].into_iter().any(is_branch_name));
    }

    #[test]
    fn a_value_stays_text() {
        assert_eq!(filled("{a}: {b}", &[("a", "{b}"), ("b", "x")]), "{b}: x");
    }

    #[test]
    fn a_template_that_could_not_work_is_refused() {
        for template in ["main", "bot/{plan}", "bot {id}", "{id}:main"] {
            assert!(branch_template(template).is_err(), "{template}");
        }
        assert!(message_template("{titel}").unwrap_err().ends_with("{title}, {summary}, {key}"));
        assert!(branch_template("feature/{slug}-{short_id}").is_ok());
    }
}
