//! How well tots does on a corpus: cross-validation beside baselines, and the paper's check of a conversion.

mod baselines;
mod conversion;
mod cross_validation;
mod method;
mod provenance;
mod reliability;
mod rewrite;
mod scores;
mod suspects;
mod wording;

pub use conversion::{Conversion, Fidelity};
pub use cross_validation::{Evaluation, MOST_FOLDS, Outcome, Tested};
pub use method::Method;
pub use provenance::Provenance;
pub use reliability::{Bin, Reliability};
pub use scores::{ClassScores, Difference, Prediction, Scored, Scores};
pub use suspects::{Support, Suspect};
