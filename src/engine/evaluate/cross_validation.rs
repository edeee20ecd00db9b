//! Runs tots and its baselines over the same grouped, stratified folds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::scores::group_count;
use super::{
    Difference, Method, Prediction, Provenance, Scored, Scores, Support, Suspect, baselines, rewrite, suspects,
};
use crate::engine::corpus::suit_to_language;
use crate::engine::explain::{Detail, Extent};
use crate::engine::features::{Features, Measured};
use crate::engine::learn::prepare::folds::{FoldSet, Folds};
use crate::engine::learn::prepare::measuring::Measuring;
use crate::engine::learn::validate::folded::Folded;
use crate::engine::learn::{self, Options, Progress, Recipe};
use crate::engine::numeric::mean;
use crate::engine::parallel::{self, Pool};
use crate::engine::phrases::count;
use crate::engine::series::Series;
use crate::{Analyzer, Corpus, Document, Error, Result, Unit};

pub const MOST_FOLDS: usize = 30;

/// The result of cross-validation. Every figure comes from texts that the classifier had not seen, nor their groups.
#[derive(Debug, Clone)]
pub struct Evaluation {
    pub classes: Vec<String>,
    pub unit: Unit,
    pub folds: usize,
    pub groups: usize,
    pub texts: Vec<Tested>,
    /// That of tots first.
    pub outcomes: Vec<Outcome>,
    /// Every text, whole, the likeliest wrong label first.
    pub suspects: Vec<Suspect>,
    pub provenance: Provenance,
    pub notes: Vec<String>,
}

/// A text, or a chunk of a long one. Its group and fold count from 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tested {
    pub id: String,
    pub class: usize,
    pub group: usize,
    pub fold: usize,
}

/// How one method did.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    pub method: Method,
    /// One for each of [`Evaluation::texts`].
    pub predictions: Vec<Prediction>,
    pub scores: Scores,
    /// Its accuracy less that of tots.
    pub difference: Difference,
}

impl Evaluation {
    /// Trains once for each fold and method. A baseline that cannot be trained is left out, with a note.
    pub fn new(
        corpus: &Corpus,
        options: &Options,
        folds: usize,
        baselines: &[Method],
        listener: &(dyn Fn(Progress) + Sync),
    ) -> Result<Self> {
        if !(2..=MOST_FOLDS).contains(&folds) {
            return Err(Error::Options(format!("cross-validation takes from 2 to {MOST_FOLDS} folds")));
        }
        let mut features = baseline_features(options, baselines);
        let language = suit_to_language(&mut features, corpus.documents());
        let folded = Folded::new(corpus, options, &features, folds, listener)?;
        let (plan, unit) = (&folded.plan, folded.unit);
        check_folds(plan, corpus.classes())?;
        let options = Options { unit: Some(unit), ..options.clone() };
        let is_learning = AtomicBool::new(true);
        let trial = Trial { folded: &folded, documents: folded.documents(), options, features, listener, is_learning };

        let mut notes = [corpus.notes.clone(), Vec::from_iter(language), notes_on(&folded, folds)].concat();
        let (own, others) = trial.predict_all(baselines)?;
        let outcome = |method, predictions: Vec<Prediction>| {
            let (scores, difference) = (Scores::new(plan, &predictions), Difference::new(plan, &predictions, &own));
            Outcome { method, predictions, scores, difference }
        };
        let mut outcomes = vec![outcome(Method::Tots, own.clone())];
        for (method, predictions) in others {
            match predictions {
                Ok(predictions) => outcomes.push(outcome(method, predictions)),
                Err(error) => notes.push(format!("left out the baseline {:?}: {error}", method.name())),
            }
        }
        let tested = |(text, document): (usize, Document)| Tested {
            id: document.id,
            class: plan.labels[text],
            group: plan.groups[text],
            fold: plan.folds[text],
        };
        let mut provenance = Provenance::new(corpus, &trial.options, unit);
        provenance.options["folds"] = folds.into();
        Ok(Self {
            classes: corpus.classes().to_vec(),
            unit,
            folds: plan.fold_count,
            groups: group_count(plan),
            suspects: suspects::rank(corpus, &trial.documents, &own, unit),
            texts: trial.documents.into_iter().enumerate().map(tested).collect(),
            outcomes,
            provenance,
            notes,
        })
    }

    pub fn outcome(&self, method: Method) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.method == method)
    }

    /// Whether shuffling each text's steps clearly lowered the accuracy. Nothing if that was not tried.
    pub fn order_mattered(&self) -> Option<bool> {
        Some(self.outcome(Method::Shuffled)?.difference.interval[1] < 0.0)
    }
}

pub(super) fn features_of(options: &Options) -> Features {
    options.features.clone().unwrap_or_else(|| options.recipe.features())
}

/// The channels that tots is given, or the standard ones if it has only words or embeddings.
fn baseline_features(options: &Options, baselines: &[Method]) -> Features {
    let features = Some(features_of(options)).filter(|features| features.count() > 0);
    Features { embedding: baselines.contains(&Method::Embedding), ..features.unwrap_or_else(Features::standard) }
}

fn check_folds(plan: &Folds, classes: &[String]) -> Result<()> {
    let too_few = |fold| plan.class_sizes(plan.outside(fold)).iter().position(|&size| size < 2);
    let Some(class) = (0..plan.fold_count.max(1)).find_map(|fold| too_few(1 << fold)) else { return Ok(()) };
    Err(Error::Corpus(format!(
        "the class {:?} has too few independent texts to test on some and learn from two others; texts of one group, \
         chunks of one text and near-duplicates stay together, so add texts from other sources",
        classes[class]
    )))
}

fn notes_on(folded: &Folded, folds_asked: usize) -> Vec<String> {
    let (texts, folds) = (folded.plan.labels.len(), folded.plan.fold_count);
    let notes = [
        folded.chunk_size.map(|words| format!("tested {} of about {}", count(texts, "chunk"), count(words, "word"))),
        (folded.left_out > 0).then(|| format!("left out {} with no prose", count(folded.left_out, "text"))),
        (folds < folds_asked).then(|| format!("made only {folds} folds, one for each group of texts")),
    ];
    notes.into_iter().flatten().collect()
}

struct Trial<'a> {
    folded: &'a Folded<'a>,
    documents: Vec<Document>,
    options: Options,
    /// What `folded` was measured with.
    features: Features,
    listener: &'a (dyn Fn(Progress) + Sync),
    /// Whether the methods that learn patterns are still at work. Until then, only they tell their progress.
    is_learning: AtomicBool,
}

type ByBaseline = BTreeMap<Method, Result<Vec<Prediction>>>;

impl Trial<'_> {
    /// Those of tots, and those of each baseline. The plain ones use the cores that learning patterns leaves idle.
    fn predict_all(&self, baselines: &[Method]) -> Result<(Vec<Prediction>, ByBaseline)> {
        let baselines = baselines.iter().filter(|&&method| method != Method::Tots);
        let (learners, plain): (BTreeSet<_>, BTreeSet<_>) = baselines.partition(|method| method.learns_patterns());
        let predict_each = |methods: BTreeSet<Method>| -> ByBaseline {
            methods.into_iter().map(|method| (method, self.predict(method))).collect()
        };
        let learn = || {
            let learned = self.predict(Method::Tots).map(|own| (own, predict_each(learners)));
            self.is_learning.store(false, Relaxed);
            learned
        };
        let (learned, mut guessed) = rayon::join(learn, || predict_each(plain));
        let (own, mut others) = learned?;
        others.append(&mut guessed);
        Ok((own, others))
    }

    fn predict(&self, method: Method) -> Result<Vec<Prediction>> {
        let Self { folded, options, documents, .. } = self;
        let (plan, series): (_, Vec<&Series>) = (&folded.plan, folded.measured().map(|text| &text.series).collect());
        match method {
            Method::Tots => self.learn(method, documents, options),
            Method::Shuffled => {
                let mut random = fastrand::Rng::with_seed(options.seed);
                self.learn(method, &rewrite::shuffled(documents, folded.unit, &mut random), options)
            }
            Method::Paper => {
                let Options { unit, chunk, seed, .. } = *options;
                // It makes a plain tree, and so learns only the bands of any scores.
                let unscored = documents.iter().map(|document| Document { score: None, ..document.clone() });
                self.learn(
                    method,
                    &unscored.collect::<Vec<_>>(),
                    &Options { recipe: Recipe::Paper, unit, chunk, seed, ..Options::default() },
                )
            }
            Method::Largest => self.guess(method, |fold| Ok(baselines::largest_class(plan, fold))),
            Method::Statistics => {
                let rows: Vec<_> = series.into_iter().map(baselines::statistics).collect();
                self.guess(method, |fold| baselines::tree(plan, &rows, fold))
            }
            Method::Words => {
                let classify = folded.word_classifier();
                self.guess(method, |fold| Ok(classify(fold)))
            }
            Method::Embedding => {
                let means = |text: &Measured| text.embedding.iter().flat_map(Series::columns).map(mean).collect();
                let classify = folded.linear_classifier(&folded.measured().map(means).collect::<Vec<_>>());
                self.guess(method, |fold| Ok(classify(fold)))
            }
            Method::Neighbours => {
                self.guess(method, |fold| Ok(baselines::neighbours(plan, &series, &self.features, fold, options.seed)))
            }
        }
    }

    /// Trains and classifies as `tots train` and `tots classify` would, so that these are their figures.
    fn learn(&self, method: Method, documents: &[Document], options: &Options) -> Result<Vec<Prediction>> {
        let (plan, mut measuring) = (&self.folded.plan, Measuring::remembering());
        self.by_fold(method, |fold| {
            let training = Corpus::new(plan.outside(fold).into_iter().map(|text| documents[text].clone()).collect())?;
            // Of a baseline, only the verdicts are reported.
            let is_own = method == Method::Tots;
            let model = Arc::new(match is_own {
                true => learn::train_for_testing(&training, options, &mut measuring)?,
                false => learn::train_for_verdicts(&training, options, &mut measuring)?,
            });
            let (analyzers, shown) = (Pool::default(), if is_own { Extent::Regions } else { Extent::Label });
            let classify = |text: usize| {
                let analyse = |analyzer: &mut Analyzer| {
                    analyzer.analyse_for(shown, &documents[text].text, documents[text].markup)
                };
                let analysis = analyzers.with(|| Analyzer::with_detail(model.clone(), Detail::Verdict), analyse)?;
                let verdict = analysis.verdict.ok();
                let truth =
                    model.grades().and_then(|grades| grades.true_score(Some(plan.labels[text]), documents[text].score));
                Ok(Prediction {
                    score: analysis.score().zip(truth).map(|(given, truth)| Scored { given, truth }),
                    class: verdict.map(|verdict| verdict.class),
                    confidence: verdict.filter(|_| is_own).map(|verdict| verdict.confidence),
                    support: is_own.then(|| Support::of(&analysis, plan.labels[text])).flatten(),
                })
            };
            parallel::try_map(plan.inside(fold), classify)
        })
    }

    fn guess(&self, method: Method, classify: impl Fn(FoldSet) -> Result<Vec<usize>>) -> Result<Vec<Prediction>> {
        let prediction = |class| Prediction { class: Some(class), ..Prediction::default() };
        self.by_fold(method, |fold| Ok(classify(fold)?.into_iter().map(prediction).collect()))
    }

    /// One fold after another, so that memory holds one training run at a time.
    fn by_fold(
        &self,
        method: Method,
        mut predict: impl FnMut(FoldSet) -> Result<Vec<Prediction>>,
    ) -> Result<Vec<Prediction>> {
        let plan = &self.folded.plan;
        let mut all = vec![Prediction::default(); plan.labels.len()];
        for (done, fold) in plan.other_folds(0).enumerate() {
            if method.learns_patterns() || !self.is_learning.load(Relaxed) {
                (self.listener)(Progress { stage: method.title(), done, total: plan.fold_count });
            }
            plan.inside(fold).into_iter().zip(predict(fold)?).for_each(|(text, prediction)| all[text] = prediction);
        }
        Ok(all)
    }
}
