//! Work on other threads, and the events that wake the viewer.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use rayon::prelude::*;

/// A pass over many texts lets other passes have the cores after this many each.
const TEXTS_IN_A_TURN: usize = 16;

pub struct Input {
    pub event: crossterm::event::Event,
    /// Whether another event is waiting, which makes a frame for this one pointless.
    pub more: bool,
}

pub enum Event {
    Input(io::Result<Input>),
    /// Some task has results, or has ended.
    Progress,
}

/// Sends one [`Event::Progress`], however many results come before the viewer listens again.
#[derive(Clone)]
pub struct Waker {
    events: Sender<Event>,
    rung: Arc<AtomicBool>,
}

impl Waker {
    pub fn new(events: Sender<Event>) -> Self {
        Self { events, rung: Arc::default() }
    }

    pub fn listen(&self) {
        self.rung.store(false, Ordering::SeqCst);
    }

    fn wake(&self) {
        if !self.rung.swap(true, Ordering::SeqCst) {
            self.events.send(Event::Progress).ok();
        }
    }

    /// A task whose results come from whoever holds the outbox.
    pub fn task<T>(&self) -> (Outbox<T>, Task<T>) {
        let (sender, receiver) = channel();
        (Outbox { sender, waker: self.clone() }, Task(Some(receiver)))
    }

    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce(&Outbox<T>) + Send + 'static) -> Task<T> {
        let ((outbox, task), waker) = (self.task(), self.clone());
        std::thread::spawn(move || {
            work(&outbox);
            drop(outbox);
            waker.wake();
        });
        task
    }

    /// A task with one result.
    pub fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        self.spawn(|outbox| _ = outbox.send(work()))
    }

    /// Maps `items` on all cores, roughly in order.
    pub fn map<I: Send + Sync + 'static, T: Send + 'static>(
        &self,
        items: Vec<I>,
        work: impl Fn(&I) -> T + Send + Sync + 'static,
    ) -> Task<T> {
        self.spawn(move |outbox| {
            let mut turns = items.chunks(TEXTS_IN_A_TURN * rayon::current_num_threads());
            turns.all(|turn| turn.par_iter().all(|item| outbox.send(work(item))));
        })
    }
}

pub struct Outbox<T> {
    sender: Sender<T>,
    waker: Waker,
}

impl<T> Outbox<T> {
    /// Says whether results are still wanted.
    pub fn send(&self, result: T) -> bool {
        let is_wanted = self.sender.send(result).is_ok();
        if is_wanted {
            self.waker.wake();
        }
        is_wanted
    }
}

/// Dropping a task stops its work at the next result, so a stale result is never seen.
pub struct Task<T>(Option<Receiver<T>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Task<T> {
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The results that have come since the last call. Never waits.
    pub fn results(&mut self) -> Vec<T> {
        let mut results = Vec::new();
        while let Some(receiver) = &self.0 {
            match receiver.try_recv() {
                Ok(result) => results.push(result),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.0 = None,
            }
        }
        results
    }
}
