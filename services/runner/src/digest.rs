//! Short names for things that are known by their content.

use sha2::{Digest, Sha256};

/// Two lists of parts have the same digest only if they have the same parts.
pub fn of(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part.as_ref().len().to_le_bytes());
        hash.update(part);
    }
    hex::encode(&hash.finalize()[..12])
}
