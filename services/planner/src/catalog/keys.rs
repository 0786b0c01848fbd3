//! The operator's keys, under which secrets are stored.

use std::str::FromStr;

use ring::{
    aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    hkdf::{HKDF_SHA256, Salt},
};

const SHORTEST_KEY: usize = 32;

/// The first key seals. Any of them opens, so that a key can be replaced without a gap.
#[derive(Default)]
pub struct SecretKeys(Vec<LessSafeKey>);

impl FromStr for SecretKeys {
    type Err = String;

    /// Keys with commas between them.
    fn from_str(text: &str) -> Result<Self, String> {
        let derive = |key: &str| {
            if key.len() < SHORTEST_KEY {
                return Err(format!("must have at least {SHORTEST_KEY} characters"));
            }
            let material = Salt::new(HKDF_SHA256, b"naqsha secrets").extract(key.as_bytes());
            let key = material.expand(&[], &AES_256_GCM).map_err(|error| error.to_string())?;
            Ok(LessSafeKey::new(UnboundKey::from(key)))
        };
        text.split(',').map(str::trim).map(derive).collect::<Result<_, _>>().map(Self)
    }
}

impl SecretKeys {
    /// None if there is no key. The result opens only under the same `label`.
    pub fn seal(&self, label: &str, value: &str) -> Option<Vec<u8>> {
        let (nonce, mut sealed) = (rand::random::<[u8; NONCE_LEN]>(), value.as_bytes().to_vec());
        let unique = Nonce::assume_unique_for_key(nonce);
        self.0.first()?.seal_in_place_append_tag(unique, Aad::from(label), &mut sealed).ok()?;
        Some([&nonce[..], &sealed].concat())
    }

    /// None if no key fits.
    pub fn open(&self, label: &str, sealed: &[u8]) -> Option<String> {
        let (nonce, sealed) = sealed.split_first_chunk::<NONCE_LEN>()?;
        self.0.iter().find_map(|key| {
            let (nonce, mut buffer) = (Nonce::assume_unique_for_key(*nonce), sealed.to_vec());
            let value = key.open_in_place(nonce, Aad::from(label), &mut buffer).ok()?;
            String::from_utf8(value.to_vec()).ok()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_opens_only_under_its_key_and_its_label() {
        let [old, new] = ["o", "n"].map(|letter| letter.repeat(32));
        let keys = |text: &str| text.parse::<SecretKeys>().unwrap();
        let sealed = keys(&old).seal("a", "the value").unwrap();
        assert_ne!(Some(&sealed), keys(&old).seal("a", "the value").as_ref());
        assert_eq!(keys(&format!("{new}, {old}")).open("a", &sealed).unwrap(), "the value");
        assert_eq!(keys(&new).open("a", &sealed), None);
        assert_eq!(keys(&old).open("b", &sealed), None);
        assert_eq!(SecretKeys::default().seal("a", "the value"), None);
        assert!("short".parse::<SecretKeys>().is_err());
    }
}
