//! Runs the library's work on threads of its own, while Python stays free to run and to hear Ctrl-C.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tots::Workers;

use crate::convert::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The process and the number of threads that some workers were made for. A forked process has the list of idle
/// workers, but none of their threads.
type Origin = (u32, usize);

/// The workers that have no job. Each caller gets its own, so a short job never queues behind a long one.
fn idle() -> MutexGuard<'static, Vec<(Origin, Workers)>> {
    static IDLE: Mutex<Vec<(Origin, Workers)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_idle(origin: Origin) -> Option<Workers> {
    let mut idle = idle();
    let place = idle.iter().position(|(own, _)| *own == origin)?;
    Some(idle.swap_remove(place).1)
}

/// With 0 threads, on all cores. An exception from a signal's handler drops the workers, which stops the job.
pub fn run<R: Send + 'static>(
    py: Python,
    threads: usize,
    job: impl FnOnce() -> tots::Result<R> + Send + 'static,
) -> PyResult<R> {
    let origin = (std::process::id(), threads);
    let workers = take_idle(origin).map_or_else(|| Workers::new(threads), Ok).map_err(exception)?;
    let mut receiver = workers.start(job);
    let outcome = loop {
        // A receiver may move to another thread, but not be shared with one.
        let receiver = &mut receiver;
        if let Ok(outcome) = py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            break outcome;
        }
        py.check_signals()?;
    };
    idle().push((origin, workers));
    outcome.map_err(|panic| fault(&*panic))?.map_err(exception)
}

fn fault(panic: &(dyn Any + Send)) -> PyErr {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    PyRuntimeError::new_err(format!("a fault in tots, and not in your input: {}", message.unwrap_or("no message")))
}
