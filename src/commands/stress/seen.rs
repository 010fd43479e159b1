//! A set of texts in fixed memory. It keeps only hashes, so it may mistake a new text for one that
//! it has seen.

use super::digest;
use crate::base::files::Blob;

pub(super) struct Seen(Vec<bool>);

impl Seen {
    pub(super) fn with_slots(slots: usize) -> Self {
        Self(vec![false; slots])
    }

    fn slot(&self, text: &Blob) -> usize {
        digest(&blake3::hash(&text.slice(0, 1 << 16).unwrap_or_default())) as usize % self.0.len()
    }

    pub(super) fn contains(&self, text: &Blob) -> bool {
        self.0[self.slot(text)]
    }

    /// Returns true if the text is new.
    pub(super) fn insert(&mut self, text: &Blob) -> bool {
        let slot = self.slot(text);
        !std::mem::replace(&mut self.0[slot], true)
    }
}
