//! The training texts, measured once.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::chunks::Piece;
use super::private;
use crate::Result;
use crate::engine::features::vocabulary::{Terms, Vocabulary};
use crate::engine::features::{EveryWord, Features, Measured, Measurer};
use crate::engine::learn::progress::{Listener, run_stage};
use crate::engine::model::Source;
use crate::engine::parallel::Pool;
use crate::engine::series::Series;
use crate::engine::text::{Prose, Unit};

/// A measured text. Its `words` replace the tokens, whose numbers belonged to one thread.
pub struct Example<'a> {
    pub piece: Piece<'a>,
    pub measured: Measured,
    /// Each token's place in [`Examples::spellings`], until there is a vocabulary.
    pub words: Vec<u32>,
    /// The tokens that no model may hold.
    pub private: Vec<u32>,
    /// Each token's terms, from then on, for a text of the sample.
    pub terms: Vec<Terms>,
}

impl Example<'_> {
    pub fn steps(&self) -> usize {
        self.measured.steps.len()
    }

    /// Where some of its steps lie, as a model may record it.
    pub fn source(&self, steps: Range<usize>) -> Source {
        let (own, before) = (&self.measured.steps[steps], self.piece.lines_before);
        Source {
            id: private::public_name(&self.piece.document.id, self.piece.source + 1),
            first_line: before + own[0].line,
            last_line: before + own[own.len() - 1].last_line,
        }
    }

    /// `word_terms` has the term of each of [`Examples::spellings`].
    pub fn find_terms(&mut self, vocabulary: &Vocabulary, word_terms: &[u32]) {
        let words = std::mem::take(&mut self.words).into_iter().map(|word| word_terms[word as usize]);
        self.terms = vocabulary.pair_up(words, &self.measured.token_starts);
    }

    pub fn tokens(&self) -> usize {
        self.measured.token_starts.last().copied().unwrap_or_default()
    }

    /// Keeps only how many there were.
    pub fn forget_tokens(&mut self) {
        (self.terms, self.private, self.measured.token_starts) = (Vec::new(), Vec::new(), vec![0, self.tokens()]);
    }

    pub fn terms_by_step(&self) -> impl Iterator<Item = &[Terms]> {
        self.measured.token_starts.windows(2).map(|span| self.terms.get(span[0]..span[1]).unwrap_or_default())
    }

    pub fn words_by_step(&self) -> impl Iterator<Item = &[u32]> {
        self.measured.token_starts.windows(2).map(|span| &self.words[span[0]..span[1]])
    }
}

pub struct Examples<'a> {
    /// Those that have steps.
    pub all: Vec<Example<'a>>,
    /// In an order that depends on the threads, so nothing that is kept may depend on it.
    pub spellings: Vec<Box<str>>,
}

impl<'a> Examples<'a> {
    pub fn sampled(&self) -> impl Iterator<Item = &Example<'a>> {
        self.all.iter().filter(|example| example.piece.is_sampled)
    }
}

pub fn measure<'a>(pieces: &[Piece<'a>], features: &Features, unit: Unit, listener: Listener) -> Result<Examples<'a>> {
    measure_columns(pieces, features, &(0..features.count()).collect::<Vec<_>>(), unit, listener)
}

/// Leaves the other columns zero. A text outside the sample keeps no steps.
pub fn measure_columns<'a>(
    pieces: &[Piece<'a>],
    features: &Features,
    columns: &[usize],
    unit: Unit,
    listener: Listener,
) -> Result<Examples<'a>> {
    let features = Arc::new(features.clone());
    let numbers = Mutex::new(FxHashMap::<Box<str>, u32>::default());
    let (of_sample, of_others) = (Pool::default(), Pool::default());
    let examples = run_stage("Measuring texts", pieces, listener, |&piece| {
        let (workers, columns) = if piece.is_sampled { (&of_sample, columns) } else { (&of_others, &[][..]) };
        let new_worker = || (Measurer::new(features.clone()).only(columns), EveryWord::default());
        workers.with(new_worker, |(measurer, known)| {
            let numbering = measurer.numbering();
            let rest = features.ignored.cut_from(piece.text);
            let prose = Prose::new(&rest.text, piece.document.markup);
            let mut measured =
                measurer.measure_prose(&prose, unit, true).map_err(|error| error.at(&piece.document.id))?;
            if measurer.numbering() != numbering {
                *known = EveryWord::default();
            }
            let tokens = std::mem::take(&mut measured.tokens);
            let (interner, mut held) = (measurer.interner(), None);
            let known = known.all(interner, |id| {
                let numbers = held.get_or_insert_with(|| numbers.lock().unwrap_or_else(PoisonError::into_inner));
                let next = numbers.len() as u32;
                *numbers.entry(interner.text(id).into()).or_insert(next)
            });
            drop(held);
            let words = tokens.iter().map(|id| known[id.index()]).collect();
            let private = private::tokens_in(&prose, &measured);
            rest.restore(&mut measured.steps);
            measured.steps.shrink_to_fit();
            if !piece.is_sampled {
                (measured.steps, measured.step_words) = (Vec::new(), Vec::new());
                measured.series = Series::zeros(0, features.count());
            }
            Ok(Example { piece, measured, words, private, terms: Vec::new() })
        })
    });
    let mut all = examples.into_iter().collect::<Result<Vec<_>>>()?;
    all.retain(|example| example.measured.stats.steps > 0);
    let numbers = numbers.into_inner().unwrap_or_else(PoisonError::into_inner);
    let mut spellings = vec![Box::default(); numbers.len()];
    numbers.into_iter().for_each(|(word, number)| spellings[number as usize] = word);
    Ok(Examples { all, spellings })
}
