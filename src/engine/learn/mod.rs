//! From a labelled corpus to a model. `docs/method.md` describes the steps.

mod assemble;
mod calibrate;
mod candidates;
mod chunks;
mod dense;
mod descent;
pub mod emotions;
mod emphasis;
mod examples;
pub(crate) mod folds;
mod groups;
mod grow;
mod merge;
mod minimise;
mod options;
mod prepare;
mod progress;
mod scaled;
mod scorers;
mod select;
mod split;
mod svm;
mod terms;
mod training;
pub(crate) mod validation;

pub use options::{Curves, Options, Recipe, Tests};
pub use prepare::unit_for;
pub use progress::Progress;
pub use training::{Trained, train};
