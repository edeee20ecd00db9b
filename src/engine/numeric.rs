//! Small pieces of arithmetic that several parts share.

/// Sums are kept in this many lanes on every processor, so that they round alike on all of them.
const LANES: usize = 16;

/// The dot product. Inline it into a `multiversion` function to get vector code.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        (0..LANES).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    total(sums) + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// The sum, in lanes as in [`dot`].
#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    let ((chunks, rest), mut sums) = (values.as_chunks::<LANES>(), [0.0; LANES]);
    for chunk in chunks {
        (0..LANES).for_each(|lane| sums[lane] += chunk[lane]);
    }
    total(sums) + rest.iter().sum::<f32>()
}

/// By halves, so that the additions need not wait for one another.
#[inline(always)]
fn total(sums: [f32; LANES]) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|lane| sums[lane] + sums[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// e to a power that is not above 0, within a few parts in a million. Unlike `f32::exp`, it becomes vector code.
#[inline(always)]
pub fn exp(power: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves it in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let doublings = if power < -80.0 { -80.0 } else { power } * std::f32::consts::LOG2_E;
    let whole = doublings + ROUNDER;
    let rest = (doublings - (whole - ROUNDER)) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    series * f32::from_bits(whole.to_bits().wrapping_add(127) << 23)
}

/// `target += factor × source`.
#[inline(always)]
pub fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// The sum of each run of `length` values.
pub fn window_sums(values: &[f32], length: usize) -> Vec<f32> {
    let mut sums = values[..(values.len() + 1).saturating_sub(length.max(1))].to_vec();
    (1..length.min(values.len())).for_each(|offset| add_scaled(&mut sums, 1.0, &values[offset..]));
    sums
}

/// Scales a vector to length 1, unless it has none.
#[inline(always)]
pub fn normalise(vector: &mut [f32]) {
    let factor = dot(vector, vector).sqrt().max(1e-9).recip();
    vector.iter_mut().for_each(|value| *value *= factor);
}

/// Whether all are numbers, and small enough that sums of their products stay so.
pub fn is_moderate(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() < 1e9)
}

/// The mean, or 0 for no values.
pub fn mean(values: &[f32]) -> f32 {
    let ((chunks, rest), mut sums) = (values.as_chunks::<4>(), [0.0; 4]);
    for chunk in chunks {
        (0..4).for_each(|lane| sums[lane] += f64::from(chunk[lane]));
    }
    (sums.into_iter().chain(rest.iter().copied().map(f64::from)).sum::<f64>() / values.len().max(1) as f64) as f32
}

/// Less their mean. Taking the same from every class changes no odds.
pub fn centred(mut values: Vec<f32>) -> Vec<f32> {
    let middle = mean(&values);
    values.iter_mut().for_each(|value| *value -= middle);
    values
}

/// The mean and the standard deviation.
pub fn mean_and_spread(values: &[f32]) -> (f32, f32) {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| f64::from(value - mean).powi(2)).sum();
    (mean, (squares / values.len().max(1) as f64).sqrt() as f32)
}

/// Pearson's r, or 0 where either never varies.
pub fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let (mut a, mut b) = (centred(a.to_vec()), centred(b.to_vec()));
    normalise(&mut a);
    normalise(&mut b);
    dot(&a, &b)
}

/// The value that `share` of the values lie below, or 0 for no values. Reorders them.
pub fn quantile(values: &mut [f32], share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share).round() as usize, f32::total_cmp).1
}

/// Where the largest value is; the first of equals.
pub fn argmax(values: impl IntoIterator<Item = f32>) -> usize {
    let larger = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f32::NEG_INFINITY), larger).0
}

/// Turns scores into probabilities, and returns the logarithm of the sum of their exponentials.
#[inline]
pub fn softmax(scores: &mut [f32]) -> f32 {
    let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let sum: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
    top + sum.ln()
}

pub fn logit(probability: f32) -> f32 {
    let probability = probability.clamp(1e-4, 1.0 - 1e-4);
    (probability / (1.0 - probability)).ln()
}

/// Wilson's 95% interval for a `share` of successes in `total` trials.
pub fn wilson_interval(share: f32, total: usize) -> [f32; 2] {
    let (total, z) = (total.max(1) as f32, 1.96_f32);
    let reach = z * (share * (1.0 - share) / total + (z / total / 2.0).powi(2)).sqrt();
    [-reach, reach].map(|reach| ((share + z * z / total / 2.0 + reach) / (1.0 + z * z / total)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_to_the_true_one() {
        for power in (0..700).map(|tenths| -0.1 * tenths as f32) {
            assert!((exp(power) / power.exp() - 1.0).abs() < 2e-5, "{power}");
        }
    }

    #[test]
    fn wilson_interval_of_eight_in_ten() {
        let [low, high] = wilson_interval(0.8, 10);
        assert!((low - 0.4902).abs() < 1e-3 && (high - 0.9433).abs() < 1e-3);
    }
}
