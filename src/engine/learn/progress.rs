//! Tells a front end how far training has come.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::engine::parallel;

/// How far a stage of training has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Progress {
    pub stage: &'static str,
    pub done: usize,
    pub total: usize,
}

/// Hears of progress, on any thread.
pub type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Runs a job for each item on all cores, and reports each one done. It can be stopped between items.
pub(super) fn run_stage<T: Sync, R: Send>(
    stage: &'static str,
    items: &[T],
    listener: Listener,
    job: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let (done, total) = (AtomicUsize::new(0), items.len());
    listener(Progress { stage, done: 0, total });
    let run = |item: &T| {
        let result = job(item);
        listener(Progress { stage, done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
        result
    };
    parallel::map(items, run)
}
