//! Each channel's scale in the corpus, and what is usual for each class.

use crate::engine::model::Usual;
use crate::engine::numeric::{mean, quantile};
use crate::engine::series::scale::Scale;

/// About this many steps stand for the corpus, and for each class, when percentiles are taken.
const SAMPLE: usize = 8000;
const CLASS_SAMPLE: usize = 2000;

/// Up to the same number of values from each text, so that a long text does not speak for its corpus.
fn sample(texts: &[&[f32]], size: usize) -> Vec<f32> {
    let each = size.div_ceil(texts.len().max(1));
    let mut sample = Vec::new();
    for (text, values) in texts.iter().enumerate() {
        let stride = values.len().div_ceil(each).max(1);
        // The start differs from text to text, or only first steps would be taken.
        sample.extend(values.iter().skip(text % stride).step_by(stride));
    }
    sample
}

/// From each text's known values of a channel; nothing if they never vary.
pub(super) fn scale(texts: &[&[f32]]) -> Option<Scale> {
    Scale::fit(sample(texts, SAMPLE)).or_else(|| Scale::fit(texts.concat()))
}

/// From the known values of a channel in each text of one class.
pub(super) fn usual(texts: &[&[f32]], scale: &Scale) -> Usual {
    let mut values = sample(texts, CLASS_SAMPLE);
    let (percentile, mean) = (mean(&scale.apply(&values)), mean(&values));
    Usual { range: [0.25, 0.75].map(|share| quantile(&mut values, share)), mean, percentile }
}
