//! The `tots` command.

use std::process::ExitCode;

/// Analysis makes many small, short-lived allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    tots::run()
}
