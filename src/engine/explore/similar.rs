//! The texts whose series are nearest to one text's.

use crate::engine::phrases::count;
use crate::engine::series::Series;
use crate::engine::series::dtw::{Index, Neighbour};
use crate::{Error, Result};

/// By default a warping path may leave the diagonal by this share of the shorter series.
pub const BAND: f32 = 0.2;
/// The most pairs of steps × channels in one search.
const MOST_WORK: f64 = 2e11;
/// Extending a path by one pair of steps costs about as much as comparing this many channels.
const PATH_COST: usize = 16;

/// The `most` of `others` that are nearest to `query` by dynamic time warping, nearest first.
///
/// Takes time in proportion to the query's steps × all other steps × channels × `band`, and fails at once past the
/// limit on that.
pub fn nearest(query: &Series, others: &[Series], most: usize, band: f32) -> Result<Vec<Neighbour>> {
    check_search(query.steps(), &others.iter().map(Series::steps).collect::<Vec<_>>(), query.channels(), band)?;
    Ok(Index::new(others, band).nearest(query, most))
}

/// Refuses a search past the limit from the numbers of steps alone, so before any text is measured.
pub fn check_search(query: usize, others: &[usize], channels: usize, band: f32) -> Result<()> {
    let pairs = |&other: &usize| {
        let (short, long) = (query.min(other) as f64, query.max(other) as f64);
        long * short.min(2.0 * f64::from(band) * short + 1.0)
    };
    let work = others.iter().map(pairs).sum::<f64>() * (channels + PATH_COST) as f64;
    if work > MOST_WORK {
        return Err(Error::Options(format!(
            "warping {} against {} is {:.1} times the limit on a search; use a narrower band, a larger unit, or an aggregate",
            count(query, "step"),
            count(others.iter().sum(), "step"),
            work / MOST_WORK
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_past_the_limit_is_refused() {
        let long = Series::zeros(200_000, 1);
        let error = nearest(&long, std::slice::from_ref(&long), 1, BAND).unwrap_err();
        assert!(error.to_string().contains("1.4 times the limit"), "{error}");
    }
}
