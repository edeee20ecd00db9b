//! The threads that run a model.

use std::sync::Arc;
use std::{panic, thread};

use rten::ThreadPool;

/// A pool apart from rayon's global one, whose workers may all be waiting for it.
pub(super) struct Workers(Arc<ThreadPool>);

impl Workers {
    /// As many as the caller's own rayon pool has.
    pub fn new() -> Self {
        Self(Arc::new(ThreadPool::with_num_threads(rayon::current_num_threads())))
    }

    pub fn pool(&self) -> Arc<ThreadPool> {
        Arc::clone(&self.0)
    }

    /// Blocks through a plain thread. A rayon worker that waited directly would take up other jobs meanwhile,
    /// nesting without limit and deadlocking on any lock that it holds.
    pub fn run<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        thread::scope(|scope| scope.spawn(|| self.0.run(job)).join())
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use rayon::prelude::*;

    use super::*;

    #[test]
    fn rayon_workers_may_wait_while_holding_a_lock() {
        let workers = Mutex::new(Workers::new());
        let sums =
            (0..200).into_par_iter().map(|_| workers.lock().unwrap().run(|| (0..100).into_par_iter().sum::<u32>()));
        assert_eq!(sums.sum::<u32>(), 200 * 4950);
    }
}
