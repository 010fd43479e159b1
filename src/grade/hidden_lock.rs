//! Keeps hidden cases from running at the same time as work whose output a student will see. A
//! program can read any other's command line, and could print a hidden case's arguments.

use std::sync::{Condvar, Mutex, PoisonError};

#[derive(Default)]
pub(crate) struct HiddenLock {
    /// Whether the running work is hidden, and how many pieces of it there are.
    present: Mutex<(bool, usize)>,
    ended: Condvar,
}

pub(super) struct Permit<'a>(&'a HiddenLock);

impl HiddenLock {
    /// Waits until no work of the other kind goes on.
    pub(super) fn acquire(&self, is_hidden: bool) -> Permit<'_> {
        let present = self.present.lock().unwrap_or_else(PoisonError::into_inner);
        let free = self.ended.wait_while(present, |(kind, count)| *count > 0 && *kind != is_hidden);
        let mut present = free.unwrap_or_else(PoisonError::into_inner);
        *present = (is_hidden, present.1 + 1);
        Permit(self)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.present.lock().unwrap_or_else(PoisonError::into_inner).1 -= 1;
        self.0.ended.notify_all();
    }
}
