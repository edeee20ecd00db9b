//! From a labelled corpus to a model. `docs/method.md` describes the steps.

mod assemble;
mod calibrate;
mod candidates;
mod chunks;
mod dense;
mod descent;
pub mod emotions;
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

pub use options::{Options, Recipe, Tests};
pub use prepare::unit_for;
pub use progress::Progress;
pub use training::{Trained, train};

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}
pub(crate) fn lap(name: &str) {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    if std::env::var("LAP").is_ok() {
        eprintln!("{:6.3} {name}", START.elapsed().as_secs_f32());
    }
}
