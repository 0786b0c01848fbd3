//! The secrets of bearer tokens. Only their hashes are kept.

use std::str::FromStr;

use sha2::{Digest, Sha256};

const MIN_ADMIN_TOKEN_LENGTH: usize = 32;

pub type Hash = [u8; 32];

/// The hash of the server admin's token, which the operator chooses.
#[derive(Debug, Clone)]
pub struct AdminToken(Hash);

impl AdminToken {
    /// Compares hashes and not secrets, so the time that it takes reveals nothing about the secret.
    pub(crate) fn has_hash(&self, hash: &Hash) -> bool {
        self.0 == *hash
    }
}

impl FromStr for AdminToken {
    type Err = String;

    fn from_str(secret: &str) -> Result<Self, String> {
        match secret.trim() {
            secret if secret.len() >= MIN_ADMIN_TOKEN_LENGTH => Ok(Self(hash(secret))),
            _ => Err(format!("must be at least {MIN_ADMIN_TOKEN_LENGTH} characters long")),
        }
    }
}

/// Generates a random secret. Its `nq_` prefix lets a secret scanner recognise it.
pub fn new_secret() -> String {
    format!("nq_{}", hex::encode(rand::random::<[u8; 32]>()))
}

pub fn hash(secret: &str) -> Hash {
    Sha256::digest(secret).into()
}
