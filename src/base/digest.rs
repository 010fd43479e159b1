//! Hashes a value, for cache keys and fingerprints.

use serde::Serialize;

/// Equal values have the same hash, on any machine and with any compiler. Pass a path as an `OsStr`
/// or as bytes, since a `Path` that isn't UTF-8 can't be serialised.
pub(crate) fn digest(value: &impl Serialize) -> blake3::Hash {
    blake3::hash(&serde_json::to_vec(value).expect("keys are texts, and paths are bytes"))
}
