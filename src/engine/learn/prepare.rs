//! Everything that is worked out once for a corpus, before anything is learned from its labels.

use std::sync::Arc;

use rayon::prelude::*;

use super::chunks::{self, Piece};
use super::examples::{self, Examples};
use super::folds::Folds;
use super::progress::Listener;
use super::scaled::{self, Scaled};
use super::terms::TermCorpus;
use super::{Options, Tests, groups};
use crate::engine::corpus::{Corpus, suited_unit};
use crate::engine::features::{Builtin, Features};
use crate::engine::model::Usual;
use crate::engine::phrases::{count, list};
use crate::engine::series::Series;
use crate::engine::series::aggregate::Aggregator;
use crate::engine::text::Unit;
use crate::{Error, Result};

/// Scorers are cross-fitted over this many folds.
const FOLDS: usize = 4;
const COSTLY_SAMPLE_BYTES: usize = 150_000;

pub(super) struct Prepared<'a> {
    pub unit: Unit,
    /// Less the channels that never vary.
    pub features: Arc<Features>,
    pub aggregator: Option<Aggregator>,
    pub examples: Examples<'a>,
    pub plan: Folds,
    pub terms: Option<TermCorpus>,
    pub scaled: Scaled,
    /// For each channel, one for each class.
    pub usual: Vec<Vec<Usual>>,
    /// The channels that rules and evidence may read.
    pub readable: Vec<usize>,
    /// Whether every class has groups in two folds, without which no fair accuracy can be measured.
    pub can_hold_out: bool,
    pub notes: Vec<String>,
}

/// The unit that training will use.
pub fn unit_for(corpus: &Corpus, options: &Options) -> Unit {
    options.unit.unwrap_or_else(|| suited_unit(corpus.documents()))
}

impl<'a> Prepared<'a> {
    pub fn new(corpus: &'a Corpus, options: &Options, listener: Listener) -> Result<Self> {
        let (unit, chunk_size) = (unit_for(corpus, options), chunks::chunk_size(corpus, options.chunk));
        let mut features = options.features.clone().unwrap_or_else(|| options.recipe.features());
        let pieces = chunks::pieces(corpus.documents(), unit, chunk_size);
        let is_thrifty = features.thrifty && options.effective_tests() != Tests::Channels;
        let sample = if is_thrifty { costly_sample(corpus, &pieces) } else { Vec::new() };
        let is_sampled = |features: &Features, column| !sample.is_empty() && features.is_costly(column);
        let (sampled, measured): (Vec<usize>, Vec<usize>) =
            (0..features.count()).partition(|&column| is_sampled(&features, column));
        let (examples, samples) = rayon::join(
            || examples::measure_columns(&pieces, &features, &measured, unit, listener),
            || examples::measure_columns(&sample, &features, &sampled, unit, &|_| {}),
        );
        let (mut examples, mut samples) = (examples?, samples?);
        let mut notes = Vec::new();
        if let Some(words) = chunk_size {
            notes.push(format!(
                "cut the texts into {} of about {}",
                count(pieces.len(), "chunk"),
                count(words, "word")
            ));
        }
        if examples.all.len() < pieces.len() {
            notes.push(format!("left out {} with no prose", count(pieces.len() - examples.all.len(), "text")));
        }
        let (plan, can_hold_out) = plan(corpus, &examples, options.seed, &mut notes)?;
        let terms = (features.words || features.has(Builtin::Surprisal)).then(|| TermCorpus::new(&examples, &plan));
        if let Some((terms, column)) =
            terms.as_ref().zip(features.builtin.iter().position(|&channel| channel == Builtin::Surprisal))
        {
            measure_surprisal(&mut examples, terms, &plan, column);
            features.markov = Some(terms.markov(&examples, &plan, &plan.outside(0)));
        }

        let scale =
            |column| scaled::scale(&series_of(if sampled.contains(&column) { &samples } else { &examples }), column);
        let scales: Vec<_> = (0..features.count()).into_par_iter().map(scale).collect();
        let varying: Vec<usize> = (0..scales.len()).filter(|&channel| scales[channel].is_some()).collect();
        features.retain(|channel| scales[channel].is_some());
        let all = examples.all.par_iter_mut().chain(&mut samples.all);
        all.for_each(|example| example.measured.series = example.measured.series.select(&varying));
        let mut scales: Vec<_> = scales.into_iter().flatten().collect();
        let aggregator = options.effective_aggregation().map(|aggregation| {
            let full: Vec<_> = examples.all.iter().map(|example| example.measured.full_series()).collect();
            Aggregator::fit(aggregation, &full.iter().map(AsRef::as_ref).collect::<Vec<_>>())
        });
        let series: Vec<Series> =
            examples.all.par_iter_mut().map(|example| example.measured.take_series(aggregator.as_ref())).collect();
        let series: Vec<&Series> = series.iter().collect();
        if aggregator.is_some() {
            scales.push(scaled::scale(&series, scales.len()).ok_or_else(nothing_varies)?);
        }
        let is_readable = |&channel: &usize| match aggregator {
            Some(_) => channel == features.count(),
            None => !features.drifts(channel) && !is_sampled(&features, channel),
        };
        let readable: Vec<usize> = (0..scales.len()).filter(is_readable).collect();
        let [of_all, of_samples] =
            [(&examples, series.clone()), (&samples, series_of(&samples))].map(|(examples, series)| {
                let mut classes = vec![Vec::new(); plan.classes];
                examples
                    .all
                    .iter()
                    .zip(series)
                    .for_each(|(example, series)| classes[corpus.class_of(example.piece.document)].push(series));
                classes
            });
        let usual_for = |(channel, scale)| {
            scaled::usual(if is_sampled(&features, channel) { &of_samples } else { &of_all }, channel, scale)
        };
        let usual = scales.par_iter().enumerate().map(usual_for).collect();
        let scaled = Scaled::new(&series, scales, &readable);
        let features = Arc::new(features);
        Ok(Self { unit, features, aggregator, examples, plan, terms, scaled, usual, readable, can_hold_out, notes })
    }
}

fn series_of<'a>(examples: &'a Examples) -> Vec<&'a Series> {
    examples.all.iter().map(|example| &example.measured.series).collect()
}

/// The texts on which the costly channels are measured, only so that they can be shown; or none, in a corpus small
/// enough to measure whole. In a large one, words already tell all that parts of speech and emotions would.
fn costly_sample<'a>(corpus: &Corpus, pieces: &[Piece<'a>]) -> Vec<Piece<'a>> {
    let stride = pieces.iter().map(|piece| piece.text.len()).sum::<usize>() / COSTLY_SAMPLE_BYTES;
    let of_class = |class| pieces.iter().filter(move |piece| corpus.class_of(piece.document) == class).step_by(stride);
    if stride < 3 { Vec::new() } else { (0..corpus.classes().len()).flat_map(of_class).copied().collect() }
}

pub(super) fn nothing_varies() -> Error {
    Error::Corpus("none of the chosen features varies in these texts; choose more with --features".into())
}

fn plan(corpus: &Corpus, examples: &Examples, seed: u64, notes: &mut Vec<String>) -> Result<(Folds, bool)> {
    let labels: Vec<usize> = examples.all.iter().map(|example| corpus.class_of(example.piece.document)).collect();
    let mut groups = groups::find(examples);
    let mut lone_classes = Vec::new();
    for (class, name) in corpus.classes().iter().enumerate() {
        let texts: Vec<usize> = (0..labels.len()).filter(|&text| labels[text] == class).collect();
        if texts.len() < 2 {
            return Err(Error::Corpus(format!(
                "the class {name:?} has fewer than two texts with prose in them; add more"
            )));
        }
        if texts.iter().all(|&text| groups[text] == groups[texts[0]]) {
            lone_classes.push(name);
            let unused = groups.iter().max().map_or(0, |last| last + 1);
            texts.into_iter().zip(unused..).for_each(|(text, group)| groups[text] = group);
        }
    }
    if !lone_classes.is_empty() {
        let names = list(&lone_classes, "and");
        notes.push(format!("the texts of {names} are all one group, or copies of one text; add independent ones to get a held-out accuracy"));
    }
    Ok((Folds::new(corpus.classes().len(), labels, groups, FOLDS, seed), lone_classes.is_empty()))
}

/// Measures each text against a Markov model that has not seen its fold, as later texts will be.
fn measure_surprisal(examples: &mut Examples, terms: &TermCorpus, plan: &Folds, column: usize) {
    let models: Vec<_> = plan.other_folds(0).map(|fold| terms.markov(examples, plan, &plan.outside(fold))).collect();
    examples.all.par_iter_mut().zip(&plan.folds).for_each(|(example, &fold)| {
        let (terms, measured) = (terms.terms_of(example), &mut example.measured);
        for step in 0..measured.steps.len() {
            measured.series.column_mut(column)[step] =
                models[fold].surprisal(&terms[measured.token_span(step..step + 1)]);
        }
    });
}
