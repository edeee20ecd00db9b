//! The program. `command` hands a command line to a front end: `cli`, `tui`, `lsp` or `watch`. These are peers, and
//! the other modules are what they share.

mod args;
mod cli;
pub mod command;
mod lsp;
pub mod named;
pub mod notebook;
mod output;
pub mod present;
mod progress;
mod report;
mod status;
mod tui;
mod verdict;
mod watch;
mod wish;
