//! `tots lsp`: the language server. `docs/lsp.md` is its contract.
//!
//! Messages pass from [`inbox`] through [`backend`] to the one [`worker`] thread, which owns the [`session`] and takes
//! them in order. So an answer reflects every edit before it, and reading never waits for analysis.

mod actions;
mod annotations;
mod backend;
mod buffer;
mod commands;
mod document;
mod hover;
mod inbox;
mod leave_out;
mod outbox;
mod protocol;
mod session;
mod settings;
mod standard;
mod status;
mod values;
mod worker;

use anyhow::Result;
use tower_lsp_server::Server;

use crate::app::args::Shared;
use crate::app::status::Status;

/// Requests that may await the worker at once. Edits take no place, so they keep flowing past slow requests.
const WAITING_REQUESTS: usize = 4096;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Accepted for clients that pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: &Args, shared: &Shared) -> Result<Status> {
    // Huge pages speed up a batch, but would nearly double the memory of a server that mostly waits.
    #[cfg(target_os = "linux")]
    rustix::thread::disable_transparent_huge_pages(true).ok();
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (input, reader) = inbox::read_stdin(runtime.handle().clone());
    let (service, socket) = backend::service(shared.model.clone());
    let server = Server::new(input, tokio::io::stdout(), socket);
    runtime.block_on(server.concurrency_level(WAITING_REQUESTS).serve(service));
    runtime.shutdown_background();
    // The protocol asks for status 1 after an `exit` that no `shutdown` came before.
    Ok(if reader.join().is_ok_and(|ending| ending == inbox::Ending::Orderly) {
        Status::Success
    } else {
        Status::Unwanted
    })
}
