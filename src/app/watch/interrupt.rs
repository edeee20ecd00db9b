//! Ctrl-C and SIGTERM end the program at once and with the status so far, but never in the middle of a line.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::app::status::Status;

#[derive(Default)]
pub struct Interrupt {
    /// By [`Status`], whether a signal exits with it now.
    may_exit: [Arc<AtomicBool>; 3],
    asked: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn install(status: Status) -> io::Result<Self> {
        let interrupt = Self::default();
        interrupt.may_exit[status as usize].store(true, SeqCst);
        for signal in [SIGINT, SIGTERM] {
            // A second signal does not wait, as nothing may be reading the line.
            flag::register_conditional_shutdown(signal, Status::Failed as i32, interrupt.asked.clone())?;
            flag::register(signal, interrupt.asked.clone())?;
            for (status, may_exit) in (0..).zip(&interrupt.may_exit) {
                flag::register_conditional_shutdown(signal, status, may_exit.clone())?;
            }
        }
        Ok(interrupt)
    }

    /// A signal waits for `write`, and from then on exits with `status`.
    pub fn not_during<T>(&self, write: impl FnOnce() -> T, status: Status) -> T {
        self.may_exit.iter().for_each(|may_exit| may_exit.store(false, SeqCst));
        let result = write();
        self.may_exit[status as usize].store(true, SeqCst);
        if self.asked.load(SeqCst) {
            std::process::exit(status as i32);
        }
        result
    }
}
