//! Learned channels that blend words and named channels, so that one test of a plain tree can part two classes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Candidate, Candidates};
use crate::engine::model::{Curve, Learned, Matcher, Summary, WordList};
use crate::engine::numeric::{add_scaled, mean_and_spread};
use crate::engine::order::Sort;

/// With more classes than this, each is set only against all the rest.
const MOST_PAIRED_CLASSES: usize = 12;

/// The weighted sum of channels whose words are weighed alike.
pub fn sum<'a>(parts: impl Iterator<Item = (f32, &'a Learned)>) -> Learned {
    let (mut weights, mut weighing, mut curves) = (Vec::new(), None, BTreeMap::<usize, Vec<f32>>::new());
    let mut embedding = Vec::new();
    for (factor, channel) in parts {
        for list in channel.words.iter() {
            weighing = Some(list.weighing);
            weights.resize(list.entries().fold(weights.len(), |end, (term, _)| end.max(term as usize + 1)), 0.0);
            list.entries().for_each(|(term, weight)| weights[term as usize] += factor * weight);
        }
        for curve in &channel.curves {
            add_scaled(curves.entry(curve.channel).or_insert(vec![0.0; curve.heights.len()]), factor, &curve.heights);
        }
        embedding.resize(embedding.len().max(channel.embedding.len()), 0.0);
        add_scaled(&mut embedding, factor, &channel.embedding);
    }
    let mut curves: Vec<_> = curves.into_iter().map(|(channel, heights)| Curve::new(channel, heights)).collect();
    curves.sort_falling(|curve| mean_and_spread(&curve.heights).1);
    Learned { words: weighing.map(|weighing| Arc::new(WordList::from_dense(weighing, &weights))), curves, embedding }
}

/// The mean of a weighted sum of `parts`, each of which is the mean of a learned channel.
pub fn blend<'a>(parts: Vec<(f32, Arc<Candidate<'a>>)>) -> Option<Candidate<'a>> {
    let mut values = vec![parts.iter().map(|(weight, part)| weight * part.usual).sum(); parts.first()?.1.values.len()];
    parts.iter().for_each(|(weight, part)| add_scaled(&mut values, weight * part.spread, &part.values));
    Candidate::learned(values, move |without| {
        let matchers: Vec<_> = parts.iter().map(|(weight, part)| (*weight, part.matcher(without))).collect();
        let channels = matchers.iter().filter_map(|(weight, matcher)| Some((*weight, matcher.learned()?)));
        Matcher::Learned(sum(channels), Summary::Mean)
    })
}

/// For each class against another or against the rest, what some rows' weights make of that contest.
pub fn propose<'a>(rows: &[(Arc<Candidate<'a>>, Vec<f32>)], classes: usize) -> Candidates<'a> {
    let alone = (0..classes).filter(|_| classes > 2).map(|class| (class, None));
    let paired = (0..classes).filter(|_| classes <= MOST_PAIRED_CLASSES);
    let paired = paired.flat_map(|class| (0..class).map(move |other| (class, Some(other))));
    let of_contest = |(class, other): (usize, Option<usize>)| {
        let lead = |weights: &[f32]| weights[class] - other.map_or(0.0, |other| weights[other]);
        blend(rows.iter().map(|(row, weights)| (lead(weights), row.clone())).collect())
    };
    alone.chain(paired).filter_map(of_contest).map(Arc::new).collect()
}
