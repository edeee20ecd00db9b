//! The mean course of each class through a text, with its spread.

use std::collections::BTreeMap;
use std::ops::Range;

use super::space::stretch;
use crate::engine::corpus::folded;
use crate::engine::features::{Builtin, Features, Group, Measured};
use crate::engine::numeric::{mean, mean_and_spread, quantile};
use crate::engine::order::Sort;
use crate::engine::series::Series;
use crate::{Error, Result};

/// One text as parts × channels: the mean of each equal part, or NaN where none of its steps can have a value.
#[derive(Debug, Clone)]
pub struct Course(Series);

impl Course {
    /// Leaves out the values that a step cannot have, such as a rhyme with the line before the first.
    pub fn of_measured(measured: &Measured, features: &Features, parts: usize) -> Option<Self> {
        Self::of_known(&measured.full_series(), parts, |column| measured.known(features, column))
    }

    /// Nothing for a series of no steps. One of fewer steps than `parts` repeats them.
    pub fn of_series(series: &Series, parts: usize) -> Option<Self> {
        Self::of_known(series, parts, |_| 0..series.steps())
    }

    fn of_known(series: &Series, parts: usize, known: impl Fn(usize) -> Range<usize>) -> Option<Self> {
        let outline = |(column, values): (usize, &[f32])| {
            let known = known(column);
            let part_mean = |part| {
                let steps = stretch(part, parts, values.len());
                let steps = steps.start.max(known.start)..steps.end.min(known.end);
                if steps.is_empty() { f32::NAN } else { mean(&values[steps]) }
            };
            (0..parts).map(part_mean).collect()
        };
        (series.steps() > 0).then(|| Self(Series::from_columns(series.columns().enumerate().map(outline).collect())))
    }
}

/// Texts by their label.
pub struct Arcs {
    /// In alphabetical order, and last the texts with no label.
    classes: Vec<(Option<String>, Vec<Course>)>,
    parts: usize,
}

/// One class's mean course on one channel.
#[derive(Debug, Clone, PartialEq)]
pub struct MeanCourse {
    pub label: Option<String>,
    pub texts: usize,
    /// From start to end. A part is missing where no text has a value in it.
    pub parts: Vec<Option<Part>>,
}

/// How a class's texts measure in one part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    /// Those that have a value there.
    pub texts: usize,
    pub mean: f32,
    /// The standard deviation between texts.
    pub spread: f32,
    /// The lower and upper quartile.
    pub low: f32,
    pub high: f32,
}

impl Arcs {
    /// All the courses have the same parts and channels. Labels that differ only in letter case are one class.
    pub fn new<'a>(texts: impl IntoIterator<Item = (Option<&'a str>, Course)>) -> Result<Self> {
        let mut classes = BTreeMap::<_, (Option<String>, Vec<Course>)>::new();
        for (label, course) in texts {
            let label = label.map(str::trim).filter(|label| !label.is_empty());
            let class = classes.entry((label.is_none(), label.map(folded)));
            class.or_insert_with(|| (label.map(String::from), Vec::new())).1.push(course);
        }
        let classes: Vec<_> = classes.into_values().collect();
        let Some((_, first)) = classes.first() else {
            return Err(Error::Corpus("none of the texts has any prose".into()));
        };
        Ok(Self { parts: first[0].0.steps(), classes })
    }

    /// How many classes there are, besides the texts with no label.
    pub fn labels(&self) -> usize {
        self.classes.iter().filter(|(label, _)| label.is_some()).count()
    }

    /// One for each class.
    pub fn on(&self, channel: usize) -> Vec<MeanCourse> {
        let course = |(label, texts): &(Option<String>, Vec<Course>)| {
            let part = |part: usize| {
                let values = texts.iter().map(|text| text.0.column(channel)[part]);
                let mut values: Vec<f32> = values.filter(|value| !value.is_nan()).collect();
                let (mean, spread) = mean_and_spread(&values);
                let [low, high] = [0.25, 0.75].map(|share| quantile(&mut values, share));
                (!values.is_empty()).then_some(Part { texts: values.len(), mean, spread, low, high })
            };
            MeanCourse { label: label.clone(), texts: texts.len(), parts: (0..self.parts).map(part).collect() }
        };
        self.classes.iter().map(course).collect()
    }

    /// The named channels whose course most differs between the classes or, with one class, is least flat; one of each
    /// family. Flow channels rise or fall through any text, so they count only where there are no others.
    pub fn telling_channels(&self, features: &Features) -> Vec<usize> {
        let is_fair = |&column: &usize| features.channel(column).group != Some(Group::Flow) && !features.drifts(column);
        let mut columns: Vec<usize> = (0..features.count()).filter(is_fair).collect();
        if columns.is_empty() {
            columns.extend(0..features.channels_with_embedding().len());
        }
        let mut ranked: Vec<_> = columns.into_iter().map(|column| (column, self.shape_explained(column))).collect();
        ranked.sort_falling(|&(_, explained)| explained);
        let family = |column: usize| features.builtin.get(column).copied().map(Builtin::family);
        let mut channels: Vec<usize> = Vec::new();
        for (column, _) in ranked {
            if family(column).is_none() || channels.iter().all(|&other| family(other) != family(column)) {
                channels.push(column);
            }
        }
        channels
    }

    /// Of how far texts stray from their own level, the share of the variance that their classes' shapes explain.
    fn shape_explained(&self, channel: usize) -> f32 {
        let (mut sums, mut total) = (vec![vec![0.0_f64; self.parts]; self.classes.len()], 0.0);
        for ((_, texts), sums) in self.classes.iter().zip(&mut sums) {
            for values in texts.iter().map(|text| text.0.column(channel)) {
                let level = mean(&values.iter().copied().filter(|value| !value.is_nan()).collect::<Vec<_>>());
                for (sum, value) in sums.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
                    *sum += f64::from(value - level);
                    total += f64::from(value - level).powi(2);
                }
            }
        }
        let sizes: Vec<f64> = self.classes.iter().map(|(_, texts)| texts.len() as f64).collect();
        let in_part = |part: usize| {
            let own: f64 = sums.iter().zip(&sizes).map(|(sums, size)| sums[part].powi(2) / size).sum();
            let shared = sums.iter().map(|sums| sums[part]).sum::<f64>().powi(2) / sizes.iter().sum::<f64>();
            if sizes.len() > 1 { own - shared } else { own }
        };
        ((0..self.parts).map(in_part).sum::<f64>() / total.max(1e-9)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course(columns: &[&[f32]]) -> Course {
        Course::of_series(&Series::from_columns(columns.iter().map(|column| column.to_vec()).collect()), 2).unwrap()
    }

    #[test]
    fn each_text_counts_once_whatever_its_length() {
        let texts = [(Some("B"), &[0.0, 2.0, 4.0, 4.0][..]), (None, &[7.0]), (Some("b "), &[3.0, 8.0])];
        let found = Arcs::new(texts.map(|(label, values)| (label, course(&[values])))).unwrap().on(0);
        assert_eq!(found.iter().map(|class| class.label.as_deref()).collect::<Vec<_>>(), [Some("B"), None]);
        assert_eq!(found[0].parts[1], Some(Part { texts: 2, mean: 6.0, spread: 2.0, low: 4.0, high: 8.0 }));
        assert_eq!(found[1].parts.iter().map(|part| part.unwrap().mean).collect::<Vec<_>>(), [7.0, 7.0]);
    }

    #[test]
    fn a_shape_that_classes_share_or_a_mere_level_is_not_what_tells_them_apart() {
        let features = Features::named(&["length", "commas", "joy"]).unwrap();
        let texts =
            [("a", [&[0.0, 9.0][..], &[9.0, 9.0], &[1.0, 2.0]]), ("b", [&[0.0, 9.0], &[0.0, 0.0], &[1.0, 1.0]])];
        let labelled = Arcs::new(texts.map(|(label, columns)| (Some(label), course(&columns)))).unwrap();
        let together = Arcs::new(texts.map(|(_, columns)| (None, course(&columns)))).unwrap();
        assert_eq!([labelled, together].map(|arcs| arcs.telling_channels(&features)[0]), [2, 0]);
    }
}
