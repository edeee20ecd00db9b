//! Chooses what a model is made of: a scorecard's rows, its themes, or a plain tree.

pub mod card;
mod gains;
mod graded;
mod scored;
mod signatures;
pub mod themes;
pub mod tree;
mod usage;
mod word_scores;
