//! Learns one model from the texts outside some folds. No label inside them is read.

use std::sync::Arc;

use super::fit::lengths;
use super::fit::split::Questions;
use super::prepare::folds::FoldSet;
use super::prepare::{Prepared, nothing_varies};
use super::progress::{Listener, run_stage};
use super::propose::figures::Figures;
use super::propose::levels::{self, Shape};
use super::propose::words::{self, WordFit, WordFits};
use super::propose::{Candidates, Sample, arcs, blends, dense, descent, passages, ridge, windows};
use super::select::card::{Card, Search};
use super::select::tree;
use super::validate::bars;
use super::{Curves, Options, Recipe, Tests};
use crate::Result;
use crate::engine::features::Builtin;
use crate::engine::model::{AtLength, Grades, Model, Pattern, Scorecard, Tree};

/// The windows that are drawn beside figures, and where they are all there is.
const SOME_WINDOWS: usize = 300;
const MANY_WINDOWS: usize = 1500;

/// Only a model that will be asked for findings needs them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bars {
    Learned,
    Skipped,
}

/// What the runs with and without held-out folds share.
pub struct Learner<'a> {
    pub sample: &'a Sample<'a>,
    options: &'a Options,
    tests: Tests,
    bars: Bars,
    pub fits: Option<WordFits>,
    figures: Option<Figures<'a>>,
    steps: Option<passages::Steps<'a>>,
    /// The patterns over named channels, which owe nothing to labels.
    levels: Candidates<'a>,
    shaped: Candidates<'a>,
}

/// A model whose words are not yet parted into themes, and whose confidence is not yet calibrated.
pub struct Draft {
    pub model: Model,
    /// Its first rows that are the classes' words, and their share of the points.
    pub word_rows: usize,
    pub word_share: f32,
    /// For each text of the sample, its class under channels and weights that were fitted without its fold.
    pub verdicts: Vec<usize>,
    /// Likewise its log-odds of each class, where a scorecard was tried.
    pub log_odds: Vec<Vec<f32>>,
}

impl<'a> Learner<'a> {
    /// `tested` are the folds that will be held out, one at a time.
    pub fn new(
        sample: &'a Sample<'a>,
        options: &'a Options,
        tested: &[FoldSet],
        bars: Bars,
        listener: Listener,
    ) -> Result<Self> {
        let (data, tests) = (sample.data, options.effective_tests());
        let learns_words = data.features.words && tests != Tests::Channels;
        if data.readable.is_empty() && (tests == Tests::Channels || !(learns_words || data.features.embedding)) {
            return Err(nothing_varies());
        }
        let mut learner = Self {
            sample,
            options,
            tests,
            bars,
            fits: None,
            figures: None,
            steps: None,
            levels: Vec::new(),
            shaped: Vec::new(),
        };
        let inner = |held_out: FoldSet| data.plan.other_folds(held_out).map(move |fold| held_out | fold);
        let mut fold_sets: Vec<FoldSet> = [0].iter().chain(tested).copied().flat_map(inner).chain([0]).collect();
        fold_sets.sort_unstable();
        fold_sets.dedup();
        let fit_words = |corpus| {
            // The first fold is the first to be tested, so it has no say.
            let repeats = data.grading.as_ref().map(|grading| ridge::repeats(data, corpus, &grading.targets, 1));
            let fit =
                |&without: &FoldSet| (without, WordFit::new(sample, corpus, repeats.unwrap_or_default(), without));
            run_stage("Weighing words", &fold_sets, listener, fit).into_iter().collect()
        };
        let corpus = data.terms.as_ref().filter(|_| learns_words);
        let (fits, ()) = rayon::join(|| corpus.map(fit_words), || learner.propose_named());
        Ok(Self { fits, ..learner })
    }

    fn propose_named(&mut self) {
        let (sample, options) = (self.sample, self.options);
        let (features, readable) = (&sample.data.features, &sample.data.readable);
        let among = |keep: fn(Builtin) -> bool| -> Vec<usize> {
            readable
                .iter()
                .copied()
                .filter(|&channel| features.builtin.get(channel).is_none_or(|&own| keep(own)))
                .collect()
        };
        // Repeats come only later in a text, and a stanza is one value for all its lines.
        let stepwise = among(|channel| channel.reach() == 0 && !channel.is_of_stanzas());
        let overall = among(|channel| channel != Builtin::Stray);
        if options.recipe == Recipe::Paper {
            return;
        }
        if options.z_normalise {
            self.shaped = windows::draw(sample, MANY_WINDOWS, &stepwise, options.matching(), options.seed);
            return;
        }
        if options.curves == Curves::Graded && self.tests != Tests::Channels {
            self.levels = levels::propose(sample, &overall, &[Shape::Straight]);
            return;
        }
        self.levels = match self.tests {
            Tests::Shapelets => levels::propose(sample, &overall, &[Shape::Percentile, Shape::Straight, Shape::Ramps]),
            // A rhyme is between lines, and so belongs to figures.
            _ => {
                let channels = among(|own| {
                    own != Builtin::Stray && !own.is_of_stanzas() && !own.is_flag() && (!Builtin::RHYMES.contains(&own))
                });
                levels::propose(sample, &channels, &[Shape::Percentile, Shape::Straight])
            }
        };
        let figures = Figures::new(sample, &among(|channel| channel != Builtin::Stray && channel.reach() <= 3));
        self.shaped = [figures.propose(), arcs::of_named(sample, &stepwise)].concat();
        self.figures = Some(figures);
        if self.tests == Tests::Channels {
            self.shaped.extend(windows::draw(sample, SOME_WINDOWS, &stepwise, options.matching(), options.seed));
        } else if sample.data.grading.is_none() {
            let continuous = among(|channel| matches!(channel, Builtin::Cohesion | Builtin::Continuity));
            let mut named = [stepwise, continuous].concat();
            named.sort_unstable();
            named.dedup();
            self.steps = passages::Steps::new(sample, named);
        }
    }

    pub fn draft(&self, held_out: FoldSet) -> Draft {
        let (sample, classes) = (self.sample, self.sample.classes());
        let most_leaves = (2 * classes).max(8).min(self.options.most_patterns(classes) + 1).max(2);
        if self.tests == Tests::Channels {
            let mut pool = [&self.levels[..], &self.shaped].concat();
            if self.options.recipe == Recipe::Paper {
                let learned = descent::learn(sample, sample.data.scales.len() - 1, held_out, self.options.seed);
                pool.extend(learned.iter().flat_map(|shapelet| windows::tests(sample, shapelet, 0, false)));
            }
            let search = Search { sample, held_out, words: &[], figures: self.figures.as_ref(), most_rows: 0 };
            pool.extend(search.pairs(&pool));
            let questions = Questions::new(sample, pool);
            return self.of_tree(&questions, tree::choose(&questions, held_out, most_leaves), held_out);
        }
        let (words, of_words) =
            self.fits.as_ref().map(|fits| words::propose(sample, fits, held_out)).unwrap_or_default();
        let most_rows = self.options.most_patterns(classes);
        let search = Search { sample, held_out, words: &words, figures: self.figures.as_ref(), most_rows };
        let (is_graded, grading) = (self.options.curves == Curves::Graded, sample.data.grading.as_ref());
        if is_graded && grading.is_none() {
            return self.of_card(&search.graded(self.levels.clone()), None, held_out);
        }
        let means = [self.levels.clone(), dense::propose(sample, held_out)].concat();
        if let Some(grading) = grading {
            let pool = if is_graded { means } else { [&means[..], &self.shaped, &of_words].concat() };
            let (card, grades) = search.scored(grading, &pool, is_graded);
            return self.of_card(&card, Some(grades), held_out);
        }
        let arcs = self.fits.as_ref().map(|fits| arcs::learn(sample, fits, held_out)).unwrap_or_default();
        let mut pool = [&means[..], &self.shaped, &of_words, &arcs].concat();
        let mut card = search.choose(&pool);
        let passages = self.steps.iter().flat_map(|steps| steps.learn(self.fits.as_ref(), held_out, &card.residuals));
        let before = pool.len();
        pool.extend(passages);
        if pool.len() > before {
            card = search.choose(&pool);
        }
        let mut narrow: Candidates = card.rows[card.word_rows..].iter().map(|(row, _)| row.clone()).collect();
        if self.tests == Tests::Shapelets {
            let blended = Search { most_rows: usize::MAX / 2, figures: None, ..search }.choose(&means);
            narrow.extend(blends::propose(&blended.rows, classes));
            let questions = Questions::new(sample, narrow);
            return self.of_tree(
                &questions,
                tree::choose(&questions, held_out, (3 * classes).max(8).min(most_rows + 1).max(2)),
                held_out,
            );
        }
        if self.tests == Tests::Auto && !narrow.is_empty() {
            let questions = Questions::new(sample, narrow);
            let choice = tree::choose(&questions, held_out, most_leaves);
            if choice.is_as_good(&questions, held_out, &card.verdicts) {
                return Draft { log_odds: card.log_odds, ..self.of_tree(&questions, choice, held_out) };
            }
        }
        self.of_card(&card, None, held_out)
    }

    /// A model of these patterns, as they are when learned `without` some folds.
    fn model(&self, patterns: Vec<Pattern>, tree: Tree, without: FoldSet) -> Model {
        let reads_words =
            patterns.iter().filter_map(|pattern| pattern.matcher.learned()).any(|channel| channel.words.is_some());
        let words = self.fits.as_ref().filter(|_| reads_words).map(|fits| Arc::clone(&fits[&without].words));
        Model { words, patterns, tree, ..self.sample.data.blank.clone() }
    }

    fn of_tree(&self, questions: &Questions, choice: tree::Choice, held_out: FoldSet) -> Draft {
        let (tree, patterns) = choice.tree.finish(questions, held_out);
        Draft {
            model: self.model(patterns, tree, held_out),
            word_rows: 0,
            word_share: 0.0,
            verdicts: choice.verdicts,
            log_odds: Vec::new(),
        }
    }

    fn of_card(&self, card: &Card, grades: Option<Grades>, held_out: FoldSet) -> Draft {
        let data: &Prepared = self.sample.data;
        let version = |without: FoldSet| {
            let patterns = card.rows.iter().map(|(row, _)| row.pattern(without)).collect();
            self.model(patterns, Tree::of_scorecard(data.plan.classes), without)
        };
        let weights: Vec<_> = card.rows.iter().map(|(_, weights)| weights.clone()).collect();
        let whole =
            |words| AtLength::whole(words, card.start.clone(), card.rows.iter().map(|(row, _)| row.usual).collect());
        let lengths = if grades.is_some() {
            // A score means the same at every length.
            vec![whole(1.0)]
        } else {
            // Graded rows add up to one scale, which must not change with length.
            let tied = if self.options.curves == Curves::Graded { weights.len() } else { card.word_rows };
            [
                lengths::of_openings(data, held_out, version, &weights, tied),
                vec![whole(data.blank.domain.short_words())],
            ]
            .concat()
        };
        let scorecard = Some(Scorecard { lengths, weights });
        let with_card = |without| Model { scorecard: scorecard.clone(), grades: grades.clone(), ..version(without) };
        let bars =
            if held_out == 0 && self.bars == Bars::Learned { bars::learn(self.sample, with_card) } else { Vec::new() };
        let model = Model { bars, ..with_card(held_out) };
        Draft {
            model,
            word_rows: card.word_rows,
            word_share: card.word_share,
            verdicts: card.verdicts.clone(),
            log_odds: card.log_odds.clone(),
        }
    }
}
