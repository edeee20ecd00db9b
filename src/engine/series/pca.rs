//! Principal component analysis of channels, with every step as one observation.

use linfa_linalg::eigh::{EigSort, Eigh};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, Axis, array, s};
use serde::{Deserialize, Serialize};

use super::Series;
use crate::engine::parallel;

/// The covariance is summed in this many parts on any number of threads, so that it always rounds alike.
const PARTS: usize = 16;
/// Loadings this close in size are tied, as those of two standardised channels always are.
const TIE: f64 = 1e-6;

/// Centres channels but does not scale them: standardise them first where their units differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pca {
    means: Vec<f64>,
    components: Vec<Component>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// Each channel's weight. They form a unit vector whose largest entry, or the first of several, is positive.
    pub loadings: Vec<f32>,
    /// The sample variance along it.
    pub variance: f32,
    /// Its share of all channels' variance, or 0 if nothing varies.
    pub variance_share: f32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("PCA needs at least one step and one channel")]
    Empty,
    #[error("PCA expected {expected} channels, but a series has {found}")]
    Channels { expected: usize, found: usize },
    #[error("PCA needs finite values")]
    NotFinite,
}

impl Pca {
    /// The `count` components of most variance over all steps of all `series`, and at most one for each channel.
    pub fn fit<'a>(series: impl IntoIterator<Item = &'a Series>, count: usize) -> Result<Self, Error> {
        let series: Vec<_> = series.into_iter().filter(|series| series.steps() > 0).collect();
        let channels = series.first().map(|first| first.channels()).filter(|&count| count > 0).ok_or(Error::Empty)?;
        series.iter().try_for_each(|series| expect_channels(series, channels))?;

        let steps: usize = series.iter().map(|series| series.steps()).sum();
        let sum =
            |channel| series.iter().flat_map(|series| series.column(channel)).copied().map(f64::from).sum::<f64>();
        let means: Vec<f64> = parallel::map(0..channels, |channel| sum(channel) / steps as f64);
        if !means.iter().all(|mean| mean.is_finite()) {
            return Err(Error::NotFinite);
        }

        let covariance = scatter(&series, &means) / (steps - 1).max(1) as f64;
        let total_variance = covariance.diag().sum();
        let (variances, axes) = principal_axes(&covariance).ok_or(Error::Empty)?;
        let component = |(axis, &variance): (ArrayView1<f64>, &f64)| Component {
            loadings: with_fixed_sign(axis),
            variance: variance.max(0.0) as f32,
            variance_share: if variance > 0.0 { (variance / total_variance) as f32 } else { 0.0 },
        };
        Ok(Self { means, components: axes.columns().into_iter().zip(&variances).take(count).map(component).collect() })
    }

    /// By falling variance.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// The same steps, with one channel for each component.
    pub fn transform(&self, series: &Series) -> Result<Series, Error> {
        expect_channels(series, self.means.len())?;
        let mut scores = Series::zeros(series.steps(), self.components.len());
        for (index, component) in self.components.iter().enumerate() {
            for ((column, mean), loading) in series.columns().zip(&self.means).zip(&component.loadings) {
                for (score, &value) in scores.column_mut(index).iter_mut().zip(column) {
                    *score += loading * (f64::from(value) - mean) as f32;
                }
            }
        }
        Ok(scores)
    }
}

fn expect_channels(series: &Series, expected: usize) -> Result<(), Error> {
    let found = series.channels();
    if found == expected { Ok(()) } else { Err(Error::Channels { expected, found }) }
}

/// The sum, over steps, of the outer products of centred values.
fn scatter(series: &[&Series], means: &[f64]) -> Array2<f64> {
    let zeros = || Array2::zeros((means.len(), means.len()));
    let sum_part = |part: &[&Series]| {
        let mut sum = zeros();
        for series in part {
            let centred = Array2::from_shape_fn((means.len(), series.steps()), |(channel, step)| {
                f64::from(series.column(channel)[step]) - means[channel]
            });
            general_mat_mul(1.0, &centred, &centred.t(), 1.0, &mut sum);
        }
        sum
    };
    let parts = parallel::map(series.chunks(series.len().div_ceil(PARTS)), sum_part);
    parts.iter().fold(zeros(), |sum, part| sum + part)
}

/// Eigenvalues, falling, with eigenvectors as columns.
fn principal_axes(covariance: &Array2<f64>) -> Option<(Array1<f64>, Array2<f64>)> {
    let (_, mut axes) = covariance.eigh().ok()?;
    // linfa-linalg can mix up two neighbouring axes whose block is already nearly diagonal. A Jacobi rotation
    // parts them again, and their variances are then measured afresh.
    let rounding = 1e-10 * covariance.diag().sum();
    let rotated = axes.t().dot(covariance).dot(&axes);
    for (a, b) in (0..).zip(1..axes.ncols()) {
        if rotated[[a, b]].abs() > rounding {
            let (sin, cos) = (f64::atan2(2.0 * rotated[[a, b]], rotated[[a, a]] - rotated[[b, b]]) / 2.0).sin_cos();
            let mut pair = axes.slice_mut(s![.., a..=b]);
            pair.assign(&pair.dot(&array![[cos, -sin], [sin, cos]]));
        }
    }
    let variances = (covariance.dot(&axes) * &axes).sum_axis(Axis(0));
    Some((variances, axes).sort_eig_desc())
}

/// An axis and its opposite are equally right. This is scikit-learn's choice between them.
fn with_fixed_sign(axis: ArrayView1<f64>) -> Vec<f32> {
    let largest = axis.fold(0.0, |largest, loading| loading.abs().max(largest));
    let sign = axis.iter().find(|loading| loading.abs() >= largest - TIE).map_or(1.0, |loading| loading.signum());
    axis.iter().map(|loading| (sign * loading) as f32).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::aview1;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn series(columns: &[&[f32]]) -> Series {
        Series::from_columns(columns.iter().map(|column| column.to_vec()).collect())
    }

    #[track_caller]
    fn assert_close(found: &[f32], expected: &[f32]) {
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
    }

    fn assert_eigenvectors(corpus: &[Series]) {
        let channels = corpus[0].channels();
        let values: Vec<f32> =
            corpus.iter().flat_map(|text| (0..text.steps()).flat_map(|step| text.row(step))).collect();
        let rows = Array2::from_shape_vec((values.len() / channels, channels), values).unwrap();
        let centred = &rows - rows.mean_axis(Axis(0)).unwrap();
        let covariance = centred.t().dot(&centred) / (rows.nrows() - 1) as f32;

        let pca = Pca::fit(corpus, channels).unwrap();
        assert!(pca.components().is_sorted_by(|a, b| a.variance >= b.variance));
        for component in pca.components() {
            let axis = aview1(&component.loadings);
            assert_close(&[axis.dot(&axis)], &[1.0]);
            assert_close(&covariance.dot(&axis).to_vec(), &(&axis * component.variance).to_vec());
        }
    }

    /// Few distinct values, so that channels are often constant, equal or exactly uncorrelated.
    fn corpus(seed: u64, texts: usize, channels: usize) -> Vec<Series> {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = |_| {
            let steps = random.usize(1..6);
            Series::from_columns(
                (0..channels).map(|_| (0..steps).map(|_| f32::from(random.u8(..3))).collect()).collect(),
            )
        };
        (0..texts).map(text).collect()
    }

    #[test]
    fn equals_scikit_learn() {
        let first = series(&[&[1., 3., 4., 9.], &[0., 2., 1., 1.], &[7., 5., 6., 1.]]);
        let second = series(&[&[8., 2., 1.], &[5., 6., 2.], &[0., 4., 9.]]);
        let pca = Pca::fit([&first, &second], 2).unwrap();
        let [major, minor] = pca.components() else { panic!("{pca:?}") };
        assert_close(&major.loadings, &[-0.6918, -0.1795, 0.6994]);
        assert_close(&minor.loadings, &[-0.3868, 0.9100, -0.1491]);
        assert_close(&[major.variance, minor.variance], &[20.3184, 5.1091]);
        assert_close(&[major.variance_share, minor.variance_share], &[0.7843, 0.1972]);
        let scores = pca.transform(&first).unwrap();
        assert_close(scores.column(0), &[4.2099, 1.0685, 1.2556, -5.7006]);
        assert_close(scores.column(1), &[-1.4117, -0.0671, -1.5130, -2.7017]);
    }

    #[test]
    fn a_tie_in_loadings_makes_the_first_positive() {
        let pca = Pca::fit([&series(&[&[1., 2., 3.], &[3., 2., 1.]])], 1).unwrap();
        assert_close(&pca.components()[0].loadings, &[0.5_f32.sqrt(), -0.5_f32.sqrt()]);
    }

    #[test]
    fn axes_that_the_solver_mixes_up_are_parted() {
        let bits = [0b0011, 0b0011, 0b1000, 0b0101, 0b1010, 0b1010, 0b1010, 0b0001_u8];
        let columns = bits.map(|bits| (0..4).map(|step| f32::from(bits >> step & 1)).collect());
        assert_eigenvectors(&[Series::from_columns(columns.to_vec())]);
    }

    #[test]
    fn one_step_gives_zeros() {
        let text = series(&[&[0.1], &[7.0]]);
        let pca = Pca::fit([&text], 5).unwrap();
        assert_eq!(pca.transform(&text), Ok(Series::zeros(1, 2)));
        assert_eq!(pca.components()[0].variance_share, 0.0);
    }

    #[test]
    fn says_why_it_cannot_fit() {
        assert_eq!(Pca::fit([&Series::zeros(0, 3)], 1), Err(Error::Empty));
        assert_eq!(Pca::fit([&series(&[&[1.0, f32::INFINITY]])], 1), Err(Error::NotFinite));
        let mixed = [Series::zeros(2, 3), Series::zeros(2, 4)];
        assert_eq!(Pca::fit(&mixed, 1), Err(Error::Channels { expected: 3, found: 4 }));
    }

    #[test]
    fn is_the_same_on_any_number_of_threads_and_when_reloaded() {
        let corpus = corpus(0, 100, 9);
        let fit = |threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| Pca::fit(&corpus, 3).unwrap())
        };
        assert_eq!(fit(1), rmp_serde::from_slice(&rmp_serde::to_vec(&fit(8)).unwrap()).unwrap());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(0), ..Default::default() })]

        #[test]
        fn components_are_eigenvectors_of_a_naive_covariance(seed: u64, texts in 2..6_usize, channels in 1..9_usize) {
            assert_eigenvectors(&corpus(seed, texts, channels));
        }
    }
}
