//! The thread that owns the session. It takes jobs in order, and drops those that a later edit has made stale.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, Uri};

use super::session::Session;

/// It is given no session where its answer would be stale.
type Request = Box<dyn FnOnce(Option<&mut Session>) + Send>;

enum Job {
    Edit(DidChangeTextDocumentParams),
    Ask(Option<Uri>, Request),
    Tell(Box<dyn FnOnce(&mut Session) + Send>),
}

#[derive(Clone)]
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start(make_session: impl FnOnce(Self) -> Session + Send + 'static) -> Self {
        let (sender, jobs) = channel();
        let own = Self(sender.clone());
        std::thread::spawn(move || work(make_session(own), &jobs));
        Self(sender)
    }

    pub fn edit(&self, params: DidChangeTextDocumentParams) {
        self.send(Job::Edit(params));
    }

    pub fn tell(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        self.send(Job::Tell(Box::new(job)));
    }

    /// `analysed` is the document whose analysis the answer needs.
    pub async fn ask<T: Send + 'static>(
        &self,
        analysed: Option<Uri>,
        answer: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, replied) = oneshot::channel();
        let job = move |session: Option<&mut Session>| {
            let is_cancelled = reply.is_closed();
            if !is_cancelled {
                reply.send(session.map(answer).ok_or_else(Error::content_modified)).ok();
            }
        };
        self.send(Job::Ask(analysed, Box::new(job)));
        replied.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }

    fn send(&self, job: Job) {
        // Should the thread be gone, a request fails through its dropped reply.
        self.0.send(job).ok();
    }
}

fn work(mut session: Session, jobs: &Receiver<Job>) {
    let (mut queue, mut pause_ends) = (VecDeque::new(), Instant::now());
    loop {
        queue.extend(jobs.try_iter());
        if let Some(Job::Edit(edit)) = queue.front() {
            pause_ends = Instant::now() + session.pause_after_edit(&edit.text_document.uri);
        }
        let pause = pause_ends.saturating_duration_since(Instant::now());
        // A panic stays within its job. The default hook has printed it to the client's log.
        let step = AssertUnwindSafe(|| match queue.pop_front() {
            Some(job) => {
                let began = Instant::now();
                run(job, &queue, &mut session);
                // Only idle time counts, or a long text's analysis would use the pause up.
                pause_ends += began.elapsed();
            }
            None if !pause.is_zero() => queue.extend(jobs.recv_timeout(pause)),
            None if session.work_ahead() => {}
            None => queue.extend(jobs.recv()),
        });
        catch_unwind(step).ok();
    }
}

fn run(job: Job, later: &VecDeque<Job>, session: &mut Session) {
    match job {
        Job::Edit(params) => session.edit(params),
        Job::Tell(job) => job(session),
        Job::Ask(uri, job) => {
            let is_edited_later =
                |uri: &Uri| later.iter().any(|job| matches!(job, Job::Edit(edit) if edit.text_document.uri == *uri));
            let is_stale = uri.is_some_and(|uri| !session.is_analysed(&uri) && is_edited_later(&uri));
            job((!is_stale).then_some(session));
        }
    }
}
