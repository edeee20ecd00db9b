//! Web pages to hand to someone else. Each is one file, fetches nothing, and reads in full without its one script.

pub mod article;
pub mod evaluation;
mod frame;
mod legend;
mod listed;
mod pattern;
mod pieces;
pub mod rules;
mod table;
pub mod texts;

pub use listed::Listed;
