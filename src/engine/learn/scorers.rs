//! The scorers that evidence is merged from. Each is linear in something that every step has.

use super::dense::{DenseModel, Table};

use super::Curves;
use super::folds::Folds;
use super::prepare::Prepared;
use super::svm::{Settings, WordModel};
use super::terms::TermCorpus;

use crate::engine::numeric::mean;

const SHRINKAGE: f32 = 30.0;

/// A row for each text: the mean of its steps' vectors.
pub(super) fn embedding_table(rows: &[Vec<f32>]) -> Table {
    Table::new(rows, 1e-3, SHRINKAGE)
}

pub(super) enum Scorer<'a> {
    Words(&'a TermCorpus),
    /// Over the ramps of some channels.
    Style {
        channels: Vec<usize>,
        table: Table,
        is_costly: bool,
        curves: Curves,
    },
    Embedding(Table),
}

/// A scorer, trained on some of the texts.
pub(super) enum Fitted<'a> {
    Words(&'a TermCorpus, WordModel),
    Style(&'a [usize], &'a Table, DenseModel),
    Embedding(&'a Table, DenseModel),
}

impl<'a> Scorer<'a> {
    /// The scorers for `features`, the one that is first to be dropped first.
    pub fn all(data: &'a Prepared, curves: Curves) -> Vec<Self> {
        let Prepared { features, examples, scaled, terms, .. } = data;

        let (costly, cheap): (Vec<usize>, Vec<usize>) =
            data.readable.iter().partition(|&&channel| features.is_costly(channel));
        let style = |channels: Vec<usize>, is_costly| {
            let row = |text| match curves {
                Curves::Free => {
                    channels.iter().flat_map(|&channel| scaled.ramp_means_of(channel, text)).copied().collect()
                }
                Curves::Graded => channels.iter().map(|&channel| scaled.mean_of(channel, text)).collect(),
            };
            let (least_spread, shrinkage) = match curves {
                Curves::Free => (0.03, SHRINKAGE),
                // Strong shrinkage keeps related channels from being set against each other.
                Curves::Graded => (1e-6, 0.3 * examples.all.len() as f32),
            };
            let table = Table::new(&(0..examples.all.len()).map(row).collect::<Vec<_>>(), least_spread, shrinkage);
            (!channels.is_empty()).then_some(Self::Style { channels, table, is_costly, curves })
        };
        let embeddings =
            examples.all.iter().map(|example| Some(example.measured.embedding.as_ref()?.columns().map(mean).collect()));
        let embedding = embeddings.collect::<Option<Vec<_>>>().map(|rows| Self::Embedding(embedding_table(&rows)));
        let (costly, cheap) = rayon::join(|| style(costly, true), || style(cheap, false));
        [costly, cheap, embedding, terms.as_ref().filter(|_| features.words).map(Self::Words)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The share by which it must lower the loss to be kept: more for one that slows every use of the model.
    pub fn least_gain(&self) -> f64 {
        if let Self::Style { is_costly: true, .. } = self { 0.04 } else { 0.005 }
    }

    /// Its weight in the merger before any text is seen. With few texts, words are the safest bet.
    pub fn prior_weight(&self) -> f32 {
        if let Self::Style { .. } = self { 0.3 } else { 1.2 }
    }

    pub fn fit(&self, plan: &Folds, training: &[usize]) -> Fitted<'_> {
        match self {
            Self::Words(corpus) => Fitted::Words(
                corpus,
                WordModel::fit(corpus, plan, training, Settings::standard(training.len() / plan.classes)),
            ),
            Self::Style { channels, table, curves, .. } => {
                let model = table.fit(plan, training);
                Fitted::Style(
                    channels,
                    table,
                    if *curves == Curves::Graded { table.along_one_scale(&model) } else { model },
                )
            }
            Self::Embedding(table) => Fitted::Embedding(table, table.fit(plan, training)),
        }
    }
}

impl Fitted<'_> {
    /// A text's score for each class; from words, what [`emphasis::apply`](super::emphasis::apply) takes.
    pub fn scores(&self, text: usize) -> Vec<f32> {
        match self {
            Self::Words(corpus, model) => {
                [model.scores(&corpus.texts[text]), model.late_scores(&corpus.texts[text], &corpus.lateness[text])]
                    .concat()
            }
            Self::Style(_, table, model) | Self::Embedding(table, model) => table.scores(model, text),
        }
    }
}
