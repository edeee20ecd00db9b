//! Fits weights and thresholds to patterns that have been chosen.

pub mod bands;
pub mod grow;
pub mod lengths;
pub mod minimise;
pub mod regression;
pub mod split;
