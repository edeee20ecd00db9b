//! From a labelled corpus to a model, in the order of its folders: prepare, propose, fit, select, validate.
//! `docs/method.md` describes the stages.

pub mod emotions;
mod finish;
mod fit;
mod ignoring;
mod options;
pub(crate) mod prepare;
mod progress;
mod propose;
mod run;
mod select;
mod training;
pub(crate) mod validate;

pub use options::{Curves, Options, Recipe, Tests};
pub use prepare::unit_for;
pub use progress::Progress;
pub use training::{Trained, train};
pub(crate) use training::{train_for_testing, train_for_verdicts};
