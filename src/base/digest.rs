//! Names a value by its content, for cache keys and fingerprints.

use serde::Serialize;

/// The same for equal values, on any machine and with any compiler. Give a path as an `OsStr` or as bytes,
/// since one that isn't UTF-8 has no other serialised form.
pub(crate) fn digest(value: &impl Serialize) -> blake3::Hash {
    blake3::hash(&serde_json::to_vec(value).expect("keys are texts, and paths are bytes"))
}
