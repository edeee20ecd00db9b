//! A scorecard whose rows add up to one score, chosen by least squares.

use super::card::{Card, Search};
use super::gains::Basis;
use crate::engine::learn::fit::bands;
use crate::engine::learn::fit::minimise::minimise;
use crate::engine::learn::prepare::grading::Grading;
use crate::engine::learn::propose::{Candidate, Candidates};
use crate::engine::model::Grades;
use crate::engine::numeric::{add_scaled, argmax, correlation, dot, mean_and_spread, sum};
use crate::engine::order::Sort;

/// A column is judged as if it also had this much of noise, so that near-twins are not set against each other.
const NOISE: f32 = 0.03;
const SHRINKAGE: f32 = 3.0;
/// A row must raise the log-likelihood by this, and by so much for the size of its family.
const COST: f32 = 0.6;
const COST_OF_KIN: f32 = 0.7;
/// With words, this share of the rows is kept for their themes.
const THEME_SHARE: f32 = 0.45;

/// Columns, with the texts that are not learned from zeroed and the others centred.
struct Learning<'a> {
    mask: &'a [f32],
    targets: Vec<f32>,
}

impl<'a> Learning<'a> {
    fn new(mask: &'a [f32], targets: &[f32]) -> Self {
        let mut learning = Self { mask, targets: Vec::new() };
        learning.targets = learning.column(targets);
        learning
    }

    fn texts(&self) -> f32 {
        sum(self.mask).max(1.0)
    }

    fn mean(&self, values: &[f32]) -> f32 {
        dot(values, self.mask) / self.texts()
    }

    fn column(&self, values: &[f32]) -> Vec<f32> {
        let middle = self.mean(values);
        values.iter().zip(self.mask).map(|(value, counts)| counts * (value - middle)).collect()
    }

    /// Ridge regression.
    fn weights(&self, columns: &[&[f32]]) -> Vec<f32> {
        let columns: Vec<_> = columns.iter().map(|column| self.column(column)).collect();
        let mut weights = vec![0.0; columns.len()];
        minimise(&mut weights, 60, 1e-7, |weights, gradient| {
            let mut errors: Vec<f32> = self.targets.iter().map(|target| -target).collect();
            columns.iter().zip(weights).for_each(|(column, &weight)| add_scaled(&mut errors, weight, column));
            for ((slope, column), weight) in gradient.iter_mut().zip(&columns).zip(weights) {
                *slope = dot(column, &errors) + SHRINKAGE * weight;
            }
            f64::from(dot(&errors, &errors) + SHRINKAGE * dot(weights, weights)) / 2.0
        });
        weights
    }

    /// Adds one row at a time, each against what the others leave unexplained.
    fn choose<'c>(&self, words: Option<&[f32]>, pool: &Candidates<'c>, most_rows: usize) -> Candidates<'c> {
        let mut rests: Vec<_> = pool.iter().map(|candidate| (candidate, self.column(&candidate.values))).collect();
        let (mut basis, mut rows, mut errors) = (Basis::default(), Vec::new(), self.targets.clone());
        let mut next = words.map(|words| self.column(words));
        while rows.len() < most_rows {
            if let Some(column) = next {
                let seen = basis.size();
                basis.add(&column);
                basis.remove_from(&mut errors, seen);
                rests.iter_mut().for_each(|(_, rest)| basis.remove_from(rest, seen));
            }
            let variance = (dot(&errors, &errors) / self.texts()).max(1e-4);
            let gain = |candidate: &Candidate, rest: &[f32]| {
                let explained = dot(rest, &errors).powi(2) / (dot(rest, rest) + NOISE * self.texts());
                explained / variance / 2.0 - COST - COST_OF_KIN * candidate.kin.ln()
            };
            let best = argmax(rests.iter().map(|(candidate, rest)| gain(candidate, rest)));
            let is_only_hope = rows.is_empty() && words.is_none();
            if !rests.get(best).is_some_and(|(candidate, rest)| is_only_hope || gain(candidate, rest) > 0.0) {
                break;
            }
            let (candidate, rest) = rests.swap_remove(best);
            rests.retain(|(other, _)| !other.repeats(candidate));
            rows.push(candidate.clone());
            next = Some(rest);
        }
        rows
    }

    /// The levels that clearly rise or fall with the score, the clearest first.
    fn telling<'c>(&self, levels: &Candidates<'c>, most_rows: usize) -> Candidates<'c> {
        let strength = |level: &Candidate| correlation(&self.column(&level.values), &self.targets).abs();
        let mut ranked: Vec<_> = levels.iter().map(|level| (strength(level), level.clone())).collect();
        ranked.sort_falling(|&(strength, _)| strength);
        let clear = ranked.iter().take_while(|(strength, _)| *strength > 3.0 / self.texts().sqrt()).count();
        ranked.into_iter().take(clear.min(most_rows).max(1)).map(|(_, level)| level).collect()
    }

    /// Weights in proportion to `votes`, which carry over to other kinds of text better than fitted ones do.
    fn voted_weights(&self, columns: &[&[f32]], votes: &[f32]) -> Vec<f32> {
        let signed: Vec<f32> =
            columns.iter().zip(votes).map(|(column, vote)| vote.copysign(dot(column, &self.targets))).collect();
        let size = self.weights(&[&weighted_sum(columns, &signed, self.mask.len())])[0];
        signed.iter().map(|vote| vote * size).collect()
    }
}

fn weighted_sum(columns: &[&[f32]], weights: &[f32], texts: usize) -> Vec<f32> {
    let mut sums = vec![0.0; texts];
    columns.iter().zip(weights).for_each(|(column, &weight)| add_scaled(&mut sums, weight, column));
    sums
}

impl<'a> Search<'a, '_> {
    /// With `is_equal`, every level that tells anything has a row, and all count alike.
    pub fn scored(&self, grading: &Grading, pool: &Candidates<'a>, is_equal: bool) -> (Card<'a>, Grades) {
        let (sample, mask) = (self.sample, self.sample.mask(self.held_out));
        let numbers: Vec<f32> = sample.texts.iter().map(|&text| grading.targets[text]).collect();
        let (middle, spread) = mean_and_spread(&numbers);
        let targets: Vec<f32> = numbers.iter().map(|number| (number - middle) / spread).collect();
        let learning = Learning::new(&mask, &targets);

        let words = self.word_column().filter(|(column, _)| dot(column, &learning.targets) > 0.0);
        let word_column = words.as_ref().map(|(column, _)| &column[..]);
        let for_themes = words.as_ref().map_or(0, |_| ((THEME_SHARE * self.most_rows as f32) as usize).max(2));
        let room = self.most_rows.saturating_sub(for_themes);
        let rows = if is_equal { learning.telling(pool, room) } else { learning.choose(word_column, pool, room) };
        let columns: Vec<&[f32]> = word_column.into_iter().chain(rows.iter().map(|row| &row.values[..])).collect();
        let votes: Vec<f32> = word_column.map(|_| 1.0).into_iter().chain(self.votes(&rows)).collect();
        let fit = |learning: &Learning| {
            let weights = if is_equal { learning.voted_weights(&columns, &votes) } else { learning.weights(&columns) };
            let mut sums = weighted_sum(&columns, &weights, targets.len());
            let start = learning.mean(&targets) - learning.mean(&sums);
            sums.iter_mut().for_each(|sum| *sum += start);
            (start, weights, sums)
        };
        let (start, weights, fitted) = fit(&learning);
        let texts = sample.rows_outside(self.held_out);
        let texts: Vec<_> = texts.iter().map(|&row| (fitted[row], numbers[row], sample.labels[row])).collect();
        let (grades, line) = bands::fit(grading, &texts, [middle, spread]);

        let mut log_odds = vec![Vec::new(); targets.len()];
        for fold in sample.data.plan.other_folds(self.held_out) {
            let fitted = fit(&Learning::new(&sample.mask(self.held_out | fold), &targets)).2;
            for row in (0..log_odds.len()).filter(|&row| sample.fold(row) == fold) {
                log_odds[row] = grades.points_at(line.at(fitted[row]));
            }
        }
        let points = |weight: f32, spread: f32| grades.points_for(line.slope * weight / spread);
        let (of_words, of_rows) = weights.split_at(usize::from(words.is_some()));
        let word_rows = words.iter().zip(of_words).flat_map(|(&(_, spread), &weight)| {
            self.words.iter().cloned().zip([points(-weight, spread), points(weight, spread)])
        });
        let other_rows = rows.iter().zip(of_rows).map(|(row, &weight)| (row.clone(), points(weight, row.spread)));
        let size_of_words = of_words.first().map_or(0.0, |weight| weight.abs());
        let size_of_rows = mean_and_spread(&weighted_sum(&columns[of_words.len()..], of_rows, targets.len())).1;
        let card = Card {
            rows: word_rows.chain(other_rows).collect(),
            word_rows: 2 * of_words.len(),
            start: grades.points_at(line.at(start)),
            word_share: size_of_words / (size_of_words + size_of_rows).max(1e-6),
            residuals: Vec::new(),
            verdicts: log_odds.iter().map(|odds| argmax(odds.iter().copied())).collect(),
            log_odds,
        };
        (card, grades)
    }

    /// Levels that say much the same share one vote.
    fn votes(&self, rows: &Candidates<'a>) -> Vec<f32> {
        let channels: Vec<_> = rows.iter().map(|row| row.matcher(self.held_out).channels().first().copied()).collect();
        let are_kin = |a: Option<usize>, b: Option<usize>| {
            a.zip(b).is_some_and(|(a, b)| self.sample.data.blank.say_the_same(a, b))
        };
        let kin = |own: Option<usize>| channels.iter().filter(|&&other| are_kin(own, other)).count().max(1);
        channels.iter().map(|&own| 1.0 / kin(own) as f32).collect()
    }

    /// The words that raise the score less those that lower it, standardised, and its standard deviation before that.
    fn word_column(&self) -> Option<(Vec<f32>, f32)> {
        let [down, up] = self.words else { return None };
        let mut column = weighted_sum(&[&down.values, &up.values], &[-down.spread, up.spread], up.values.len());
        let spread = mean_and_spread(&column).1.max(1e-6);
        column.iter_mut().for_each(|value| *value /= spread);
        Some((column, spread))
    }
}
