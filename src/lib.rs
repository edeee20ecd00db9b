//! A text classifier that people can read.

pub mod embedding;
pub mod series;
