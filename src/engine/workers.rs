//! Threads for long work that can be stopped part-way, as a user of a notebook expects of Ctrl-C.
//!
//! Work is stopped by unwinding from the next [`checkpoint`], so that no function in between has to know of it.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

thread_local! {
    /// Set only on the threads of [`Workers`].
    static IS_STOPPED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Threads of their own, on which all the parallel parts of a job run. Dropping them stops their jobs, which needs
/// `panic = "unwind"`, the default.
pub struct Workers {
    pool: ThreadPool,
    is_stopped: Arc<AtomicBool>,
}

impl Workers {
    /// With 0 threads, one for each core.
    pub fn new(threads: usize) -> Result<Self> {
        let is_stopped = Arc::<AtomicBool>::default();
        let shared = is_stopped.clone();
        let introduce = move |_| IS_STOPPED.with(|own| _ = own.set(shared.clone()));
        let pool = ThreadPoolBuilder::new().num_threads(threads).start_handler(introduce).build();
        let pool = pool.map_err(|cause| Error::Options(format!("cannot start threads: {cause}; ask for fewer")))?;
        Ok(Self { pool, is_stopped })
    }

    /// Returns at once. The receiver gets the job's result, or what it unwound with.
    pub fn start<R: Send + 'static>(
        &self,
        job: impl FnOnce() -> R + Send + 'static,
    ) -> Receiver<std::thread::Result<R>> {
        let (sender, receiver) = channel();
        self.pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(job)))));
        receiver
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

/// Ends the job in progress if its [`Workers`] are gone. On any other thread it does nothing.
pub(crate) fn checkpoint() {
    if IS_STOPPED.with(|own| own.get().is_some_and(|is_stopped| is_stopped.load(Ordering::Relaxed))) {
        // Unlike a panic, this prints nothing.
        resume_unwind(Box::new("stopped"));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicUsize;

    use super::*;
    use crate::engine::learn::{Options, Progress, train};
    use crate::{Corpus, Document};

    #[test]
    fn training_ends_soon_after_its_workers_are_dropped() {
        let text = |at: usize| Document::new(at.to_string(), format!("It is day {at}.")).labelled(["a", "b"][at % 2]);
        let corpus = Corpus::new((0..500).map(text).collect()).unwrap();
        let (workers, meeting) = (Workers::new(1).unwrap(), Arc::new(Barrier::new(2)));
        let furthest = Arc::new(AtomicUsize::new(0));
        let (their_meeting, their_furthest) = (meeting.clone(), furthest.clone());
        let listener = move |progress: Progress| {
            their_furthest.fetch_max(progress.done, Ordering::Relaxed);
            if progress.done == 10 {
                their_meeting.wait();
                their_meeting.wait();
            }
        };
        let outcome = workers.start(move || train(&corpus, &Options::default(), &listener).is_ok());
        meeting.wait();
        drop(workers);
        meeting.wait();
        assert!(outcome.recv().unwrap().is_err());
        assert_eq!(furthest.load(Ordering::Relaxed), 10);
    }

    #[test]
    fn workers_outlive_a_job_that_panics() {
        let workers = Workers::new(2).unwrap();
        assert!(workers.start(|| panic!("a fault")).recv().unwrap().is_err());
        assert_eq!(workers.start(rayon::current_num_threads).recv().unwrap().unwrap(), 2);
    }
}
