//! Names three bands of scores as classes.

use super::Document;
use crate::engine::limits;
use crate::{Error, Result};

/// A class needs this many texts.
const LEAST_TEXTS: usize = 2;

/// Labels each document, all of which have a score, by its third. Equal scores are never parted.
pub(super) fn label(documents: &mut [Document]) -> Result<()> {
    let is_wild = |document: &&Document| !document.score.is_some_and(|score| score.abs() < limits::SCORE);
    if let Some(document) = documents.iter().find(is_wild) {
        return Err(Error::input(
            &document.id,
            format!("a score must be a number between −{0} and {0}", limits::SCORE),
        ));
    }
    let mut scores: Vec<f32> = documents.iter().filter_map(|document| document.score).collect();
    scores.sort_unstable_by(f32::total_cmp);
    let count = scores.len();
    let steps = (LEAST_TEXTS..(count + 1).saturating_sub(LEAST_TEXTS)).filter(|&at| scores[at - 1] < scores[at]);
    let first = steps.clone().min_by_key(|at| at.abs_diff(count / 3)).ok_or_else(|| {
        Error::Corpus("the scores hardly vary: at least two texts must score lower than two others".into())
    })?;
    let second = steps.filter(|at| at.abs_diff(first) >= LEAST_TEXTS).min_by_key(|at| at.abs_diff(2 * count / 3));
    let (low_end, high_start) = second.map_or((first, first), |second| (first.min(second), first.max(second)));
    for document in documents {
        let band = match document.score {
            Some(score) if score < scores[low_end] => "low",
            Some(score) if score < scores[high_start] => "middle",
            _ => "high",
        };
        document.label = Some(band.into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bands(scores: &[f32]) -> Result<String> {
        let mut documents: Vec<_> = scores.iter().map(|&score| Document::new("a", "b").scored(score)).collect();
        label(&mut documents)?;
        Ok(documents.iter().filter_map(|document| document.label.as_ref()?.chars().next()).collect())
    }

    #[test]
    fn bands_are_thirds_as_far_as_ties_allow() {
        assert_eq!(bands(&[6., 5., 4., 3., 2., 1.]).unwrap(), "hhmmll");
        assert_eq!(bands(&[1., 1., 1., 1., 1., 1., 1., 2., 2., 3., 3.]).unwrap(), "lllllllmmhh");
        assert_eq!(bands(&[0., 0., 0., 1., 1.]).unwrap(), "lllhh");
        assert!(bands(&[1., 1., 1., 1., 2.]).is_err() && bands(&[1., 1., 2., f32::NAN]).is_err());
    }
}
