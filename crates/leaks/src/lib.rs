//! Finding secrets by their form, with the rules of gitleaks as the `secrets_scanner` crate ships them.
//!
//! Compiling all the rules would take seconds and hundreds of megabytes. So each is compiled when one of
//! its keywords is first seen.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;
use secrets_scanner::{ScanConfig, Scanner, rules::BUNDLED_RULES};
use toml::{Table, Value};

/// The crate has these from another project too. They also match the URLs and headers in ordinary docs.
const LEFT_OUT: &str = "kingfisher.";

static RULES: LazyLock<Rules> = LazyLock::new(Rules::read);

struct Rules {
    /// All of the rule set apart from its rules, such as the paths and values that are never secrets.
    common: Table,
    rules: Vec<(Value, OnceLock<Scanner>)>,
    keywords: AhoCorasick,
    /// The position of each keyword's rule.
    rule_of_keyword: Vec<usize>,
    without_keywords: BTreeSet<usize>,
}

pub struct Secret {
    pub rule: String,
    pub line: usize,
    /// Where its value is. It is empty if the file's name is the finding.
    pub place: Range<usize>,
}

/// This can take long. A comment such as `gitleaks:allow` has no effect, since an agent could write one.
pub fn find(path: &str, content: &[u8]) -> Vec<Secret> {
    let mut wanted = RULES.without_keywords.clone();
    wanted.extend(
        RULES
            .keywords
            .find_overlapping_iter(content)
            .map(|found| RULES.rule_of_keyword[found.pattern()]),
    );
    let findings =
        wanted.into_iter().flat_map(|rule| RULES.scanner(rule).scan_bytes(path, content));
    let secrets = findings.map(|found| Secret {
        rule: found.rule_id,
        line: found.line,
        place: found.secret_start_offset..found.secret_end_offset,
    });
    secrets.collect()
}

/// `text`, with `***` in the place of each secret.
pub fn hidden_in(text: &str) -> String {
    let values =
        find("message", text.as_bytes()).into_iter().filter_map(|secret| text.get(secret.place));
    let mut values = Vec::from_iter(values.filter(|value| !value.is_empty()));
    // A short one may be part of a longer one.
    values.sort_by_key(|value| Reverse(value.len()));
    values.into_iter().fold(text.to_owned(), |text, value| text.replace(value, "***"))
}

impl Rules {
    fn read() -> Self {
        let mut common: Table = BUNDLED_RULES.parse().expect("the crate has checked its rules");
        let Some(Value::Array(mut rules)) = common.remove("rules") else {
            unreachable!("it has rules")
        };
        rules.retain(|rule| rule["id"].as_str().is_some_and(|id| !id.starts_with(LEFT_OUT)));
        rules.iter_mut().for_each(let_punctuation_end);
        let (mut keywords, mut rule_of_keyword, mut without_keywords) =
            (Vec::new(), Vec::new(), BTreeSet::new());
        for (position, rule) in rules.iter().enumerate() {
            let own = rule.get("keywords").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            keywords.extend(own.iter().filter_map(Value::as_str));
            rule_of_keyword.resize(keywords.len(), position);
            without_keywords.extend(own.is_empty().then_some(position));
        }
        let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords);
        Self {
            common,
            keywords: keywords.expect("there are only a few hundred"),
            rules: rules.into_iter().map(|rule| (rule, OnceLock::new())).collect(),
            rule_of_keyword,
            without_keywords,
        }
    }

    fn scanner(&self, position: usize) -> &Scanner {
        let (rule, scanner) = &self.rules[position];
        scanner.get_or_init(|| {
            let mut only = self.common.clone();
            only.insert("rules".to_owned(), Value::Array(vec![rule.clone()]));
            let config = ScanConfig {
                honor_allow_markers: false,
                capture_context: false,
                ..ScanConfig::default()
            };
            Scanner::from_toml(&only.to_string())
                .expect("the crate has checked its rules")
                .with_config(config)
        })
    }
}

/// Many rules find a key only if it ends as it would in code. In prose, a full stop or a bracket may follow it.
/// A rule that starts from a variable's name is left as it is, since it would then match ordinary expressions.
fn let_punctuation_end(rule: &mut Value) {
    const END_IN_CODE: &str = r#"(?:[\x60'"\s;]|\\[nr]|$)"#;
    if let Some(rule) = rule.as_table_mut()
        && let Some(regex) = rule.get("regex").and_then(Value::as_str)
        && regex.trim_start_matches("(?i)").starts_with(r"\b(")
        && let Some(key) = regex.strip_suffix(END_IN_CODE)
    {
        rule.insert("regex".to_owned(), format!("{key}(?:[^0-9A-Za-z_-]|$)").into());
        // Without this, the scanner takes what follows the key for a part of it.
        rule.entry("secretGroup").or_insert(Value::Integer(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Put together here, so that no scanner finds one in this file.
    fn token() -> String {
        ["ghp", "x7Kq2Lm9Zt4Vb8Nc1Rd5Wf3Yh6Pj0Sg2Ua9E"].join("_")
    }

    #[test]
    fn every_rule_compiles_by_itself() {
        assert!(RULES.rules.len() > 200);
        assert!((0..RULES.rules.len()).all(|rule| RULES.scanner(rule).engine().rule_count() == 1));
    }

    #[test]
    fn a_key_in_prose_is_hidden_whatever_follows_it() {
        let key = ["sk", "live", "x7Kq2Lm9Zt4Vb8Nc1Rd5Wf3Y"].join("_");
        for text in ["I used KEY.", "KEY, too", "(KEY)", "**KEY**", "f(KEY);"] {
            assert_eq!(hidden_in(&text.replace("KEY", &key)), text.replace("KEY", "***"));
        }
    }

    #[test]
    fn a_token_is_found_whatever_a_comment_says() {
        let found = find("a.py", format!("\nlogin({:?})  # gitleaks:allow", token()).as_bytes());
        assert_eq!((&*found[0].rule, found[0].line), ("github-pat", 2));
        assert_eq!(hidden_in(&format!("I used {}.", token())), "I used ***.");
        assert!(
            find("a.py", b"token = os.environ['GITHUB_TOKEN']\nkey = row.primary_key").is_empty()
        );
    }
}
