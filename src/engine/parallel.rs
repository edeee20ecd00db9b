//! Work on all cores, with results that do not depend on how many there are.

use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::ThreadId;

use rayon::prelude::*;

use super::workers::checkpoint;

/// A stream holds at most about four batches at once. A batch has this many items, or this many bytes for each thread.
const BATCH_ITEMS: usize = 1024;
const BATCH_BYTES: usize = 1 << 20;
/// Work is handed out in at least so many turns, so that the threads finish together.
const TURNS_A_THREAD: usize = 32;

/// Lends out values that are costly to make, such as analyzers, one to each job in progress.
pub struct Pool<T>(Mutex<Vec<(ThreadId, Box<T>)>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// A thread gets the value that it had last, if it can, since that is still in its cache.
    pub fn with<R>(&self, make: impl FnOnce() -> T, job: impl FnOnce(&mut T) -> R) -> R {
        let (idle, thread) = (|| lock(&self.0), std::thread::current().id());
        let found = {
            let mut idle = idle();
            let own = idle.iter().rposition(|&(last_user, _)| last_user == thread);
            own.map(|at| idle.swap_remove(at)).or_else(|| idle.pop())
        };
        let mut value = found.map_or_else(|| Box::new(make()), |(_, value)| value);
        let result = job(&mut value);
        idle().push((thread, value));
        result
    }
}

/// Maps `items` on all cores, in order, and can be stopped between them.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_place(slots.len(), &|at| {
        let (item, result) = &mut *lock(&slots[at]);
        *result = item.take().map(&work);
    });
    let result = |slot: Mutex<(_, Option<R>)>| slot.into_inner().ok()?.1;
    slots.into_iter().filter_map(result).collect()
}

/// The same, with some working memory that is kept from item to item.
pub fn map_with<M: Default + Send, T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(&mut M, T) -> R + Sync,
) -> Vec<R> {
    let memories = Pool::default();
    map(items, |item| memories.with(M::default, |memory| work(memory, item)))
}

/// The same as [`map`], with the results end to end.
pub fn flat_map<T: Send, I: IntoIterator<Item: Send>>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> I + Sync,
) -> Vec<I::Item> {
    let parts = map(items, |item| Vec::from_iter(work(item)));
    let mut all = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|mut part| all.append(&mut part));
    all
}

/// The same as [`map`]. The error is that of the first item to have one.
pub fn try_map<T: Send, R: Send, E: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    map(items, work).into_iter().collect()
}

/// Not generic, so that rayon's machinery is compiled once and not for every caller.
fn for_each_place(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let most_at_once = count.div_ceil(TURNS_A_THREAD * rayon::current_num_threads());
    (0..count).into_par_iter().with_max_len(most_at_once.max(1)).panic_fuse().for_each(|at| {
        checkpoint();
        work(at);
    });
}

/// Even one that a job held when it was stopped.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps `items` on all cores in bounded memory, and hands each batch of results to `sink` in order, while the next is mapped.
///
/// A batch is whatever has been read so far, so a slow source is answered item by item. Neither the caller nor `sink`
/// may be on rayon's threads or wait for them.
pub fn map_in_order<T: Send + 'static, R: Send, E>(
    items: impl Iterator<Item = T> + Send + 'static,
    bytes: fn(&T) -> usize,
    work: impl Fn(T) -> R + Sync,
    mut sink: impl FnMut(Vec<R>) -> Result<(), E>,
) -> Result<(), E> {
    let (sender, mut receiver) = sync_channel(BATCH_ITEMS);
    let (drained, wait_for_drain) = sync_channel(1);
    let budget = BATCH_BYTES * rayon::current_num_threads();
    // Not scoped: when `sink` fails, the reader may be blocked on standard input for ever.
    std::thread::spawn(move || {
        let mut queued = 0;
        for item in items {
            // However long the items are, a batch has one for each thread.
            queued += bytes(&item).min(BATCH_BYTES);
            if sender.send(item).is_err() {
                break;
            }
            if queued >= budget {
                let Ok(()) = wait_for_drain.recv() else { break };
                queued = 0;
            }
        }
    });
    // Only this thread waits for input, so that a failure of `sink` ends the wait.
    while let Ok(first) = receiver.recv() {
        let (done, results) = sync_channel(0);
        let (receiver, drained, work) = (&mut receiver, &drained, &work);
        // It fetches its own batches: a thread that sleeps between them often wakes behind the reader.
        let map_while_ready = move || {
            let mut batch = vec![first];
            loop {
                batch.extend(receiver.try_iter().take(BATCH_ITEMS));
                drained.try_send(()).ok();
                if batch.is_empty() || done.send(map(batch.drain(..), work)).is_err() {
                    break;
                }
            }
        };
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| map_while_ready());
            results.into_iter().try_for_each(&mut sink)
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_keep_the_order_of_their_items() {
        for count in [0, 1, 1000] {
            assert!(map(0..count, |item| item * 2).into_iter().eq((0..count).map(|item| item * 2)));
            assert!(flat_map(0..count, |item| 0..item % 3).into_iter().eq((0..count).flat_map(|item| 0..item % 3)));
        }
        assert_eq!(try_map(1..1000, |item| if item % 400 == 0 { Err(item) } else { Ok(item) }), Err(400));
    }

    #[test]
    fn a_result_does_not_wait_for_the_next_item() {
        let (items, source) = std::sync::mpsc::channel();
        items.send(0).unwrap();
        let (mut items, mut last) = (Some(items), 0);
        // Each item comes only once the one before has been answered.
        let answer = |batch: Vec<usize>| {
            last = batch[0];
            items.take_if(|_| last == 20);
            items.iter().try_for_each(|items| items.send(last + 1))
        };
        map_in_order(source.into_iter(), |_| 1, |item| item, answer).unwrap();
        assert_eq!(last, 20);
    }

    #[test]
    fn a_failed_sink_does_not_wait_for_the_source() {
        let (items, source) = std::sync::mpsc::channel();
        (0..3000).for_each(|item| items.send(item).unwrap());
        assert_eq!(map_in_order(source.into_iter(), |_| 1, |item| item, |batch| Err(batch[0])), Err(0));
    }

    #[test]
    fn results_keep_their_order_whatever_the_sizes() {
        let mut results = Vec::new();
        let bytes = |item: &usize| if item.is_multiple_of(97) { 2 * BATCH_BYTES } else { 10 };
        let keep = |batch| {
            results.extend(batch);
            Ok::<_, ()>(())
        };
        map_in_order(0..5000, bytes, |item| item * 2, keep).unwrap();
        assert!(results.into_iter().eq((0..5000).map(|item| item * 2)));
    }
}
