//! How a webhook proves where it comes from.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use ring::{
    digest::{SHA256, digest},
    hmac::{self, HMAC_SHA256, Key},
};

/// How far the time of a Standard Webhook may be from ours, in seconds.
const TOLERANCE: i64 = 300;

/// The keys of Standard Webhooks in a secret. While one replaces another, it holds both.
pub struct SigningKeys(Vec<Key>);

impl SigningKeys {
    /// The error says what is wrong with the secret.
    pub fn new(secret: &str) -> Result<Self, &'static str> {
        let key = |text: &str| {
            let bytes = BASE64_STANDARD.decode(text.strip_prefix("whsec_")?).ok()?;
            (24..=64).contains(&bytes.len()).then(|| Key::new(HMAC_SHA256, &bytes))
        };
        let keys = secret.split_whitespace().map(key).collect::<Option<_>>();
        keys.map(Self).ok_or("must hold `whsec_` and 24 to 64 random bytes in base64")
    }

    /// The value of `webhook-signature`.
    pub fn sign(&self, id: &str, time: i64, body: &[u8]) -> String {
        let sign = |key| {
            format!("v1,{}", BASE64_STANDARD.encode(hmac::sign(key, &signed_part(id, time, body))))
        };
        Vec::from_iter(self.0.iter().map(sign)).join(" ")
    }

    fn verify(&self, signatures: &str, message: &[u8]) -> bool {
        let mut tags = signatures
            .split(' ')
            .filter_map(|signature| BASE64_STANDARD.decode(signature.strip_prefix("v1,")?).ok());
        tags.any(|tag| self.0.iter().any(|key| hmac::verify(key, message, &tag).is_ok()))
    }
}

fn signed_part(id: &str, time: i64, body: &[u8]) -> Vec<u8> {
    [format!("{id}.{time}.").as_bytes(), body].concat()
}

/// Gives what tells this webhook from all others, unless none of its headers proves that its sender knows
/// the secret. That is its id if the signature covers one, and otherwise its content.
pub fn verify(
    secret: &str,
    headers: &BTreeMap<String, String>,
    body: &[u8],
    now: i64,
) -> Option<String> {
    let header = |name: &str| headers.get(name).map(|value| value.trim());
    let standard = || {
        let (id, time) = (header("webhook-id")?, header("webhook-timestamp")?.parse::<i64>().ok()?);
        let is_signed = SigningKeys::new(secret)
            .ok()?
            .verify(header("webhook-signature")?, &signed_part(id, time, body));
        (is_signed && time.abs_diff(now) <= TOLERANCE.unsigned_abs()).then_some(id.as_bytes())
    };
    let key = Key::new(HMAC_SHA256, secret.trim().as_bytes());
    let mut tags = ["x-hub-signature-256", "x-hub-signature", "linear-signature"]
        .into_iter()
        .filter_map(|name| hex::decode(header(name)?.trim_start_matches("sha256=")).ok());
    // GitLab sends the secret itself. Comparing signatures of the two takes the same time however they differ.
    let is_known = |token: &str| {
        hmac::verify(&key, token.as_bytes(), hmac::sign(&key, secret.trim().as_bytes()).as_ref())
            .is_ok()
    };
    let is_proven = tags.any(|tag| hmac::verify(&key, body, &tag).is_ok())
        || header("x-gitlab-token").is_some_and(is_known);
    standard().or(is_proven.then_some(body)).map(|identity| hex::encode(digest(&SHA256, identity)))
}

#[cfg(test)]
mod tests {
    use naqsha_generators::*;

    use super::*;

    const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZmdoaWprbG1u";

    fn check(headers: &[(&str, &str)], body: &str, now: i64) -> Option<String> {
        let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        verify(SECRET, &headers.collect(), body.as_bytes(), now)
    }

    #[test]
    fn a_standard_webhook_is_known_by_its_id_and_is_good_for_five_minutes() {
        let keys = SigningKeys::new(&format!("whsec_{}\n{SECRET}\n", "A".repeat(32))).unwrap();
        let sent = |id, signed: &str, body, now| {
            let signature = keys.sign(id, 1000, signed.as_bytes());
            check(
                &[
                    ("webhook-id", id),
                    ("webhook-timestamp", "1000"),
                    ("webhook-signature", &signature),
                ],
                body,
                now,
            )
        };
        assert_eq!(sent("a", "1", "1", 1300).unwrap(), sent("a", "2", "2", 1000).unwrap());
        assert_ne!(sent("a", "1", "1", 1000).unwrap(), sent("b", "1", "1", 1000).unwrap());
        assert_eq!([sent("a", "1", "2", 1000), sent("a", "1", "1", 1301)], [None, None]);
        assert!(
            SigningKeys::new("whsec_c2hvcnQ=").is_err() && SigningKeys::new("a password").is_err()
        );
    }

    #[test]
    fn any_other_is_known_by_its_body_whatever_id_it_claims() {
        let tag = hex::encode(hmac::sign(&Key::new(HMAC_SHA256, SECRET.as_bytes()), b"1"));
        let identity = check(&[("x-hub-signature-256", &format!("sha256={tag}"))], "1", 0).unwrap();
        assert_eq!(
            check(&[("linear-signature", &tag), ("webhook-id", "b")], "1", 0).unwrap(),
            identity
        );
        assert_eq!(check(&[("x-gitlab-token", SECRET)], "1", 0).unwrap(), identity);
        for wrong in [
            ("linear-signature", &*tag),
            ("x-hub-signature", "sha256="),
            ("x-gitlab-token", "whsec_"),
        ] {
            assert_eq!(check(&[wrong], "2", 0), None, "{wrong:?}");
        }
    }

    const HEADERS: &[&str] = &[
        "webhook-id",
        "webhook-timestamp",
        "webhook-signature",
        "x-hub-signature-256",
        "x-hub-signature",
        "linear-signature",
        "x-gitlab-token",
    ];
    const TOKENS: &[&str] =
        &["v1,", "sha256=", "whsec_", " ", "0", "00", "=", "-9223372036854775808"];

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_signed_webhook_is_refused_once_any_byte_of_it_has_changed(
            body in "[ -~]{1,40}",
            is_standard: bool,
            (part, place, other) in any::<(prop::sample::Index, prop::sample::Index, char)>(),
        ) {
            let (names, mut parts) = if is_standard {
                let signature = SigningKeys::new(SECRET).unwrap().sign("id", 1000, body.as_bytes());
                let names = vec!["webhook-id", "webhook-timestamp", "webhook-signature"];
                (names, vec!["id".to_owned(), "1000".to_owned(), signature, body])
            } else {
                let tag = hmac::sign(&Key::new(HMAC_SHA256, SECRET.as_bytes()), body.as_bytes());
                (vec!["x-hub-signature-256"], vec![format!("sha256={}", hex::encode(tag)), body])
            };
            let is_accepted = |parts: &[String]| {
                let headers = names.iter().copied().zip(parts.iter().map(String::as_str));
                check(&Vec::from_iter(headers), &parts[names.len()], 1000).is_some()
            };
            prop_assert!(is_accepted(&parts));

            let text = part.get_mut(&mut parts);
            let at = place.index(text.len());
            // Hexadecimal digits are the same in either case.
            if !other.eq_ignore_ascii_case(&text.remove(at)) {
                text.insert(at, other);
                prop_assert!(!is_accepted(&parts));
            }
        }

        #[test]
        fn no_headers_prove_a_webhook_without_the_secret(
            headers in prop::collection::vec((select(HEADERS), text_from(TOKENS, 4)), 0..8),
        ) {
            let headers = Vec::from_iter(headers.iter().map(|(name, value)| (*name, &**value)));
            prop_assert_eq!(check(&headers, "", 0), None);
        }
    }
}
