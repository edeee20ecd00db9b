//! The course of training: cross-fit the scorers, merge them, choose a tree, and test the whole on held-out folds.

use std::collections::BTreeMap;

use super::candidates::{self, Candidate, Pool};
use super::folds::FoldSet;
use super::merge::{Merger, Scores};
use super::prepare::{Prepared, nothing_varies};
use super::progress::{Listener, Progress, run_stage};
use super::scorers::Scorer;
use super::select::{self, Choice};
use super::split::Answers;
use super::{Options, Recipe, Tests, assemble, descent, emphasis};
use crate::Result;
use crate::engine::corpus::Corpus;
use crate::engine::features::Builtin;
use crate::engine::model::{Domain, DriftCheck, HeldOut, Model, Report};
use crate::engine::numeric::wilson_interval;

/// Folds are held out until this many texts, from this many groups, have been tested.
const TESTED_TEXTS: usize = 100;
const TESTED_GROUPS: usize = 30;
/// The windows drawn as candidates where they only compete with evidence, and where they are all there is.
const SOME_WINDOWS: usize = 200;
const MANY_WINDOWS: usize = 1500;

/// A model, and what its maker should know.
pub struct Trained {
    pub model: Model,
    pub notes: Vec<String>,
}

/// Learns a model. The same corpus and options give the same model on any number of threads.
pub fn train(corpus: &Corpus, options: &Options, listener: &(dyn Fn(Progress) + Sync)) -> Result<Trained> {
    let data = Prepared::new(corpus, options, listener)?;
    let tested = folds_to_test(&data);
    let learner = Learner::new(&data, options, &tested, listener)?;
    let runs: Vec<FoldSet> = [0].into_iter().chain(tested.iter().copied()).collect();
    let mut heads = run_stage("Growing the tree", &runs, listener, |&held_out| learner.head(held_out));
    let held_out = held_out_accuracy(&learner, &tested, &heads[1..]);
    let head = heads.swap_remove(0);
    let evidence = head.merger.as_ref().map(|merger| {
        let fit = |part: &super::merge::Part| learner.scorers[part.scorer].fit(&data.plan, &data.plan.outside(0));
        assemble::evidence(
            merger,
            &run_stage("Fitting to all texts", &merger.parts, listener, fit),
            &data,
            options.curves,
            head.emphasis,
        )
    });
    let class_sizes = data.plan.class_sizes(data.plan.outside(0)).into_iter().map(|size| size as usize).collect();
    let mut model = Model {
        classes: corpus.classes().to_vec(),
        unit: data.unit,
        features: data.features.clone(),
        aggregator: data.aggregator.clone(),
        scales: data.scaled.scales.clone(),
        usual: data.usual.clone(),
        evidence,
        tree: head.choice.tree.finish(learner.pool_of(&head), head.choice.leaves),
        calibration: head.choice.calibration,
        domain: Domain::of(
            &data.examples.all.iter().map(|example| example.measured.stats).collect::<Vec<_>>(),
            data.unit,
        ),
        report: Report { version: env!("CARGO_PKG_VERSION").into(), seed: options.seed, class_sizes, held_out },
        probe: DriftCheck::default(),
    };
    let read = model.channels_read().into_iter().filter_map(|channel| data.features.builtin.get(channel).copied());
    model.probe = DriftCheck::take(read, data.unit);
    Ok(Trained { model, notes: [corpus.notes.clone(), data.notes.clone()].concat() })
}

fn folds_to_test(data: &Prepared) -> Vec<FoldSet> {
    let is_enough = |folds: FoldSet| {
        let texts = data.plan.inside(folds);
        texts.len() >= TESTED_TEXTS && distinct(texts.iter().map(|&text| data.plan.groups[text])) >= TESTED_GROUPS
    };
    data.plan.other_folds(0).take_while(|&fold| data.can_hold_out && !is_enough(fold - 1)).collect()
}

fn distinct(values: impl Iterator<Item = usize>) -> usize {
    values.collect::<rustc_hash::FxHashSet<_>>().len()
}

fn held_out_accuracy(learner: &Learner, folds: &[FoldSet], heads: &[Head]) -> Option<HeldOut> {
    let (plan, examples) = (&learner.data.plan, &learner.data.examples.all);
    let (mut right, mut texts) = (0, Vec::new());
    for (&fold, head) in folds.iter().zip(heads) {
        let answers = Answers { plan, pool: learner.pool_of(head), evidence: &head.evidence };
        let is_right =
            |&&text: &&usize| head.choice.tree.leaf_of(answers, text, head.choice.leaves).class == plan.labels[text];
        right += plan.inside(fold).iter().filter(is_right).count();
        texts.extend(plan.inside(fold));
    }
    // The chunks of one text are not independent trials, so the interval counts their sources.
    let sources = distinct(texts.iter().map(|&text| examples[text].piece.source));
    let accuracy = right as f32 / texts.len() as f32;
    (sources > 0).then(|| HeldOut { texts: texts.len(), accuracy, interval: wilson_interval(accuracy, sources) })
}

/// What the runs with and without held-out folds share.
struct Learner<'a> {
    data: &'a Prepared<'a>,
    options: &'a Options,
    tests: Tests,
    scorers: Vec<Scorer<'a>>,
    /// For each set of folds, each scorer's scores of their texts, when it was trained on the others.
    scores: BTreeMap<(FoldSet, usize), Vec<Vec<f32>>>,
    pool: Pool,
}

/// What one run learned from the labels.
struct Head {
    merger: Option<Merger>,
    emphasis: f32,
    /// Each text's mean evidence, from scorers that never saw it.
    evidence: Vec<Vec<f32>>,
    /// Shapelets learned in this run, in place of the shared pool.
    learned: Option<Pool>,
    choice: Choice,
}

impl<'a> Learner<'a> {
    fn new(data: &'a Prepared<'a>, options: &'a Options, tested: &[FoldSet], listener: Listener) -> Result<Self> {
        let (plan, readable, tests) = (&data.plan, &data.readable, options.effective_tests());
        // Evidence ranks regions even where no rule tests it. An aggregate is to be read alone.
        let scorers = if data.aggregator.is_some() { Vec::new() } else { Scorer::all(data, options.curves) };
        if readable.is_empty() && (scorers.is_empty() || tests == Tests::Channels) {
            return Err(nothing_varies());
        }
        let fold_sets =
            [0].iter().chain(tested).flat_map(|&held_out| plan.other_folds(held_out).map(move |fold| held_out | fold));
        let mut jobs: Vec<_> =
            fold_sets.flat_map(|folds| (0..scorers.len()).map(move |scorer| (folds, scorer))).collect();
        jobs.sort_unstable();
        jobs.dedup();
        let scores = run_stage("Weighing words and style", &jobs, listener, |&(folds, scorer)| {
            let fitted = scorers[scorer].fit(plan, &plan.outside(folds));
            (0..plan.labels.len())
                .map(|text| if plan.is_in(text, folds) { fitted.scores(text) } else { Vec::new() })
                .collect()
        });
        // How fast position moves gives a text's length away, so it is no part of a shapelet.
        let is_shaped = |&channel: &usize| data.features.builtin.get(channel) != Some(&Builtin::Position);
        let shaped: Vec<usize> = readable.iter().copied().filter(is_shaped).collect();
        let draw = |windows| {
            candidates::draw(windows, &shaped, options.matching(), &data.examples, &data.scaled, plan, options.seed)
        };
        let drawn = match (options.recipe, tests) {
            (Recipe::Paper, _) | (_, Tests::Evidence) => Vec::new(),
            (_, Tests::Auto) => draw(SOME_WINDOWS),
            (_, Tests::Channels) => draw(MANY_WINDOWS),
        };
        let pool = Pool::new(drawn, true, &data.scaled, listener);
        Ok(Self { data, options, tests, scorers, scores: jobs.into_iter().zip(scores).collect(), pool })
    }

    fn pool_of<'b>(&'b self, head: &'b Head) -> &'b Pool {
        head.learned.as_ref().unwrap_or(&self.pool)
    }

    /// Learns from the texts outside `held_out`. No label inside it is read, not even by a scorer.
    fn head(&self, held_out: FoldSet) -> Head {
        let Prepared { plan, scaled, .. } = self.data;
        let training = plan.outside(held_out);
        let held_out_scores = |scorer, text: usize| &self.scores[&(held_out | 1 << plan.folds[text], scorer)][text][..];
        let words = self.scorers.iter().position(|scorer| matches!(scorer, Scorer::Words(_)));
        let emphasis = words.map_or(0.0, |words| {
            emphasis::choose(
                &training.iter().map(|&text| (held_out_scores(words, text), plan.labels[text])).collect::<Vec<_>>(),
            )
        });
        let scores_of = |text: usize| -> Scores {
            let scores = (0..self.scorers.len()).map(|scorer| (scorer, held_out_scores(scorer, text)));
            scores
                .map(
                    |(scorer, scores)| {
                        if Some(scorer) == words { emphasis::apply(scores, emphasis) } else { scores.to_vec() }
                    },
                )
                .collect()
        };
        let merger = (!self.scorers.is_empty()).then(|| {
            let texts: Vec<_> = training.iter().map(|&text| (scores_of(text), plan.labels[text])).collect();
            Merger::fit(&self.scorers, &texts, plan.classes)
        });
        let evidence: Vec<_> = merger
            .iter()
            .flat_map(|merger| (0..plan.labels.len()).map(|text| merger.apply(&scores_of(text))))
            .collect();
        let learned = (self.options.recipe == Recipe::Paper).then(|| {
            let shapelets: Vec<Candidate> =
                descent::learn(scaled.scales.len() - 1, scaled, plan, &training, self.options.seed);
            Pool::new(shapelets, false, scaled, &|_| {})
        });
        let answers = Answers { plan, pool: learned.as_ref().unwrap_or(&self.pool), evidence: &evidence };
        let choice = select::choose(answers, held_out, self.tests);
        Head { merger, emphasis, evidence, learned, choice }
    }
}
