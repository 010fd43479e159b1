//! Details cost a diff and a run of `explain`, so only the failures that may be shown get them.

use crate::base::{DetailBudget, Verdict};

pub(super) struct DetailQuota {
    most: usize,
    pub budget: DetailBudget,
    /// Cases end out of order, so a few more get details than are shown in the end.
    granted: Vec<Claim>,
}

/// A failure's request for details.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub index: usize,
    pub verdict: Verdict,
    pub bytes: u64,
    /// In a class, hidden cases have a quota of their own.
    pub is_hidden: bool,
}

impl DetailQuota {
    pub(super) fn new(most: usize) -> Self {
        Self { most, budget: DetailBudget::default(), granted: Vec::new() }
    }

    pub(super) fn grants(&mut self, claim: Claim) -> bool {
        let is_near_the_top = |rank: fn(&Claim) -> (u64, usize)| {
            let is_ahead =
                |other: &&Claim| other.is_hidden == claim.is_hidden && rank(other) < rank(&claim);
            let ahead = || self.granted.iter().filter(is_ahead);
            ahead().nth(self.most - 1).is_none()
                || ahead().all(|other| other.verdict != claim.verdict)
        };
        let is_granted = self.most > 0
            && self.budget.has_room_for(claim.bytes)
            && (self.granted.len() < self.most
                || is_near_the_top(|own| (0, own.index))
                || is_near_the_top(|own| (own.bytes, own.index)));
        self.granted.extend(is_granted.then_some(claim));
        is_granted
    }
}
