//! No text, document or model file makes tots panic.
//!
//! The fuzzers run a few fixed cases. For more, set `TOTS_FUZZ_SECONDS`, and `TOTS_FUZZ_FROM` to the first case.

#[path = "../inputs/archives.rs"]
mod archives;
#[path = "../common/mod.rs"]
mod common;
mod documents;
mod exercise;
mod fuzz;
mod markups;
mod models;
mod texts;
