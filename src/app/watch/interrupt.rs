//! Ctrl-C and SIGTERM end the program at once and with success, but never in the middle of a line.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

pub struct Interrupt {
    may_exit: Arc<AtomicBool>,
    asked: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn install() -> io::Result<Self> {
        let (may_exit, asked) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicBool::new(false)));
        for signal in [SIGINT, SIGTERM] {
            // A second signal does not wait, as nothing may be reading the line.
            flag::register_conditional_shutdown(signal, 0, asked.clone())?;
            flag::register(signal, asked.clone())?;
            flag::register_conditional_shutdown(signal, 0, may_exit.clone())?;
        }
        Ok(Self { may_exit, asked })
    }

    pub fn not_during<T>(&self, write: impl FnOnce() -> T) -> T {
        self.may_exit.store(false, SeqCst);
        let result = write();
        self.may_exit.store(true, SeqCst);
        if self.asked.load(SeqCst) {
            std::process::exit(0);
        }
        result
    }
}
