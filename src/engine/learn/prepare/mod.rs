//! Everything that is worked out once for a corpus, before anything is learned from its labels.

pub mod bag;
pub mod chunks;
pub mod examples;
mod excerpts;
pub mod folds;
pub mod grading;
pub mod groups;
pub mod measuring;
pub mod private;
mod sampling;
mod scales;
pub mod terms;

use std::sync::Arc;

use examples::{Example, Examples};
use excerpts::Excerpts;
use folds::{FoldSet, Folds};
use grading::Grading;
use measuring::Measuring;
use terms::TermCorpus;

use super::progress::Listener;
use super::{Options, Tests};
use crate::engine::corpus::{Corpus, suit_to_language, suited_unit};
use crate::engine::features::{Builtin, Channel, Features};
use crate::engine::model::{Calibration, Domain, DriftCheck, Model, Reading, Report, Tree};
use crate::engine::parallel;
use crate::engine::phrases::{count, list};
use crate::engine::series::aggregate::Aggregator;
use crate::engine::series::scale::Scale;
use crate::engine::text::Unit;
use crate::{Error, Result};

/// Learned channels are cross-fitted over this many folds.
const FOLDS: usize = 4;

pub struct Prepared<'a> {
    /// A model with all that no label goes into, and no pattern yet.
    pub blank: Model,
    /// Less the channels that never vary.
    pub features: Arc<Features>,
    pub scales: Vec<Scale>,
    pub examples: Examples<'a>,
    /// From the shortest up.
    pub excerpts: Vec<Excerpts<'a>>,
    pub plan: Folds,
    pub grading: Option<Grading>,
    /// The texts of the sample, in random order.
    pub shuffled: Vec<usize>,
    pub terms: Option<TermCorpus>,
    pub is_verse: bool,
    /// The channels that patterns may read.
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
    pub fn new(
        corpus: &'a Corpus,
        options: &Options,
        measuring: Option<&mut Measuring>,
        listener: Listener,
    ) -> Result<Self> {
        let chunk_size = chunks::chunk_size(corpus, options.chunk);
        let mut features = options.features.clone().unwrap_or_else(|| options.recipe.features());
        let order = grading::order(corpus, options)?;
        if order.is_some() {
            features.suit_to_grades();
        }
        let (unit, note) =
            rayon::join(|| unit_for(corpus, options), || suit_to_language(&mut features, corpus.documents()));
        let mut notes = Vec::from_iter(note);
        let mut pieces = chunks::pieces(corpus.documents(), unit, chunk_size);
        sampling::choose(corpus, &mut pieces, unit, options.seed);
        let is_verse = unit == Unit::Line && (options.unit.is_none() || suited_unit(corpus.documents()) == Unit::Line);
        let is_thrifty = features.thrifty && options.effective_tests() != Tests::Channels;
        let few = if is_thrifty { sampling::for_display(corpus, &pieces) } else { Vec::new() };
        let is_readable = |features: &Features, column: usize| {
            features.builtin.get(column).is_none_or(|own| own.is_readable(is_verse))
        };
        let is_only_shown = |features: &Features, column| {
            !few.is_empty() && (features.is_costly(column) || !is_readable(features, column))
        };
        let (only_shown, measured): (Vec<usize>, Vec<usize>) =
            (0..features.count()).partition(|&column| is_only_shown(&features, column));
        let mut examples =
            measuring.unwrap_or(&mut Measuring::default()).columns(&pieces, &features, &measured, unit, listener)?;
        if let Some(words) = chunk_size {
            notes.push(format!(
                "cut the texts into {} of about {}",
                count(pieces.len(), "chunk"),
                count(words, features.length_noun())
            ));
        }
        if examples.all.len() < pieces.len() {
            notes.push(format!("left out {} with no prose", count(pieces.len() - examples.all.len(), "text")));
        }
        let plan_and_count = || -> Result<_> {
            let (plan, can_hold_out) = plan(corpus, &examples, options.seed, &mut notes)?;
            let has_stems = features.language.as_ref().is_some_and(|language| !language.is_unspaced);
            let terms = (features.words || features.has(Builtin::Surprisal))
                .then(|| TermCorpus::new(&mut examples, &plan, has_stems));
            Ok((plan, can_hold_out, terms))
        };
        // Much of the first is for one thread, which leaves the others free for the second.
        let (planned, displayed) =
            rayon::join(plan_and_count, || Measuring::default().columns(&few, &features, &only_shown, unit, &|_| {}));
        let ((plan, can_hold_out, terms), mut displayed) = (planned?, displayed?);
        if let Some((terms, column)) =
            terms.as_ref().zip(features.builtin.iter().position(|&channel| channel == Builtin::Surprisal))
        {
            measure_surprisal(&mut examples, terms, &plan, column);
            features.markov = Some(terms.markov(&examples, &plan, &plan.outside(0)));
        }

        let scale = |column| {
            let texts = if only_shown.contains(&column) { &displayed } else { &examples };
            scales::scale(&known_values(texts.sampled(), &features, column))
        };
        let scales = parallel::map(0..features.count(), scale);
        let varying: Vec<usize> = (0..scales.len()).filter(|&channel| scales[channel].is_some()).collect();
        features.retain(|channel| scales[channel].is_some());
        let all = examples.all.iter_mut().chain(&mut displayed.all);
        parallel::map(all, |example| example.measured.series.keep(&varying));
        let mut scales: Vec<_> = scales.into_iter().flatten().collect();
        let aggregator = options.effective_aggregation().map(|aggregation| {
            let full: Vec<_> = examples.sampled().map(|example| example.measured.full_series()).collect();
            Aggregator::fit(aggregation, &full.iter().map(AsRef::as_ref).collect::<Vec<_>>())
        });
        if let Some(aggregator) = &aggregator {
            let sampled = examples.all.iter_mut().filter(|example| example.piece.is_sampled);
            parallel::map(sampled, |example| example.measured.add_aggregate(aggregator));
            let aggregate = known_values(examples.sampled(), &features, scales.len());
            scales.push(scales::scale(&aggregate).ok_or_else(nothing_varies)?);
        }
        let may_be_read = |&channel: &usize| match aggregator {
            Some(_) => channel == features.count(),
            None => !is_only_shown(&features, channel) && is_readable(&features, channel),
        };
        let readable: Vec<usize> = (0..scales.len()).filter(may_be_read).collect();
        let usual_for = |(channel, scale): (usize, &Scale)| {
            let texts = if is_only_shown(&features, channel) { &displayed } else { &examples };
            let of_class = |class: usize| {
                let members = texts
                    .sampled()
                    .filter(|example| example.piece.document.label.as_ref() == Some(&corpus.classes()[class]));
                scales::usual(&known_values(members, &features, channel), scale)
            };
            (0..plan.classes).map(of_class).collect()
        };
        let usual = parallel::map(scales.iter().enumerate(), usual_for);
        let (features, classes) = (Arc::new(features), corpus.classes().to_vec());
        let class_sizes = plan.class_sizes(plan.outside(0)).into_iter().map(|size| size as usize).collect();
        let blank = Model {
            tree: Tree::of_scorecard(classes.len()),
            classes,
            unit,
            features: features.clone(),
            aggregator,
            scales: scales.clone(),
            usual,
            words: None,
            patterns: Vec::new(),
            scorecard: None,
            grades: None,
            bars: Vec::new(),
            calibration: Calibration::expecting(Default::default(), 1.0),
            domain: Domain::of(
                &examples.all.iter().map(|example| example.measured.stats).collect::<Vec<_>>(),
                &features,
                unit,
            ),
            report: Report::new(options.seed, class_sizes),
            drift_check: DriftCheck::default(),
            word_index: Default::default(),
        };
        let mut shuffled = plan.outside(0);
        fastrand::Rng::with_seed(options.seed).shuffle(&mut shuffled);
        shuffled.retain(|&text| examples.all[text].piece.is_sampled);
        Ok(Self {
            blank,
            features,
            scales,
            grading: order.map(|order| Grading::new(order, corpus, &examples)),
            examples,
            excerpts: Vec::new(),
            plan,
            shuffled,
            terms,
            is_verse,
            readable,
            can_hold_out,
            notes,
        })
    }

    /// A scorecard needs them, and so does any model's confidence.
    pub fn with_excerpts(self) -> Result<Self> {
        let lengths = excerpts::lengths(self.blank.domain.short_words());
        Ok(Self { excerpts: parallel::try_map(lengths, |words| self.measure_excerpts(words))?, ..self })
    }

    fn measure_excerpts(&self, words: usize) -> Result<Excerpts<'a>> {
        let pieces = excerpts::cut(&self.examples.all, &self.shuffled, words);
        let columns =
            if self.blank.aggregator.is_some() { (0..self.features.count()).collect() } else { self.readable.clone() };
        let mut examples = Measuring::default().columns(&pieces, &self.features, &columns, self.blank.unit, &|_| {})?;
        if let Some(terms) = &self.terms {
            terms.look_up(&mut examples);
        }
        if let Some(aggregator) = &self.blank.aggregator {
            examples.all.iter_mut().for_each(|example| example.measured.add_aggregate(aggregator));
        }
        Ok(Excerpts {
            words,
            texts: examples.all.iter().map(|example| example.piece.source).collect(),
            examples: examples.all,
        })
    }

    /// The texts of the sample that are in some folds.
    pub fn sampled_inside(&self, folds: FoldSet) -> Vec<usize> {
        self.plan.inside(folds).into_iter().filter(|&text| self.examples.all[text].piece.is_sampled).collect()
    }

    pub fn channel(&self, channel: usize) -> Channel {
        self.blank.channel(channel)
    }

    pub fn reading<'b>(&'b self, example: &'b Example) -> Reading<'b> {
        Reading { text: &example.measured, terms: example.kept_terms(), features: &self.features, scales: &self.scales }
    }
}

fn known_values<'a>(
    examples: impl Iterator<Item = &'a Example<'a>>,
    features: &Features,
    channel: usize,
) -> Vec<&'a [f32]> {
    examples
        .map(|example| &example.measured.series.column(channel)[example.measured.known(features, channel)])
        .collect()
}

pub fn nothing_varies() -> Error {
    Error::Corpus("none of the chosen features varies in these texts, or suits them; choose more".into())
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
    parallel::map(examples.all.iter_mut().zip(&plan.folds), |(example, &fold)| {
        let Example { terms, measured, .. } = example;
        for step in 0..measured.steps.len() {
            measured.series.column_mut(column)[step] =
                models[fold].surprisal(&terms[measured.token_span(step..step + 1)]);
        }
    });
}
