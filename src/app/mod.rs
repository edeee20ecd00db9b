//! The front ends, which are peers, and what they share.

mod args;
pub mod cli;
mod lsp;
mod output;
pub mod present;
mod progress;
mod report;
mod tui;
mod watch;
