//! The commands that print their results and end.

pub mod arcs;
mod baseline;
mod batch;
pub mod catalogue;
pub mod classify;
pub mod cluster;
mod collection;
pub mod eval;
mod expect;
pub mod explain;
mod extra_columns;
mod findings;
mod grid;
pub mod manual;
mod measurer;
pub mod motifs;
pub mod rules;
pub mod series;
pub mod similar;
mod summary;
pub mod train;
mod ts;
pub mod words;

use super::status::Status;
