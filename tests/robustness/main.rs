//! No text and no model file makes tots panic.
//!
//! The fuzzers run a few fixed cases. For more, set `TOTS_FUZZ_SECONDS`, and `TOTS_FUZZ_FROM` to the first case.

#[path = "../common/mod.rs"]
mod common;
mod exercise;
mod fuzz;
mod models;
mod texts;
