//! The `tots` command. Each front end is a module of this binary, and reaches the library through its public API.

mod cli;
mod lsp;
mod report;
mod tui;
mod watch;

use std::process::ExitCode;

/// Analysis makes many small, short-lived allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run()
}
