//! Spreads numbered work over threads, and hands the results back in order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::{Error, Result};
use crate::exec::{Cancel, ProcessRunner, Runner};

type NewRunner = Arc<dyn Fn(Cancel) -> Box<dyn Runner> + Send + Sync>;

const NO_CUTOFF: usize = usize::MAX;

/// The workers, whose runners are kept from one piece of work to the next.
pub(crate) struct Pool {
    workers: Vec<Worker>,
    /// Work with a higher number is not started, and is cancelled if it runs.
    cutoff: Arc<AtomicUsize>,
    cancel: Cancel,
    /// How many more threads may work. A pool shares this with those nested in it, and it can dip below
    /// 0 as a thread that has waited for others goes on.
    idle: Arc<AtomicIsize>,
    new_runner: NewRunner,
}

/// Makes pools for work inside a pool's work. They spread over the threads that the outer one leaves idle.
pub(crate) struct NestedPools {
    jobs: usize,
    cancel: Cancel,
    idle: Arc<AtomicIsize>,
    new_runner: NewRunner,
}

impl NestedPools {
    /// The new pool has new runners, so nothing of earlier work is left in them.
    pub(crate) fn pool(&self) -> Pool {
        Pool {
            idle: Arc::clone(&self.idle),
            ..Pool::of(self.jobs, &self.cancel, Arc::clone(&self.new_runner))
        }
    }
}

struct Worker {
    runner: Box<dyn Runner>,
    current: Arc<AtomicUsize>,
}

/// One piece of work.
pub(crate) struct Turn<'a> {
    pub index: usize,
    pub runner: &'a mut dyn Runner,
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
        Self::of(jobs, cancel, Arc::new(|cancel| Box::new(ProcessRunner::new(cancel))))
    }

    #[cfg(test)]
    pub(crate) fn fake(jobs: usize, behaviour: crate::exec::fake::Behaviour) -> Self {
        let new = move |cancel| -> Box<dyn Runner> {
            Box::new(crate::exec::fake::FakeRunner { behaviour: Arc::clone(&behaviour), cancel })
        };
        Self::of(jobs, &Cancel::default(), Arc::new(new))
    }

    fn of(jobs: usize, cancel: &Cancel, new_runner: NewRunner) -> Self {
        let cutoff = Arc::new(AtomicUsize::new(NO_CUTOFF));
        let worker = |_| {
            let current = Arc::new(AtomicUsize::new(0));
            let (index, cutoff) = (Arc::clone(&current), Arc::clone(&cutoff));
            let is_cut = move || index.load(Ordering::Relaxed) > cutoff.load(Ordering::Relaxed);
            Worker { runner: new_runner(cancel.or(is_cut)), current }
        };
        let workers: Vec<Worker> = (0..jobs.max(1)).map(worker).collect();
        let idle = Arc::new(AtomicIsize::new(workers.len() as isize - 1));
        Self { workers, cutoff, cancel: cancel.clone(), idle, new_runner }
    }

    pub(crate) fn for_nested_work(&self) -> NestedPools {
        let (idle, new_runner) = (Arc::clone(&self.idle), Arc::clone(&self.new_runner));
        NestedPools { jobs: self.workers.len(), cancel: self.cancel.clone(), idle, new_runner }
    }

    /// A runner for work on the calling thread.
    pub(crate) fn runner(&mut self) -> &mut dyn Runner {
        &mut *self.workers[0].runner
    }

    /// Lends the workers' runners to work that only this `cancel` stops.
    pub(crate) fn with_runners<T>(
        &mut self,
        cancel: Cancel,
        work: impl FnOnce(&mut [&mut dyn Runner]) -> T,
    ) -> T {
        let mut runners = Vec::from_iter(
            self.workers.iter_mut().map(|worker| &mut *worker.runner as &mut dyn Runner),
        );
        let usual = Vec::from_iter(
            runners.iter_mut().map(|runner| std::mem::replace(runner.cancel(), cancel.clone())),
        );
        let result = work(&mut runners);
        runners.into_iter().zip(usual).for_each(|(runner, usual)| *runner.cancel() = usual);
        result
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
        let queue = Mutex::new(Queue { waiting: VecDeque::new(), due: 0, take, error: None });
        self.spread(count, &|turn| {
            let result = work(turn);
            if result.is_err() {
                turn.make_last();
            }
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            queue.push(turn.index, result, turn.cutoff.load(Ordering::Relaxed));
        });
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).error.map_or(Ok(()), Err)
    }

    /// Works on the calling thread, which starts more threads between its turns while some are idle.
    fn spread(&mut self, count: usize, work: &(dyn Fn(&mut Turn) + Sync)) {
        let next = AtomicUsize::new(0);
        let (cutoff, cancel, idle) = (&*self.cutoff, &self.cancel, &*self.idle);
        let serve = |worker: &mut Worker, before_each: &mut dyn FnMut()| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count || index > cutoff.load(Ordering::Relaxed) || cancel.is_set() {
                idle.fetch_add(1, Ordering::Relaxed);
                return;
            }
            before_each();
            worker.current.store(index, Ordering::Relaxed);
            work(&mut Turn { index, runner: &mut *worker.runner, cutoff });
        };
        let (first, others) = self.workers.split_first_mut().expect("a pool has a worker");
        let mut others = others.iter_mut().take(count.saturating_sub(1)).peekable();
        let take_one = |count: isize| (count > 0).then_some(count - 1);
        let finds_idle =
            |_: &_| idle.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_one).is_ok();
        std::thread::scope(|scope| {
            serve(first, &mut || {
                while let Some(worker) = others.next_if(finds_idle) {
                    let thread = std::thread::Builder::new();
                    // A thread that the system refuses only makes the work slower.
                    if thread.spawn_scoped(scope, || serve(worker, &mut || {})).is_err() {
                        idle.fetch_add(1, Ordering::Relaxed);
                    }
                }
            });
        });
        idle.fetch_sub(1, Ordering::Relaxed);
        cutoff.store(NO_CUTOFF, Ordering::Relaxed);
    }

    /// Like [`Self::each`], but collects the results.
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

/// Holds results until all earlier ones have arrived.
struct Queue<T, F> {
    /// The results from number `due` on.
    waiting: VecDeque<Option<Result<T>>>,
    due: usize,
    take: F,
    error: Option<Error>,
}

impl<T, F: FnMut(T)> Queue<T, F> {
    fn push(&mut self, index: usize, result: Result<T>, cutoff: usize) {
        let place = index - self.due;
        self.waiting.resize_with(self.waiting.len().max(place + 1), || None);
        self.waiting[place] = Some(result);
        while self.due <= cutoff
            && let Some(result) = self.waiting.front_mut().and_then(Option::take)
        {
            self.waiting.pop_front();
            self.due += 1;
            self.error = result.map(&mut self.take).err();
        }
    }
}
