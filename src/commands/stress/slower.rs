//! Keeps the small input that takes longest for its size. The search mutates it, and so climbs towards a worst case.

use std::time::Duration;

use super::trial::Pass;
use crate::inputs::Draft;

/// Less than this may be noise. A search that only counts its runs must repeat, so it asks for much more.
const MEASURABLE: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(50)];

#[derive(Default)]
pub(super) struct Climb {
    /// The quickest fresh run and the quickest warm one.
    quickest: [Option<Duration>; 2],
    /// The input, with the time that it takes beyond the reference's for each cell.
    best: Option<(Duration, Draft)>,
    pub time_spent: Duration,
}

impl Climb {
    pub(super) fn offer(&mut self, pass: &Pass, must_repeat: bool, draft: impl FnOnce() -> Draft) {
        let quickest = &mut self.quickest[usize::from(pass.is_warm)];
        let quickest =
            *quickest.insert(quickest.map_or(pass.time, |duration| duration.min(pass.time)));
        let excused = 2 * pass.reference_time.unwrap_or_default().max(quickest);
        let excess = pass.time.saturating_sub(excused);
        if excess >= MEASURABLE[usize::from(must_repeat)] {
            let draft = draft();
            let pace = excess / draft.cells() as u32;
            if self.best.as_ref().is_none_or(|(known, _)| *known < pace) {
                self.best = Some((pace, draft));
            }
        }
    }

    /// The climb gets at most a third of the search's time.
    pub(super) fn parent(&self, elapsed: Duration) -> Option<&Draft> {
        self.best.as_ref().filter(|_| 3 * self.time_spent < elapsed).map(|(_, draft)| draft)
    }
}
