//! The scorers that evidence is merged from. Each is linear in something that every step has.

use super::dense::{DenseModel, Table};
use super::examples::Examples;
use super::folds::Plan;
use super::knob;
use super::scaled::Scaled;
use super::svm::{Settings, WordModel};
use super::terms::TermCorpus;
use crate::features::{Builtin, Features};
use crate::numeric::mean;

pub(super) enum Scorer<'a> {
    Words(&'a TermCorpus),
    /// Over the ramps of some channels.
    Style {
        channels: Vec<usize>,
        table: Table,
        is_costly: bool,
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
    pub fn all(
        features: &Features,
        readable: &[usize],
        examples: &Examples,
        scaled: &Scaled,
        terms: Option<&'a TermCorpus>,
    ) -> Vec<Self> {
        let is_costly = |&channel: &usize| features.builtin.get(channel).copied().is_some_and(Builtin::is_costly);
        let (costly, cheap): (Vec<usize>, Vec<usize>) = readable.iter().partition(|channel| is_costly(channel));
        let style = |channels: Vec<usize>, is_costly| {
            let row =
                |text| channels.iter().flat_map(|&channel| scaled.ramp_means_of(channel, text)).copied().collect();
            let table =
                Table::new(&(0..examples.all.len()).map(row).collect::<Vec<_>>(), knob("LS", 0.03), knob("SH", 30.0));
            (!channels.is_empty()).then_some(Self::Style { channels, table, is_costly })
        };
        let embeddings =
            examples.all.iter().map(|example| Some(example.measured.embedding.as_ref()?.columns().map(mean).collect()));
        let embedding =
            embeddings.collect::<Option<Vec<_>>>().map(|rows| Self::Embedding(Table::new(&rows, 1e-3, 30.0)));
        let (costly, cheap) = rayon::join(|| style(costly, true), || style(cheap, false));
        [costly, cheap, embedding, terms.filter(|_| features.words).map(Self::Words)].into_iter().flatten().collect()
    }

    /// The share by which it must lower the loss to be kept: more for one that slows every use of the model.
    pub fn least_gain(&self) -> f64 {
        if let Self::Style { is_costly: true, .. } = self {
            f64::from(knob("CG", 0.04))
        } else {
            f64::from(knob("LG", 0.005))
        }
    }

    /// Its weight in the merger before any text is seen. With few texts, words are the safest bet.
    pub fn prior_weight(&self) -> f32 {
        if let Self::Style { .. } = self { knob("PS", 0.3) } else { knob("PW", 1.2) }
    }

    pub fn fit(&self, plan: &Plan, training: &[usize]) -> Fitted<'_> {
        match self {
            Self::Words(corpus) => Fitted::Words(corpus, WordModel::fit(corpus, plan, training, Settings::standard())),
            Self::Style { channels, table, .. } => Fitted::Style(channels, table, table.fit(plan, training)),
            Self::Embedding(table) => Fitted::Embedding(table, table.fit(plan, training)),
        }
    }
}

impl Fitted<'_> {
    /// A text's score for each class.
    pub fn scores(&self, text: usize) -> Vec<f32> {
        match self {
            Self::Words(corpus, model) => model.scores(&corpus.texts[text]),
            Self::Style(_, table, model) | Self::Embedding(table, model) => table.scores(model, text),
        }
    }
}
