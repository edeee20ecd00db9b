//! How well tots does on a corpus: cross-validation beside baselines, and the paper's check of a conversion.

mod baselines;
mod conversion;
mod cross_validation;
mod method;
mod provenance;
mod rewrite;
mod scores;

pub use conversion::{Conversion, Fidelity};
pub use cross_validation::{Evaluation, MOST_FOLDS, Outcome, Tested};
pub use method::Method;
pub use provenance::Provenance;
pub use scores::{ClassScores, Difference, Prediction, Scores};
