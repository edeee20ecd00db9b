//! Where pretrained models plug in. The engine neither finds nor runs one: it asks the [`Pretrained`] that it was given.

use std::sync::{Arc, OnceLock};

use crate::{Error, Result};

/// The length of every sentence vector.
pub const DIMENSIONS: usize = 384;

/// Reads steps with pretrained models, and gives one answer for each.
///
/// Unless it may `wait`, it answers only for the steps that it has read before.
pub trait Pretrained: Sync {
    /// Unit vectors of [`DIMENSIONS`] values.
    fn vectors(&self, steps: &[&str], wait: bool) -> Result<Vec<Option<Arc<[f32]>>>>;
    /// From −1 to 1.
    fn sentiment(&self, steps: &[&str], wait: bool) -> Result<Vec<Option<f32>>>;
}

static PROVIDED: OnceLock<&'static dyn Pretrained> = OnceLock::new();

/// The first that is provided serves the whole process.
pub fn provide(models: &'static dyn Pretrained) {
    PROVIDED.get_or_init(|| models);
}

pub(super) fn provided() -> Result<&'static dyn Pretrained> {
    let missing = || Error::Embedding("these features need a pretrained model, and none has been opened".into());
    PROVIDED.get().copied().ok_or_else(missing)
}
