//! Spreads numbered work over threads, and hands the results back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::exec::{Cancel, Runner};
use crate::model::{Error, Result};

const NO_CUTOFF: usize = usize::MAX;

/// Runners that last from one piece of work to the next.
pub(crate) struct Pool {
    workers: Vec<Worker>,
    /// Work with a higher number is not started, and is cancelled if it runs.
    cutoff: Arc<AtomicUsize>,
    cancel: Cancel,
}

struct Worker {
    runner: Runner,
    current: Arc<AtomicUsize>,
}

/// One piece of work.
pub(crate) struct Turn<'a> {
    pub index: usize,
    pub runner: &'a mut Runner,
    cutoff: &'a AtomicUsize,
}

impl Turn<'_> {
    /// Drops all later work. Earlier work goes on, so the first result that ends a run is the same
    /// with any number of threads.
    pub(crate) fn make_last(&self) {
        self.cutoff.fetch_min(self.index, Ordering::Relaxed);
    }
}

impl Pool {
    pub(crate) fn new(jobs: usize, cancel: &Cancel) -> Self {
        let cutoff = Arc::new(AtomicUsize::new(NO_CUTOFF));
        let worker = |_| {
            let current = Arc::new(AtomicUsize::new(0));
            let (own, cutoff) = (Arc::clone(&current), Arc::clone(&cutoff));
            let is_cut = move || own.load(Ordering::Relaxed) > cutoff.load(Ordering::Relaxed);
            Worker { runner: Runner::new(cancel.or(is_cut)), current }
        };
        Self { workers: (0..jobs.max(1)).map(worker).collect(), cutoff, cancel: cancel.clone() }
    }

    /// For work on the calling thread.
    pub(crate) fn runner(&mut self) -> &mut Runner {
        &mut self.workers[0].runner
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_set()
    }

    /// Does `work` for the numbers below `count`, and gives `take` the results in order, up to the
    /// first error. After a cancellation or [`Turn::make_last`], the last numbers get no result.
    pub(crate) fn each<T: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Turn) -> Result<T> + Sync,
        take: impl FnMut(T) + Send,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let queue = Mutex::new(Queue { waiting: BTreeMap::new(), due: 0, take, error: None });
        let (cutoff, cancel) = (&*self.cutoff, &self.cancel);
        let serve = |worker: &mut Worker| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count || index > cutoff.load(Ordering::Relaxed) || cancel.is_set() {
                return;
            }
            worker.current.store(index, Ordering::Relaxed);
            let mut turn = Turn { index, runner: &mut worker.runner, cutoff };
            let result = work(&mut turn);
            if result.is_err() {
                turn.make_last();
            }
            queue.lock().unwrap_or_else(PoisonError::into_inner).push(
                index,
                result,
                cutoff.load(Ordering::Relaxed),
            );
        };
        if let Some((first, others)) = self.workers.split_first_mut() {
            std::thread::scope(|scope| {
                for worker in others.iter_mut().take(count.saturating_sub(1)) {
                    // A thread that the system refuses only makes the work slower.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, || serve(worker));
                }
                serve(first);
            });
        }
        self.cutoff.store(NO_CUTOFF, Ordering::Relaxed);
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).error.map_or(Ok(()), Err)
    }

    /// [`Self::each`], collected.
    pub(crate) fn map<T: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Turn) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(count);
        self.each(count, work, |result| results.push(result))?;
        Ok(results)
    }
}

struct Queue<T, F> {
    waiting: BTreeMap<usize, Result<T>>,
    due: usize,
    take: F,
    error: Option<Error>,
}

impl<T, F: FnMut(T)> Queue<T, F> {
    fn push(&mut self, index: usize, result: Result<T>, cutoff: usize) {
        self.waiting.insert(index, result);
        while self.due <= cutoff
            && let Some(result) = self.waiting.remove(&self.due)
        {
            self.due += 1;
            self.error = result.map(&mut self.take).err();
        }
    }
}
