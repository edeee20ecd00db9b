//! The course of training: prepare the corpus, learn a model from all of it, and test models learned from less.

use std::sync::Arc;

use super::prepare::Prepared;
use super::prepare::measuring::Measuring;
use super::progress::{Listener, Progress, run_stage};
use super::propose::Sample;
use super::run::{Bars, Learner};
use super::validate::chances;
use super::validate::held_out::{self, Trial};
use super::{Options, Recipe, Tests, finish, ignoring};
use crate::Result;
use crate::engine::corpus::Corpus;
use crate::engine::model::{DriftCheck, Model};

/// A model, and what its maker should know.
pub struct Trained {
    pub model: Model,
    pub notes: Vec<String>,
    /// For each document of the corpus, each class's chance by a scorecard that was fitted without its group. Nothing
    /// where a tree was forced, or for a text that a very large corpus left out of its sample.
    pub held_out: Vec<Option<Vec<f32>>>,
}

enum Run {
    /// With each sampled text's cross-validated class and log-odds.
    Whole(Box<Model>, Vec<usize>, Vec<Vec<f32>>),
    Tested(Trial),
}

/// Learns a model. The same corpus and options give the same model on any number of threads.
pub fn train(corpus: &Corpus, options: &Options, listener: &(dyn Fn(Progress) + Sync)) -> Result<Trained> {
    train_with(corpus, options, None, Bars::Learned, listener)
}

/// The model of [`train`], less the bars for findings.
pub(crate) fn train_for_testing(corpus: &Corpus, options: &Options, measuring: &mut Measuring) -> Result<Model> {
    Ok(train_with(corpus, options, Some(measuring), Bars::Skipped, &|_| {})?.model)
}

fn train_with(
    corpus: &Corpus,
    options: &Options,
    measuring: Option<&mut Measuring>,
    bars: Bars,
    listener: Listener,
) -> Result<Trained> {
    let (given, (ignored, options)) = (corpus, ignoring::set_apart(options));
    let (corpus, options) = (&*given.without(&ignored), &options);
    let mut data = Prepared::new(corpus, options, measuring, listener)?.with_excerpts()?;
    ignoring::point_back(&mut data.examples.all, given, &ignored);
    let is_quick = options.effective_tests() == Tests::Channels && options.recipe == Recipe::Standard;
    let (sample, tested) = (Sample::new(&data), held_out::folds_to_test(&data, is_quick));
    let learner = Learner::new(&sample, options, &tested, bars, listener)?;
    let run = |&held_out: &_| {
        let mut draft = learner.draft(held_out);
        if held_out != 0 {
            return Run::Tested(Trial::new(&draft.model, &data, held_out));
        }
        let (verdicts, log_odds) = (std::mem::take(&mut draft.verdicts), std::mem::take(&mut draft.log_odds));
        Run::Whole(Box::new(finish::finish(draft, &data, options.most_patterns(data.plan.classes))), verdicts, log_odds)
    };
    let (mut model, mut verdicts, mut trials) = (data.blank.clone(), Vec::new(), Vec::new());
    let mut log_odds = Vec::new();
    for run in run_stage("Choosing patterns", &[&[0], &tested[..]].concat(), listener, run) {
        match run {
            Run::Whole(whole, classes, odds) => (model, verdicts, log_odds) = (*whole, classes, odds),
            Run::Tested(trial) => trials.push(trial),
        }
    }
    held_out::record(&mut model, &data, &trials, sample.texts.iter().copied().zip(verdicts));
    let read = model.channels_read().into_iter().filter_map(|channel| data.features.builtin.get(channel).copied());
    model.drift_check = DriftCheck::take(read, model.unit);
    Arc::make_mut(&mut model.features).ignored = ignored;
    let held_out = chances::by_document(&sample, &log_odds, corpus.documents().len());
    Ok(Trained { model, held_out, notes: [corpus.notes.clone(), data.notes.clone()].concat() })
}

/// A model that gives the same verdicts as that of [`train`], and nothing else: no confidence, themes or findings.
pub(crate) fn train_for_verdicts(corpus: &Corpus, options: &Options, measuring: &mut Measuring) -> Result<Model> {
    let (ignored, options) = ignoring::set_apart(options);
    let corpus = corpus.without(&ignored);
    let data = Prepared::new(&corpus, &options, Some(measuring), &|_| {})?;
    let data = if options.effective_tests() == Tests::Channels { data } else { data.with_excerpts()? };
    let sample = Sample::new(&data);
    let mut model = Learner::new(&sample, &options, &[], Bars::Skipped, &|_| {})?.draft(0).model;
    Arc::make_mut(&mut model.features).ignored = ignored;
    Ok(model)
}
