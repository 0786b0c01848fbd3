//! Finding the credentials that people put in URLs and commands, by where they stand.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

/// How the name of a variable or an option ends, if its value is a credential.
const SECRET_NAME: &str = "(?:token|secret|password|passwd|key|auth|credentials?)";

/// In each pattern, the one group that matches is the credential.
static PLACES: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"["']?([^\s"'&;$/.(`][^\s"'&;]*)"#;
    let places = [
        r#"\bhttps?://([^\s/"'$]+)@"#.to_owned(),
        r#"\b[a-z0-9+]+://[^\s/:@"']*:([^\s/"'$]+)@"#.to_owned(),
        format!(r"{SECRET_NAME}={value}"),
        format!(r"(?:--[a-z-]*{SECRET_NAME}|_authToken) +{value}"),
        format!(r"authorization: *[a-z]+ +{value}"),
    ];
    Regex::new(&format!("(?i){}", places.join("|"))).expect("the patterns are valid")
});

fn places(text: &str) -> impl Iterator<Item = Range<usize>> {
    PLACES.captures_iter(text).filter_map(|groups| Some(groups.iter().flatten().last()?.range()))
}

/// The credentials that `text` holds.
pub fn found_in(text: &str) -> impl Iterator<Item = &str> {
    places(text).map(|place| &text[place])
}

/// `text`, with `***` in the place of each credential.
pub fn hidden_in(text: &str) -> String {
    let (mut hidden, mut done) = (String::new(), 0);
    for place in places(text) {
        hidden += &text[done..place.start];
        hidden += "***";
        done = place.end;
    }
    hidden + &text[done..]
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::hidden_in;

    #[test]
    fn a_credential_is_hidden_by_its_place() {
        for (text, shown) in [
            ("Password for 'http://t0ken@host:1': no", "Password for 'http://***@host:1': no"),
            ("https://me:p@ss@host/a@b", "https://***@host/a@b"),
            ("postgres://me:pass@host/db", "postgres://me:***@host/db"),
            ("https://h/a.git?private_token=abc&x=1", "https://h/a.git?private_token=***&x=1"),
            ("NPM_TOKEN='abc' npm ci", "NPM_TOKEN='***' npm ci"),
            (
                "get --api-key abc -H 'Authorization: Bearer abc'",
                "get --api-key *** -H 'Authorization: Bearer ***'",
            ),
        ] {
            assert_eq!(hidden_in(text), shown);
        }
    }

    #[test]
    fn what_only_points_to_a_credential_is_shown() {
        for text in ["ssh://git@host/a", "TOKEN=$TOKEN KEY=/etc/key", "https://u:${T}@host/"] {
            assert_eq!(hidden_in(text), text);
        }
    }

    const TOKENS: &[&str] = &[
        "https://",
        "ssh://",
        "u",
        ":",
        "@",
        "/",
        " ",
        "'",
        "&",
        "é",
        "TOKEN=",
        "--key ",
        "Authorization: a ",
    ];

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_password_in_a_url_is_hidden_whatever_follows_it(after in text_from(TOKENS, 12)) {
            let hidden = hidden_in(&format!("git clone https://me:hunter2@host{after}"));
            prop_assert!(!hidden.contains("hunter2"));
        }
    }
}
