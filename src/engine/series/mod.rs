//! Series, and the arithmetic on them: scales, distances and reductions.

pub mod aggregate;
pub mod distance;
pub mod dtw;
mod matrix;
pub mod pca;
pub mod profile;
pub mod scale;

pub use matrix::Series;
