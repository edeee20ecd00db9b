//! Numbers over steps.

pub mod dtw;
mod matrix;
pub mod pca;
pub mod profile;

pub use matrix::Series;
