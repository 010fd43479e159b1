//! Tells running work to end early.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

/// How soon a cancellation is noticed.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(25);

pub(super) const ENDING_SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From here on, these signals cancel the work instead of killing the judge. A command that reads
/// stdin calls this afterwards, so that Ctrl-C still ends it while it waits.
pub(crate) fn catch_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Under `nohup`, SIGHUP is ignored on purpose and must stay ignored.
        let wanted = |signal: &i32| *signal != SIGHUP || !super::sys::is_ignored(*signal);
        for signal in ENDING_SIGNALS.into_iter().filter(wanted) {
            // Without a handler the signal kills the judge, and the helpers still clean up.
            let _ = signal_hook::flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize);
        }
    });
}

pub(crate) fn caught_signal() -> Option<u8> {
    Some(CAUGHT.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
}

/// A condition that workers poll.
#[derive(Clone)]
pub(crate) struct Cancel(Arc<dyn Fn() -> bool + Send + Sync>);

impl Default for Cancel {
    /// The default condition is met once a signal is caught.
    fn default() -> Self {
        Self::never().or(|| caught_signal().is_some())
    }
}

impl Cancel {
    pub(crate) fn never() -> Self {
        Self(Arc::new(|| false))
    }

    pub(crate) fn or(&self, condition: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let outer = self.clone();
        Self(Arc::new(move || condition() || outer.is_set()))
    }

    pub(crate) fn is_set(&self) -> bool {
        (self.0)()
    }
}
