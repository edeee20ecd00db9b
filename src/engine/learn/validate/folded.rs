//! The learner's chunks, groups, folds and linear models, for validating it from outside.

use crate::engine::features::{Features, Measured};
use crate::engine::learn::prepare::examples::{self, Examples};
use crate::engine::learn::prepare::folds::{FoldSet, Folds};
use crate::engine::learn::prepare::terms::TermCorpus;
use crate::engine::learn::prepare::{chunks, groups, measuring};
use crate::engine::learn::progress::Listener;
use crate::engine::learn::propose::dense::Table;
use crate::engine::learn::propose::svm::{Settings, WordModel};
use crate::engine::learn::{Options, unit_for};
use crate::engine::numeric::argmax;
use crate::{Corpus, Document, Result, Unit};

/// So large that every term is scaled alike, which leaves plain TF-IDF.
const EVEN_SCALE: f32 = 1e4;

/// A corpus cut, measured and grouped as training would, and split into folds.
pub(crate) struct Folded<'a> {
    pub unit: Unit,
    pub plan: Folds,
    /// The words in a chunk, where the texts were cut.
    pub chunk_size: Option<usize>,
    /// The texts that have no prose, and so are in no fold.
    pub left_out: usize,
    examples: Examples<'a>,
    terms: TermCorpus,
}

impl<'a> Folded<'a> {
    pub fn new(
        corpus: &'a Corpus,
        options: &Options,
        features: &Features,
        folds: usize,
        listener: Listener,
    ) -> Result<Self> {
        let (unit, chunk_size) = (unit_for(corpus, options), chunks::chunk_size(corpus, options.chunk));
        let pieces = chunks::pieces(corpus.documents(), unit, chunk_size);
        let mut examples = measuring::measure(&pieces, features, unit, listener)?;
        let labels = examples.all.iter().map(|example| corpus.class_of(example.piece.document)).collect();
        let plan = Folds::new(corpus.classes().len(), labels, groups::find(&examples), folds, options.seed);
        let terms = TermCorpus::new(&mut examples, &plan, false);
        Ok(Self { unit, plan, terms, chunk_size, left_out: pieces.len() - examples.all.len(), examples })
    }

    pub fn measured(&self) -> impl Iterator<Item = &Measured> {
        self.examples.all.iter().map(|example| &example.measured)
    }

    /// Each text or chunk as a document of its own, with its group named. A chunk's id ends in its number, from 1.
    pub fn documents(&self) -> Vec<Document> {
        let mut numbers = vec![0; self.examples.all.last().map_or(0, |last| last.piece.source + 1)];
        let document = |(example, group): (&examples::Example, &usize)| {
            let (piece, source) = (example.piece, example.piece.document);
            numbers[piece.source] += 1;
            let is_whole = piece.text.len() == source.text.len();
            let id = if is_whole { source.id.clone() } else { format!("{}#{}", source.id, numbers[piece.source]) };
            let (label, group) = (source.label.clone(), Some(group.to_string()));
            Document { markup: source.markup, label, score: source.score, group, ..Document::new(id, piece.text) }
        };
        self.examples.all.iter().zip(&self.plan.groups).map(document).collect()
    }

    /// Classifies the texts of a fold by a linear SVM over the TF-IDF of words and pairs, trained on the other folds.
    pub fn word_classifier(&self) -> impl Fn(FoldSet) -> Vec<usize> + Sync {
        let (plan, terms) = (&self.plan, &self.terms);
        let settings = Settings { cost: 1.0, even_scale: EVEN_SCALE, balanced: false };
        move |fold| {
            let model = WordModel::fit(terms, plan, &plan.outside(fold), settings);
            plan.inside(fold).into_iter().map(|text| argmax(model.scores(&terms.texts[text]))).collect()
        }
    }

    /// The same by logistic regression, on a row of values for each text.
    pub fn linear_classifier(&self, rows: &[Vec<f32>]) -> impl Fn(FoldSet) -> Vec<usize> + Sync + use<'_> {
        let (plan, table) = (&self.plan, Table::new(rows));
        move |fold| {
            let model = table.fit(plan, &plan.outside(fold));
            plan.inside(fold).into_iter().map(|text| argmax(table.scores(&model, text))).collect()
        }
    }
}
